// Children beside adults: each player's handicaps.

import { openDialog } from "../lib/dialog.js";
import { h, set } from "../lib/dom.js";
import { iconButton, toggle } from "../lib/forms.js";
import { listOf, t } from "../lib/i18n.js";

const HANDICAPS = ["lenient", "fewer_cards", "spelling", "no_letter"];

export const handicapsInWords = (handicaps) => listOf(handicaps.map((name) => t(`handicap_${name}`).toLowerCase()));

/** `name()` and `current()` give the player's name and handicaps as they are now; `refresh` shows a change of them.
 * `onChosen` gets the handicaps when the dialog closes. */
export function handicapButton(name, current, onChosen) {
  const open = () => {
    const chosen = new Set(current());
    const row = (each) => {
      const label = h("span", {}, h("strong", {}, t(`handicap_${each}`)), h("br"), h("small", {}, t(`handicap_${each}_about`)));
      return toggle(label, chosen.has(each), (on) => (on ? chosen.add(each) : chosen.delete(each)));
    };
    const done = h("button.button.primary", { onclick: () => dialog.close() }, t("handicaps_done"));
    const dialog = openDialog(t("handicaps_of", { name: name() }), HANDICAPS.map(row), done);
    dialog.addEventListener("close", () => {
      onChosen(HANDICAPS.filter((each) => chosen.has(each)));
      refresh();
    });
  };
  const element = iconButton("balloon", "", open);
  const refresh = () => {
    const label = t("handicaps_of", { name: name() });
    set(element, { "data-given": current().length > 0, "aria-label": label, title: label });
  };
  refresh();
  return { element, refresh };
}

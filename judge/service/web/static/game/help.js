// The rules in a minute, and the keys.

import { openDialog } from "../lib/dialog.js";
import { h, isTouch } from "../lib/dom.js";
import { iconButton } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { BUZZERS } from "./floor.js";
import { die, pawnPiece, tile } from "./pieces.js";

export const helpButton = (game) => iconButton("question", t("help"), () => showHelp(game));

/** Where nobody plays on another screen, the clock stands while the help is read. */
function showHelp(game) {
  const dialog = openDialog(t("help"), rulesInShort(), !isTouch() && keys());
  if (game?.state.status !== "playing" || !game.isOnlyScreen || game.state.table.paused) return;
  const paused = game.move("pause", { moment: null });
  // If either fails, the table shows how the clock stands, and has its own button for it.
  paused.catch(() => {});
  dialog.addEventListener("close", () => paused.then(() => game.move("resume", { moment: null })).catch(() => {}));
}

export function rulesInShort() {
  const steps = {
    help_letter: tile(t("home_example")[0].toUpperCase()),
    help_die: die(3),
    help_answers: pawnPiece({ index: 1, name: "" }),
    help_star: die("special"),
    help_judge: h("img", { src: "web/owl.svg", alt: "" }),
  };
  const step = ([key, picture]) => h("li", {}, h("span", { "aria-hidden": true }, picture), h("p", {}, t(key)));
  return h("ol.rules", {}, Object.entries(steps).map(step));
}

function keys() {
  const rows = { keys_type: [t("keys_example")], keys_arrows: ["←", "↑", "↓", "→"], keys_buzz: BUZZERS, keys_escape: ["Esc"] };
  const row = ([key, caps]) => [h("dt", {}, caps.map((cap) => [h("kbd", {}, cap), " "])), h("dd", {}, t(key))];
  return [h("h3", {}, t("keys")), h("dl.keys", {}, Object.entries(rows).map(row))];
}

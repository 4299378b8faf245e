// Cutting a photograph of several cards into pictures for a deck.

import { isPhotographed } from "../decks/pictures.js";
import { openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { Checking } from "./checking.js";
import { photoButton } from "./photo.js";

/** `onFiles` gets one picture for each card. With a `deck`, the cards that it has already are left out. */
export const cutterButton = (deck, onFiles) => photoButton(".cutter", t("cut_photo"), (file) => cut(file, deck, onFiles));

function cut(file, deck, onFiles) {
  const visit = new AbortController();
  const wanted = () => checking.cards.filter(({ id }) => !deck || !id || isPhotographed(id));
  const onclick = () => {
    if (!dialog.open) return;
    dialog.close();
    const stem = file.name.replace(/\.\w+$/, "");
    onFiles(wanted().map(({ picture }, place) => new File([picture], `${stem}-${place + 1}.jpg`, { type: picture.type })));
  };
  const add = h("button.button.primary.big", { onclick });
  const onChange = () => {
    add.hidden = checking.busy || !wanted().length;
    add.textContent = t("add_cut_cards", { count: wanted().length });
  };
  const checking = new Checking({ deck: deck ?? "default", signal: visit.signal, onChange });
  const dialog = openDialog(t("cut_photo"), h("p", {}, t("check_advice")), checking.element, h("div.sticky", {}, add));
  dialog.addEventListener("close", () => visit.abort());
  checking.read(file);
}

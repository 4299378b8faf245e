// Cutting a photograph of several cards into pictures for a deck.

import { isPhotographed } from "../decks/pictures.js";
import { pictureButtons } from "../lib/camera.js";
import { openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { checking } from "./checking.js";
import { touchCorners } from "./corners.js";
import { spreadOf } from "./spread.js";

/** `onFiles` gets one picture for each card. With a `deck`, the cards that it has already are left out. */
export function cutterButton(deck, onFiles) {
  const spread = spreadOf(`for deck ${deck ?? ""}`, deck ?? "default");
  const take = ([file]) => {
    spread.read(file);
    check(spread, deck, onFiles);
  };
  const element = h("div.cutter", {}, pictureButtons({ label: t("cut_photo"), onFiles: take }));
  // Checking that a reload has cut short goes on.
  spread.ready.then(() => setTimeout(() => element.isConnected && spread.isChanged && !document.querySelector("dialog") && check(spread, deck, onFiles)));
  return element;
}

function check(spread, deck, onFiles) {
  const visit = new AbortController();
  const wanted = () => spread.cards.filter(({ id }) => !deck || !id || isPhotographed(id));
  const fileOf = ({ image, picture }, place) => {
    const stem = spread.layout.photo.name.replace(/\.\w+$/, "");
    return Object.assign(new File([image], `${stem}-${place + 1}.jpg`, { type: image.type }), { picture });
  };
  const onclick = () => {
    if (!dialog.open) return;
    dialog.close();
    onFiles(wanted().map(fileOf));
  };
  const add = h("button.button.primary.big", { onclick });
  const missed = h("button.button", { onclick: () => touchCorners(spread, spread.layout.photo) }, icon("plus"), t("add_missed"));
  const parts = checking(spread);
  const update = () => {
    parts.update();
    missed.hidden = spread.busy || !spread.layout.photo;
    add.hidden = spread.busy || !wanted().length;
    add.textContent = t("add_cut_cards", { count: wanted().length });
  };
  spread.addEventListener("change", update, { signal: visit.signal });
  update();
  const dialog = openDialog(t("cut_photo"), parts.felt, parts.notes, h("p", {}, t("check_advice")), parts.list, missed, h("div.sticky", {}, add));
  dialog.addEventListener("close", () => {
    visit.abort();
    spread.drop();
  });
}

// Picking the face-up cards from a known deck.

import { askJson, cardPicture, deckPath } from "../decks/pictures.js";
import { openDialog } from "../lib/dialog.js";
import { h, set } from "../lib/dom.js";
import { language, t } from "../lib/i18n.js";

/** `onPicked` gets the ids that are chosen in the end, and a map from all the deck's ids to their pictures. */
export async function pickCards(deck, onTable, signal, onPicked) {
  const { cards } = await askJson(deckPath(deck, "cards"), { signal });
  if (signal.aborted || document.querySelector("dialog")) return;
  const pictures = new Map(cards.map(({ id, fingerprint }) => [id, deck === "default" ? null : fingerprint]));
  const chosen = new Set(onTable.filter((id) => pictures.has(id)));
  const done = h("button.button.primary.big", { onclick: () => dialog.close() });
  const count = () => (done.textContent = t("picked", { count: chosen.size }));
  const item = ({ id, number, title }) => {
    const onclick = () => {
      if (!chosen.delete(id)) chosen.add(id);
      set(button, { "aria-pressed": chosen.has(id) });
      count();
    };
    const label = `${number} ${title[language()] ?? ""}`.trim();
    const button = h("button", { "aria-pressed": chosen.has(id), "aria-label": label, onclick }, cardPicture(deck, id, 160), h("b", {}, number));
    return h("li", {}, button);
  };
  count();
  const list = h("ul.picked-cards", {}, cards.sort((a, b) => a.number - b.number).map(item));
  const dialog = openDialog(t("pick_cards"), list, h("div.sticky", {}, done));
  dialog.addEventListener("close", () => onPicked([...chosen], pictures), { signal });
}

// The host's decks, and the way to a new one.

import { h } from "../lib/dom.js";
import { showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { cutterButton } from "../referee/cutter.js";
import { picturePicker } from "./pictures.js";
import { forgetUpload, isUploadingTo, uploadTo } from "./uploads.js";

export const deckFragment = (name) => `deck=${encodeURIComponent(name)}`;
export const deckTitle = (name) => (name === "default" ? t("deck_default") : name);

export async function showDecks(_value, signal) {
  const { decks } = await callWithKey("decks", signal);
  signal.throwIfAborted();
  const start = (files) => {
    const name = freeName(decks);
    forgetUpload(name);
    uploadTo(name).add(files);
    go(deckFragment(name));
  };
  const row = ({ name, cards }) =>
    h("li", {}, h("a.deck-row", { href: `#${deckFragment(name)}` }, h("strong", {}, deckTitle(name)), t("cards", { count: cards })));
  showScreen(
    h(
      "section.sheet.narrow.stack",
      {},
      h("h1", {}, t("decks_title")),
      h("p", {}, t("decks_pitch")),
      picturePicker(t("decks_choose"), start),
      cutterButton(null, start),
      h("h2", {}, t("decks_yours")),
      h("ul.stack.deck-rows", {}, decks.toReversed().map(row)),
      h("a", { href: "#pictures=" }, t("library_title")),
      h("a", { href: "#rulings=" }, t("rulings_way")),
    ),
  );
}

function freeName(decks) {
  for (let number = 1; ; number++) {
    const name = number === 1 ? t("deck_new_name") : `${t("deck_new_name")} ${number}`;
    if (!decks.some((deck) => deck.name === name) && !isUploadingTo(name)) return name;
  }
}

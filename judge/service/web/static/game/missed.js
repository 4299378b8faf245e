// After a round: good words that nobody found.

import { h, redraw } from "../lib/dom.js";
import { announce } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { zoom } from "./cards.js";

export function missedWords(play) {
  const { game } = play;
  const missed = h("div.missed");
  let asked = null;

  function word({ card, card_number, word, translation }) {
    return h(
      "button",
      { onclick: () => zoom(game, play.card(card_number)) },
      h("img", { src: game.imageUrl(card), alt: play.card(card_number).title }),
      h("b", { lang: game.state.table.language }, word),
      translation && translation !== word && h("small", {}, translation),
    );
  }

  async function ask(question) {
    asked = question;
    redraw(missed, null, () => []);
    if (question === null) return;
    // The round can go on without it.
    const review = await game.get("/review").catch(() => null);
    if (asked !== question || play.signal.aborted || !review?.missed.length) return;
    redraw(missed, review, () => [h("h2", {}, t("missed")), review.missed.map(word)]);
    announce(review.text);
  }

  return {
    element: missed,
    update({ table }) {
      const question = table.played_out ? `${table.round} ${table.cards.filter((card) => card.taken_by !== null).length}` : null;
      if (question !== asked) ask(question);
    },
  };
}

// The teacher's last word: unsure answers first, then every other word, card by card.

import { send } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { apiKey } from "../lib/key.js";

const keyOf = ({ card, word }) => `${card}/${word}`;

export function settling(lesson, signal) {
  const [heading, cases, settled] = [h("h2", { tabindex: -1 }), h("ul.quiz-cases"), h("div.stack")];
  const others = h(
    "details",
    {},
    h("summary", {}, t("quiz_other_words")),
    h("p", {}, t("quiz_other_words_about")),
    settled,
  );
  const picture = pictures(lesson, signal);
  const decide = ({ card, word }, accept, then = () => {}) =>
    lesson.act("/decisions", { body: { card, word, accept } }, (marks) => {
      lesson.marks = marks;
      update();
      then();
    });
  const focusNext = () => (cases.querySelector("button") ?? heading).focus({ preventScroll: true });

  const answer = (word, accept) => {
    const label = t(accept ? "quiz_accept" : "quiz_reject");
    const state = { "aria-label": `${label}: ${word.word}`, "data-key": `${keyOf(word)}/${accept}` };
    return h(
      `button.button.${accept ? "yes" : "no"}`,
      { ...state, onclick: () => decide(word, accept, focusNext) },
      icon(accept ? "check" : "cross"),
      label,
    );
  };
  const unsureCase = (word) => {
    const text = [
      h("strong", {}, word.word),
      h("small", {}, t("quiz_written_by", { count: word.pupils })),
      h("p", {}, word.reason),
    ];
    return h("li", {}, picture(word), h("div", {}, text), h("div.row", {}, answer(word, true), answer(word, false)));
  };
  const chip = (word) => {
    const counts = word.verdict === "accept";
    const state = { "aria-pressed": counts, "data-key": keyOf(word), "data-decided": word.decided, title: word.reason };
    return h(
      "button",
      { ...state, onclick: () => decide(word, !counts) },
      icon(counts ? "check" : "cross"),
      word.word,
      word.pupils > 1 && h("small", {}, `×${word.pupils}`),
    );
  };
  const byCard = (words) =>
    [...new Set(words.map((word) => word.card))].map((card) => {
      const own = words.filter((word) => word.card === card);
      return h("div.quiz-card-words", {}, picture(own[0]), h("div", {}, own.map(chip)));
    });

  // A word that comes in later goes last, so that no button moves under the teacher's hand.
  const order = new Map();
  function update() {
    const words = lesson.marks?.words ?? [];
    for (const word of words) if (!order.has(keyOf(word))) order.set(keyOf(word), order.size);
    const inOrder = [...words].sort((one, other) => order.get(keyOf(one)) - order.get(keyOf(other)));
    const [unsure, sure] = [true, false].map((wanted) =>
      inOrder.filter((word) => (word.verdict === "unsure") === wanted),
    );
    heading.textContent = !lesson.marks
      ? t("quiz_marking")
      : unsure.length
        ? t("quiz_unsure", { count: unsure.length })
        : t("quiz_all_settled");
    others.hidden = !sure.length;
    redraw(cases, unsure, () => unsure.map(unsureCase));
    redraw(settled, sure, () => byCard(sure));
  }
  return { element: h("div.stack", {}, heading, h("p", {}, t("quiz_unsure_about")), cases, others), update };
}

/** Fetched once each, because an <img> cannot send the key. */
function pictures(lesson, signal) {
  const urls = new Map();
  const fetched = async (card) => {
    const response = await send(`${lesson.path}/cards/${encodeURIComponent(card)}/image`, { token: apiKey() });
    const url = URL.createObjectURL(await response.blob());
    signal.addEventListener("abort", () => URL.revokeObjectURL(url));
    return url;
  };
  return ({ card, title }) => {
    const image = h("img", { alt: title, src: "web/owl.svg" });
    if (!urls.has(card)) urls.set(card, fetched(card));
    urls.get(card).then(
      (url) => (image.src = url),
      () => urls.delete(card),
    );
    return image;
  };
}

// The teacher's last word: unsure answers first, then second stock words, then every other word, card by card.

import { h, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { teachersPictures } from "./shared.js";

const keyOf = ({ card, word }) => `${card}/${word}`;

export function settling(lesson, signal) {
  const [heading, cases, settled, last] = [
    h("h2", { tabindex: -1 }),
    h("ul.quiz-cases"),
    h("div.stack"),
    h("div.row.quiz-undo"),
  ];
  const stockCases = h("ul.quiz-cases");
  const stock = h("div.stack", {}, h("h2", {}, t("quiz_stock")), h("p", {}, t("quiz_stock_about")), stockCases);
  const others = h(
    "details",
    {},
    h("summary", {}, t("quiz_other_words")),
    h("p", {}, t("quiz_other_words_about")),
    settled,
    last,
  );
  const fetchPicture = teachersPictures(signal);
  const picture = ({ card, title }) => fetchPicture(`${lesson.path}/cards/${encodeURIComponent(card)}/image`, title);
  // A case keeps its place once it is decided, so that no other word moves under the teacher's hand.
  const shown = new Map();
  const spent = new Set();
  const busy = new Set();
  let reversed = null;

  /** With null for `accept`, the judge has the word again. The second click of a double one is ignored. */
  const deciding =
    (word, accept, then = () => {}) =>
    async ({ detail }) => {
      const key = keyOf(word);
      if (detail > 1 || busy.has(key)) return;
      const about = { card: word.card, word: word.word };
      const request = accept === null ? { method: "DELETE", query: about } : { body: { ...about, accept } };
      busy.add(key);
      await lesson.act("/decisions", request, (marks) => {
        busy.delete(key);
        lesson.marks = marks;
        then();
      });
      busy.delete(key);
    };

  const answer = (word, accept) => {
    const label = t(accept ? "quiz_accept" : "quiz_reject");
    const state = { "aria-label": `${label}: ${word.word}`, "data-key": `${keyOf(word)}/${accept}` };
    const focusUndo = () => {
      update();
      element.querySelector(`.quiz-cases [data-key="${CSS.escape(keyOf(word))}"]`)?.focus({ preventScroll: true });
    };
    return h(
      `button.button.${accept ? "yes" : "no"}`,
      { ...state, onclick: deciding(word, accept, focusUndo) },
      icon(accept ? "check" : "cross"),
      label,
    );
  };
  const undo = (word, before, then) => {
    const state = { "aria-label": `${t("quiz_undo")}: ${word.word}`, "data-key": keyOf(word) };
    return h("button.button.small", { ...state, onclick: deciding(word, before, then) }, icon("undo"), t("quiz_undo"));
  };
  const unsureCase = (word) => {
    const isOpen = word.verdict === "unsure";
    const text = [
      h("strong", {}, word.word),
      h("small", {}, t("quiz_written_by", { count: word.pupils })),
      h("p", {}, shown.get(keyOf(word))),
    ];
    const outcome = h("b", {}, t(word.verdict === "accept" ? "quiz_accepted" : "quiz_rejected"));
    const buttons = isOpen ? [answer(word, true), answer(word, false)] : [outcome, word.decided && undo(word, null)];
    return h("li", { "data-verdict": word.verdict }, picture(word), h("div", {}, text), h("div.row", {}, buttons));
  };
  const stockCase = (word) => {
    const lost = word.spent > 0 && h("small", {}, t("quiz_stock_lost", { count: word.spent }));
    const outcome = h("b", {}, t(word.verdict === "accept" ? "quiz_accepted" : "quiz_rejected"));
    const buttons = lost ? answer(word, true) : [outcome, word.decided && undo(word, null)];
    const text = h("div", {}, h("strong", {}, word.word), lost);
    return h("li", { "data-verdict": lost ? null : word.verdict }, picture(word), text, h("div.row", {}, buttons));
  };
  const chip = (word) => {
    const counts = word.verdict === "accept";
    const state = { "aria-pressed": counts, "data-key": keyOf(word), "data-decided": word.decided, title: word.reason };
    return h(
      "button",
      { ...state, onclick: deciding(word, !counts, () => (reversed = word)) },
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
  const lastReversal = () =>
    reversed && [
      h("span", {}, t("quiz_reversed", { word: reversed.word })),
      undo(reversed, reversed.decided ? reversed.verdict === "accept" : null, () => (reversed = null)),
    ];

  // A word that comes in later goes last.
  const order = new Map();
  function update() {
    const words = lesson.marks?.words ?? [];
    for (const word of words) {
      if (!order.has(keyOf(word))) order.set(keyOf(word), order.size);
      if (word.verdict === "unsure") shown.set(keyOf(word), word.reason);
      if (word.spent) spent.add(keyOf(word));
    }
    const inOrder = [...words].sort((one, other) => order.get(keyOf(one)) - order.get(keyOf(other)));
    const [asked, sure] = [true, false].map((wanted) => inOrder.filter((word) => shown.has(keyOf(word)) === wanted));
    const count = asked.filter((word) => word.verdict === "unsure").length;
    heading.textContent = !lesson.marks
      ? t("quiz_marking")
      : count
        ? t("quiz_unsure", { count })
        : t("quiz_all_settled");
    others.hidden = !sure.length;
    redraw(cases, asked, () => asked.map(unsureCase));
    const limited = inOrder.filter((word) => spent.has(keyOf(word)));
    stock.hidden = !limited.length;
    redraw(stockCases, limited, () => limited.map(stockCase));
    redraw(settled, sure, () => byCard(sure));
    redraw(last, reversed, lastReversal);
  }
  const element = h("div.stack", {}, heading, h("p", {}, t("quiz_unsure_about")), cases, stock, others);
  return { element, update };
}

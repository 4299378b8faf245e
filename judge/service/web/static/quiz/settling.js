// The teacher's last word: unsure answers first, then second stock words, then every other word, card by card.

import { openDialog } from "../lib/dialog.js";
import { h, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { teachersPictures } from "./shared.js";

const ACCEPT = { right: true, half: "half", wrong: false };
const keyOf = ({ card, word }) => `${card}/${word}`;

export function settling(lesson, signal) {
  const [heading, cases, settled] = [h("h2", { tabindex: -1 }), h("ul.quiz-cases"), h("div.stack")];
  const stockCases = h("ul.quiz-cases");
  const stock = h("div.stack", {}, h("h2", {}, t("quiz_stock")), h("p", {}, t("quiz_stock_about")), stockCases);
  const others = h(
    "details",
    {},
    h("summary", {}, t("quiz_other_words")),
    h("p", {}, t("quiz_other_words_about")),
    settled,
  );
  const fetchPicture = teachersPictures(signal);
  const picture = ({ card, title }) => fetchPicture(`${lesson.path}/cards/${encodeURIComponent(card)}/image`, title);
  // A case keeps its place once it is decided, so that no other word moves under the teacher's hand.
  const shown = new Map();
  const spent = new Set();
  const busy = new Set();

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
    const isHalf = accept === ACCEPT.half;
    const label = t(isHalf ? "marks_half" : accept ? "quiz_accept" : "quiz_reject");
    const state = { "aria-label": `${label}: ${word.word}`, "data-key": `${keyOf(word)}/${accept}` };
    const focusUndo = () => {
      update();
      element.querySelector(`.quiz-cases [data-key="${CSS.escape(keyOf(word))}"]`)?.focus({ preventScroll: true });
    };
    return h(
      `button.button.${isHalf ? "plain" : accept ? "yes" : "no"}`,
      { ...state, onclick: deciding(word, accept, focusUndo) },
      !isHalf && icon(accept ? "check" : "cross"),
      label,
    );
  };
  const undo = (word) => {
    const state = { "aria-label": `${t("quiz_undo")}: ${word.word}`, "data-key": keyOf(word) };
    return h("button.button.small", { ...state, onclick: deciding(word, null) }, icon("undo"), t("quiz_undo"));
  };
  const outcome = (word) => [
    h("b", {}, t({ right: "quiz_accepted", half: "marks_half_now" }[word.mark] ?? "quiz_rejected")),
    word.decided && undo(word),
  ];
  const unsureCase = (word) => {
    const isOpen = word.verdict === "unsure";
    const text = [
      h("strong", {}, word.word),
      h("small", {}, t("quiz_written_by", { count: word.pupils })),
      h("p", {}, shown.get(keyOf(word))),
    ];
    const buttons = isOpen ? Object.values(ACCEPT).map((accept) => answer(word, accept)) : outcome(word);
    const state = { "data-verdict": word.verdict, "data-mark": word.mark };
    return h("li", state, picture(word), h("div", {}, text), h("div.row", {}, buttons));
  };
  const stockCase = (word) => {
    const lost = word.spent > 0 && h("small", {}, t("quiz_stock_lost", { count: word.spent }));
    const buttons = lost ? answer(word, true) : outcome(word);
    const text = h("div", {}, h("strong", {}, word.word), lost);
    return h("li", { "data-verdict": lost ? null : word.verdict }, picture(word), text, h("div.row", {}, buttons));
  };
  const askMark = (word) => {
    const option = (label, accept, isChosen) => {
      const onclick = (event) => {
        dialog.close();
        deciding(word, accept)(event);
      };
      return h("button.button.marks-option", { "aria-pressed": isChosen, onclick }, label);
    };
    const marks = Object.entries(ACCEPT).map(([mark, accept]) =>
      option(t(`marks_${mark}`), accept, word.decided && word.mark === mark),
    );
    const dialog = openDialog(
      word.word,
      h("p", {}, word.reason),
      h("div.marks-options", {}, marks),
      option(t("marks_judges", { mark: t(`marks_${word.judged}`).toLowerCase() }), null, !word.decided),
      h("small", {}, t("marks_half_about")),
    );
  };
  const chip = (word) => {
    const state = { "data-mark": word.mark, "data-key": keyOf(word), "data-decided": word.decided, title: word.reason };
    const label = `${word.word}: ${t(`marks_${word.mark}`).toLowerCase()}`;
    return h(
      "button",
      { ...state, "aria-label": label, "aria-haspopup": "dialog", onclick: () => askMark(word) },
      word.mark === "half" ? h("b", {}, "½") : icon(word.mark === "right" ? "check" : "cross"),
      word.word,
      word.pupils > 1 && h("small", {}, `×${word.pupils}`),
    );
  };
  const byCard = (words) =>
    [...new Set(words.map((word) => word.card))].map((card) => {
      const own = words.filter((word) => word.card === card);
      return h("div.quiz-card-words", {}, picture(own[0]), h("div", {}, own.map(chip)));
    });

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
  }
  const element = h("div.stack", {}, heading, h("p", {}, t("quiz_unsure_about")), cases, stock, others);
  return { element, update };
}

// @ts-check
// Words that came after the end, or found their card full. None pushes another out unless the teacher says which.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

/**
 * @typedef {{ task: number, word: string, remove: boolean }} LateWord
 * @typedef {{ late: LateWord[], left: LateWord[], late_cards: { task: number, words: string[] }[] }} Pupil
 * @typedef {(kind: string, label: string, body: object) => HTMLElement} Settle Makes a button that sends `body`.
 */

/** @type {(pupil: Pupil, most: number, settle: Settle) => unknown[]} */
export function lateParts(pupil, most, settle) {
  /** @type {(task: number) => string[]} */
  const written = (task) => pupil.late_cards.find((card) => card.task === task)?.words ?? [];

  /** @type {(words: LateWord[], takeLabel: string, canLeave: boolean) => unknown[]} */
  const offer = (words, takeLabel, canLeave) => {
    const room = (/** @type {number} */ task) =>
      most - written(task).length + words.filter((each) => each.task === task && each.remove).length;
    const added = (/** @type {number} */ task) => words.filter((each) => each.task === task && !each.remove);
    const fitting = words.filter(({ task }) => added(task).length <= room(task));
    const choice = (/** @type {LateWord} */ late) => {
      const { task, word, remove } = late;
      const isFull = !remove && written(task).length >= most;
      const swap = (/** @type {string} */ old) =>
        settle("yes", t("marks_instead", { word, old }), { take: true, words: [late], instead_of: [{ task, word: old }] });
      return h(
        "div.stack.quiz-part.marks-choice",
        {},
        h("ul.quiz-late", {}, lateWord(late)),
        written(task).length > 0 && h("p", {}, t("marks_on_card", { words: written(task).join(", ") })),
        h(
          "div.quiz-files",
          {},
          isFull ? written(task).map(swap) : settle("yes", t("marks_take", { word }), { take: true, words: [late] }),
          canLeave && settle("plain", t("marks_leave", { word }), { take: false, words: [late] }),
        ),
      );
    };
    return [
      fitting.length > 0 && [
        h("ul.quiz-late", {}, fitting.map(lateWord)),
        h(
          "div.row",
          {},
          settle("yes", takeLabel, { take: true, words: fitting }),
          canLeave && settle("plain", t("quiz_leave"), { take: false, words: fitting }),
        ),
      ],
      words.filter((each) => !fitting.includes(each)).map(choice),
    ];
  };

  /** @type {(title: string, ...children: unknown[]) => HTMLElement} */
  const part = (title, ...children) => h("section.stack.quiz-part", {}, h("h3", {}, title), children);
  return [
    pupil.late.length > 0 &&
      part(t("quiz_late"), h("p", {}, t("quiz_late_about")), offer(pupil.late, t("quiz_take"), true)),
    pupil.left.length > 0 && part(t("quiz_left"), offer(pupil.left, t("quiz_take_after_all"), false)),
  ];
}

/** @type {(late: LateWord) => HTMLElement} */
const lateWord = ({ task, word, remove }) =>
  h(
    "li",
    {},
    h("small", {}, `${task}. `),
    remove ? h("s", { title: t("quiz_taken_back") }, word) : h("strong", {}, word),
  );

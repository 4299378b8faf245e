// @ts-check
// The kinds of quiz, as far as the pages tell them apart. Texts that are no functions are keys of the messages.

import { language, t } from "../lib/i18n.js";

/**
 * @typedef {{ card: string, letter: string, clue?: string, title: Record<string, string> }} Task
 * @typedef {object} Kind
 * @property {string[]} options What the teacher's form asks for, and sends.
 * @property {boolean} oneAnswer Whether a word takes the place of the one before, and Enter goes on.
 * @property {boolean} reasonsTell Whether the reason for a wrong answer names the right one.
 * @property {string} tag What a list of quizzes calls it; empty for the usual kind.
 * @property {string} scoreColumn
 * @property {string} whenFull
 * @property {string} enterKey
 * @property {(quiz: { cards: number, words: number }) => string} rule What the pupil is to do.
 * @property {(quiz: { words: number }) => string[]} limits What does not count.
 * @property {(task: Task) => string} prompt
 * @property {(task: Task) => string} picture The picture in words.
 * @property {"choose" | "name"} [level] The mode of a level test, which adapts and asks words that nobody taught.
 */

/** @type {Omit<Kind, "options" | "tag" | "rule" | "limits" | "picture">} */
const LEVEL_TEST = {
  oneAnswer: true,
  reasonsTell: true,
  scoreColumn: "right",
  whenFull: "quiz_other_word",
  enterKey: "quiz_key_enter_naming",
  prompt: () => "",
};

/** @type {Record<string, Kind>} */
export const KINDS = {
  naming: {
    options: ["unit", "hints"],
    oneAnswer: true,
    reasonsTell: true,
    tag: "quiz_kind_naming_short",
    scoreColumn: "right",
    whenFull: "quiz_other_word",
    enterKey: "quiz_key_enter_naming",
    rule: ({ cards }) => t("units_rule", { count: cards }),
    limits: () => [],
    prompt({ letter, clue }) {
      if (!clue) return t(letter ? "quiz_prompt_hint" : "quiz_prompt_naming", { letter });
      if (clue.includes("_")) return t("units_prompt_gaps", { clue });
      return t(letter ? "units_prompt_hint" : "units_prompt", { letter, clue });
    },
    picture: ({ clue }) => clue || t("quiz_picture"),
  },
  letters: {
    options: ["deck", "cards", "words", "strictness", "difficulty"],
    oneAnswer: false,
    reasonsTell: false,
    tag: "",
    scoreColumn: "valid",
    whenFull: "quiz_card_full",
    enterKey: "quiz_key_enter",
    rule: ({ cards, words }) => `${t("quiz_rule_cards", { count: cards })} ${t("quiz_rule_words", { count: words })}`,
    limits: ({ words }) => [t("quiz_rule_once"), words > 1 ? t("quiz_rule_stock") : ""],
    prompt: ({ letter }) => t("quiz_prompt", { letter }),
    picture: ({ title, card }) => title[language()] ?? card,
  },
  level: {
    ...LEVEL_TEST,
    level: "choose",
    options: ["level", "voice", "range"],
    tag: "level_short",
    rule: ({ cards }) => t("level_rule", { count: cards }),
    limits: () => [t("level_rule_guess")],
    picture: () => t("level_four"),
  },
  level_naming: {
    ...LEVEL_TEST,
    level: "name",
    options: ["level", "range"],
    tag: "level_naming_short",
    rule: ({ cards }) => t("quiz_rule_naming", { count: cards }),
    limits: () => [t("level_rule_pass")],
    picture: () => t("quiz_picture"),
  },
};

/** @type {(quiz: { kind: string }) => boolean} */
export const isLevelTest = ({ kind }) => Boolean(KINDS[kind].level);

/** @type {(kind: Kind, task: Task) => string} */
export const describe = (kind, task) => `${kind.picture(task)}. ${kind.prompt(task)}`;

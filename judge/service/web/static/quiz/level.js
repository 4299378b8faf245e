// @ts-check
// The teacher's side of the level test: its options, and the words that it says should be learnt next.

import { h } from "../lib/dom.js";
import { choice, toggle } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { KINDS } from "./kinds.js";
import { actionButton, askPatiently } from "./shared.js";

/** @typedef {{ kind: string, level: string, voice: boolean, range: string }} Chosen */

/**
 * The form offers the level test once, and then its modes.
 * @type {(chosen: Chosen) => import("./kinds.js").Kind}
 */
export const kindChosen = ({ kind, level }) =>
  (KINDS[kind].level && Object.values(KINDS).find((each) => each.level === level)) || KINDS[kind];

/**
 * @param {Chosen} chosen
 * @param {(option: string) => (value: unknown) => void} keep
 */
export function levelFields(chosen, keep) {
  /** @type {(option: "level" | "range", label: string, values: string[], about: string) => HTMLElement} */
  const pick = (option, label, values, about) => {
    const options = values.map((value) => [value, t(`${label}_${value}`)]);
    return h("div.stack.quiz-part", {}, choice(t(label), options, chosen[option], keep(option)), h("small", {}, t(about)));
  };
  return {
    level: pick("level", "level_mode", ["choose", "name"], "level_about"),
    voice: toggle(t("level_voice"), chosen.voice, keep("voice")),
    range: pick("range", "level_range", ["easy", "normal", "hard"], "level_range_about"),
  };
}

/**
 * Makes the unit and shows it. The teacher's first screen then offers it as the next quiz.
 * @type {(path: string, language: string, problem: HTMLElement) => HTMLElement}
 */
export const unitButton = (path, language, problem) =>
  actionButton("primary", t("level_make_unit"), problem, async () => {
    const { id } = await askPatiently(`${path}/next-unit`);
    remember("quiz.setup", { ...recall("quiz.setup"), kind: "naming", unit: id, language });
    go(`unit=${id}`);
  });

/**
 * What follows a closed level test.
 * @param {{ path: string, problem: HTMLElement, marks: { next_words: string[] }, state: { quiz: { language: string } } }} lesson
 * @param {() => Promise<void>} repeat
 */
export function afterLevelTest({ path, problem, marks, state }, repeat) {
  const words = marks.next_words.map((word) => h("li", {}, word));
  return [
    words.length > 0 && [h("h2", {}, t("level_next")), h("ul.quiz-chips", {}, words), h("small", {}, t("level_next_about"))],
    h(
      "div.quiz-files",
      {},
      words.length > 0 && unitButton(path, state.quiz.language, problem),
      actionButton("plain", t("level_repeat"), problem, repeat),
    ),
  ];
}

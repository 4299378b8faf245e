// @ts-check
// The teacher's side of the level test: its options, and the words that it says should be learnt next.

import { h } from "../lib/dom.js";
import { choice, toggle } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { KINDS } from "./kinds.js";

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

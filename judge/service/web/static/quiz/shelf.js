// @ts-check
// Choosing one of many units: the teacher's own, then the ready ones by level, narrowed by a search.

import { fill, h } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { language, t } from "../lib/i18n.js";

/**
 * @typedef {object} Unit
 * @property {string} id
 * @property {Record<string, string>} title
 * @property {string} level
 * @property {{targets: Record<string, string[]>}[]} words
 */

/** @param {string} text */
export const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/**
 * Whether its level, or a word of its title or of its answers in any language, begins so.
 * @param {Unit} unit
 * @param {string} wanted
 */
function matches(unit, wanted) {
  const answers = unit.words.flatMap((word) => Object.values(word.targets).flat());
  return [unit.level, ...Object.values(unit.title), ...answers].some((text) => ` ${plain(text)}`.includes(` ${wanted}`));
}

/**
 * @param {Unit[]} units
 * @param {string} chosen
 * @param {(id: string) => void} onChoose
 * @returns {HTMLElement}
 */
export function unitChoice(units, chosen, onChoose) {
  const list = h("select", { onchange: () => onChoose((chosen = list.value)) });
  const nothing = h("small", { role: "status" });
  const search = h("input", {
    type: "search",
    placeholder: t("bank_find_example"),
    autocapitalize: "none",
    oninput: narrow,
    // Enter would open the quiz.
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && event.preventDefault(),
  });

  /** @param {Unit[]} shown */
  function draw(shown) {
    const name = (/** @type {Unit} */ unit) => unit.title[language()];
    const sorted = [...shown].sort((one, other) => name(one).localeCompare(name(other), language()));
    const group = (/** @type {string} */ level) =>
      h(
        "optgroup",
        { label: level ? t("bank_level", { level }) : t("bank_own_units") },
        sorted
          .filter((unit) => unit.level === level)
          .map((unit) => h("option", { value: unit.id, selected: unit.id === chosen }, name(unit))),
      );
    fill(list, [...new Set(shown.map((unit) => unit.level))].sort().map(group));
  }

  function narrow() {
    const found = units.filter((unit) => matches(unit, plain(search.value)));
    nothing.textContent = found.length ? "" : t("bank_none_found");
    draw(found.length ? found : units);
    if (list.value !== chosen) onChoose((chosen = list.value));
  }

  draw(units);
  return h("div.stack.quiz-part", {}, h("div.columns", {}, field(t("quiz_unit"), list), field(t("bank_find"), search)), nothing);
}

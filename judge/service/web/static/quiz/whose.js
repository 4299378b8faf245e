// @ts-check
// Saying whose a paper is, and joining it to the one that the pupil has.

import { fill, h } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { select } from "./shared.js";

/**
 * @typedef {{ id: string, name: string, paper: string | null }} Listed
 * @typedef {{ paper: string, typed: string, by_code: boolean, candidates: string[], written: number[] }} Paper
 * @typedef {(kind: string, label: string, body: () => object) => HTMLElement} Send Makes a button that sends `body`.
 */

/** @type {(state: { listed: Listed[], pupils: Paper[] }, paper: Paper, send: Send) => unknown[]} */
export function whoseForm({ listed, pupils }, paper, send) {
  const others = listed.filter((each) => each.paper !== paper.paper);
  const likely = others.filter((each) => paper.candidates.includes(each.name));
  const free = likely.filter((each) => !each.paper);
  const name = h("input", { maxlength: 100, value: paper.typed });
  const choices = h("div.stack");

  const show = (/** @type {string} */ id) => {
    const pupil = others.find((each) => each.id === id);
    const held = pupils.find((each) => each.paper === pupil?.paper);
    if (!pupil)
      return fill(
        choices,
        field(t("quiz_new_pupil_name"), name),
        send("plain", t("quiz_match"), () => ({ name: name.value })),
      );
    if (!held) return fill(choices, send("plain", t("quiz_match"), () => ({ pupil: id })));
    const count = held.written.reduce((sum, each) => sum + each, 0);
    const about = t(held.by_code ? "quiz_has_by_code" : "quiz_has_by_name", { name: pupil.name });
    return fill(
      choices,
      h("p", {}, `${about} (${t("quiz_words", { count })}). ${t("quiz_join_about")}`),
      send("yes", t("quiz_join"), () => ({ pupil: id, join: true })),
      !held.by_code && send("plain", t("quiz_instead"), () => ({ pupil: id })),
    );
  };
  const options = [
    ...others.filter((each) => !each.paper).map((each) => [each.id, each.name]),
    ...others.filter((each) => each.paper).map((each) => [each.id, t("quiz_has_paper", { name: each.name })]),
    ["", t("quiz_new_pupil")],
  ];
  const first = (free[0] ?? likely[0])?.id ?? "";
  const list = select(options, first);
  list.addEventListener("change", () => show(list.value));
  show(first);
  const shortcut = (/** @type {Listed} */ { id, name, paper: held }) =>
    held
      ? h("button.button", { onclick: () => show((list.value = id)) }, t("quiz_has_paper", { name }))
      : send("primary", name, () => ({ pupil: id }));
  return [
    h("p", {}, paper.by_code ? t("quiz_joined_by_code") : t("quiz_joined_as", { name: paper.typed })),
    likely.length > 0 && h("div.quiz-files", {}, likely.map(shortcut)),
    field(t("quiz_column_pupil"), list),
    choices,
  ];
}

// @ts-check
// A quiz on paper: printing its sheets, and sending in the answers that were typed from them.

import { fill, h } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { language, t } from "../lib/i18n.js";
import { base64Of } from "./classes.js";
import { actionButton, alertLine, askPatiently, download } from "./shared.js";

/** @param {{ path: string, state: { forms: string[] }, changed: () => Promise<void> }} lesson */
export function onPaper(lesson) {
  const problem = alertLine();
  const outcome = h("div.stack", { role: "status" });
  const { forms } = lesson.state;
  /** @type {(label: string, name: string) => HTMLElement} */
  const button = (label, name) =>
    actionButton("small", forms.length > 1 ? `${t(label)} ${name.split(".")[0]}` : t(label), problem, () =>
      download(`${lesson.path}/sheets/${name}`, name),
    );
  const buttons = forms.map((code) => [
    button("sheets_print", `${code}.pdf`),
    button("sheets_spreadsheet", `${code}.xlsx`),
  ]);

  /** @param {File} file */
  async function enter(file) {
    const body = { file: await base64Of(file) };
    const { papers, notes } = await askPatiently(`${lesson.path}/answers?ui_language=${language()}`, body);
    fill(
      outcome,
      h("b", {}, t("sheets_taken", { count: papers })),
      notes.map((/** @type {string} */ note) => h("small", {}, note)),
    );
    await lesson.changed();
  }

  /** @param {Event} event */
  function onchange({ target }) {
    const input = /** @type {HTMLInputElement} */ (target);
    const [file] = input.files ?? [];
    // Or the same file could not be chosen again, once it is corrected.
    input.value = "";
    if (!file) return;
    fill(problem);
    fill(outcome, h("p.waiting", {}, t("quiz_marking")));
    enter(file).catch((error) => {
      fill(outcome);
      fill(problem, error.message);
    });
  }

  const upload = h("input", { type: "file", accept: ".csv,.txt,.tsv,.xlsx,.xls,.ods", onchange });
  const inside = [h("div.quiz-files", {}, buttons), field(t("sheets_upload"), upload), problem, outcome];
  return h("details", {}, h("summary", {}, t("sheets_title")), h("div.stack", {}, h("p", {}, t("sheets_about")), inside));
}

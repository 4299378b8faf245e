// Scores so far, and the report's files once the quiz is closed.

import { send } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { language, t } from "../lib/i18n.js";
import { apiKey } from "../lib/key.js";
import { explained, titleOf } from "./shared.js";

const TABLES = { "report.xlsx": "Excel", "report.csv": "CSV", "report.json": "JSON" };
const DOWNLOAD_MS = 60_000;

export function results(lesson) {
  const element = h("div.stack");
  const button = (kind, file, label) =>
    h(
      `button.button.${kind}`,
      { "data-key": file, onclick: () => lesson.attempt(() => download(lesson, file)) },
      label,
    );
  const files = () => [
    h(
      "div.quiz-files",
      {},
      button("primary", "report.html", t("quiz_report")),
      Object.entries(TABLES).map((table) => button("plain", ...table)),
      button("plain", "answers.csv", t("quiz_all_answers")),
    ),
    h("small", {}, t("quiz_report_about")),
  ];
  const content = ({ marks, state }) => {
    if (!marks) return h("p.waiting", {}, t("quiz_marking"));
    const isOpen = state.quiz.status === "open";
    if (!marks.pupils.length) return h("p.waiting", {}, t(isOpen ? "quiz_waiting" : "quiz_nobody"));
    const unsure = marks.words.filter((word) => word.verdict === "unsure").length;
    return [
      isOpen ? h("p", {}, t("quiz_results_so_far")) : files(),
      unsure > 0 && h("p.advice", {}, `${t("quiz_unsure", { count: unsure })}. ${t("quiz_unsure_left")}`),
      scores(marks.pupils, state.quiz.cards * state.quiz.words),
    ];
  };
  return { element, update: () => redraw(element, [lesson.marks, lesson.state.quiz.status], () => content(lesson)) };
}

function scores(pupils, most) {
  const row = ({ name, valid, unsure, answers }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      h("td", {}, h("span", { "--share": valid / most }, valid)),
      h("td", {}, unsure),
      h("td", {}, answers),
    );
  const head = ["pupil", "valid", "unsure", "answers"].map((name) =>
    h("th", { scope: "col" }, t(`quiz_column_${name}`)),
  );
  return h("table.quiz-scores", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, pupils.map(row)));
}

async function download({ path, state }, file) {
  const response = await send(`${path}/files/${file}`, { token: apiKey(), query: { ui_language: language() } }).catch(
    explained,
  );
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `${titleOf(state.quiz).replace(" · ", " ")} ${file}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

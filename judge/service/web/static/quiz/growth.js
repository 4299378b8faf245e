// @ts-check
// A class over the year, and classes side by side. Each scale has a plot and a table of its own.

import { h } from "../lib/dom.js";
import { toggle } from "../lib/forms.js";
import { showMessage, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { nameOfClass } from "./classes.js";
import { changeCell, dayOf, figure, interval, plotImage } from "./levels.js";
import { actionButton, alertLine, askAsTeacher, download, table, titleBar, toDesk } from "./shared.js";

/**
 * @typedef {{ id: string, name: string }} SchoolClass
 * @typedef {import("./levels.js").Level} Level
 * @typedef {import("./levels.js").Change} Change
 * @typedef {{ class_name: string, name: string, date: string, pupils: number, level: Level, change: Change | null }} Row
 * @typedef {{ title: string, results: Row[], findings: string[], plot: string | null }} Series
 */

/** @type {(ids: string, signal: AbortSignal) => Promise<unknown>} */
export async function showGrowth(ids, signal) {
  /** @type {{ classes: SchoolClass[] }} */
  const { classes } = await callWithKey("classes", signal);
  const chosen = classes.filter(({ id }) => ids.split(",").includes(id));
  const query = { classes: chosen.map(({ id }) => id).join(",") };
  /** @type {{ series: Series[], unshared: number } | false} */
  const growth = chosen.length > 0 && (await askAsTeacher("growth", { query }));
  signal.throwIfAborted();
  if (!growth) return showMessage(t("error_title"), t("quiz_not_here"), toDesk("primary"));

  const isCompared = chosen.length > 1;
  const names = chosen.map(nameOfClass).join(", ");
  const problem = alertLine();
  const box = (/** @type {SchoolClass} */ one) => {
    const others = chosen.filter((each) => each !== one);
    const show = (/** @type {boolean} */ isOn) => {
      const shown = isOn || !others.length ? [...others, one] : others;
      go(`growth=${shown.map(({ id }) => id).join(",")}`, { replace: true });
    };
    return toggle(nameOfClass(one), chosen.includes(one), show);
  };
  const plotted = growth.series.filter(({ plot }) => plot);
  const single = growth.series.filter(({ plot }) => !plot);
  const save = () => download("growth.csv", `${names}.csv`, query);
  showScreen(
    h(
      "section.sheet.stack.marks-growth",
      {},
      titleBar(
        t(isCompared ? "marks_side_by_side" : "marks_over_the_year"),
        names,
        growth.series.length > 0 && actionButton("plain", t("quiz_export"), problem, save),
        toDesk(),
      ),
      problem,
      classes.length > 1 && h("fieldset.marks-classes", {}, h("legend", {}, t("marks_compare")), classes.map(box)),
      !growth.series.length && h("p.advice", {}, t(isCompared ? "marks_nothing_shared" : "quiz_no_results")),
      plotted.map((series) => seriesPart(series, isCompared, signal)),
      single.length > 0 && singlePart(single),
      plotted.length > 0 && h("small", {}, t("marks_interval_about")),
      growth.series.length > 0 && growth.unshared > 0 && h("small", {}, t("marks_unshared", { count: growth.unshared })),
    ),
  );
}

/** @type {(series: Series, isCompared: boolean, signal: AbortSignal) => HTMLElement} */
function seriesPart({ title, results, findings, plot }, isCompared, signal) {
  const { unit } = results[0].level;
  const headings = [
    t("quiz_column_date"),
    t(isCompared ? "quiz_class" : "quiz_column_quiz"),
    t("quiz_pupils"),
    t(`marks_mean_${unit}`),
    t("marks_column_interval"),
    t("marks_column_change"),
  ];
  const rows = results.map(({ date, class_name, name, pupils, level, change }) => [
    dayOf(date),
    isCompared ? class_name : name || "–",
    pupils,
    h("b", {}, figure(level.value, unit)),
    interval(level),
    changeCell(change),
  ]);
  return h(
    "section.stack.marks-series",
    {},
    h("h2", {}, title),
    plot && plotImage(plot, title, signal),
    findings.map((text) => h("p", {}, text)),
    table("quiz-scores", `${title} · ${dayOf(results[0].date)}`, headings, rows),
  );
}

/** @type {(series: Series[]) => HTMLElement} */
function singlePart(series) {
  const rows = series.map(({ title, results: [{ date, pupils, level }] }) => [
    dayOf(date),
    title,
    pupils,
    h("b", {}, figure(level.value, level.unit), level.out_of && `/${figure(level.out_of, level.unit)}`),
    interval(level),
  ]);
  const headings = ["quiz_column_date", "quiz_column_quiz", "quiz_pupils", "marks_mean", "marks_column_interval"];
  return h(
    "section.stack.marks-series",
    {},
    h("h2", {}, t("marks_single")),
    h("p", {}, t("marks_single_about")),
    table(
      "quiz-scores",
      t("marks_single"),
      headings.map((key) => t(key)),
      rows,
    ),
  );
}

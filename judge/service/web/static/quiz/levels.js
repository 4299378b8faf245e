// @ts-check
// A level and a change, in any kind of quiz. Only a change beyond the measurement's error has a colour.

import { h } from "../lib/dom.js";
import { language, t } from "../lib/i18n.js";

/**
 * @typedef {{ value: number, low: number, high: number, unit: string, out_of: number | null }} Level
 * @typedef {{ direction: string, amount: number | null, unit: string, since_date: string }} Change
 */

/** @type {(date: string, dateStyle?: "short" | "medium") => string} */
export const dayOf = (date, dateStyle = "medium") =>
  new Intl.DateTimeFormat(language(), { dateStyle, timeZone: "UTC" }).format(new Date(date));

/**
 * Words known are an estimate, and so are given in tens.
 * @type {(value: number, unit: string, signed?: boolean) => string}
 */
export function figure(value, unit, signed = false) {
  const shown = unit === "words" ? Math.round(value / 10) * 10 : value;
  const options = { maximumFractionDigits: shown % 0.25 ? 1 : 2 };
  const sign = shown < 0 ? "−" : signed && shown > 0 ? "+" : "";
  return sign + Math.abs(shown).toLocaleString(language(), options);
}

/** @type {(level: Level) => string} */
export const interval = ({ low, high, unit }) =>
  [low, high].map((end) => figure(Math.round(10 * end) / 10, unit)).join("–");

/** @type {(change: Change | null) => HTMLElement | string} */
export function changeCell(change) {
  if (!change) return "–";
  const { amount, unit, direction } = change;
  const text = amount === null ? t("marks_unlike") : t(`marks_${direction}`, { amount: figure(amount, unit, true) });
  const title = t("marks_since", { date: dayOf(change.since_date) });
  return h("em.marks-change", { "data-direction": direction, title }, text);
}

/** @type {(reliability: number | null) => HTMLElement | false} */
export const reliabilityLine = (reliability) =>
  reliability !== null &&
  h(
    "small",
    {},
    t(reliability >= 0.7 ? "marks_reliable" : "marks_unreliable", { value: reliability.toLocaleString(language()) }),
  );

/**
 * The service draws each plot, so that the screen and a parent's page show the same one.
 * @type {(svg: string, title: string, signal: AbortSignal) => HTMLElement}
 */
export function plotImage(svg, title, signal) {
  const src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  signal.addEventListener("abort", () => URL.revokeObjectURL(src));
  const alt = `${title}: ${t("quiz_plot")}`;
  return h("div.marks-plot", {}, h("img", { src, alt }));
}

// What the teacher's and the pupil's screens have in common.

import { call, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { showConnection } from "../lib/frame.js";
import { language, t } from "../lib/i18n.js";
import { apiKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { remember } from "../lib/storage.js";
import { KINDS } from "./kinds.js";

const DOWNLOAD_MS = 60_000;
// The service's own wording of these is for the command line.
const EXPLAINED = ["deck_too_small", "unknown_deck"];
// A phone's keyboard would give the spelling away.
export const NO_HELP = { autocomplete: "off", autocorrect: "off", autocapitalize: "none", spellcheck: "false" };
export const WORD_LENGTH = 80;

/** Like `call`, with advice that suits a browser. */
export const ask = (path, options) => call(path, options).catch(explained);

function explained(error) {
  if (EXPLAINED.includes(error.code)) error.message = t(`quiz_error_${error.code}`);
  throw error;
}

/** A teacher's request, answered in the page's language. */
export const askAsTeacher = (path, { query, ...options } = {}) =>
  ask(path, { token: apiKey(), query: { ui_language: language(), ...query }, ...options });

/** With no time-out, since a judge that has new pictures to look at may take minutes. */
export async function askPatiently(path, body) {
  const query = { ui_language: language() };
  return (await send(path, { method: "POST", token: apiKey(), body, query }).catch(explained)).json();
}

export async function download(path, name, query = {}) {
  const response = await send(path, { token: apiKey(), query: { ui_language: language(), ...query } }).catch(explained);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** Gives a maker of <img> elements. Each picture is fetched once, because an <img> cannot send the key. */
export function teachersPictures(signal) {
  const urls = new Map();
  const fetched = async (path) => {
    const response = await send(path, { token: apiKey(), query: { size: 320 } });
    const url = URL.createObjectURL(await response.blob());
    signal.addEventListener("abort", () => URL.revokeObjectURL(url));
    return url;
  };
  return (path, alt) => {
    const image = h("img", { alt, src: "web/owl.svg" });
    if (!urls.has(path)) urls.set(path, fetched(path));
    urls.get(path).then(
      (url) => (image.src = url),
      () => urls.delete(path),
    );
    return image;
  };
}

/** A button that runs `action` once at a time, and shows in `problem` whatever it throws. */
export function actionButton(kind, label, problem, action) {
  const onclick = async () => {
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    problem.textContent = "";
    try {
      await action();
    } catch (error) {
      problem.textContent = error.message;
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      button.ariaDisabled = "false";
    }
  };
  const button = h(`button.button.${kind}`, { type: "button", "data-key": label, onclick }, label);
  return button;
}

/** The service keeps only the link's hash. */
export const keepLink = (quiz, link) => remember(`quiz.link.${quiz}`, link);

export function openLesson(link) {
  keepLink(link.id, link);
  go(`class=${link.id}`);
}

export const alertLine = () => h("p.problem", { role: "alert" });

/** `options` are `[value, label]`. */
export function select(options, current, onChoose = () => {}) {
  const option = ([value, label]) => h("option", { value, selected: value === current }, label);
  return h("select", { onchange: ({ target }) => onChoose(target.value) }, options.map(option));
}

/** The top of a teacher's screen. */
export function titleBar(title, about, ...tools) {
  return h(
    "div.quiz-title",
    {},
    h("div", {}, h("h1", {}, title), about && h("small", {}, about)),
    h("div.row", {}, tools),
  );
}

export const toDesk = (kind = "plain") => h(`a.button.${kind}`, { href: "#teach=" }, t("quiz_all"));

export const numberText = (value) => (value === null ? "–" : value.toLocaleString(language()));

/** A table that may be wider than the screen. `rows` begin with their heading. */
export function table(kind, label, headings, rows) {
  const head = h(
    "tr",
    {},
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  const row = ([first, ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      cells.map((cell) => h("td", {}, cell)),
    );
  const element = h(`table.${kind}`, {}, h("thead", {}, head), h("tbody", {}, rows.map(row)));
  return h("div.quiz-wide", { role: "region", tabindex: 0, "aria-label": label }, element);
}

/** Runs `action` again and again until `signal` aborts, never twice at once. A lost connection is shown. */
export async function poll(milliseconds, signal, action, onRefused) {
  signal.addEventListener("abort", () => showConnection(true));
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    if (signal.aborted) return;
    if (document.hidden) continue;
    try {
      await action();
      showConnection(true);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status === undefined) throw error;
      showConnection(!error.passing);
      if (!error.passing) return onRefused(error);
    }
  }
}

export function clockFace(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export const duration = (seconds) => (seconds % 60 ? clockFace(seconds) : t("quiz_minutes", { count: seconds / 60 }));

export const titleOf = (quiz) => [quiz.class_name, quiz.name].filter(Boolean).join(" · ") || t("quiz_title");

export function facts({ language, cards, time_limit, kind, for_practice }) {
  const parts = [
    for_practice && t("marks_practice"),
    KINDS[kind].tag && t(KINDS[kind].tag),
    t(`quiz_language_${language}`),
    t(KINDS[kind].level ? "quiz_words" : "cards", { count: cards }),
    time_limit && duration(time_limit),
  ];
  return parts.filter(Boolean).join(" · ");
}

// The teacher during a quiz. The first tab shows no answer and no score, so it can go on the projector.

import { apiUrl } from "../lib/api.js";
import { confirmFirst, openDialog } from "../lib/dialog.js";
import { h, redraw } from "../lib/dom.js";
import { showMessage, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { invitation } from "../lib/invitation.js";
import { callWithKey } from "../lib/key.js";
import { recall } from "../lib/storage.js";
import { KINDS } from "./kinds.js";
import { attention, moreTime, register } from "./register.js";
import { results } from "./results.js";
import { settling } from "./settling.js";
import { askAsTeacher, facts, keepLink, poll, titleOf, toDesk } from "./shared.js";
import { onPaper } from "./sheets.js";

const REFRESH_MS = 1500;

class Lesson {
  marks = null;
  problem = h("p.problem", { role: "alert" });
  onChange = () => {};
  #marked = null;
  #changes = 0;

  constructor(path, state) {
    Object.assign(this, { path, state, tab: state.quiz.status === "open" ? "class" : "results" });
  }

  /** Marking costs the judge work, so it is asked for only when it is shown and the words have changed. */
  async refresh() {
    const changes = this.#changes;
    const state = await this.#ask("");
    if (changes !== this.#changes) return;
    this.state = state;
    this.onChange();
    if (this.tab === "class" || this.#marked === state.revision) return;
    const marks = await this.#ask("/marks");
    if (changes !== this.#changes) return;
    [this.marks, this.#marked] = [marks, state.revision];
    this.onChange();
  }

  /** Changes something, and shows either the outcome or the error. */
  act(path, options = {}, take = () => {}) {
    return this.attempt(async () => {
      take(await this.#ask(path, { method: "POST", ...options }));
      await this.changed();
    });
  }

  /** Whatever was asked for before a change is out of date. */
  changed() {
    this.#changes++;
    this.#marked = null;
    this.onChange();
    return this.refresh();
  }

  async attempt(action) {
    this.problem.textContent = "";
    try {
      await action();
    } catch (error) {
      this.problem.textContent = error.message;
    }
  }

  #ask(path, options) {
    return askAsTeacher(this.path + path, options);
  }
}

export async function showLesson(id, signal) {
  const path = `quizzes/${encodeURIComponent(id)}`;
  const stop = (error) =>
    showMessage(t("error_title"), error.code === "unknown_quiz" ? t("quiz_gone") : error.message, toDesk("primary"));
  const state = await callWithKey(path, signal).catch((error) =>
    error.status === 404 ? stop(error) : Promise.reject(error),
  );
  if (!state || signal.aborted) return;

  const lesson = new Lesson(path, state);
  const panels = { class: classPanel(lesson), words: settling(lesson, signal), results: results(lesson) };
  // A picture is either chosen or not, so there are no words to settle.
  if (KINDS[state.quiz.kind].level === "choose") delete panels.words;
  const [tabs, tools, waiting] = [h("div.quiz-tabs"), h("div.row"), attention(lesson)];
  const open = (tab) => {
    lesson.tab = tab;
    lesson.onChange();
    lesson.attempt(() => lesson.refresh());
  };
  const close = () => {
    const writing = lesson.state.pupils.filter((pupil) => pupil.status === "writing").length;
    const offline = lesson.state.pupils.some((pupil) => pupil.offline) && t("quiz_close_offline");
    const text = [writing > 0 && t("quiz_still_writing", { count: writing }), offline, t("quiz_close_about")]
      .filter(Boolean)
      .join(" ");
    confirmFirst(t("quiz_close"), text, t("quiz_close_now"), () =>
      lesson.act("/close", {}, () => (lesson.tab = "results")),
    );
  };
  const reopen = () => lesson.act("/reopen", {}, () => (lesson.tab = "class"));
  const giveTime = () => {
    const buttons = moreTime(lesson, null, () => dialog.close());
    const dialog = openDialog(t("quiz_more_time"), h("p", {}, t("quiz_more_time_about")), buttons);
  };
  const tab = (name) =>
    h(
      "button",
      { "aria-pressed": name === lesson.tab, "data-key": name, onclick: () => open(name) },
      t(`quiz_tab_${name}`),
    );
  lesson.onChange = () => {
    const isOpen = lesson.state.quiz.status === "open";
    redraw(tabs, lesson.tab, () => Object.keys(panels).map(tab));
    redraw(tools, isOpen, () => [
      toDesk("plain"),
      isOpen && state.quiz.time_limit && h("button.button", { onclick: giveTime }, t("quiz_more_time")),
      isOpen
        ? h("button.button.primary", { onclick: close }, t("quiz_close"))
        : h("button.button", { onclick: reopen }, t("quiz_reopen")),
    ]);
    waiting.update();
    for (const [name, panel] of Object.entries(panels)) panel.element.hidden = name !== lesson.tab;
    panels[lesson.tab].update();
  };
  const title = h(
    "div",
    {},
    h("h1", {}, titleOf(state.quiz)),
    h("small", {}, `${facts(state.quiz)} · ${state.forms.join(", ")}`),
  );
  const elements = Object.values(panels).map((panel) => panel.element);
  showScreen(
    h(
      "section.sheet.stack.quiz-lesson",
      {},
      h("div.quiz-title", {}, title, tools),
      tabs,
      lesson.problem,
      waiting.element,
      elements,
    ),
  );
  open(lesson.tab);
  poll(REFRESH_MS, signal, () => lesson.refresh(), stop);
}

function classPanel(lesson) {
  const { id } = lesson.state.quiz;
  const [door, pupils] = [h("div.stack"), register(lesson)];
  const renew = () => lesson.act("/link", {}, (link) => keepLink(id, link));
  const askFirst = () => confirmFirst(t("quiz_new_link"), t("quiz_new_link_about"), t("quiz_new_link"), renew);
  const way = (link) => [
    link
      ? invitation(link.join_url, apiUrl(`${lesson.path}/qr`, { token: link.join_token }))
      : h("p.advice", {}, t("quiz_link_elsewhere")),
    h("button.button.small", { onclick: askFirst }, t("quiz_new_link")),
  ];
  return {
    element: h("div.stack", {}, h("div.quiz-class", {}, door, pupils.element), onPaper(lesson)),
    update() {
      const link = recall(`quiz.link.${id}`);
      door.hidden = lesson.state.quiz.status !== "open";
      if (!door.hidden) redraw(door, link, () => way(link));
      pupils.update();
    },
  };
}

// Who has joined, how far each has got, and what the teacher can do for one pupil.

import { openDialog } from "../lib/dialog.js";
import { h, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { lateParts } from "./late.js";
import { whoseForm } from "./whose.js";

const COLOURS = 4;
const MORE_MINUTES = [1, 2, 5];

export function register(lesson) {
  const [heading, list, missing] = [h("h2"), h("ul.quiz-register"), h("small")];
  const tile = (pupil) => {
    const { words } = lesson.state.quiz;
    const bars = pupil.written.map((count) => h("i", { "--share": count / words }));
    const total = t("quiz_words", { count: pupil.written.reduce((sum, count) => sum + count) });
    const state = {
      "data-key": pupil.paper,
      "data-pawn": parseInt(pupil.paper, 16) % COLOURS,
      "data-status": pupil.status,
      "data-offline": pupil.offline,
    };
    const name = h("strong", {}, pupil.name, pupil.status === "handed_in" && icon("check"));
    return h(
      "li",
      {},
      h(
        "button",
        { ...state, onclick: () => offer(lesson, pupil) },
        name,
        h("span.quiz-bars", {}, bars),
        h("small", {}, `${total} · ${standing(pupil)}`),
      ),
    );
  };
  return {
    element: h("div.stack", {}, heading, list, missing),
    update() {
      const { pupils, quiz } = lesson.state;
      const done = pupils.filter((pupil) => pupil.status !== "writing").length;
      heading.textContent = t("quiz_register", { count: pupils.length, done });
      missing.textContent = lesson.state.missing.length
        ? t("quiz_missing", { names: lesson.state.missing.join(", ") })
        : "";
      const nobody = h("li.waiting", {}, t(quiz.status === "open" ? "quiz_waiting" : "quiz_nobody"));
      // By the minute, for a tile that is redrawn under a finger loses the tap.
      const shown = pupils.map((pupil) => ({ ...pupil, time_left: standing(pupil) }));
      redraw(list, [shown, quiz.status], () => (pupils.length ? pupils.map(tile) : nobody));
    },
  };
}

/** What waits for the teacher, on every tab. It shows no answer. */
export function attention(lesson) {
  const element = h("div.quiz-attention", { role: "status" });
  const line = ([label, pupils]) =>
    pupils.length > 0 &&
    h(
      "p",
      {},
      h("strong", {}, label),
      pupils.map(({ paper, name }) => {
        const onclick = () =>
          offer(
            lesson,
            lesson.state.pupils.find((pupil) => pupil.paper === paper),
          );
        return h("button.button.small", { "data-key": label + paper, "aria-label": `${label} ${name}`, onclick }, name);
      }),
    );
  const update = () => {
    const those = (test) => lesson.state.pupils.filter(test).map(({ paper, name }) => ({ paper, name }));
    const lines = [
      [t("quiz_whose"), those((pupil) => !pupil.matched)],
      [t("quiz_late_from"), those((pupil) => pupil.late.length)],
      [t("quiz_offline_pupils"), those((pupil) => pupil.offline)],
    ];
    redraw(element, lines, () => lines.map(line));
  };
  return { element, update };
}

function standing({ status, released, time_left, offline }) {
  if (offline) return t("quiz_status_offline");
  if (released && status === "writing") return t("quiz_status_released");
  return time_left === null ? t(`quiz_status_${status}`) : t("quiz_minutes", { count: Math.ceil(time_left / 60) });
}

/** Buttons that give one pupil more time, or with no `paper` everybody. */
export function moreTime(lesson, paper, before) {
  const button = (count) => {
    const onclick = ({ detail }) => {
      if (detail > 1) return;
      before();
      lesson.act("/time", { body: { seconds: 60 * count, paper } });
    };
    return h("button.button", { onclick }, `+${t("quiz_minutes", { count })}`);
  };
  return h("div.row", {}, MORE_MINUTES.map(button));
}

function offer(lesson, pupil) {
  const { quiz } = lesson.state;
  const path = `/papers/${pupil.paper}`;
  const action = (kind, label, act) => {
    const onclick = () => {
      dialog.close();
      act();
    };
    return h(`button.button.${kind}`, { onclick }, label);
  };
  const part = (title, ...children) => h("section.stack.quiz-part", {}, h("h3", {}, title), children);
  const settle = (kind, label, body) => action(kind, label, () => lesson.act(`${path}/late`, { body }));
  const showCode = ({ code }) =>
    openDialog(pupil.name, h("p.quiz-code.big", {}, code), h("p", {}, t("quiz_rejoin_code_about")));
  const match = (kind, label, body) => action(kind, label, () => lesson.act(`${path}/pupil`, { body: body() }));
  const whose = part(t("quiz_whose"), whoseForm(lesson.state, pupil, match));
  const dialog = openDialog(
    pupil.name,
    pupil.offline && h("p.advice", {}, t("quiz_offline_about")),
    !pupil.matched && whose,
    lateParts(pupil, quiz.words, settle),
    quiz.status === "open" &&
      quiz.time_limit &&
      part(
        t("quiz_more_time"),
        moreTime(lesson, pupil.paper, () => dialog.close()),
      ),
    quiz.status === "open" && [
      h("p", {}, t("quiz_release_about")),
      action("primary", t("quiz_release"), () => lesson.act(`${path}/rejoin-code`, {}, showCode)),
    ],
    pupil.matched && h("details", {}, h("summary", {}, t("quiz_wrong_pupil")), whose),
    h(
      "details",
      {},
      h("summary", {}, t("quiz_remove_about")),
      action("no", t("quiz_remove"), () => lesson.act(path, { method: "DELETE" })),
    ),
  );
}

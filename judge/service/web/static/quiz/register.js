// Who has joined, and how far each has got.

import { openDialog } from "../lib/dialog.js";
import { h, redraw } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";

const COLOURS = 4;

export function register(lesson) {
  const [heading, list] = [h("h2"), h("ul.quiz-register")];
  const tile = (pupil) => {
    const { words } = lesson.state.quiz;
    const bars = pupil.written.map((count) => h("i", { "--share": count / words }));
    const total = t("quiz_words", { count: pupil.written.reduce((sum, count) => sum + count) });
    const state = {
      "data-key": pupil.paper,
      "data-pawn": parseInt(pupil.paper, 16) % COLOURS,
      "data-status": pupil.status,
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
    element: h("div.stack", {}, heading, list),
    update() {
      const { pupils, quiz } = lesson.state;
      const done = pupils.filter((pupil) => pupil.status !== "writing").length;
      heading.textContent = t("quiz_register", { count: pupils.length, done });
      const nobody = h("li.waiting", {}, t(quiz.status === "open" ? "quiz_waiting" : "quiz_nobody"));
      // By the minute, for a tile that is redrawn under a finger loses the tap.
      const shown = pupils.map((pupil) => ({ ...pupil, time_left: standing(pupil) }));
      redraw(list, [shown, quiz.status], () => (pupils.length ? pupils.map(tile) : nobody));
    },
  };
}

function standing({ status, released, time_left }) {
  if (released && status === "writing") return t("quiz_status_released");
  return time_left === null ? t(`quiz_status_${status}`) : t("quiz_minutes", { count: Math.ceil(time_left / 60) });
}

function offer(lesson, { paper, name, status }) {
  const action = (kind, label, path, method) => {
    const onclick = () => {
      dialog.close();
      lesson.act(`/papers/${paper}${path}`, { method });
    };
    return h(`button.button.${kind}`, { onclick }, label);
  };
  const mayGoOn = lesson.state.quiz.status === "open" && status !== "time_up";
  const dialog = openDialog(
    name,
    mayGoOn && [h("p", {}, t("quiz_release_about")), action("primary", t("quiz_release"), "/release", "POST")],
    h("p", {}, t("quiz_remove_about")),
    action("no", t("quiz_remove"), "", "DELETE"),
  );
}

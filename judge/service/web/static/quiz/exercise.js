// A pupil's own exercise. Each word is marked at once, and a card that was missed comes again.

import { apiUrl } from "../lib/api.js";
import { fill, h, set } from "../lib/dom.js";
import { showMessage, showScreen } from "../lib/frame.js";
import { language, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { go } from "../lib/router.js";
import { KINDS, describe } from "./kinds.js";
import { NO_HELP, WORD_LENGTH, alertLine, ask } from "./shared.js";

export async function showExercise(value, signal) {
  const [, id, token] = value.match(/^(\w+)\.([\w-]+)/) ?? [];
  const path = `quizzes/${id}/exercise`;
  const exercise = await ask(path, { token }).catch((error) => {
    if (error.status === 404) return showMessage(t("quiz_gone"), t("quiz_gone_about"), null);
    if (error.code === "nothing_missed") return showMessage(t("quiz_well_done"), error.message, null);
    if (error.code === "words_in_open_quiz") return showMessage(t("quiz_exercise"), error.message, null);
    throw error;
  });
  if (!exercise || signal.aborted) return;

  const { tasks, credit } = exercise;
  const kind = KINDS[exercise.kind];
  const queue = [...tasks.keys()].filter((place) => !exercise.withheld.includes(place + 1));
  const [count, picture, prompt] = [h("strong"), h("div.quiz-picture"), h("div.quiz-prompt")];
  const [feedback, problem] = [h("p.quiz-feedback", { role: "status" }), alertLine()];
  const input = h("input", {
    ...NO_HELP,
    lang: exercise.language,
    maxlength: WORD_LENGTH,
    "aria-label": t("quiz_word"),
  });
  const button = h("button.button.primary");
  const giveUp = h("button.button", { type: "button", onclick: () => check("") }, t("quiz_show_word"));
  let step = "asking";

  function showCard() {
    if (!queue.length) {
      const again = h(
        "button.button.primary",
        { onclick: () => go(`exercise=${value}`, { replace: true }) },
        t("quiz_once_more"),
      );
      return showMessage(t("quiz_well_done"), t("quiz_exercise_done"), again);
    }
    const task = tasks[queue[0]];
    const src = apiUrl(`${path}/cards/${encodeURIComponent(task.card)}/image`, { token, size: 640 });
    step = "asking";
    input.value = "";
    giveUp.hidden = false;
    fill(count, t("quiz_cards_left", { count: queue.length }));
    fill(picture, h("img", { src, alt: describe(kind, task) }));
    fill(prompt, h("span.tile", {}, task.letter || "?"), h("strong", {}, kind.prompt(task)));
    fill(set(feedback, { "data-state": null }));
    fill(button, t("quiz_check"));
    input.focus({ preventScroll: true });
  }

  async function check(word) {
    if (step !== "asking") return;
    step = "checking";
    problem.textContent = "";
    try {
      const body = { task: queue[0] + 1, word };
      const { state, reason, answer } = await ask(`${path}/answers`, {
        token,
        body,
        query: { ui_language: language() },
      });
      const done = queue.shift();
      if (state !== "known") queue.push(done);
      const example = state !== "known" && answer && (!kind.reasonsTell || !word) && t("quiz_answer", { word: answer });
      fill(
        set(feedback, { "data-state": state }),
        icon(state === "known" ? "check" : "bulb"),
        [reason, example].filter(Boolean).join(" "),
      );
      fill(button, t("quiz_next"), icon("arrow"));
      giveUp.hidden = true;
      step = "answered";
      input.focus({ preventScroll: true });
    } catch (error) {
      problem.textContent = error.message;
      step = "asking";
      if (error.code === "words_in_open_quiz") go(`exercise=${value}`, { replace: true });
    }
  }

  const onsubmit = (event) => {
    event.preventDefault();
    if (step === "answered") showCard();
    else if (input.value.trim()) check(input.value.trim());
  };
  const panel = h(
    "form.sheet.quiz-panel",
    { onsubmit },
    prompt,
    input,
    feedback,
    problem,
    h("div.row.quiz-turning", {}, giveUp, button),
  );
  const head = h("div.quiz-head", {}, h("h1", {}, t("quiz_exercise")), count);
  showScreen(h("div.quiz-paper", {}, head, picture, panel, h("p.credit", {}, credit)));
  showCard();
}

// @ts-check
// A pupil in a level test: one task at a time, with no way back. The service says which should come next, but the
// paper always holds enough to finish without it, and never an answer.

import { h, redraw, set } from "../lib/dom.js";
import { announce, showScreen } from "../lib/frame.js";
import { language, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { KINDS } from "./kinds.js";
import { NO_HELP, WORD_LENGTH, clockFace } from "./shared.js";
import { say, voiceFor } from "./voice.js";

const CHOICES = ["A", "B", "C", "D"];
const NO_ANSWER = "-";
// The pupil sees what was chosen, and a second tap does not answer the next task.
const PAUSE_MS = 500;
const RETRY_MS = 4000;

/**
 * @typedef {import("./paper.js").Paper & { state: any, place: number }} Paper
 * @typedef {object} Way How a task is put, and answered.
 * @property {HTMLElement[]} parts
 * @property {HTMLElement} [focus]
 * @property {() => void} turned Called when a new task is shown.
 * @property {() => void} [draw]
 * @typedef {(word: string) => void} Answer
 */

/**
 * Gives the function that brings the screen up to date.
 * @param {Paper} paper
 */
export function showAdapting(paper) {
  const { quiz, name, credit } = paper.state;
  const answered = () => paper.state.tasks.filter((/** @type {unknown} */ _, /** @type {number} */ at) => isAnswered(at)).length;
  const isAnswered = (/** @type {number} */ at) => paper.words(at).length > 0;
  let begun = !quiz.voice;
  let pausing = false;
  let handingIn = false;

  /** @type {Answer} */
  function answer(word) {
    if (pausing || isAnswered(paper.place)) return;
    pausing = true;
    paper.add(paper.place, word);
    draw();
    setTimeout(() => {
      pausing = false;
      if (screen.isConnected) draw();
    }, PAUSE_MS);
  }

  function turn() {
    /** @type {number[]} */
    const open = paper.state.next.map((/** @type {number} */ number) => number - 1).filter((/** @type {number} */ at) => !isAnswered(at));
    paper.turnTo(open.find((at) => paper.hasPicture(at)) ?? open[0]);
  }

  function handIn() {
    if (handingIn || paper.unsent) return;
    handingIn = true;
    paper.handIn().catch(() => setTimeout(() => (handingIn = false), RETRY_MS));
  }

  const picture = h("div.level-picture");
  const way = (KINDS[quiz.kind].level === "choose" ? choosing : naming)(paper, picture, answer);
  const stage = h("div.level-stage");
  const progress = h("progress", { max: quiz.cards, "aria-label": t("level_progress") });
  const counter = h("b");
  const clock = h("span.quiz-clock", { role: "timer", hidden: !quiz.time_limit });
  const saved = h("small.quiz-saved");
  const head = h("div.quiz-head", {}, h("h1", {}, name), saved, counter, clock, progress);
  const screen = h("div.level-paper", {}, head, stage, h("p.credit", {}, credit));
  const gate = voiceGate(quiz.language, () => {
    begun = true;
    draw();
  });

  /** @type {number | undefined} */
  let shown;
  function draw() {
    const count = answered();
    const done = count >= quiz.cards && !pausing;
    set(progress, { value: count });
    set(stage, { "aria-busy": pausing });
    redraw(counter, count, () => `${count}/${quiz.cards}`);
    redraw(saved, paper.unsent > 0, () => (paper.unsent ? [icon("dots"), t("quiz_saving")] : []));
    const left = paper.secondsLeft;
    if (left !== null) redraw(clock, clockFace(left), () => clockFace(left));
    redraw(stage, [begun, done], () => (done ? waiting() : begun ? way.parts : gate.element));
    if (done) return handIn();
    if (!begun) return gate.draw();
    if (!pausing && isAnswered(paper.place)) turn();
    if (shown !== paper.place) {
      shown = paper.place;
      way.turned();
    }
    redraw(picture, [shown, paper.hasPicture(paper.place)], () =>
      h("img", { src: paper.imageUrl(paper.place), alt: KINDS[quiz.kind].picture(paper.state.tasks[paper.place]) }),
    );
    way.draw?.();
  }

  showScreen(screen);
  draw();
  way.focus?.focus({ preventScroll: true });
  return draw;
}

const waiting = () =>
  h(
    "div.sheet.centred.stack",
    { role: "status" },
    h("img.mascot", { src: "web/owl.svg", alt: "" }),
    h("h2", {}, t("level_done")),
    h("p", {}, t("quiz_done_unsent")),
  );

/** @type {(tongue: string) => string} */
const noVoice = (tongue) => t("level_no_voice", { tongue: t(`level_for_${tongue}`) });

/**
 * A browser speaks only after a tap, so the test begins with one.
 * @param {string} tongue
 * @param {() => void} begin
 */
function voiceGate(tongue, begin) {
  const advice = h("p.advice", { role: "alert" });
  const explain = () => say(t("level_spoken_rule"), language());
  const element = h(
    "div.sheet.centred.stack.level-gate",
    {},
    h("button.level-word", { onclick: explain }, icon("speaker"), t("level_spoken_rule")),
    advice,
    h("button.button.primary.level-play", { "aria-label": t("quiz_start"), onclick: begin }, icon("play")),
  );
  // Browsers list their voices a moment late.
  const draw = () => {
    advice.hidden = Boolean(voiceFor(tongue));
    redraw(advice, advice.hidden, () => (advice.hidden ? "" : noVoice(tongue)));
  };
  return { element, draw };
}

/** @type {(paper: Paper, picture: HTMLElement, answer: Answer) => Way} */
function choosing(paper, picture, answer) {
  const { voice, language: tongue } = paper.state.quiz;
  const asked = () => paper.state.tasks[paper.place].caption;
  let heard = true;
  const speak = () => say(asked(), tongue, (outcome) => (heard = outcome));
  const word = h(voice ? "button.level-word" : "p.level-word", { lang: tongue });
  if (voice) set(word, { onclick: speak, title: t("level_again") });
  const advice = h("small.advice", { role: "status" }, noVoice(tongue));
  const buttons = CHOICES.map((letter) =>
    h("button", { "aria-label": t("level_picture", { letter }), onclick: () => answer(letter) }),
  );
  return {
    parts: [word, advice, h("div.level-frame", {}, h("div.level-four", {}, picture, buttons))],
    turned() {
      redraw(word, paper.place, () => [voice && icon("speaker"), asked()]);
      if (voice) speak();
      else announce(asked());
    },
    draw() {
      advice.hidden = !voice || (heard && Boolean(voiceFor(tongue)));
      const [chosen] = paper.words(paper.place);
      for (const [at, button] of buttons.entries()) set(button, { "aria-pressed": CHOICES[at] === chosen });
    },
  };
}

/** @type {(paper: Paper, picture: HTMLElement, answer: Answer) => Way} */
function naming(paper, picture, answer) {
  const input = /** @type {HTMLInputElement} */ (
    h("input", {
      ...NO_HELP,
      lang: paper.state.quiz.language,
      maxlength: WORD_LENGTH,
      enterkeyhint: "next",
      placeholder: t("quiz_prompt_naming"),
      "aria-label": t("quiz_word"),
      oninput: () => paper.keepDraft(paper.place, input.value),
    })
  );
  /** @type {Answer} */
  const give = (word) => {
    paper.keepDraft(paper.place, "");
    answer(word);
  };
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (input.value.trim()) give(input.value.trim());
  };
  const buttons = h(
    "div.row.quiz-turning",
    {},
    h("button.button", { type: "button", onmousedown, onclick: () => give(NO_ANSWER) }, t("level_dont_know")),
    h("button.button.primary", { onmousedown }, t("quiz_next"), icon("arrow")),
  );
  return {
    parts: [h("div.level-frame", {}, picture), h("form.sheet.quiz-panel", { onsubmit }, input, buttons)],
    focus: input,
    turned() {
      input.value = paper.kept.drafts[paper.place] ?? "";
      input.focus({ preventScroll: true });
    },
  };
}

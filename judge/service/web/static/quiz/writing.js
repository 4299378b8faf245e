// A pupil at work: one big card, its letter and one field.

import { confirmFirst } from "../lib/dialog.js";
import { h, redraw, set } from "../lib/dom.js";
import { announce, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { KINDS, describe } from "./kinds.js";
import { NO_HELP, WORD_LENGTH, clockFace } from "./shared.js";

const RETRY_MS = 4000;
const HURRY_SECONDS = 30;

/** Gives the function that brings the screen up to date. */
export function showWriting(paper) {
  const { tasks, quiz, name, credit } = paper.state;
  const kind = KINDS[quiz.kind];
  const place = () => paper.place;
  const isLast = () => place() === tasks.length - 1;
  const isFull = () => paper.words(place()).length >= quiz.words;
  const keepKeyboard = (event) => event.preventDefault();

  const [steps, picture, prompt, written] = [
    "nav.quiz-steps",
    "div.quiz-picture",
    "div.quiz-prompt",
    "ul.quiz-words",
  ].map((name) => h(name));
  const clock = h("span.quiz-clock", { role: "timer", hidden: !quiz.time_limit });
  const saved = h("small.quiz-saved");
  const problem = h("p.problem", { role: "alert" });
  const input = h("input", {
    ...NO_HELP,
    lang: quiz.language,
    maxlength: WORD_LENGTH,
    enterkeyhint: "enter",
    "aria-label": t("quiz_word"),
    oninput: () => paper.keepDraft(place(), input.value),
  });
  const back = h(
    "button.button",
    { type: "button", onmousedown: keepKeyboard, onclick: () => turn(place() - 1) },
    t("quiz_back"),
  );
  const next = h("button.button", { type: "button", onmousedown: keepKeyboard, onclick: goOn });

  /** Takes what is in the field; whatever finds no room stays there, also while other cards are shown. */
  function add() {
    const held = paper.words(place());
    const typed = (kind.oneAnswer ? [input.value] : input.value.split(/[,;]/)).map((word) => word.trim());
    const fresh = [...new Set(typed)].filter((word) => word && !held.includes(word));
    const room = kind.oneAnswer ? 1 : Math.max(0, quiz.words - held.length);
    for (const word of fresh.slice(0, room)) paper.add(place(), word);
    input.value = fresh.slice(room).join(", ").slice(0, WORD_LENGTH);
    paper.keepDraft(place(), input.value);
    problem.textContent = input.value && t("quiz_card_full_about");
    draw();
  }

  function turn(target) {
    if (!tasks[target]) return;
    add();
    paper.turnTo(target);
    input.value = paper.kept.drafts[target] ?? "";
    problem.textContent = "";
    draw();
    input.focus({ preventScroll: true });
    announce(
      `${t("quiz_card_of", { number: target + 1, count: tasks.length })}. ${describe(kind, tasks[target])}`,
    );
  }

  function goOn() {
    if (!isLast()) return turn(place() + 1);
    add();
    const empty = tasks.filter((_task, at) => !paper.words(at).length).length;
    const text = [empty > 0 && t("quiz_empty_cards", { count: empty }), t("quiz_hand_in_about")]
      .filter(Boolean)
      .join(" ");
    confirmFirst(t("quiz_hand_in_title"), text, t("quiz_hand_in"), () =>
      paper.handIn().catch((error) => (problem.textContent = error.message)),
    );
  }

  function remove(text) {
    paper.remove(place(), text);
    problem.textContent = "";
    draw();
    input.focus({ preventScroll: true });
  }

  function step(_task, at) {
    const count = paper.words(at).length;
    const label = `${t("quiz_card_of", { number: at + 1, count: tasks.length })}: ${t("quiz_words", { count })}`;
    const state = {
      "aria-label": label,
      "aria-current": at === place() ? "step" : null,
      "data-begun": count > 0,
      "data-key": at,
    };
    return h("button", { ...state, onclick: () => turn(at) }, at + 1);
  }

  function word(text) {
    const label = t("remove", { name: text });
    const cross = h(
      "button",
      { type: "button", "aria-label": label, onmousedown: keepKeyboard, onclick: () => remove(text) },
      icon("cross"),
    );
    return h("li", { lang: quiz.language }, text, cross);
  }

  /** Tries again after a lost connection. */
  function card(at) {
    const onerror = () => setTimeout(() => image.isConnected && set(image, { src: paper.imageUrl(at) }), RETRY_MS);
    const image = h("img", { src: paper.imageUrl(at), alt: describe(kind, tasks[at]), onerror });
    return image;
  }

  function draw() {
    const task = tasks[place()];
    redraw(steps, [place(), tasks.map((_task, at) => paper.words(at).length)], () => tasks.map(step));
    redraw(picture, place(), () => card(place()));
    redraw(prompt, place(), () => [
      h("span.tile", {}, task.letter || "?"),
      h(
        "p",
        {},
        h("small", {}, t("quiz_card_of", { number: place() + 1, count: tasks.length })),
        h("strong", {}, kind.prompt(task)),
      ),
    ]);
    const words = paper.words(place());
    const blanks = Array.from({ length: Math.min(quiz.words - words.length, 4) }, () =>
      h("li.blank", { "aria-hidden": true }),
    );
    redraw(written, words, () => [words.map(word), blanks]);
    set(input, {
      placeholder: isFull() ? t(kind.whenFull) : `${task.letter.toLowerCase()}…`,
    });
    set(back, { "aria-disabled": place() === 0 });
    next.classList.toggle("primary", isFull() || isLast());
    redraw(next, isLast(), () => (isLast() ? [t("quiz_hand_in"), icon("check")] : [t("quiz_next"), icon("arrow")]));
    redraw(saved, paper.unsent > 0, () =>
      paper.unsent ? [icon("dots"), t("quiz_saving")] : [icon("check"), t("quiz_saved")],
    );
    const left = paper.secondsLeft;
    if (left !== null)
      redraw(set(clock, { "data-hurry": left < HURRY_SECONDS }), clockFace(left), () => clockFace(left));
  }

  const onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim() && !kind.oneAnswer) add();
    else goOn();
  };
  const onkeydown = (event) => {
    const move = { PageDown: 1, PageUp: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    turn(place() + move);
  };
  const addButton = h(
    "button.button.primary",
    { type: "button", "aria-label": t("quiz_add"), onmousedown: keepKeyboard, onclick: add },
    icon("plus"),
  );
  const panel = h(
    "form.sheet.quiz-panel",
    { onsubmit },
    prompt,
    h("div.row.quiz-entry", {}, input, addButton),
    problem,
    written,
    h("div.row.quiz-turning", {}, back, saved, next),
    h(
      "small.quiz-keys",
      {},
      h("kbd", {}, "Enter"),
      ` ${t(kind.enterKey)} `,
      h("kbd", {}, "PgUp"),
      " ",
      h("kbd", {}, "PgDn"),
      ` ${t("quiz_key_turn")}`,
    ),
  );
  set(steps, { "aria-label": t("quiz_cards") });
  const head = h("div.quiz-head", {}, h("h1", {}, name), clock, steps);
  input.value = paper.kept.drafts[place()] ?? "";
  draw();
  showScreen(h("div.quiz-paper", { onkeydown }, head, picture, panel, h("p.credit", {}, credit)), input);
  return draw;
}

// What this screen can do now: name a card, buzz, pass, ask for a hint, settle a word or go on.

import { every, h, isTouch, redraw, set } from "../lib/dom.js";
import { announce } from "../lib/frame.js";
import { listOf, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { nextPhotograph } from "../referee/onward.js";
import { appealButton, appeals, claimPicture } from "./appeal.js";
import { entry } from "./entry.js";
import { BUZZERS } from "./floor.js";
import { missedWords } from "./missed.js";
import { absences, showPeople } from "./people.js";
import { aboutPawn } from "./pieces.js";
import { verdict } from "./verdicts.js";

// A word that is on its way for longer than this is shown as waiting.
const SLOW_MS = 700;

export function dock(play) {
  const { game, floor } = play;
  const word = entry(play);
  const review = missedWords(play);
  const appeal = appeals(play);
  const onward = nextPhotograph(play);
  const prompt = h("p.prompt", { id: "prompt", tabindex: -1 });
  const notice = h("p.problem", { role: "alert" });
  const [latest, hint, buzzers] = [h("div.latest"), h("p.hint"), h("div.buzzers")];
  const dispute = h("div.dispute", { role: "group", "aria-labelledby": "prompt", tabindex: -1 });
  const waiting = h("p.unanswered", { role: "status" });
  const missing = absences(game);
  const askHint = game.aims.button("button.button", "hint", hintMove, fromExtras, icon("bulb"), h("span", {}, t("hint")));
  const pass = game.aims.button("button.button", "pass", passMoves, fromExtras);
  const next = play.button("button.button.primary.big.next", "next", () => secondsUntilNext() === 0 && { type: "close" });
  const resume = play.button("button.button.primary.big", "resume", () => ({ type: "resume" }), icon("play"), t("unpause"));
  const meant = game.aims.button("button.button.small.meant", "meant", () => word.correction, word.correct);
  const chase = h("button.chase", { onclick: () => showPeople(game) }, t("chase"));
  const takeBack = play.button("button.button.small.take-back", "take_back", () => ({ type: "take_back" }), t("take_back"));
  const extras = h("div.extras", {}, askHint, pass);
  const parts = [missing.element, latest, prompt, appeal.element, dispute, review.element, hint, waiting, notice, meant, buzzers, word.element, extras, takeBack, onward.element, next, resume, chase];
  const element = h("section.dock", { "aria-label": t("dock") }, parts);
  let openQuestion, sendingSince;

  function hintMove() {
    return floor.speaker !== null && { type: "hint", pawn: floor.speaker, private: true };
  }

  /** Without a buzzer, a pass in a race says that nobody at this screen finds any more. */
  function passMoves() {
    return (floor.speaker === null ? floor.able : [floor.speaker]).map((pawn) => ({ type: "pass", pawn }));
  }

  async function fromExtras({ type, ...fields }) {
    if (type === "pass") word.clear();
    await play.move(type, fields);
    backToWord();
  }

  function secondsUntilNext() {
    const { close_in } = game.state.you;
    return close_in === null ? null : Math.ceil(game.remaining(close_in));
  }

  function backToWord() {
    if (!isTouch() && !word.element.hidden && extras.contains(document.activeElement)) word.focus();
  }

  function buzz(pawn) {
    if (!floor.buzz(pawn)) return;
    play.tell("");
    announce(aboutPawn("speaks", game.state.table.pawns[pawn]));
    if (!isTouch() || play.picked !== null) word.focus();
  }

  function buzzer({ index, name, may_move }) {
    const state = { "aria-pressed": floor.speaker === index, "aria-disabled": !may_move, "aria-keyshortcuts": BUZZERS[index] };
    const key = !isTouch() && h("kbd", { "aria-hidden": true }, BUZZERS[index]);
    return h("button.buzzer", { ...state, "data-pawn": index, "data-key": index, onclick: () => buzz(index) }, h("span", {}, name), key);
  }

  function question(claim, { table }) {
    const answer = (accept) => () => ({ type: "decide", claim: claim.id, accept });
    const yes = play.button("button.button.yes", "yes", answer(true), icon("check"), t("counts"));
    const no = play.button("button.button.no", "no", answer(false), icon("cross"), t("does_not_count"));
    return [
      claimPicture(play, claim),
      h("div", {}, h("strong", { lang: table.language }, claim.word), h("small", {}, claim.appeal ? `${t("appeal_lost")} · ${claim.appeal.reason}` : claim.reason)),
      appealButton(play, claim, "button.button.primary", "question"),
      game.mayDecide ? h("div.answers", {}, yes, no) : h("p.answers.waiting", {}, t("host_decides")),
    ];
  }

  /** The part that changes by itself as time passes. */
  function tick() {
    const { table } = game.state;
    const wait = secondsUntilNext();
    const goOn = t(table.pawns.some((pawn) => pawn.square >= table.length) ? "finish" : onward.element.hidden ? "next_round" : "next_unphotographed");
    const unheard = game.unanswered.filter(({ card }) => !table.claims.some((claim) => claim.card === card && claim.status === "judging"));
    sendingSince = unheard.length ? (sendingSince ?? performance.now()) : null;
    const slow = performance.now() - sendingSince > SLOW_MS ? unheard : [];
    redraw(waiting, slow, () => slow.length > 0 && [icon("dots"), slow.map((claim) => t("word_waits", claim)).join(" ")]);
    next.hidden = wait === null || table.paused;
    redraw(next, [wait, goOn], () => (wait > 0 ? t("host_goes_on", { count: wait }) : [goOn, icon("arrow")]));
  }

  function keepFocus({ table }, isNewRound) {
    const active = document.activeElement;
    if (document.querySelector("dialog") || word.isLate) return;
    const isLost = active === document.body || !active.offsetParent || active === prompt || active.matches("h1");
    const isNewQuestion = game.mayDecide && table.unsure !== null && table.unsure !== openQuestion;
    openQuestion = table.unsure;
    if (isNewQuestion && (isLost || !active.value)) return dispute.focus({ preventScroll: true });
    if (!isLost && !isNewRound) return;
    const first = [next, resume].find((button) => !button.hidden);
    if (first) first.focus({ preventScroll: true });
    else if (!word.element.hidden && !isTouch()) word.focus();
    else if (!isTouch()) prompt.focus({ preventScroll: true });
  }

  every(100, play.signal, tick);
  return {
    element,
    buzz,
    restore: word.restore,
    pick(number) {
      word.pick(number);
      if (!word.element.hidden) word.focus();
    },
    focusWord: () => word.element.hidden || word.focus(),
    clear() {
      word.clear();
      play.tell("");
    },
    update(state, isNewRound) {
      const { table, you } = state;
      word.catchUp(state);
      const unsure = table.claims.find((claim) => claim.id === table.unsure);
      const mayType = you.pawns.length > 0 && table.phase !== "review" && !table.paused && (!(unsure || table.appeal) || floor.able.length > 0);
      const last = unsure || table.phase === "review" ? null : table.claims.at(-1);
      const hintText = mayType && state.hint?.text;

      takeBack.hidden = !(state.options.referee && you.host) || table.claims.length > 0 || table.pawns.some((pawn) => pawn.passed);
      redraw(prompt, promptFor(state), () => promptFor(state));
      redraw(notice, play.notice, () => play.notice);
      redraw(latest, [last, last && game.imageUrl(last.card)], () => last && verdict(play, last, "latest"));
      redraw(hint, hintText, () => hintText && [icon("bulb"), hintText]);
      redraw(dispute, [unsure, game.mayDecide, unsure && game.imageUrl(unsure.card)], () => unsure && question(unsure, state));
      redraw(buzzers, [floor.racers, floor.speaker, mayType], () => mayType && floor.racers.map(buzzer));
      const passLabel = t(floor.racers.length && floor.speaker === null ? "pass_all" : "pass");
      redraw(pass, passLabel, () => passLabel);
      set(askHint, { "aria-label": t("hint") });
      extras.hidden = !mayType;
      word.element.hidden = !mayType && !word.isLate;
      resume.hidden = !(table.paused && game.mayDecide);
      chase.hidden = !you.host || table.paused || floor.able.length > 0 || table.to_move.every((pawn) => table.pawns[pawn].computer);
      const { correction } = word;
      meant.hidden = !correction;
      redraw(meant, correction?.word, () => correction && t("say_meant", correction));
      missing.update(state);
      set(element, { "data-ready": floor.able.length > 0, "data-picked": play.picked !== null });
      word.update(state);
      review.update(state);
      appeal.update();
      onward.update();
      tick();
      keepFocus(state, isNewRound);
    },
  };
}

function promptFor({ table, you }) {
  if (table.paused) return t("paused_about");
  if (!you.host && !you.pawns.length) return `${t("watching")} ${table.phase === "review" && !table.appeal ? "" : table.prompt}`;
  if (table.phase !== "shared" || table.unsure !== null || table.appeal !== null || !table.to_move.length) return table.prompt;
  const isDone = (pawn) => pawn.passed || pawn.tries_left === 0;
  const racing = table.pawns.filter((pawn) => !isDone(pawn));
  if (you.pawns.length && you.pawns.every((index) => isDone(table.pawns[index]))) return t("race_done", { names: listOf(racing.map((pawn) => pawn.name)) });
  return table.to_move.length > 1 ? t("race", table) : table.prompt;
}

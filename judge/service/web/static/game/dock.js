// What this screen can do now: name a card, buzz, pass, ask for a hint, settle a word or go on.

import { every, h, isTouch, redraw, set } from "../lib/dom.js";
import { announce } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { entry } from "./entry.js";
import { BUZZERS } from "./floor.js";
import { missedWords } from "./missed.js";
import { verdict } from "./verdicts.js";

// A key pressed twice must not pass for the next player too, or close a round that nobody has seen.
const SETTLE_MS = 400;

export function dock(play) {
  const { game, floor } = play;
  const word = entry(play);
  const review = missedWords(play);
  const prompt = h("p.prompt", { id: "prompt", tabindex: -1 });
  const notice = h("p.problem", { role: "alert" });
  const [latest, hint, buzzers] = [h("div.latest"), h("p.hint"), h("div.buzzers")];
  const dispute = h("div.dispute", { role: "group", "aria-labelledby": "prompt", tabindex: -1 });
  const askHint = action("button.button", () => play.move("hint", { pawn: floor.speaker }).then(backToWord), icon("bulb"), h("span", {}, t("hint")));
  const pass = action("button.button", giveUp);
  const next = action("button.button.primary.big.next", () => play.move("close"));
  const resume = action("button.button.primary.big", () => play.move("resume"), icon("play"), t("unpause"));
  const extras = h("div.extras", {}, askHint, pass);
  const parts = [latest, prompt, dispute, review.element, hint, notice, buzzers, word.element, extras, next, resume];
  const element = h("section.dock", { "aria-label": t("dock") }, parts);
  let moment, settledAt, openQuestion;

  async function giveUp() {
    const pawns = floor.speaker === null ? floor.able : [floor.speaker];
    word.clear();
    for (const pawn of pawns) if (floor.able.includes(pawn)) await play.move("pass", { pawn });
    backToWord();
  }

  function backToWord() {
    if (!isTouch() && !word.element.hidden && extras.contains(document.activeElement)) word.focus();
  }

  function buzz(pawn) {
    if (!floor.buzz(pawn)) return;
    play.tell("");
    announce(t("speaks", game.state.table.pawns[pawn]));
    if (!isTouch() || play.picked !== null) word.focus();
  }

  function buzzer({ index, name, may_move }) {
    const state = { "aria-pressed": floor.speaker === index, "aria-disabled": !may_move, "aria-keyshortcuts": BUZZERS[index] };
    const key = !isTouch() && h("kbd", { "aria-hidden": true }, BUZZERS[index]);
    return h("button.buzzer", { ...state, "data-pawn": index, "data-key": index, onclick: () => buzz(index) }, h("span", {}, name), key);
  }

  function question(claim, { table, you }) {
    const answer = (accept) => () => play.move("decide", { claim: claim.id, accept });
    const yes = action("button.button.yes", answer(true), icon("check"), t("counts"));
    const no = action("button.button.no", answer(false), icon("cross"), t("does_not_count"));
    return [
      h("img", { src: game.imageUrl(claim.card), alt: play.card(claim.card_number).title }),
      h("div", {}, h("strong", { lang: table.language }, claim.word), h("small", {}, claim.reason)),
      you.host ? h("div.answers", {}, yes, no) : h("p.answers.waiting", {}, t("host_decides")),
    ];
  }

  /** The part that changes by itself as time passes. */
  function tick() {
    const { table, you } = game.state;
    const settling = performance.now() < settledAt;
    const wait = you.close_in === null ? null : Math.ceil(game.remaining(you.close_in));
    const onward = t(table.pawns.some((pawn) => pawn.square >= table.length) ? "finish" : "next_round");
    set(pass, { "aria-disabled": settling || !floor.able.length });
    set(next, { hidden: wait === null || table.paused, "aria-disabled": settling || wait > 0 });
    redraw(next, [wait, onward], () => (wait > 0 ? t("host_goes_on", { count: wait }) : [onward, icon("arrow")]));
  }

  function keepFocus({ table, you }, isNewRound) {
    const active = document.activeElement;
    if (document.querySelector("dialog")) return;
    const isLost = active === document.body || !active.offsetParent || active === prompt || active.matches("h1");
    const isNewQuestion = you.host && table.unsure !== null && table.unsure !== openQuestion;
    openQuestion = table.unsure;
    if (isNewQuestion && (isLost || !active.value)) return dispute.focus({ preventScroll: true });
    if (!isLost && !isNewRound) return;
    const onward = [next, resume].find((button) => !button.hidden);
    if (onward) onward.focus({ preventScroll: true });
    else if (!word.element.hidden && !isTouch()) word.focus();
    else if (!isTouch()) prompt.focus({ preventScroll: true });
  }

  every(100, play.signal, tick);
  return {
    element,
    buzz,
    focusWord: () => word.element.hidden || word.focus(),
    clear() {
      word.clear();
      play.tell("");
    },
    update(state, isNewRound) {
      const { table, you } = state;
      const now = `${table.round} ${table.phase} ${table.phase === "shared" || floor.able}`;
      if (moment !== now) [moment, settledAt] = [now, performance.now() + SETTLE_MS];
      const unsure = table.claims.find((claim) => claim.id === table.unsure);
      const mayType = you.pawns.length > 0 && table.phase !== "review" && !table.paused && (!unsure || floor.able.length > 0);
      const last = unsure || table.phase === "review" ? null : table.claims.at(-1);
      const hintText = mayType && state.hint?.text;

      redraw(prompt, promptFor(state), () => promptFor(state));
      redraw(notice, play.notice, () => play.notice);
      redraw(latest, last, () => last && verdict(play, last));
      redraw(hint, hintText, () => hintText && [icon("bulb"), hintText]);
      redraw(dispute, unsure?.id, () => unsure && question(unsure, state));
      redraw(buzzers, [floor.racers, floor.speaker, mayType], () => mayType && floor.racers.map(buzzer));
      const passLabel = t(floor.racers.length && floor.speaker === null ? "pass_all" : "pass");
      redraw(pass, passLabel, () => passLabel);
      set(askHint, { "aria-label": t("hint"), "aria-disabled": floor.speaker === null });
      word.element.hidden = extras.hidden = !mayType;
      resume.hidden = !(table.paused && you.host);
      set(element, { "data-ready": floor.able.length > 0, "data-picked": play.picked !== null });
      word.update(state, isNewRound);
      review.update(state);
      tick();
      keepFocus(state, isNewRound);
    },
  };
}

function promptFor({ table, you }) {
  if (table.paused) return t("paused_about");
  if (!you.host && !you.pawns.length) return `${t("watching")} ${table.phase === "review" ? "" : table.prompt}`;
  if (table.phase === "shared" && table.unsure === null && table.to_move.length > 1) return t("race", table);
  return table.prompt;
}

/** Never `disabled`, which would drop the keyboard's focus. Ignores presses while its work is under way. */
function action(selector, work, ...children) {
  let busy = false;
  const onclick = async () => {
    if (busy || button.getAttribute("aria-disabled") === "true") return;
    busy = true;
    await work().finally(() => (busy = false));
  };
  const button = h(selector, { onclick }, children);
  return button;
}

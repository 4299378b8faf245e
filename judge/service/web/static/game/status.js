// Always in view: the letter, the die, whose turn it is and the clock.

import { every, h, redraw, set } from "../lib/dom.js";
import { announce } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { aboutPawn, die, tile } from "./pieces.js";

const HURRY_SECONDS = 10;
const SILENCE_WARNING_SECONDS = 20;

export function status(play) {
  const [thrown, turn] = [h("div.thrown"), h("div.turn")];
  const time = h("span", { role: "timer" });
  const pause = play.button("button.round", "pause", () => ({ type: play.game.state.table.paused ? "resume" : "pause" }));
  const clock = h("div.clock", {}, time, pause);

  function tick() {
    const seconds = secondsLeft(play.game);
    const hurry = seconds !== null && seconds <= HURRY_SECONDS;
    const text = seconds === null ? "" : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (time.textContent !== text) time.textContent = text;
    if (hurry && !clock.hasAttribute("data-hurry")) announce(t("seconds_left", { count: seconds }));
    set(clock, { "data-hurry": hurry });
  }

  every(250, play.signal, tick);
  return {
    element: h("section.status", { "aria-label": t("status") }, thrown, turn, clock),
    update({ table, you, options }) {
      redraw(thrown, table.round, () => [tile(table.letter), die(table.roll)]);
      const pawn = pawnInView(table, you, play.floor.speaker);
      const title = headline(table, you, pawn);
      set(turn, { "data-pawn": pawn?.index });
      redraw(turn, [table.turn, title, pawn], () => [
        h("small", {}, t("turn_number", { number: table.turn })),
        h("strong", {}, title),
        pawn && progress(pawn),
      ]);
      const label = t(table.paused ? "unpause" : "pause");
      set(pause, { hidden: !you.host || !(options.time_limit || options.silence_limit), "aria-label": label, title: label });
      redraw(pause, table.paused, () => icon(table.paused ? "play" : "pause"));
      tick();
    },
  };
}

/** The task's time, or else the last seconds before a silent pawn passes. */
function secondsLeft(game) {
  const { table, silence_left, you } = game.state;
  if (table.time_left !== null) return Math.ceil(table.clock_running ? game.remaining(table.time_left) : table.time_left);
  const watched = table.phase === "shared" ? you.pawns : table.to_move;
  const soonest = Math.min(...watched.map((pawn) => game.remaining(silence_left[pawn] ?? Infinity)));
  return soonest <= SILENCE_WARNING_SECONDS ? Math.ceil(soonest) : null;
}

function pawnInView(table, you, speaker) {
  if (table.phase === "review") return null;
  if (table.phase === "shared") return table.pawns[speaker ?? (you.pawns.length === 1 ? you.pawns[0] : null)];
  return table.pawns[table.on_turn];
}

function headline(table, you, pawn) {
  if (table.paused) return t("paused");
  if (table.phase === "review") return t("round_over");
  if (table.phase === "shared") return pawn && you.pawns.length > 1 ? aboutPawn("speaks", pawn) : t("everybody");
  const isYou = you.pawns.length === 1 && you.pawns[0] === pawn.index;
  return aboutPawn(`${isYou ? "your" : "their"}_${table.phase}`, pawn);
}

function progress({ named, goal, tries_left }) {
  const slots = Array.from({ length: goal }, (_, place) => h("i", { "data-done": place < named }));
  const hearts = Array.from({ length: tries_left }, () => icon("heart"));
  return h("span.progress", { role: "img", "aria-label": t("progress", { named, goal, tries_left }) }, slots, hearts);
}

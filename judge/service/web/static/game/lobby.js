// Waiting for everybody to join.

import { h, redraw, set } from "../lib/dom.js";
import { announce } from "../lib/frame.js";
import { listOf, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { invitation } from "../lib/invitation.js";
import { go } from "../lib/router.js";
import { isGone } from "./connection.js";
import { handicapButton, handicapsInWords } from "./handicaps.js";
import { rulesInShort } from "./help.js";
import { absences, reportingMoves } from "./people.js";
import { pawnOfSeat, pawnPiece } from "./pieces.js";
import { forgetSeat } from "./seats.js";

export function lobby(game) {
  const { you, join_url, options } = game.state;
  const { problem, send } = reportingMoves(game);
  const missing = absences(game);
  const list = h("ul.seats");
  const note = h("small");
  let known = game.state.seats.map((seat) => seat.name);

  async function leave({ type, ...fields }) {
    try {
      await game.move(type, fields);
    } catch (error) {
      // Whoever leaves can no longer be told about the game.
      if (!isGone(error)) return void (problem.textContent = error.message);
    }
    forgetSeat(game.role, game.id);
    go("", { replace: true });
  }

  function tool(picture, label, place, move, act = send) {
    const button = game.aims.button("button.round", place, () => move, act, icon(picture));
    return set(button, { "aria-label": label, title: label, "data-key": label });
  }

  function row({ name, yours }, place, seats) {
    const pawn = pawnOfSeat(place, seats.length);
    const handicaps = game.state.options.handicaps[name] ?? [];
    const partner = seats.find((_, other) => other !== place && pawnOfSeat(other, seats.length) === pawn);
    return h(
      "li.row",
      {},
      pawnPiece({ index: pawn, name }),
      h("span", {}, h("strong", {}, name, yours && h("small", {}, ` ${t("you")}`)), partner && h("small", {}, t("partner", partner)), h("small", {}, handicapsInWords(handicaps))),
      you.host && handicapButton(() => name, () => handicaps, (given) => send({ type: "handicap", player: name, handicaps: given })).element,
      you.host && place > 0 && tool("up", t("move_up", { name }), `up ${place}`, { type: "place", player: name, place: place - 1 }),
      (you.host || yours) && tool("cross", t("remove", { name }), `remove ${place}`, { type: "unseat", player: name }, you.host ? send : leave),
    );
  }

  function computerRow(seats) {
    const level = options.computer ?? (seats.length === 1 && !options.solo ? "easy" : null);
    const text = level && t(options.computer ? "lobby_computer" : "lobby_computer_alone", { level: t(`level_${level}`).toLowerCase() });
    return level && h("li.row.computer", {}, pawnPiece({ index: seats.length, name: "", computer: level }), h("span", {}, text));
  }

  // The names are part of what the host agrees to.
  const begin = () => game.state.seats.length > 0 && { type: "start", names: known };
  const start = game.aims.button("button.button.primary.big", "start", begin, ({ type, moment }) => send({ type, moment }), t("start"));
  const people = h("div.stack", {}, h("h2", {}, t("who_plays")), list, note, !you.host && h("p.waiting", {}, t("lobby_wait")));
  const columns = h("div.columns", {}, you.host ? [invitation(join_url, game.qrUrl), people] : [people, rulesInShort()]);
  const title = h("h1", {}, t(you.host ? "lobby_title" : "lobby_joined"));
  return {
    element: h("section.sheet.lobby.stack", {}, title, missing.element, columns, h("div.submit.stack", {}, problem, you.host && start)),
    update(state) {
      const { seats } = state;
      const names = seats.map((seat) => seat.name);
      const inPairs = pawnOfSeat(1, seats.length) === 0;
      redraw(list, [seats, state.options.handicaps], () => [seats.map(row), computerRow(seats), you.host && !inPairs && h("li.waiting", {}, t("lobby_more"))]);
      redraw(note, inPairs, () => [t(`words_in_${options.language}`), inPairs && ` ${t("pairs")}`]);
      missing.update(state);
      if (String(names) === String(known)) return;
      problem.textContent = "";
      announce(t("join_with", { names: listOf(names) }));
      known = names;
    },
  };
}

// When somebody is missing: the host's say over the guests, and the guests' over a host who is away.

import { openDialog } from "../lib/dialog.js";
import { every, h, redraw } from "../lib/dom.js";
import { iconButton } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { invitation } from "../lib/invitation.js";
import { takeSeat } from "./join.js";
import { pawnPiece } from "./pieces.js";

/** A line for what went wrong, and the function that makes a move and fills that line. */
export function reportingMoves(game) {
  const problem = h("p.problem", { role: "alert" });
  const send = async ({ type, ...fields }) => {
    problem.textContent = "";
    await game.move(type, fields).catch((error) => (problem.textContent = error.message));
  };
  return { problem, send };
}

export const peopleButton = (game) => iconButton("people", t("players"), () => showPeople(game));

/** The host skips a guest, or frees their seat for whoever opens the join link. */
export function showPeople(game) {
  const { problem, send } = reportingMoves(game);
  const list = h("ul.seats");
  const link = h("div.stack");
  const action = (label, place, move) => game.aims.button("button.button.small", place, move, send, label);
  const row = ({ name, pawn, vacant }) => {
    const skip = () => game.state.table?.to_move.includes(pawn) && { type: "skip", pawn };
    const actions = vacant
      ? h("small", {}, t("seat_vacant"))
      : [action(t("skip"), `skip ${name}`, skip), action(t("unseat"), `unseat ${name}`, () => ({ type: "unseat", player: name }))];
    return h("li.row", { "aria-label": name }, pawnPiece({ index: pawn, name }), h("strong", {}, name), actions);
  };
  const draw = () => {
    const guests = game.state.seats.filter((seat) => !seat.yours && !seat.computer);
    const anyVacant = guests.some((seat) => seat.vacant);
    redraw(list, guests, () => guests.map(row));
    redraw(link, anyVacant, () => (anyVacant ? [h("p", {}, t("replace_about")), invitation(game.state.join_url, game.qrUrl)] : h("small", {}, t("unseat_about"))));
    game.aims.refresh();
  };
  const open = new AbortController();
  openDialog(t("players"), list, problem, link).addEventListener("close", () => open.abort());
  every(200, open.signal, draw);
  draw();
}

/** Tells guests that the host is away, and onlookers that a seat is free. */
export function absences(game) {
  const { problem, send } = reportingMoves(game);
  const offers = h("div.absences", { role: "status" });
  const offer = (text, button) => h("div.absence", {}, h("p", {}, text), button);
  const takeOver = () => game.aims.button("button.button.small", "take over", () => ({ type: "take_over" }), send, t("take_over"));
  const playFor = (name) => {
    const take = () => takeSeat(game, name).catch((error) => (problem.textContent = error.message));
    return offer(t("seat_left", { name }), game.aims.button("button.button.small", `seat ${name}`, () => ({ name }), take, t("take_seat")));
  };
  return {
    element: offers,
    update({ seats, status }) {
      const vacant = game.isOnlooker && status === "playing" ? seats.filter((seat) => seat.vacant).map((seat) => seat.name) : [];
      redraw(offers, [game.mayTakeOver, vacant], () => {
        problem.textContent = "";
        const lines = game.mayTakeOver ? [offer(t("host_away"), takeOver())] : vacant.map(playFor);
        return lines.length > 0 && [lines, problem];
      });
    },
  };
}

// The way from start to finish, with the pawns on it.

import { h, redraw, set } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { pawnPiece } from "./pieces.js";

// A longer track is drawn to scale, on this many squares.
const MOST_SQUARES = 40;

export function track({ game }) {
  const { length, pawns } = game.state.table;
  const count = Math.min(length, MOST_SQUARES);
  const mark = (at) => (at === count ? icon("flag") : at === 0 ? icon("arrow") : count === length && h("span", {}, at));
  const squares = Array.from({ length: count + 1 }, (_, at) => h("i", {}, mark(at)));
  const pieces = pawns.map(pawnPiece);
  const scores = h("ul.scores");
  const path = h("div.path", { "--squares": count + 1, "aria-hidden": true }, squares, pieces);
  return {
    element: h("section.track", { "aria-label": t("track") }, path, scores),
    update({ table }) {
      for (const pawn of table.pawns) {
        const together = table.pawns.filter((other) => Math.min(other.square, length) === Math.min(pawn.square, length));
        const aside = together.indexOf(pawn) - (together.length - 1) / 2;
        set(pieces[pawn.index], { "--at": (Math.min(pawn.square, length) / length) * count, "--aside": aside });
      }
      redraw(scores, [table.pawns, table.phase], () => table.pawns.map((pawn) => score(pawn, table)));
    },
  };
}

function score(pawn, { length, phase }) {
  const isOut = phase === "shared" && (pawn.passed || pawn.tries_left === 0);
  return h(
    "li",
    { "data-pawn": pawn.index, "data-moving": pawn.may_move, "data-out": isOut },
    h("span.name", {}, pawn.name),
    h("b", { "aria-hidden": true }, pawn.square),
    h("span.unseen", {}, t("on_square", { square: pawn.square, length })),
    phase === "shared" && h("span.taken", {}, `${pawn.named}/${pawn.goal}`),
  );
}

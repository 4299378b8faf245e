// The wooden bits: pawns, the letter tile and the die.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";

// Places on a grid of three by three.
const PIPS = { 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8] };
const MOST_PAWNS = 4;

/** The initial, or the 2 of "Player 2", tells pawns apart for those who cannot by colour. */
export function pawnPiece({ index, name, computer }) {
  const mark = computer ? icon("robot") : (name.match(/ (\d)$/)?.[1] ?? [...name][0]?.toUpperCase());
  return h("span.pawn", { "data-pawn": index, "aria-hidden": true }, icon("pawn"), h("b", {}, mark));
}

/** The pawn that a seat will get: above four players, neighbours pair up. */
export const pawnOfSeat = (place, seats) => (seats > MOST_PAWNS ? Math.floor(place / 2) : place);

/** A message about a pawn, whose verb is plural if two people share it. */
export const aboutPawn = (key, { name, people }) => t(key, { name, count: people.length });

export const tile = (letter) => h("span.tile", { role: "img", "aria-label": t("letter", { letter }) }, letter);

export function die(roll) {
  const face = PIPS[roll]?.map((at) => h("i", { "--row": Math.floor(at / 3) + 1, "--column": (at % 3) + 1 }));
  const label = face ? t("die", { roll }) : t("die_star");
  return h("span.die", { role: "img", "aria-label": label }, face ?? icon("star"));
}

// The games that this browser has a token for. One browser may be both a game's "host" and a "seat" in it.

import { recall, remember } from "../lib/storage.js";
import { forgetSpread } from "../referee/spread.js";

const KEPT = 50;

export const savedSeats = () => recall("seats", []);

export const savedSeat = (role, id) => savedSeats().find((seat) => seat.role === role && seat.id === id);

/** Adds to what is known of the seat, and moves it to the front. */
export function saveSeat(role, id, details) {
  const seat = { ...savedSeat(role, id), role, id, ...details, at: Date.now() };
  remember("seats", [seat, ...others(role, id)].slice(0, KEPT));
}

/** The same, for a seat that is known, and without moving it. */
export function updateSeat(role, id, details) {
  remember("seats", savedSeats().map((seat) => (seat.role === role && seat.id === id ? { ...seat, ...details } : seat)));
}

/** What tells one game from another in a list. */
export function glance({ status, seats, options, table, you, day }) {
  const names = table ? table.pawns.map((pawn) => pawn.name) : seats.map((seat) => seat.name);
  const own = seats.filter((seat) => seat.yours).map((seat) => seat.name);
  const { language, deck, length, referee } = options;
  return { status, day, names, own, hosts: you.host, language, deck, referee, length, squares: table?.pawns.map((pawn) => pawn.square) };
}

export function forgetSeat(role, id) {
  remember("seats", others(role, id));
  if (!savedSeats().some((seat) => seat.id === id)) forgetSpread(id);
}

const others = (role, id) => savedSeats().filter((seat) => seat.role !== role || seat.id !== id);

// A press means what the person saw. Each button stands for moves that name their object and their moment,
// and a press that comes before anybody could have seen those was aimed at what was there before.

import { every, h, set } from "../lib/dom.js";

export const REACTION_MS = 500;

export class Aims {
  #buttons = new WeakMap();
  /** By place on the screen: what it stands for, since when, and whether that is on its way. */
  #places = new Map();

  constructor(game) {
    this.game = game;
    every(100, game.signal, () => this.refresh());
  }

  /** `moves()` gives the moves that the button stands for now, or none; `send` makes one of them. A button that
   * is drawn again in the same `place` is the same to the eye. Never `disabled`, which would drop the focus. */
  button(selector, place, moves, send, ...children) {
    const button = h(selector, { type: "button", "data-aim": place, onclick: () => this.#press(button) }, children);
    this.#buttons.set(button, { place, moves, send });
    return button;
  }

  refresh() {
    const places = new Map();
    for (const button of document.querySelectorAll("[data-aim]")) {
      const known = this.#buttons.get(button);
      if (!known || button.closest("[hidden]")) continue;
      const moves = this.#movesOf(known);
      const { table } = this.game.state;
      const target = JSON.stringify([moves, table?.unsure, table?.paused]);
      const before = this.#places.get(known.place);
      const now = before?.target === target ? before : { target, since: performance.now(), busy: false };
      const unseen = performance.now() - now.since < REACTION_MS;
      places.set(known.place, now);
      set(button, { "aria-disabled": unseen || !moves.length, "data-new": unseen && moves.length > 0 });
    }
    this.#places = places;
  }

  #movesOf({ moves }) {
    const { moment } = this.game.state;
    return [moves()].flat().filter(Boolean).map((move) => ({ moment, ...move }));
  }

  async #press(button) {
    this.refresh();
    const known = this.#buttons.get(button);
    const place = this.#places.get(known.place);
    if (!place || place.busy || button.getAttribute("aria-disabled") === "true") return;
    place.busy = true;
    try {
      for (const move of this.#movesOf(known)) await known.send(move);
    } finally {
      // What came of the press has to be seen too, before the same button means the same again.
      Object.assign(place, { busy: false, since: performance.now() });
      this.refresh();
    }
  }
}

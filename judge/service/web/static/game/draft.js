// The word that is being typed, and the moment that it is meant for. It outlives the page.

import { REACTION_MS } from "./aim.js";

// Keys that follow one another this closely are one word, whatever has happened on the table meanwhile.
const TYPING_MS = 1500;

export class Draft {
  /** `{round, moment, pawn}`, or null while nothing is typed. With no `moment`, it may wait for its turn. */
  #aim = null;
  #typedAt = -Infinity;

  constructor(game, floor) {
    Object.assign(this, { game, floor });
  }

  /** What was typed before a reload: `{text, picked, pawn}`, if anything. */
  restore() {
    const { draft } = this.game.kept;
    this.#aim = draft?.aim ?? null;
    return draft && { ...draft, pawn: draft.aim.pawn };
  }

  /** After a key or a tap on a card. */
  note(text, picked) {
    if (!text && picked === null && !this.isLate) return this.drop();
    this.#aim ??= this.aimNow();
    this.#typedAt = performance.now();
    this.game.keep({ draft: { aim: this.#aim, text, picked } });
  }

  /** The time for `aim` has just run out. What begins before anybody could have noticed still belongs to it. */
  timedOut(aim) {
    if (this.#aim) return;
    this.#aim = aim;
    this.#typedAt = performance.now() - TYPING_MS + REACTION_MS;
  }

  drop() {
    if (this.#aim) this.game.keep({ draft: null });
    this.#aim = null;
  }

  aimNow() {
    const { moment, you } = this.game.state;
    const pawn = this.floor.speaker;
    // On a screen of one's own, a word can be typed ahead of one's turn.
    return { round: this.#round, moment: pawn === null && you.pawns.length === 1 ? null : moment, pawn };
  }

  /** The buzzer that it was typed under has been let go. */
  get lostFloor() {
    const pawn = this.#aim?.pawn ?? null;
    return this.floor.racers.length > 0 && !this.game.state.table.paused && pawn !== null && pawn !== this.floor.speaker;
  }

  get isLate() {
    if (!this.#aim) return false;
    return this.#aim.moment ? this.#aim.moment !== this.game.state.moment : this.#aim.round !== this.#round;
  }

  get isBeingTyped() {
    return performance.now() - this.#typedAt < TYPING_MS;
  }

  get #round() {
    return `${this.game.state.match}.${this.game.state.table.round}`;
  }
}

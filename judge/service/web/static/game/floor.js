// Whose word this screen would send. When several of its pawns race, a buzzer decides.

// Not letters: the slower player's key would land in the quicker one's word.
export const BUZZERS = ["F2", "F4", "F7", "F9"];
const IDLE_MS = 10_000;

export class Floor {
  #buzzed = null;
  #timer;

  constructor(game, onChange) {
    Object.assign(this, { game, onChange });
  }

  /** This screen's pawns that may name a card now. */
  get able() {
    const { table, you } = this.game.state;
    return table.paused ? [] : table.to_move.filter((pawn) => you.pawns.includes(pawn));
  }

  /** This screen's pawns in a shared round, if there are several. */
  get racers() {
    const { table, you } = this.game.state;
    const stillIn = you.pawns.map((index) => table.pawns[index]).filter((pawn) => pawn.tries_left > 0 && !pawn.passed);
    return table.phase === "shared" && stillIn.length > 1 ? stillIn : [];
  }

  get speaker() {
    if (!this.racers.length) return this.able[0] ?? null;
    const { round, pawn } = this.#buzzed ?? {};
    return round === this.game.state.table.round && this.able.includes(pawn) ? pawn : null;
  }

  buzz(pawn) {
    if (this.speaker !== null || !this.racers.length || !this.able.includes(pawn)) return false;
    this.#buzzed = { round: this.game.state.table.round, pawn };
    this.hold();
    this.onChange();
    return true;
  }

  /** Whoever keeps typing keeps the floor. */
  hold() {
    clearTimeout(this.#timer);
    if (this.#buzzed) this.#timer = setTimeout(() => this.release(), IDLE_MS);
  }

  release() {
    clearTimeout(this.#timer);
    if (!this.#buzzed) return;
    this.#buzzed = null;
    this.onChange();
  }
}

// One game as the service last told it. The rules and the clock are the service's.

import { apiUrl, backOff, call, randomId } from "../lib/api.js";
import { every } from "../lib/dom.js";
import { language } from "../lib/i18n.js";
import { follow } from "../lib/stream.js";
import { Aims } from "./aim.js";
import { savedSeat, updateSeat } from "./seats.js";

// A phone can vanish without closing its stream, so it is requests that show the host to be there.
const PRESENCE_MS = 10_000;

export const isGone = (error) => error.code === "unknown_game";
export const lacksDeck = (error) => error.code === "deck_changed";

// The game that was shown last, for a change of language while the service cannot be reached.
let shown = null;

export class Connection {
  state = null;
  log = [];
  /** Called with the log lines that are new. */
  onChange = () => {};
  #receivedAt = 0;
  #borrowed = false;

  /** With a `role`, what is typed or sent is kept with that seat. */
  constructor(id, token, signal, role = null) {
    Object.assign(this, { id, token, signal, role, path: `games/${encodeURIComponent(id)}` });
    this.aims = new Aims(this);
  }

  async load() {
    try {
      this.#take(await this.get(""));
    } catch (error) {
      if (!error.passing || shown?.token !== this.token) throw error;
      this.state = shown.state;
      this.#receivedAt = shown.#receivedAt;
      this.#borrowed = true;
    }
    this.signal.throwIfAborted();
    shown = this;
  }

  /** `onRefused(error)` hears that the game is gone, or lacks its deck; in the second case it goes on listening. */
  follow(onRefused) {
    const { token, signal } = this;
    const onGone = () => onRefused({ code: "unknown_game" });
    const onError = (error) => (isGone(error) || lacksDeck(error)) && !signal.aborted && onRefused(error);
    const onEvent = (name, data) => (name === "gone" ? onGone() : name === "state" && this.#take(data));
    const query = () => ({ ...this.#query(), peek: true });
    follow(`${this.path}/events`, { token, signal, query, onEvent, onGone, isGone, onError });
    const ask = () => document.hidden || this.refresh().catch(onError);
    every(PRESENCE_MS, signal, ask);
    document.addEventListener("visibilitychange", ask, { signal });
  }

  /** For what changes without a move, such as a card that was turned. */
  async refresh() {
    this.#take(await call(this.path, { token: this.token, query: this.#query() }));
  }

  get(route) {
    return call(this.path + route, { token: this.token, query: { ui_language: language() } });
  }

  /** `fields` may name an earlier `moment` than the present one. */
  async move(type, fields = {}) {
    const { token, signal, state } = this;
    const body = { type, id: randomId(), moment: state.moment, ...fields };
    this.#take(await call(`${this.path}/moves`, { token, signal, body, query: this.#query() }));
  }

  /** The words that have been sent, and not answered yet. They outlive the page. */
  get unanswered() {
    return this.kept.unanswered ?? [];
  }

  /** Sends a claim until the service answers, however long that takes. Its `id` makes it count once. */
  async claim(claim) {
    const others = () => this.unanswered.filter(({ id }) => id !== claim.id);
    this.keep({ unanswered: [...others(), claim] });
    for (let attempt = 0; ; attempt++) {
      try {
        await this.move("claim", claim);
        break;
      } catch (error) {
        this.signal.throwIfAborted();
        if (!error.passing && !lacksDeck(error)) {
          this.keep({ unanswered: others() });
          throw error;
        }
        await backOff(attempt, error);
      }
    }
    this.keep({ unanswered: others() });
  }

  get kept() {
    return savedSeat(this.role, this.id) ?? {};
  }

  keep(details) {
    updateSeat(this.role, this.id, details);
  }

  card(id) {
    return this.state.table?.cards.find((card) => card.id === id);
  }

  /** The address changes when the card is turned. */
  imageUrl(id, size = 448) {
    const { look, erased } = this.card(id) ?? {};
    if (erased) return new URL("../blank.svg", import.meta.url).href;
    return apiUrl(`${this.path}/cards/${encodeURIComponent(id)}/image`, { token: this.token, size, ...(look && { look }) });
  }

  get qrUrl() {
    return apiUrl(`${this.path}/qr`, { token: this.token });
  }

  /** What is left now of `seconds` that the state gave. */
  remaining(seconds) {
    return Math.max(0, seconds - (performance.now() - this.#receivedAt) / 1000);
  }

  /** The log since the die was last rolled. */
  get linesOfRound() {
    return this.log.slice(this.log.findLastIndex((line) => line.kind === "round") + 1);
  }

  /** Whether this screen may resume and decide: as the host, or for a host who is away. */
  get mayDecide() {
    return this.state.you.host || this.mayTakeOver;
  }

  get mayTakeOver() {
    return this.state.host_away && !this.isOnlooker;
  }

  /** It has only the join link. */
  get isOnlooker() {
    return Boolean(this.state.join_url) && !this.state.you.host;
  }

  /** Whether everybody who plays sits at this screen. */
  get isOnlyScreen() {
    return this.state.you.host && this.state.seats.every((seat) => seat.yours || seat.computer);
  }

  #query() {
    return { ui_language: language(), since: this.#borrowed ? 0 : (this.state?.version ?? 0) };
  }

  #take(state) {
    if (this.signal.aborted || state.version < (this.state?.version ?? -1)) return;
    const seen = this.#borrowed ? -1 : (this.state?.version ?? -1);
    if (state.match !== this.state?.match) this.log = [];
    const news = state.log.filter((line) => line.version > seen);
    this.log.push(...news);
    this.state = state;
    this.#borrowed = false;
    this.#receivedAt = performance.now();
    this.onChange(news);
  }
}

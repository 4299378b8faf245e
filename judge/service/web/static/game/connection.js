// One game as the service last told it. The rules and the clock are the service's.

import { apiUrl, call, randomId } from "../lib/api.js";
import { language } from "../lib/i18n.js";
import { follow } from "../lib/stream.js";

export class Connection {
  state = null;
  log = [];
  /** Called with the log lines that are new. */
  onChange = () => {};
  #receivedAt = 0;

  constructor(id, token, signal) {
    Object.assign(this, { id, token, signal, path: `games/${encodeURIComponent(id)}` });
  }

  async load() {
    this.#take(await this.get(""));
    this.signal.throwIfAborted();
  }

  follow(onGone) {
    const { token, signal } = this;
    const onEvent = (name, data) => (name === "gone" ? onGone() : name === "state" && this.#take(data));
    follow(`${this.path}/events`, { token, signal, query: () => this.#query(), onEvent, onGone });
  }

  get(route) {
    return call(this.path + route, { token: this.token, query: { ui_language: language() } });
  }

  async move(type, fields = {}) {
    const { token, signal, state } = this;
    const body = { type, id: randomId(), round: state.status === "playing" ? state.table.round : null, ...fields };
    this.#take(await call(`${this.path}/moves`, { token, signal, body, query: this.#query() }));
  }

  imageUrl(card, size = 448) {
    return apiUrl(`${this.path}/cards/${encodeURIComponent(card)}/image`, { token: this.token, size });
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

  #query() {
    return { ui_language: language(), since: this.state?.version ?? 0 };
  }

  #take(state) {
    const seen = this.state?.version ?? -1;
    if (this.signal.aborted || state.version < seen) return;
    if (state.match !== this.state?.match) this.log = [];
    const news = state.log.filter((line) => line.version > seen);
    this.log.push(...news);
    this.state = state;
    this.#receivedAt = performance.now();
    this.onChange(news);
  }
}

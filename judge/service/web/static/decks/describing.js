// @ts-check
// Having the service's vision model describe a deck. The service knows which cards are left, so any run can be resumed.

import { openDialog } from "../lib/dialog.js";
import { fill, h, ignoreSecondTap } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { askJson, deckPath } from "./pictures.js";

/** @typedef {{address: string | null, model: string | null, undescribed: string[]}} Offer */

// Longer than the service waits for the model, so that its answer arrives.
const CARD_MS = 280_000;
// A card with one of these is passed over; any other fault would meet the next card too.
const OF_ONE_CARD = ["no_description", "unknown_card"];

/** @type {Map<string, Run>} */
const runs = new Map();
const news = new EventTarget();

/** It goes on while the page shows another screen or language. */
class Run {
  done = 0;
  dropped = 0;
  busy = true;
  /** @type {string[]} */
  problems = [];
  #stopper = new AbortController();

  /** @param {string} deck @param {Offer} agreed */
  constructor(deck, agreed) {
    this.deck = deck;
    this.agreed = agreed;
  }

  async start() {
    const { signal } = this.#stopper;
    const options = { body: { agreed: this.agreed.address }, signal, attemptMs: CARD_MS };
    this.#tell();
    for (const id of this.agreed.undescribed) {
      try {
        const card = await askJson(deckPath(this.deck, "cards", id, "describe"), options);
        this.dropped += card.dropped;
        this.#tell(id);
      } catch (thrown) {
        const error = /** @type {Error & {code: string}} */ (thrown);
        if (!signal.aborted) this.problems.push(error.message);
        if (!OF_ONE_CARD.includes(error.code)) break;
      }
      this.done += 1;
      this.#tell();
    }
    this.stop();
  }

  /** The picture that is with the model still gets its words. */
  stop() {
    this.#stopper.abort();
    this.busy = false;
    this.#tell();
  }

  /** @param {string} [card] */
  #tell(card) {
    news.dispatchEvent(new CustomEvent(this.deck, { detail: card }));
  }
}

/** For a deck that is renamed or deleted: nobody has agreed to send the next deck of that name. @param {string} deck */
export function forgetDescribing(deck) {
  runs.get(deck)?.stop();
  runs.delete(deck);
}

/**
 * The button, and then the progress. It is empty while describing is off.
 * @param {string} deck
 * @param {AbortSignal} signal
 * @param {(id: string) => void} onDescribed
 */
export function describingPanel(deck, signal, onDescribed) {
  const status = h("div.stack", { role: "status" });
  const element = h("div.stack.describing", { hidden: true }, status);
  const stop = h("button.button.small", { onclick: () => runs.get(deck)?.stop() }, t("describe_stop"));
  const begin = h("button.button", { onclick: explain }, t("describe"));
  const notes = h("ul.advice.stack");
  element.append(h("div.row", {}, begin, stop), notes);
  /** @type {Offer} */
  let offer = { address: null, model: null, undescribed: [] };

  function draw() {
    const run = runs.get(deck);
    const count = offer.undescribed.length;
    const total = run?.agreed.undescribed.length ?? 0;
    if (run?.busy) {
      const number = Math.min(run.done + 1, total);
      fill(status, h("label", {}, t("describing", { number, total }), h("progress", { max: total, value: run.done })));
    } else fill(status, count ? t("describe_pitch", { count }) : t("describe_done"));
    const said = [...(run?.problems ?? []), ...(run?.dropped ? [t("describe_dropped", { count: run.dropped })] : [])];
    fill(notes, said.map((note) => h("li", {}, note)));
    notes.hidden = !said.length;
    stop.hidden = !run?.busy;
    begin.hidden = run?.busy || !count;
    element.hidden = !offer.address || !(count || run);
  }

  async function refresh() {
    offer = await askJson(deckPath(deck, "describing"), { signal }).catch(() => offer);
    draw();
  }

  function explain() {
    if (document.querySelector("dialog")) return;
    const shown = offer;
    const agree = () => {
      dialog.close();
      if (runs.get(deck)?.busy) return;
      const run = new Run(deck, shown);
      runs.set(deck, run);
      ignoreSecondTap();
      run.start();
    };
    const dialog = openDialog(
      t("describe"),
      h("p", {}, t("describe_where", { count: shown.undescribed.length })),
      h("p.advice.destination", {}, h("strong", {}, shown.address), t("describe_model", { model: shown.model })),
      h("p", {}, t("describe_how")),
      h("button.button.primary.big", { onclick: agree }, t("describe_send")),
    );
  }

  /** @param {Event} event */
  function onNews(event) {
    const card = /** @type {CustomEvent<string | null>} */ (event).detail;
    if (card) onDescribed(card);
    offer = { ...offer, undescribed: offer.undescribed.filter((id) => id !== card) };
    draw();
    if (!runs.get(deck)?.busy) refresh();
  }

  news.addEventListener(deck, onNews, { signal });
  return { element, refresh };
}

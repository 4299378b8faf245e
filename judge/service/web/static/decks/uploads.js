// Pictures on their way to a deck. They go on while the page shows another screen or language.

import { t } from "../lib/i18n.js";
import { addPictures } from "./pictures.js";

const uploads = new Map();

/** Sends a `change` event at each step. `cards` are the ids that have arrived, and `unsent` may be tried again. */
class Upload extends EventTarget {
  done = 0;
  total = 0;
  cards = new Set();
  problems = new Set();
  unsent = [];
  #queue = Promise.resolve();

  constructor(deck) {
    super();
    this.deck = deck;
  }

  get busy() {
    return this.done < this.total;
  }

  add(files) {
    if (!this.busy) Object.assign(this, { done: 0, total: 0, problems: new Set(), unsent: [] });
    const before = this.total;
    this.total += files.length;
    this.#changed();
    // A screen may list a card before the answer to its upload arrives.
    let known;
    const onCard = ({ id }, file) => {
      if (known.has(id)) this.problems.add(t("picture_again", { name: file.name }));
      this.cards.add(id);
    };
    const onProblem = (text, file) => {
      this.problems.add(text);
      if (file) this.unsent.push(file);
    };
    const onProgress = (done) => {
      known = new Set(this.cards);
      this.done = before + done;
      this.#changed();
    };
    this.#queue = this.#queue.then(() => addPictures(this.deck, files, { onCard, onProblem, onProgress }));
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

export function uploadTo(deck) {
  if (!uploads.has(deck)) uploads.set(deck, new Upload(deck));
  return uploads.get(deck);
}

export const forgetUpload = (deck) => uploads.delete(deck);
export const isUploadingTo = (deck) => uploads.get(deck)?.busy ?? false;

addEventListener("beforeunload", (event) => {
  if ([...uploads.keys()].some(isUploadingTo)) event.preventDefault();
});

// One pupil's paper. Each change waits in this browser until the service has it, so none is lost with the Wi-Fi.
// Tabs share what waits, so it is read afresh every time.

import { apiUrl, backOff, randomId, send } from "../lib/api.js";
import { recall, remember } from "../lib/storage.js";
import { KINDS } from "./kinds.js";
import { ask } from "./shared.js";

const EDITS_AT_ONCE = 200;
const PICTURE_SIDE = 640;
const PICTURE_MS = 30_000;

const nameOf = (quiz) => `quiz.paper.${quiz}`;
const newEdit = (place, word, remove) => ({ task: place + 1, word, remove, id: randomId().slice(0, 12) });

export class Paper {
  onChange = () => {};
  state = null;
  /** Whether it has gone on to another device. */
  moved = false;
  #exchange = null;
  #saving = null;
  #pictures = [];
  #loads = [];
  #loadUntil = null;

  static begin(quiz, token) {
    remember(nameOf(quiz), { token, place: 0, edits: [], drafts: {}, loading: true });
  }

  /** Null if this browser has no paper, or the teacher has removed it. */
  static async resume(quiz) {
    const kept = recall(nameOf(quiz));
    if (!kept) return null;
    // The first release kept whole tasks.
    const { unsent = {}, edits = [], drafts = {}, ...rest } = kept;
    const older = Object.entries(unsent).flatMap(([place, words]) => words.map((word) => newEdit(+place, word, false)));
    if (kept.unsent) remember(nameOf(quiz), { ...rest, edits: [...older, ...edits], drafts });
    const paper = new Paper(quiz, kept);
    try {
      await paper.sync();
      return paper;
    } catch (error) {
      if (error.status !== 404) throw error;
      paper.forget();
      return null;
    }
  }

  constructor(quiz, { token, place }) {
    Object.assign(this, { quiz, token, place, path: `quizzes/${quiz}/paper` });
  }

  /** Empty once another pupil has sat down at this browser. */
  get kept() {
    const kept = recall(nameOf(this.quiz));
    return kept?.token === this.token ? kept : { edits: [], drafts: {}, forgotten: true };
  }

  get isOpen() {
    return !this.moved && this.state.status === "writing" && (this.secondsLeft ?? 1) > 0;
  }

  get unsent() {
    return this.kept.edits.length;
  }

  get count() {
    return this.state.tasks.flatMap((task) => task.words).length;
  }

  get secondsLeft() {
    return this.state.time_left === null ? null : this.state.time_left - (performance.now() - this.heardAt) / 1000;
  }

  words(place) {
    const words = new Set(this.state.tasks[place].words);
    for (const { task, word, remove } of this.kept.edits)
      if (task === place + 1) words[remove ? "delete" : "add"](word);
    return [...words];
  }

  imageUrl = (place) =>
    this.#pictures[place] ?? apiUrl(this.#imagePath(place), { token: this.token, size: PICTURE_SIDE });

  hasPicture(place) {
    return place in this.#pictures;
  }

  /** Holds every picture, also of tasks that come later, so that the pupil can go on with no connection. */
  loadPictures(signal) {
    this.#loadUntil = signal;
    const load = async (place) => {
      for (let failures = 0; !signal.aborted; failures++) {
        try {
          const options = { token: this.token, query: { size: PICTURE_SIDE }, signal: AbortSignal.timeout(PICTURE_MS) };
          const url = URL.createObjectURL(await (await send(this.#imagePath(place), options)).blob());
          signal.addEventListener("abort", () => URL.revokeObjectURL(url));
          return (this.#pictures[place] = url);
        } catch (error) {
          if (error.passing === false) return;
          await backOff(failures, error);
        }
      }
    };
    return Promise.all(this.state.tasks.map((_task, place) => (this.#loads[place] ??= load(place))));
  }

  async start() {
    this.#take(await ask(`${this.path}/start`, { method: "POST", token: this.token }));
    this.#keep({ loading: false });
  }

  turnTo(place) {
    this.place = place;
    this.#keep({ place });
  }

  /** What stands in a card's field, not yet entered. */
  keepDraft(place, text) {
    this.#keep({ drafts: { ...this.kept.drafts, [place]: text } });
  }

  /** Where a task has one answer, a new word takes the place of the old. */
  add(place, word) {
    const replaces = this.state && KINDS[this.state.quiz.kind].oneAnswer;
    const old = replaces ? this.words(place).filter((other) => other !== word) : [];
    this.#change(...old.map((other) => newEdit(place, other, true)), newEdit(place, word, false));
  }

  remove(place, word) {
    this.#change(newEdit(place, word, true));
  }

  /** Enters whatever is left in any field. A word that finds no room goes to the teacher. */
  enterDrafts() {
    const { drafts } = this.kept;
    if (!Object.values(drafts).some(Boolean)) return;
    this.#keep({ drafts: {} });
    for (const [place, text] of Object.entries(drafts)) if (text.trim()) this.add(+place, text.trim());
  }

  /** Resolves once the service has every word, or takes no more. */
  save() {
    return (this.#saving ??= this.#sendAll().finally(() => (this.#saving = null)));
  }

  /** Sends what waits, and learns how the paper stands. It also tells the teacher that this device is there. */
  sync() {
    return (this.#exchange ??= this.#deliver(EDITS_AT_ONCE).finally(() => (this.#exchange = null)));
  }

  async handIn() {
    this.enterDrafts();
    await this.save();
    await this.#exchange?.catch(() => {});
    this.#take(await ask(`${this.path}/hand-in`, { method: "POST", token: this.token }));
  }

  forget() {
    if (!this.kept.forgotten) remember(nameOf(this.quiz), null);
  }

  #imagePath(place) {
    return `${this.path}/cards/${encodeURIComponent(this.state.tasks[place].card)}/image`;
  }

  #change(...edits) {
    this.#keep({ edits: [...this.kept.edits, ...edits] });
    this.save();
  }

  async #sendAll() {
    for (let failures = 0; this.unsent;) {
      try {
        await this.sync();
        failures = 0;
      } catch (error) {
        if (!error.passing) return;
        await backOff(failures++, error);
      }
    }
  }

  async #deliver(most) {
    const edits = this.kept.edits.slice(0, most);
    let answer;
    try {
      answer = await ask(`${this.path}/edits`, { token: this.token, body: { edits } });
    } catch (error) {
      if (error.status !== 422 || !edits.length) throw error;
      // One edit that can never be taken must not hold up the others.
      if (edits.length === 1) this.#delivered(edits);
      return this.#deliver(1);
    }
    this.#delivered(edits);
    if (answer.paper) return this.#take(answer.paper);
    this.moved = true;
    this.onChange();
  }

  #delivered(edits) {
    if (edits.length) this.#keep({ edits: this.kept.edits.filter(({ id }) => !edits.some((sent) => sent.id === id)) });
  }

  #take(state) {
    Object.assign(this, { state, heardAt: performance.now() });
    if (this.#loadUntil) this.loadPictures(this.#loadUntil);
    this.onChange();
  }

  #keep(changes) {
    // A late answer must not bring back the pupil who sat here before.
    if (!this.kept.forgotten) remember(nameOf(this.quiz), { ...this.kept, ...changes });
  }
}

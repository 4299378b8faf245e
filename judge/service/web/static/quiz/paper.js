// One pupil's paper. Words stay in this browser until the service has them, so none is lost with the Wi-Fi.

import { apiUrl, backOff } from "../lib/api.js";
import { recall, remember } from "../lib/storage.js";
import { ask } from "./shared.js";

const nameOf = (quiz) => `quiz.paper.${quiz}`;

export class Paper {
  onChange = () => {};
  #saving = null;
  #edits = 0;

  static begin(quiz, token) {
    remember(nameOf(quiz), { token, place: 0, unsent: {} });
  }

  /** Null if this browser has no paper, or the teacher has taken it away. */
  static async resume(quiz) {
    const paper = new Paper(quiz);
    if (!paper.kept) return null;
    try {
      await paper.refresh();
      await paper.save();
      return paper;
    } catch (error) {
      if (error.status !== 404) throw error;
      paper.forget();
      return null;
    }
  }

  constructor(quiz) {
    Object.assign(this, { quiz, path: `quizzes/${quiz}/paper`, kept: recall(nameOf(quiz)) });
  }

  get isOpen() {
    return this.state.status === "writing";
  }

  get isSaved() {
    return Object.keys(this.kept.unsent).length === 0;
  }

  get count() {
    return this.state.tasks.flatMap((task) => task.words).length;
  }

  /** Those that came too late. */
  get lostWords() {
    const lost = ([place, words]) => words.filter((word) => !this.state.tasks[place].words.includes(word));
    return Object.entries(this.kept.unsent).flatMap(lost).length;
  }

  get secondsLeft() {
    return this.state.time_left === null ? null : this.state.time_left - (performance.now() - this.heardAt) / 1000;
  }

  words = (place) => this.kept.unsent[place] ?? this.state.tasks[place].words;

  imageUrl(place) {
    const card = encodeURIComponent(this.state.tasks[place].card);
    return apiUrl(`${this.path}/cards/${card}/image`, { token: this.kept.token, size: 640 });
  }

  turnTo(place) {
    this.kept.place = place;
    this.#keep();
  }

  write(place, words) {
    this.kept.unsent[place] = words;
    this.#keep();
    this.save();
  }

  /** Resolves once the service has every word, or takes no more. */
  save() {
    return (this.#saving ??= this.#sendAll().finally(() => (this.#saving = null)));
  }

  async refresh() {
    const edits = this.#edits;
    const state = await ask(this.path, { token: this.kept.token });
    // An answer that a save has overtaken is out of date.
    if (edits === this.#edits) this.#take(state);
  }

  async handIn() {
    await this.save();
    this.#take(await ask(`${this.path}/hand-in`, { method: "POST", token: this.kept.token }));
  }

  forget() {
    remember(nameOf(this.quiz), null);
  }

  async #sendAll() {
    for (let failures = 0; !this.isSaved;) {
      const [place, words] = Object.entries(this.kept.unsent)[0];
      try {
        const state = await ask(`${this.path}/tasks/${+place + 1}`, {
          method: "PUT",
          token: this.kept.token,
          body: { words },
        });
        if (this.kept.unsent[place] === words) delete this.kept.unsent[place];
        this.#edits++;
        this.#keep();
        this.#take(state);
        failures = 0;
      } catch (error) {
        // After a refusal, the next refresh shows why.
        if (!error.passing) return;
        await backOff(failures++, error);
      }
    }
  }

  #take(state) {
    Object.assign(this, { state, heardAt: performance.now() });
    this.onChange();
  }

  #keep() {
    // A late answer must not bring back the pupil who sat here before.
    if (recall(nameOf(this.quiz))?.token === this.kept.token) remember(nameOf(this.quiz), this.kept);
  }
}

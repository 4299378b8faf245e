// @ts-check
// The cards on a real table as this device knows them: those that were laid, and people's corrections
// until the next round begins. It outlives a screen, and on the shelf a page.

import { askJson } from "../decks/pictures.js";
import { ApiError, randomId } from "../lib/api.js";
import { t } from "../lib/i18n.js";
import { cutPhoto, turnedImage, turnPicture } from "./photo.js";
import { holds, middleOf, turned } from "./places.js";
import { clearShelf, fromShelf, shelve } from "./shelf.js";

/**
 * @typedef {import("./places.js").Place} Place
 * @typedef {import("./places.js").Point} Point
 * @typedef {{file: Blob, name?: string, width: number, height: number}} Photo
 *
 * @typedef {object} Card
 * @property {string} key Tells the cards of one layout apart, also before they have ids.
 * @property {number} number Its rank among the others.
 * @property {string | null} id What a game calls it. A new card has none.
 * @property {string | null} [picture] What the library calls it.
 * @property {string} [look] Changes when its picture is turned.
 * @property {boolean} [erased] The judge no longer has its picture.
 * @property {Place | null} place
 * @property {boolean} inPhoto Whether the photograph shows it at its place.
 * @property {Blob} [image] As it was cut out and turned since.
 * @property {Blob} [unturned] Each turn starts from this, so that turning does not blur it.
 * @property {number} [turns]
 *
 * @typedef {{number: number, place: Place}} Gap Where a card was taken.
 * @typedef {{photo: Photo | null, cards: Card[], gaps: Gap[]}} Layout
 * @typedef {{match: number, table: {round: number, cards: Card[]}}} GameState
 */

/** @type {Layout} */
const EMPTY = { photo: null, cards: [], gaps: [] };
/** @type {Map<string, Spread>} */
const spreads = new Map();

/** `name` is a game's id, or any other name for a place on the shelf.
 * @param {string} name @param {string} deck */
export function spreadOf(name, deck) {
  const spread = spreads.get(name) ?? new Spread(name, deck);
  spreads.set(name, spread);
  spread.deck = deck;
  return spread;
}

/** @param {string} name */
export function forgetSpread(name) {
  spreads.get(name)?.drop();
  spreads.delete(name);
  shelve(name, null);
}

/** Every photograph that this device has. */
export function forgetSpreads() {
  for (const name of [...spreads.keys()]) forgetSpread(name);
  return clearShelf();
}

/** Sends a `change` event at each step. */
export class Spread extends EventTarget {
  busy = false;
  problem = "";
  /** Sends a photograph again that did not arrive; one from the camera is nowhere else. @type {(() => void) | null} */
  retry = null;
  /** What this device laid last. */
  #laid = EMPTY;
  /** @type {Layout | null} */
  #draft = null;
  /** The game's table that the draft corrects. */
  #basis = "";
  /** @type {GameState | null} */
  #state = null;
  #request = 0;

  /** @param {string} name @param {string} deck */
  constructor(name, deck) {
    super();
    this.name = name;
    this.deck = deck;
    this.ready = fromShelf(name).then((kept) => {
      if (!kept) return;
      this.#laid = kept.laid;
      this.#draft = kept.draft;
      this.#basis = kept.basis;
      this.#hideErased();
      this.#changed();
    });
  }

  /** @param {GameState} state */
  follow(state) {
    this.#state = state;
    this.#hideErased();
  }

  /** A draft is void once the game has gone on, which it may have done on another device. */
  get isChanged() {
    return this.#draft !== null && this.#basis === this.#basisNow;
  }

  /** @returns {Layout} */
  get layout() {
    return this.#draft && this.isChanged ? this.#draft : this.onTable;
  }

  /** The game's own cards, on this device's photograph unless another device has laid them. @returns {Layout} */
  get onTable() {
    const asLaid = (/** @type {Card} */ card) => this.#laid.cards.find(({ id, place }) => id === card.id && `${place}` === `${card.place}`);
    const lying = this.#state?.table.cards ?? [];
    const isOurs = lying.length > 0 && lying.every(asLaid);
    const cards = lying.map((card) => ({ ...card, key: `${card.id}`, inPhoto: isOurs && Boolean(asLaid(card)?.inPhoto) }));
    if (!isOurs) return { ...EMPTY, cards };
    const taken = this.#laid.cards.filter(({ id }) => !lying.some((card) => card.id === id));
    const gaps = [...this.#laid.gaps, ...taken.flatMap(({ number, place }) => (place ? [{ number, place }] : []))];
    return { photo: this.#laid.photo, cards, gaps };
  }

  /** The cards that count: of two that are taken for one, the first. */
  get cards() {
    return this.layout.cards.filter((card) => !this.twinOf(card));
  }

  /** @param {Card} card */
  twinOf(card) {
    const first = this.layout.cards.find(({ id }) => id && id === card.id);
    return first && first.key !== card.key ? first : undefined;
  }

  /** The number that it will have in the game. Those of an unchanged table stay, gaps and all. @param {Card} card */
  numberOf(card) {
    const { key, number } = this.twinOf(card) ?? card;
    return this.isChanged ? this.cards.findIndex((each) => each.key === key) + 1 : number;
  }

  /** The card of the photograph that these points would cut out again. @param {Point[]} points */
  cardAt(points) {
    return this.layout.cards.find(({ place, inPhoto }) => place && inPhoto && holds(place, middleOf(points)));
  }

  /** A photograph of the whole table. @param {File} file */
  read(file) {
    return this.#cut(file, null, (photo, cards) => {
      if (!cards.length) this.problem = t("nothing_found");
      return { photo, cards: cards.map((card, at) => ({ ...card, number: at + 1 })), gaps: [] };
    });
  }

  /** A photograph of only the cards that are to be added. @param {File} file @param {Gap} [gap] */
  async addPhotographed(file, gap) {
    this.busy = true;
    this.tell("");
    try {
      // The service can notice a card that is added twice only if it has the first.
      await this.keepNew(() => {});
    } catch (error) {
      this.busy = false;
      return this.tell(/** @type {Error} */ (error).message);
    }
    return this.#cut(file, null, (_photo, cards) => {
      if (!cards.length) throw new Error(t("nothing_found"));
      return withCards(this.layout, cards, gap);
    });
  }

  /** A card of the photograph that was missed, or is to be cut anew.
   * @param {Point[]} points @param {Card} [replaced] @param {Partial<Card>} [known] */
  addTouched(points, replaced, known) {
    const { file, width, height } = /** @type {Photo} */ (this.layout.photo);
    const touched = points.map(([x, y]) => [x / width, y / height]);
    return this.#cut(file, touched, (_photo, [cut]) => {
      const { photo, cards, gaps } = this.layout;
      const card = { ...cut, ...known, number: replaced?.number ?? nextNumber(cards) };
      const others = cards.filter(({ key }) => key !== replaced?.key);
      return { photo, cards: inOrder([...others, card]), gaps: gaps.filter(({ place }) => !holds(place, middleOf(points))) };
    });
  }

  /** Of the deck's cards, just the `chosen` lie on the table.
   * @param {string[]} chosen @param {Map<string, string | null>} ofDeck Their pictures, by id. @param {Gap} [gap] */
  pick(chosen, ofDeck, gap) {
    const { cards } = this.layout;
    const staying = cards.filter(({ id }) => !id || chosen.includes(id) || !ofDeck.has(id));
    const added = chosen.filter((id) => !cards.some((card) => card.id === id)).map((id) => ({ key: id, id, picture: ofDeck.get(id) }));
    if (added.length || staying.length < cards.length) this.#propose(withCards({ ...this.layout, cards: staying }, added, gap));
  }

  /** @param {Card} card */
  remove({ key }) {
    this.#propose({ ...this.layout, cards: this.layout.cards.filter((card) => card.key !== key) });
  }

  /** Whether the photograph can stand for a card that it was wrongly taken for. @param {Card} card */
  mayDisown({ id, image, inPhoto }) {
    return Boolean(id && (image || inPhoto));
  }

  /** "That is not the same card". @param {Card} card */
  disown(card) {
    const unknown = { id: null, picture: null };
    if (card.image) this.#amend(card, unknown);
    else if (card.place) this.addTouched(card.place, card, unknown);
  }

  /** A quarter turn clockwise. @param {Card} card */
  async turn(card) {
    const turns = ((card.turns ?? 0) + 1) % 4;
    const unturned = card.unturned ?? card.image;
    if (card.picture) await turnPicture(card.picture);
    const image = unturned && (await turnedImage(unturned, turns));
    if (this.isChanged) this.#amend(card, { turns, unturned, image, place: card.place && turned(card.place) });
  }

  /** Gives the new cards to the judge. One that has its id keeps it, so another try goes on where this one stopped.
   * @param {(done: number, count: number) => void} onProgress */
  async keepNew(onProgress) {
    const unseen = this.cards.filter(({ id }) => !id);
    for (const [done, card] of unseen.entries()) {
      onProgress(done, unseen.length);
      const { id, picture } = await askJson("photos/cards", { body: card.image });
      this.#amend(card, { id, picture });
    }
  }

  /** `send` makes the move. @param {(move: {cards: unknown[], places: unknown[]}) => Promise<void>} send */
  async lay(send) {
    if (!this.isChanged) return;
    const cards = this.cards.map(({ key, id, place, inPhoto }, at) => ({ key, id, place, inPhoto, number: at + 1 }));
    const { photo, gaps } = this.layout;
    // Before the move, whose answer may be lost with the page.
    this.#laid = { photo: cards.some(({ inPhoto }) => inPhoto) ? photo : null, cards, gaps };
    this.#store();
    await send({ cards: cards.map(({ id }) => id), places: cards.map(({ place }) => place) });
    this.drop();
  }

  /** Back to the game's own cards. */
  drop() {
    this.#request++;
    this.busy = false;
    this.#propose(null);
  }

  /** @param {string} problem */
  tell(problem) {
    this.problem = problem;
    this.retry = null;
    this.#changed();
  }

  /** The photograph is a copy of an erased card, and would show people what the judge cannot see. */
  #hideErased() {
    if (!this.#laid.photo || this.isChanged || !this.#state?.table.cards.some(({ erased }) => erased)) return;
    this.#laid = { ...this.#laid, photo: null, cards: this.#laid.cards.map((card) => ({ ...card, inPhoto: false })) };
    this.#store();
  }

  get #basisNow() {
    const state = this.#state;
    return state ? `${state.match} ${state.table.round} ${state.table.cards.map(({ id }) => id)}` : "";
  }

  /** The latest photograph counts, whichever answer comes last.
   * @param {Blob} file @param {number[][] | null} touched @param {(photo: Photo, cards: Card[]) => Layout} take */
  async #cut(file, touched, take) {
    const request = ++this.#request;
    this.busy = true;
    this.tell("");
    try {
      await this.ready;
      const { photo, cards } = await cutPhoto(file, this.deck, touched);
      if (request !== this.#request) return;
      this.#draft = take(photo, cards.map((/** @type {Card} */ card) => ({ ...card, key: randomId(), inPhoto: true })));
      this.#basis = this.#basisNow;
      this.#store();
    } catch (error) {
      if (request !== this.#request) return;
      this.problem = /** @type {Error} */ (error).message;
      if (error instanceof ApiError && error.passing) this.retry = () => this.#cut(file, touched, take);
    }
    this.busy = false;
    this.#changed();
  }

  /** @param {Card} card @param {Partial<Card>} changes */
  #amend({ key }, changes) {
    this.#propose({ ...this.layout, cards: this.layout.cards.map((card) => (card.key === key ? { ...card, ...changes } : card)) });
  }

  /** @param {Layout | null} layout */
  #propose(layout) {
    this.#draft = layout;
    this.#basis = this.#basisNow;
    this.#store();
    this.tell("");
  }

  #store() {
    const isEmpty = !this.#draft && !this.#laid.cards.length;
    shelve(this.name, isEmpty ? null : { laid: this.#laid, draft: this.#draft, basis: this.#basis });
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

/** Cards that the table's photograph does not show go into its gaps, the `first` one first.
 * @param {Layout} layout @param {(Partial<Card> & {key: string, id: string | null})[]} added @param {Gap} [first]
 * @returns {Layout} */
function withCards({ photo, cards, gaps }, added, first) {
  const isFirst = (/** @type {Gap} */ gap) => `${gap.place}` === `${first?.place}`;
  const free = [...gaps.filter(isFirst), ...gaps.filter((gap) => !isFirst(gap))];
  const all = [...cards];
  for (const card of added) {
    const isThere = all.some(({ id }) => id && id === card.id);
    const gap = isThere ? undefined : free.shift();
    all.push({ ...card, inPhoto: false, place: gap?.place ?? null, number: gap?.number ?? nextNumber([...all, ...gaps]) });
  }
  return { photo, cards: inOrder(all), gaps: free };
}

const nextNumber = (/** @type {{number: number}[]} */ all) => Math.max(0, ...all.map(({ number }) => number)) + 1;
const inOrder = (/** @type {Card[]} */ cards) => cards.toSorted((a, b) => a.number - b.number);

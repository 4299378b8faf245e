// Checking the cards that were found in a photograph: removing, turning and adding one by touch.

import { openDialog } from "../lib/dialog.js";
import { fill, h, set } from "../lib/dom.js";
import { iconButton } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { blobImage, cutPhoto, turn } from "./photo.js";

// The next card slides under the finger, and a second tap was not meant for it.
const SLIDE_MS = 400;

export class Checking {
  /** `{id, picture, corners}`; one that was not in the photograph has only an id. */
  cards = [];
  busy = false;
  #photo = null;
  #removedAt = -Infinity;
  #request = 0;
  #note = h("p.found", { role: "status" });
  #problem = h("p.problem", { role: "alert" });
  #list = h("ol.checked-cards");
  #add = h("button.button", { type: "button", onclick: () => this.#touchCorners() }, icon("plus"), t("add_missed"));
  element = h("div.stack", {}, this.#note, this.#problem, this.#list, this.#add);

  /** `pictureOf(id)` gives the <img> of a card that has no picture here. */
  constructor({ deck, signal, pictureOf, onChange }) {
    Object.assign(this, { deck, signal, pictureOf, onChange });
  }

  async read(file) {
    await this.#cut(file, null, (photo) => {
      this.#photo = photo;
      this.cards = photo.cards;
      if (!photo.cards.length) this.tell(t("nothing_found"));
    });
  }

  show(cards) {
    this.cards = cards;
    this.#draw();
  }

  reset(cards) {
    this.#request++;
    this.#photo = null;
    this.busy = false;
    this.tell("");
    this.show(cards);
  }

  tell(problem) {
    this.#problem.textContent = problem;
  }

  /** The latest photograph counts, whichever answer comes last. */
  async #cut(file, touched, take) {
    const request = ++this.#request;
    this.busy = true;
    this.tell("");
    this.#draw();
    const answer = await cutPhoto(file, this.deck, this.signal, touched).catch((error) => error);
    if (request !== this.#request || this.signal.aborted) return;
    if (answer instanceof Error) this.tell(answer.message);
    else take(answer);
    this.busy = false;
    this.#draw();
  }

  #draw() {
    const different = this.cards.filter(({ id }, place) => !id || this.cards.findIndex((card) => card.id === id) === place);
    if (different.length < this.cards.length) this.tell(t("counted_once"));
    this.cards = different;
    const found = `${t("cards_found", { count: different.length })} ${t("cards_new", { count: different.filter(({ id }) => !id).length })}`;
    fill(this.#note, this.busy ? [t("finding_cards"), h("progress", { "aria-hidden": true })] : different.length > 0 && found);
    const focused = this.#list.contains(document.activeElement) && document.activeElement.title;
    fill(this.#list, different.map((card, place) => this.#item(card, place + 1)));
    if (focused) [...this.#list.querySelectorAll("button")].find((button) => button.title === focused)?.focus({ preventScroll: true });
    set(this.#list, { inert: this.busy });
    this.#add.hidden = !this.#photo || this.busy;
    this.onChange();
  }

  #item(card, number) {
    const remove = () => {
      if (performance.now() - this.#removedAt < SLIDE_MS) return;
      this.#removedAt = performance.now();
      this.show(this.cards.filter((other) => other !== card));
    };
    const picture = card.picture ? blobImage(card.picture) : this.pictureOf(card.id);
    return h(
      "li",
      { "data-new": !card.id },
      set(picture, { alt: t("card_number", { number }) }),
      h("b", { "aria-hidden": true }, number),
      h(
        "div",
        {},
        card.id ? h("small", {}, t("card_known")) : iconButton("turn", t("turn_card", { number }), () => turn(card).then(() => this.#draw())),
        iconButton("cross", t("remove_card", { number }), remove),
      ),
    );
  }

  #touchCorners() {
    const { file, preview } = this.#photo;
    const touched = [];
    const mark = (selector, [x, y], text) => h(selector, { "--x": x, "--y": y }, text);
    const middle = (corners) => [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
    const known = this.cards.map(({ corners }, place) => corners && mark("b", middle(corners), place + 1));
    const onclick = ({ clientX, clientY }) => {
      const { left, top, width, height } = photo.getBoundingClientRect();
      const point = [(clientX - left) / width, (clientY - top) / height].map((share) => Math.min(Math.max(share, 0), 1));
      touched.push(point);
      photo.append(mark("i", point));
      if (touched.length !== 4) return;
      dialog.close();
      this.#cut(file, touched, ({ cards }) => (this.cards = [...this.cards, ...cards]));
    };
    const photo = h("div.touched-photo", { onclick }, blobImage(preview, { alt: t("your_photo"), draggable: "false" }), known);
    const dialog = openDialog(t("add_missed"), h("p", {}, t("touch_corners")), photo);
  }
}

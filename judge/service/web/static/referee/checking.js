// @ts-check
// Checking a table's cards: where they lie, and how the judge has each of them.

import { cardPicture, libraryPicture } from "../decks/pictures.js";
import { openDialog } from "../lib/dialog.js";
import { fill, h, redraw, set } from "../lib/dom.js";
import { iconButton } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { blobImage } from "./photo.js";
import { tabletop } from "./tabletop.js";

/**
 * @typedef {import("./spread.js").Card} Card
 * @typedef {import("./spread.js").Gap} Gap
 */

/**
 * @param {import("./spread.js").Spread} spread
 * @param {{onGap?: (gap: Gap) => void, onTurned?: () => Promise<void>}} options
 */
export function checking(spread, { onGap, onTurned } = {}) {
  const onPhoto = h("div.cards", { role: "group", "aria-label": t("your_photo") });
  const top = tabletop(onPhoto);
  const felt = h("div.felt", {}, top.element);
  const note = h("p.found", { role: "status" });
  const problem = h("p.problem", { role: "alert" });
  const retry = h("button.button.primary", { onclick: () => spread.retry?.() }, t("try_again"));
  const twins = h("p.hint");
  const list = h("ol.checked-cards");
  /** A picture that has not changed is not loaded again. @type {Map<string, HTMLElement>} */
  const pictures = new Map();
  let turning = Promise.resolve();

  const latest = (/** @type {Card} */ { key }) => spread.layout.cards.find((card) => card.key === key);
  const mayTurn = (/** @type {Card} */ { id, picture }) => !id || Boolean(picture);
  const lookOf = (/** @type {Card} */ { key, id, turns, look }) => `${key} ${id} ${turns} ${look}`;

  /** @param {Card} card */
  function load({ id, picture, image, erased }) {
    if (erased) return h("img", { src: "web/blank.svg", alt: "" });
    if (picture) return libraryPicture(picture, 448);
    return id ? cardPicture(spread.deck, id, 448) : blobImage(image, { alt: "" });
  }

  /** As the judge has it. @param {Card} card @param {string} use */
  function pictureOf(card, use) {
    const name = `${use} ${lookOf(card)}`;
    if (!pictures.has(name)) pictures.set(name, load(card));
    return pictures.get(name);
  }

  /** Quick taps are one turn each. @param {Card} card */
  function turn(card) {
    const once = async () => {
      const now = latest(card);
      if (now) await spread.turn(now);
      if (now?.picture) await onTurned?.();
    };
    turning = turning.then(once).catch((error) => spread.tell(error.message));
    return turning;
  }

  /** @param {Card} card */
  function inspect(card) {
    const number = spread.numberOf(card);
    const figures = h("div.compared");
    /** @param {unknown} picture @param {string} caption */
    const figure = (picture, caption) => h("figure", {}, picture, h("figcaption", {}, caption));
    const draw = () => {
      const now = latest(card) ?? card;
      const seen = now.id && now.image && figure(blobImage(now.image, { alt: "" }), t("in_your_photo"));
      fill(figures, seen, figure(pictureOf(now, "large"), t(now.id ? "card_known" : "card_new")));
    };
    const closing = (/** @type {(card: Card) => void} */ action) => () => {
      const now = dialog.open && latest(card);
      dialog.close();
      if (now) action(now);
    };
    const dialog = openDialog(
      t("card_number", { number }),
      figures,
      spread.twinOf(card) && h("p.hint", {}, t("card_twice", { number })),
      h(
        "div.answers",
        {},
        mayTurn(card) && h("button.button", { onclick: () => turn(card).then(draw) }, icon("turn"), t("turn")),
        h("button.button", { onclick: closing((now) => spread.remove(now)) }, icon("bin"), t("remove_card")),
      ),
      spread.mayDisown(card) && h("button.button", { onclick: closing((now) => spread.disown(now)) }, t("not_the_same")),
    );
    draw();
  }

  /** @param {Card} card */
  function marks(card) {
    return { "data-new": !card.id, "data-twin": Boolean(spread.twinOf(card)) };
  }

  /** The list has a button for each card too, so Tab skips these. @param {Card} card */
  function lying(card) {
    const number = spread.numberOf(card);
    const named = { ...marks(card), tabindex: -1, "aria-label": t("card_number", { number }), onclick: () => inspect(latest(card) ?? card) };
    return h("button.card", named, h("span.number", {}, number), card.inPhoto ? h("i") : pictureOf(card, "lying"));
  }

  /** @param {Card} card */
  function listed(card) {
    const number = spread.numberOf(card);
    const named = { "aria-label": t("check_card", { number }), "data-key": card.key, onclick: () => inspect(latest(card) ?? card) };
    const turnButton = () => set(iconButton("turn", t("turn_card", { number }), () => turn(card)), { "data-key": `turn ${card.key}` });
    return h("li", marks(card), h("button", named, pictureOf(card, "listed"), h("b", {}, number)), mayTurn(card) && turnButton());
  }

  /** @param {Gap} gap */
  const gapButton = (gap) => h("button.gap", { "aria-label": t("fill_gap"), onclick: () => onGap?.(gap) }, h("i"), icon("plus"));

  function update() {
    const { layout, cards, busy } = spread;
    const found = `${t("cards_found", { count: cards.length })} ${t("cards_new", { count: cards.filter(({ id }) => !id).length })}`;
    const summary = spread.isChanged && cards.length > 0 && found;
    redraw(note, [busy, summary], () => (busy ? [t("finding_cards"), h("progress", { "aria-hidden": true })] : summary));
    redraw(problem, spread.problem, () => spread.problem);
    retry.hidden = !spread.retry;
    const twice = layout.cards.filter((card) => spread.twinOf(card)).map((card) => t("card_twice", { number: spread.numberOf(card) }));
    redraw(twins, twice, () => [...new Set(twice)].join(" "));
    const looks = [layout.cards.map((card) => [lookOf(card), spread.numberOf(card), card.inPhoto]), layout.gaps];
    redraw(list, looks, () => layout.cards.map(listed));
    redraw(onPhoto, looks, () => {
      const buttons = layout.cards.map(lying);
      felt.hidden = !top.arrange(layout, buttons, layout.gaps.map(gapButton));
      return buttons;
    });
    for (const part of [felt, list]) set(part, { inert: busy });
  }

  return { felt, list, notes: h("div.notes", {}, note, problem, retry, twins), update };
}

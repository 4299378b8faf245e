// Between the rounds at a real table: people show the cards, and give the letter and the roll.

import { askJson, cardPicture } from "../decks/pictures.js";
import { REACTION_MS } from "../game/aim.js";
import { die } from "../game/pieces.js";
import { track } from "../game/track.js";
import { fill, h, redraw, set } from "../lib/dom.js";
import { actionForm, choice, field } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { Checking } from "./checking.js";
import { photoButton } from "./photo.js";
import { pickCards } from "./picking.js";
import { voiceToggle } from "./voice.js";

const FACES = [2, 3, 4, 5, "special"];
const MOST_CARDS = 30;

export function laying(game, signal) {
  const { table, options, you } = game.state;
  const { deck } = options;
  const board = track({ game });
  const title = h("h1", {}, t("turn_of", { number: table.turn, name: table.pawns[table.active].name }));
  if (!you.host) return { element: h("section.sheet.narrow.stack.laying", {}, title, board.element, h("p.waiting", {}, t("host_lays"))), update: board.update };

  let isChecking = false;
  let isJustLaid = false;
  const onTable = () => game.state.table.cards.map(({ id }) => ({ id }));
  const isLaid = (id) => game.state.table.cards.some((card) => card.id === id);
  const pictureOf = (id) => (isLaid(id) ? h("img", { src: game.imageUrl(id) }) : cardPicture(deck, id));
  const checking = new Checking({ deck, signal, pictureOf, onChange: () => update(game.state) });
  const advice = h("p");
  const laid = h("button.laid-cards", { "aria-label": t("correct_cards"), onclick: check });
  const looking = h("p.found", { role: "status" });
  const confirm = actionForm(t("cards_are_right"), lay, looking);
  const cancel = h("button.button", { onclick: stopChecking }, t("keep_old_cards"));
  const checkPart = h("div.stack", {}, checking.element, set(confirm, { class: "stack sticky" }), cancel);
  const rollPart = h("div.stack", {}, laid, rollForm(game), voiceToggle(signal), h("small", {}, t("touch_or_say")));
  const photograph = photoButton("", t("photograph"), (file) => {
    check();
    checking.read(file);
  });
  const sources = h("div.sources", {}, photograph, h("button.button", { onclick: pick }, t("pick_cards")));

  function check() {
    if (isChecking) return;
    isChecking = true;
    checking.reset(onTable());
  }

  function stopChecking() {
    isChecking = false;
    checking.reset([]);
    settle();
    element.scrollIntoView();
    title.focus({ preventScroll: true });
  }

  /** The second half of a double tap on the previous screen must not roll the die. */
  function settle() {
    set(element, { "data-settling": true });
    setTimeout(() => set(element, { "data-settling": false }), REACTION_MS);
  }

  function pick() {
    check();
    const take = (chosen, ids) => {
      const staying = checking.cards.filter(({ id }) => chosen.includes(id) || !ids.includes(id));
      checking.show([...staying, ...chosen.filter((id) => !staying.some((card) => card.id === id)).map((id) => ({ id }))]);
    };
    pickCards(deck, checking.cards.map(({ id }) => id), signal, take).catch((error) => checking.tell(error.message));
  }

  /** Only new cards cost time. One that is kept has its id, so another try goes on where this one stopped. */
  async function lay() {
    const { cards } = checking;
    if (cards.length > MOST_CARDS) throw new Error(t("too_many_cards", { most: MOST_CARDS }));
    const unseen = cards.filter(({ id }) => !id);
    for (const part of [sources, checking.element, cancel]) part.inert = true;
    try {
      for (const [done, card] of unseen.entries()) {
        fill(looking, t("judge_looks", { number: done + 1, count: unseen.length }), h("progress", { value: done, max: unseen.length, "aria-hidden": true }));
        card.id = (await askJson("photos/cards", { body: card.picture, signal })).id;
      }
      await game.move("lay", { cards: [...new Set(cards.map(({ id }) => id))] });
      isJustLaid = true;
      if (!signal.aborted) stopChecking();
    } finally {
      fill(looking);
      for (const part of [sources, checking.element, cancel]) part.inert = false;
    }
  }

  function update(state) {
    const { cards } = state.table;
    board.update(state);
    advice.textContent = isChecking ? t("check_advice") : !cards.length ? t("photo_advice") : isJustLaid ? t("roll_advice") : t("again_advice");
    photograph.classList.toggle("primary", !isJustLaid && !(isChecking && checking.cards.length));
    checkPart.hidden = !isChecking;
    confirm.hidden = checking.busy || !checking.cards.length;
    cancel.hidden = !cards.length;
    rollPart.hidden = isChecking || !cards.length;
    redraw(laid, cards, () => cards.map(({ id }) => h("img", { src: game.imageUrl(id), alt: "" })));
  }

  const element = h("section.sheet.narrow.stack.laying", {}, title, board.element, advice, sources, checkPart, rollPart);
  settle();
  return { element, update };
}

function rollForm(game) {
  let roll = null;
  const { letter: inHand, language } = game.state.table;
  const typing = { lang: language, maxlength: 3, autocapitalize: "characters", autocomplete: "off", spellcheck: "false" };
  const letter = h("input.letter", { ...typing, value: inHand, oninput: label, onfocus: () => letter.select() });
  const choose = (face) => {
    roll = face;
    label();
  };
  const faces = choice(t("your_roll"), FACES.map((face) => [face, die(face)]), null, choose);
  const begin = () => game.move("roll", { letter: letter.value.trim() || null, roll });
  const action = h("span");
  const form = actionForm(action, begin, h("div.thrown-by-hand", {}, field(t("your_letter"), letter), faces));

  function label() {
    const [hasLetter, hasRoll] = [Boolean(letter.value.trim()), roll !== null];
    action.textContent = hasLetter ? (hasRoll ? t("begin_turn") : t("roll_for_us")) : hasRoll ? t("draw_for_us") : t("both_for_us");
  }

  label();
  return form;
}

// Between the rounds at a real table: people show the cards, and give the letter and the roll.

import { REACTION_MS } from "../game/aim.js";
import { track } from "../game/track.js";
import { pictureButtons } from "../lib/camera.js";
import { openDialog } from "../lib/dialog.js";
import { fill, h, redraw, set } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { checking } from "./checking.js";
import { touchCorners } from "./corners.js";
import { pickCards } from "./picking.js";
import { spreadOf } from "./spread.js";
import { throwing } from "./throw.js";
import { voiceToggle } from "./voice.js";

const MOST_CARDS = 30;

export function laying(game, signal) {
  const { table, options, you } = game.state;
  const board = track({ game });
  const title = h("h1", {}, t("turn_of", { number: table.turn, name: table.pawns[table.active].name }));
  if (!you.host) return { element: h("section.sheet.narrow.stack", {}, title, board.element, h("p.waiting", {}, t("host_lays"))), update: board.update };

  const spread = spreadOf(game.id, options.deck);
  const parts = checking(spread, { onGap: addCards, onTurned: () => game.refresh() });
  const moved = h("p.moved");
  const advice = h("p");
  const welcome = h("div.owl-says", {}, h("img", { src: "web/owl.svg", alt: "" }), h("p", {}, t("photo_advice")));
  const photograph = pictureButtons({ label: t("photograph"), onFiles: ([file]) => spread.read(file) });
  const add = h("button.button", { onclick: () => addCards() }, icon("plus"), t("add_cards"));
  const pickFirst = h("button.button", { onclick: () => pick() }, t("pick_cards"));
  const sources = h("div.sources", {}, photograph, add, pickFirst);
  const cancel = h("button.button", { onclick: () => spread.drop() }, t("keep_old_cards"));
  const asked = h("p.prompt", { role: "status" });
  const problem = h("p.problem", { role: "alert" });
  const dock = h("section.dock", { "aria-label": t("dock") }, problem, asked, throwing(game.state, begin));
  const rest = h("div.stack.rest", {}, advice, parts.list, cancel, voiceToggle(signal), h("small", {}, t("touch_or_say")));
  const tools = h("div.stack.tools", {}, welcome, sources, parts.notes);
  const element = h("div.laying", {}, h("div.head", {}, title, board.element, moved), tools, parts.felt, rest, dock);

  function pick(gap) {
    const take = (chosen, ofDeck) => spread.pick(chosen, ofDeck, gap);
    pickCards(options.deck, spread.cards.map(({ id }) => id), signal, take).catch((error) => spread.tell(error.message));
  }

  /** Without a new photograph of the table: a card that was missed, or one for the `gap` that a taken card left. */
  function addCards(gap) {
    const { photo } = spread.layout;
    const then = (action) => (value) => {
      dialog.close();
      dialog.remove();
      action(value);
    };
    const dialog = openDialog(
      t(gap ? "fill_gap" : "add_title"),
      photo && !gap && h("button.button", { onclick: then(() => touchCorners(spread, photo)) }, t("add_missed")),
      pictureButtons({ label: t("photograph_new"), onFiles: then(([file]) => spread.addPhotographed(file, gap)) }),
      h("button.button", { onclick: then(() => pick(gap)) }, t("pick_cards")),
    );
  }

  async function begin({ letter, roll }) {
    const looking = (done, all) => fill(asked, t("judge_looks", { number: done + 1, count: all }), h("progress", { value: done, max: all, "aria-hidden": true }));
    problem.textContent = "";
    set(element, { "data-beginning": true });
    for (const part of [tools, parts.felt, rest]) part.inert = true;
    try {
      if (spread.cards.length > MOST_CARDS) throw new Error(t("too_many_cards", { most: MOST_CARDS }));
      await spread.keepNew(looking);
      if (signal.aborted) return;
      await spread.lay((fields) => game.move("lay", fields));
      await game.move("roll", { letter, roll });
    } catch (error) {
      problem.textContent = error.message;
    } finally {
      set(element, { "data-beginning": false });
      for (const part of [tools, parts.felt, rest]) part.inert = false;
      asked.textContent = t("roll_advice");
    }
  }

  function update(state) {
    spread.follow(state);
    board.update(state);
    parts.update();
    const { cards, isChanged, busy, layout } = spread;
    const isBare = !cards.length && !layout.photo;
    const moves = game.linesOfRound.filter(({ kind }) => kind === "move").map(({ text }) => text);
    redraw(moved, moves, () => moves.join(" "));
    advice.textContent = isChanged ? t("check_advice") : t(layout.gaps.length ? "gaps_advice" : "again_advice");
    advice.hidden = !cards.length || busy;
    welcome.hidden = !isBare || busy;
    photograph.classList.toggle("primary", !isChanged || !cards.length);
    add.hidden = isBare;
    set(add, { inert: busy });
    pickFirst.hidden = !isBare || busy;
    cancel.hidden = !isChanged || !state.table.cards.length;
    dock.hidden = !cards.length || busy;
    markHiddenCards();
  }

  /** New cards may lie unchecked below the photograph. */
  function markHiddenCards() {
    set(element, { "data-more-cards": spread.isChanged && parts.list.getBoundingClientRect().top > dock.getBoundingClientRect().top - 20 });
  }

  asked.textContent = t("roll_advice");
  element.addEventListener("scroll", markHiddenCards);
  spread.addEventListener("change", () => update(game.state), { signal });
  // The second half of a double tap on the previous screen must not roll the die.
  set(element, { "data-settling": true });
  setTimeout(() => set(element, { "data-settling": false }), REACTION_MS);
  return { element, update };
}

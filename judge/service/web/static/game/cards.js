// The cards on the table. They are one stop for Tab, and the arrow keys move among them.

import { openDialog } from "../lib/dialog.js";
import { h, redraw, set, watchSize } from "../lib/dom.js";
import { listOf, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { turnPicture } from "../referee/photo.js";
import { spreadOf } from "../referee/spread.js";
import { tabletop } from "../referee/tabletop.js";
import { aboutPawn } from "./pieces.js";

const GAP = 14;
const MARKS = { taken: "check", held: "dots" };

export function describe(card, state) {
  const things = state.things[card.id];
  return things?.length ? `${card.title}: ${listOf(things)}` : card.title;
}

export function zoom(game, card) {
  const { table, options } = game.state;
  // A title is a word that counts for its card, so it waits for the end of the round.
  const title = options.show_titles || table.played_out ? `${card.number} · ${card.title}` : t("card_number", card);
  const image = h("img.zoomed", { src: game.imageUrl(card.id, 1024), alt: describe(card, game.state) });
  const problem = h("p.problem", { role: "alert" });
  let turning = Promise.resolve();
  const turn = async () => {
    await turnPicture(card.picture);
    await game.refresh();
    image.src = game.imageUrl(card.id, 1024);
    problem.textContent = "";
  };
  // Quick taps are one turn each.
  const onclick = () => (turning = turning.then(turn).catch((error) => (problem.textContent = error.message)));
  openDialog(title, image, problem, game.state.you.host && card.picture && h("button.button", { onclick }, icon("turn"), t("turn")));
}

export function cards(play, onPick) {
  const grid = h("div.cards", { role: "group", "aria-label": t("cards_label"), onkeydown });
  const top = tabletop(grid);
  const element = h("div.felt", {}, top.element);
  const { id, state } = play.game;
  const spread = state.options.referee ? spreadOf(id, state.options.deck) : null;
  let buttons = new Map();
  let tabStop = 0;
  // The card that was picked or hinted at last is the one to keep in view.
  let picked, hinted, inView;

  function make(card, place) {
    const onclick = () => {
      if (play.game.isOnlooker || play.game.state.table.phase === "review" || play.card(card.number).taken_by !== null) return zoom(play.game, card);
      onPick(card.number);
    };
    const onfocus = () => rove([...grid.children].indexOf(button));
    const button = h(
      "button.card",
      { "data-card": card.id, "--place": place, onclick, onfocus },
      h("span.number", {}, card.number),
      h("img", { src: play.game.imageUrl(card.id), alt: describe(card, play.game.state), draggable: "false" }),
      play.game.state.options.show_titles && h("span.title", { "aria-hidden": true }, card.title),
      h("span.ribbon"),
    );
    return button;
  }

  function rove(place) {
    tabStop = Math.min(place, grid.children.length - 1);
    [...grid.children].forEach((button, at) => set(button, { tabindex: at === tabStop ? 0 : -1 }));
  }

  function onkeydown(event) {
    const columns = top.element.hasAttribute("data-placed") ? 1 : getComputedStyle(grid).gridTemplateColumns.split(" ").length;
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -tabStop, End: buttons.size - 1 - tabStop };
    if (!(event.key in steps)) return;
    event.preventDefault();
    grid.children[tabStop + steps[event.key]]?.focus();
  }

  /** On a wide screen, the number of columns that makes the cards biggest with all in view. */
  function fit() {
    const [width, height] = [element.clientWidth - GAP * 2, element.clientHeight - GAP * 2];
    const sideFor = (columns) => Math.min((width + GAP) / columns, (height + GAP) / Math.ceil(buttons.size / columns)) - GAP;
    const columns = Array.from(buttons.keys(), (_, at) => at + 1).reduce((best, each) => (sideFor(each) > sideFor(best) ? each : best), 1);
    set(grid, { "--columns": columns, "--side": `${Math.floor(sideFor(columns))}px` });
  }

  function deal(dealt) {
    const hadFocus = grid.contains(document.activeElement);
    const key = (card) => `${card.number} ${card.id}`;
    buttons = new Map(dealt.map((card, place) => [key(card), buttons.get(key(card)) ?? make(card, place)]));
    // Cards that stay are not moved, so that only new ones are seen to be dealt.
    const wanted = [...buttons.values()];
    for (const button of [...grid.children]) if (!wanted.includes(button)) button.remove();
    wanted.forEach((button, place) => grid.children[place] === button || grid.insertBefore(button, grid.children[place] ?? null));
    rove(tabStop);
    if (hadFocus) grid.children[tabStop].focus({ preventScroll: true });
    fit();
    arrange();
  }

  function arrange() {
    spread?.follow(play.game.state);
    if (spread && buttons.size) top.arrange(spread.onTable, [...buttons.values()]);
  }

  function keepInView() {
    const place = play.game.state.table.cards.findIndex((card) => card.number === inView);
    grid.children[place]?.scrollIntoView({ block: "nearest" });
  }

  watchSize(element, play.signal, fit);
  spread?.addEventListener("change", arrange, { signal: play.signal });
  return {
    element,
    keepInView,
    update({ table, hint }, isNewRound) {
      if (isNewRound || table.cards.length !== buttons.size) deal(table.cards);
      else if (table.cards.some(({ erased }) => erased)) arrange();
      table.cards.forEach((card, place) => {
        const button = grid.children[place];
        const state = card.taken_by !== null ? "taken" : card.held_by !== null ? "held" : null;
        const pawn = table.pawns[card.taken_by ?? card.held_by];
        set(button, { "data-state": state, "data-pawn": pawn?.index, "aria-pressed": card.number === play.picked });
        const image = button.querySelector("img");
        if (image.src !== play.game.imageUrl(card.id)) image.src = play.game.imageUrl(card.id);
        set(button, { "data-hinted": card.number === hint?.card_number });
        const word = () => h("span", { lang: table.language }, card.word);
        redraw(button.lastChild, [state, card.word], () => state && [icon(MARKS[state]), h("span.unseen", {}, aboutPawn(state, pawn)), word()]);
      });
      // The keyboard may have pushed the photograph up, and the next card can be anywhere in it.
      if (picked && play.picked === null && top.element.hasAttribute("data-placed")) element.parentElement.scrollTo(0, 0);
      if (play.picked !== picked) inView = picked = play.picked;
      if (hint?.text !== hinted) {
        hinted = hint?.text;
        inView = hint?.card_number ?? picked;
        if (hint) keepInView();
      }
    },
  };
}

// The game in play: lays the parts out, and holds what they share.

import { h, isTouch, redraw, set, watchSize } from "../lib/dom.js";
import { announce } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { cards } from "./cards.js";
import { dock } from "./dock.js";
import { BUZZERS, Floor } from "./floor.js";
import { status } from "./status.js";
import { track } from "./track.js";
import { verdicts } from "./verdicts.js";

const HIDDEN_CARD_PIXELS = 60;
const NOTICE_READ_MS = 4000;

/** What the parts share: the game, the picked card's number, the floor, and why the last move failed. */
export class Play {
  picked = null;
  notice = "";
  noticeAt = 0;

  constructor(game, signal, draw) {
    this.game = game;
    this.signal = signal;
    this.draw = draw;
    this.floor = new Floor(game, draw);
  }

  card(number) {
    return this.game.state.table.cards.find((card) => card.number === number);
  }

  pick(number) {
    this.picked = number;
    this.tell("");
    this.floor.hold();
  }

  tell(notice) {
    this.notice = notice;
    this.noticeAt = performance.now();
    this.draw();
  }

  /** A button for the moves that `moves()` gives; see `Aims`. */
  button(selector, place, moves, ...children) {
    return this.game.aims.button(selector, place, moves, ({ type, ...fields }) => this.move(type, fields), children);
  }

  /** Whether the service took the move. */
  async move(type, fields) {
    this.tell("");
    try {
      await this.game.move(type, fields);
      return true;
    } catch (error) {
      this.tell(error.message);
      return false;
    }
  }
}

export function table(game, signal) {
  let round, phase, prompt, news;
  const play = new Play(game, signal, () => signal.aborted || update(game.state));
  const parts = { status: status(play), track: track(play), dock: dock(play), verdicts: verdicts(play) };
  parts.cards = cards(play, parts.dock.pick);
  const head = h("div.head", {}, parts.status.element, parts.track.element);
  const credit = h("p.credit");
  const element = h(
    "div.table",
    {},
    h("h1.unseen", {}, t("table_title")),
    head,
    parts.cards.element,
    parts.dock.element,
    parts.verdicts.element,
    credit,
  );

  function update(state) {
    const isNewRound = round !== state.table.round;
    round = state.table.round;
    if (isNewRound) play.picked = null;
    if (isNewRound && performance.now() - play.noticeAt > NOTICE_READ_MS) play.notice = "";
    if (play.card(play.picked)?.taken_by != null) play.picked = null;
    redraw(credit, state.credit, () => state.credit);
    set(element, { "data-phase": state.table.phase, "data-paused": state.table.paused });
    for (const part of Object.values(parts)) part.update(state, isNewRound);
    // On a phone the verdicts lie below the cards, and a round's end is the time to read them.
    if (phase !== state.table.phase || isNewRound) {
      const verdictsAt = parts.verdicts.element.offsetTop - head.offsetHeight;
      element.scrollTo(0, state.table.phase === "review" ? verdictsAt : 0);
    }
    const latest = state.table.claims.at(-1);
    const newest = `${latest?.id} ${latest?.status} ${state.table.unsure} ${state.table.appeal} ${state.host_away}`;
    if (news !== newest) showNews();
    news = newest;
    game.aims.refresh();
    const awaitsJudge = state.table.claims.some((claim) => claim.status === "judging");
    if (prompt !== state.table.prompt && !awaitsJudge) announce((prompt = state.table.prompt));
    phase = state.table.phase;
  }

  /** Wherever people have scrolled to, a new verdict or question comes into view. */
  function showNews() {
    parts.verdicts.element.scrollTo(0, 0);
    parts.dock.element.querySelector(".dispute:not(:empty), .appeal:not(:empty), .absence")?.scrollIntoView({ block: "nearest" });
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
    if (BUZZERS.includes(event.key) && play.floor.racers.length) {
      event.preventDefault();
      parts.dock.buzz(BUZZERS.indexOf(event.key));
    } else if (event.key === "Escape") {
      parts.dock.clear();
    } else if (/^[\p{L}\d]$/u.test(event.key) || event.key === "Dead") {
      parts.dock.focusWord();
    }
  }

  // On a phone the head and the dock stay put, and a card must scroll into the gap between them.
  const measure = () => {
    set(element, { "--head": `${head.offsetHeight}px`, "--dock": `${parts.dock.element.offsetHeight}px` });
    if (isTouch() || game.state.hint) parts.cards.keepInView();
    markHiddenCards();
  };
  const markHiddenCards = () => {
    const hidden = parts.cards.element.getBoundingClientRect().bottom - parts.dock.element.getBoundingClientRect().top;
    set(element, { "data-more-cards": hidden > HIDDEN_CARD_PIXELS });
  };
  element.addEventListener("scroll", markHiddenCards);
  for (const box of [element, head, parts.dock.element]) watchSize(box, signal, measure);
  document.addEventListener("keydown", onKey, { signal });
  // Once the table is on the page and drawn.
  queueMicrotask(parts.dock.restore);
  return { element, update };
}

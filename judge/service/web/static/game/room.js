// A game from invitation to winner: picks the screen for its status, and speaks its log.

import { backOff } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { announce, drawBar, showMessage, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { go } from "../lib/router.js";
import { laying } from "../referee/laying.js";
import { forgetSpread } from "../referee/spread.js";
import { readAloud } from "../referee/voice.js";
import { challengeOver } from "../solo/daily.js";
import { inTerminal } from "../solo/terminal.js";
import { Connection, isGone, lacksDeck } from "./connection.js";
import { helpButton } from "./help.js";
import { joining } from "./join.js";
import { lobby } from "./lobby.js";
import { peopleButton } from "./people.js";
import { forgetSeat, glance, savedSeat, saveSeat } from "./seats.js";
import { table } from "./table.js";
import { winner } from "./winner.js";

// Each is `(game, signal) => {element, update, first}`.
const SCREENS = { joining, lobby, laying, playing: table, over: winner, challengeOver, inTerminal };
const LINES_SPOKEN = 6;

export async function showGame(role, id, signal) {
  const seat = savedSeat(role, id);
  if (!seat) return showMessage(t("no_seat_title"), t("no_seat"));
  const game = new Connection(id, seat.token, signal, role);
  const onGone = () => {
    forgetSeat(role, id);
    showGone();
  };
  if (!(await exists(game))) return onGone();
  runGame(game, onGone, (state) => saveSeat(role, id, glance(state)));
}

/** Where a join link leads: to one's own seat, to a free one, or to a place to watch from. */
export async function showInvitation(value, signal) {
  const [, id, token] = value.match(/^([\w-]+)\.([\w-]+)/) ?? [];
  if (!id) return showGone();
  const seat = savedSeat("seat", id);
  if (seat && (await exists(new Connection(id, seat.token, signal)))) return go(`seat=${id}`, { replace: true });
  forgetSeat("seat", id);
  const game = new Connection(id, token, signal);
  if (!(await exists(game))) return showGone();
  runGame(game, showGone);
}

export const showGone = () => showMessage(t("gone_title"), t("gone"));

/** Waits for as long as the service or the deck is missing. */
export async function exists(game) {
  let told;
  for (let attempt = 0; ; attempt++) {
    try {
      await game.load();
      return true;
    } catch (error) {
      game.signal.throwIfAborted();
      if (isGone(error) || error.status === 401) return false;
      if (!error.passing && !lacksDeck(error)) throw error;
      if (told !== lacksDeck(error)) showWait(game, error);
      told = lacksDeck(error);
      await backOff(attempt, error);
    }
  }
}

function showWait(game, error) {
  const words = game.unanswered.map((claim) => t("word_waits", claim));
  const [title, text] = lacksDeck(error) ? [t("deck_missing_title"), t("deck_missing")] : [t("reconnecting"), error.message];
  showMessage(title, [text, ...words].join(" "), h("a.button", { href: "#" }, t("home")));
}

function screenName({ state, isOnlooker }) {
  if (state.status === "lobby" && isOnlooker) return "joining";
  if (state.in_terminal && state.status === "playing" && !isOnlooker) return "inTerminal";
  if (state.table?.phase === "setup") return "laying";
  return state.status === "over" && state.day ? "challengeOver" : state.status;
}

export function runGame(game, onGone, onState = () => {}) {
  let stage, screen, visit;
  game.signal.addEventListener("abort", () => visit.abort());
  game.onChange = (news) => {
    const { status, match, you } = game.state;
    const name = screenName(game);
    for (const line of news.slice(-LINES_SPOKEN)) announce(line.text);
    if (game.state.options.referee) readAloud(news.slice(-LINES_SPOKEN));
    if (stage !== `${name} ${match} ${you.host}`) {
      stage = `${name} ${match} ${you.host}`;
      visit?.abort();
      if (status === "over") forgetSpread(game.id);
      visit = new AbortController();
      screen = SCREENS[name](game, visit.signal);
      drawBar(status === "playing" && you.host && !game.isOnlyScreen && peopleButton(game), helpButton(game));
      showScreen(screen.element, screen.first);
    }
    screen.update(game.state);
    game.aims.refresh();
    onState(game.state);
  };
  game.onChange([]);
  game.follow((error) => {
    if (stage === error.code) return;
    stage = error.code;
    visit.abort();
    if (isGone(error)) onGone();
    else showWait(game, error);
  });
}

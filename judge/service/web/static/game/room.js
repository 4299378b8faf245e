// A game from lobby to winner: picks the screen for its status, and speaks its log.

import { announce, drawBar, showMessage, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { Connection } from "./connection.js";
import { helpButton } from "./help.js";
import { lobby } from "./lobby.js";
import { forgetSeat, savedSeat, saveSeat } from "./seats.js";
import { table } from "./table.js";
import { winner } from "./winner.js";

// Each is `(game, signal) => {element, update}`.
const SCREENS = { lobby, playing: table, over: winner };
const LINES_SPOKEN = 6;

export async function showGame(role, id, signal) {
  const seat = savedSeat(role, id);
  if (!seat) return showMessage(t("no_seat_title"), t("no_seat"));
  const game = new Connection(id, seat.token, signal);
  const onGone = () => {
    forgetSeat(role, id);
    showGone();
  };
  if (!(await exists(game))) return onGone();
  const note = ({ status, seats }) => saveSeat(role, id, { status, names: seats.map((each) => each.name) });
  runGame(game, onGone, note);
}

export const showGone = () => showMessage(t("gone_title"), t("gone"));

export async function exists(game) {
  try {
    await game.load();
    return true;
  } catch (error) {
    if (error.status === 404 || error.status === 401) return false;
    throw error;
  }
}

export function runGame(game, onGone, onState = () => {}) {
  let stage, screen, visit;
  game.signal.addEventListener("abort", () => visit.abort());
  game.onChange = (news) => {
    const { status, match } = game.state;
    for (const line of news.slice(-LINES_SPOKEN)) announce(line.text);
    if (stage !== `${status} ${match}`) {
      stage = `${status} ${match}`;
      visit?.abort();
      visit = new AbortController();
      screen = SCREENS[status](game, visit.signal);
      drawBar(helpButton());
      showScreen(screen.element);
    }
    screen.update(game.state);
    onState(game.state);
  };
  game.onChange([]);
  game.follow(() => {
    visit.abort();
    onGone();
  });
}

// The games that this browser can go back to.

import { call } from "../lib/api.js";
import { confirmFirst } from "../lib/dialog.js";
import { every, h, redraw } from "../lib/dom.js";
import { iconButton } from "../lib/forms.js";
import { LANGUAGES, language, listOf, t } from "../lib/i18n.js";
import { apiKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { isGone } from "./connection.js";
import { forgetSeat, glance, savedSeats, updateSeat } from "./seats.js";

const GAMES_SHOWN = 3;
const REFRESH_MS = 5000;
// For so long, a guest's finished game stays in the list, as its host may open the lobby again.
const REMATCH_MS = 6 * 60 * 60 * 1000;
// Older games of the terminal are found under the statistics.
const TERMINAL_MS = 7 * 24 * 60 * 60 * 1000;

export function unfinishedSeats() {
  const mayGoOn = ({ status, role, at }) => status !== "over" || (role === "seat" && Date.now() - at < REMATCH_MS);
  return savedSeats().filter((seat) => seat.names && mayGoOn(seat)).slice(0, GAMES_SHOWN);
}

export function unfinished(signal) {
  const list = h("ul");
  const element = h("section.resumable", {}, h("h2", {}, t("home_unfinished")), list);
  let fromTerminal = [];
  const draw = () => {
    const seats = [...unfinishedSeats(), ...fromTerminal];
    element.hidden = !seats.length;
    redraw(list, seats, () => seats.map(row));
  };
  terminalGames().then((games) => {
    fromTerminal = games;
    draw();
  });
  const refresh = () => document.hidden || Promise.all(unfinishedSeats().map(lookAt)).then(draw);
  every(REFRESH_MS, signal, refresh);
  refresh();
  draw();
  return element;
}

/** In the shape of seats. A guest, who has no key, gets none. */
async function terminalGames() {
  const { games } = await call("games", { token: apiKey(), query: { status: "playing" } }).catch(() => ({ games: [] }));
  return games
    .filter((game) => game.in_terminal && !savedSeats().some((seat) => seat.id === game.id))
    .map((game) => ({ ...game, role: "resume", names: game.players, at: game.updated * 1000 }))
    .filter((game) => Date.now() - game.at < TERMINAL_MS)
    .sort((one, other) => other.at - one.at)
    .slice(0, GAMES_SHOWN);
}

/** With `peek`, as a host on this screen is not at the game. */
async function lookAt({ role, id, token }) {
  try {
    updateSeat(role, id, glance(await call(`games/${id}`, { token, query: { peek: true, since: Number.MAX_SAFE_INTEGER } })));
  } catch (error) {
    if (isGone(error)) forgetSeat(role, id);
  }
}

function row(seat) {
  const names = listOf(seat.names) || t("lobby_title");
  const when = new Intl.DateTimeFormat(language(), { month: "short", day: "numeric", hour: "numeric", minute: "numeric" }).format(seat.at);
  const deck = seat.referee ? t("mode_table") : seat.deck === "default" ? t("deck_default") : seat.deck;
  const score = seat.in_terminal ? t("in_terminal", seat) : seat.squares && t("score", { squares: seat.squares.join(" : "), length: seat.length });
  const warning = seat.day ? "discard_daily" : isHost(seat) ? "discard_host" : "discard_seat";
  const progress = { lobby: t("in_lobby"), playing: score, over: t("awaits_rematch") }[seat.status];
  const ask = () => confirmFirst(names, t(warning), t("discard"), () => discard(seat));
  const line = (...parts) => h("small", {}, parts.filter(Boolean).join(" · "));
  return h(
    "li.row",
    {},
    h("span", {}, h("strong", {}, names), line(LANGUAGES[seat.language], seat.day ? t("daily_title") : deck), line(progress, when)),
    h("a.button", { href: `#${seat.role}=${seat.id}`, "data-key": seat.id, "aria-label": `${t("resume")}: ${names}` }, t("resume")),
    seat.token && iconButton("bin", `${t("discard")}: ${names}`, ask),
  );
}

const isHost = ({ hosts, role }) => hosts ?? role === "host";

async function discard(seat) {
  const { role, id, token, own = [] } = seat;
  // If this fails, the game expires by itself, and the host can free the seat.
  if (isHost(seat)) await call(`games/${id}`, { method: "DELETE", token }).catch(() => {});
  else for (const player of own) await call(`games/${id}/moves`, { token, body: { type: "unseat", player } }).catch(() => {});
  forgetSeat(role, id);
  go("", { replace: true });
}

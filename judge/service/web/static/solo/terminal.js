// @ts-check
// Games that are played in a terminal: watching one, and going on with one here.

import { Connection } from "../game/connection.js";
import { reportingMoves } from "../game/people.js";
import { exists, runGame, showGone } from "../game/room.js";
import { saveSeat } from "../game/seats.js";
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { showMessage } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { apiKey, callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { deviceId } from "./daily.js";

/**
 * Where Ctrl+L leads. The terminal serves this one game, so the links to the first screen lead nowhere.
 * @param {string} token
 * @param {AbortSignal} signal
 */
export async function showWatching(token, signal) {
  /** @param {MouseEvent} event */
  const stay = (event) => event.target instanceof Element && event.target.closest('a[href="#"]') && event.preventDefault();
  document.addEventListener("click", stay, { signal });
  const onGone = () => showMessage(t("watch_over_title"), t("watch_over"), h("span"));
  const game = new Connection("terminal", token, signal);
  if (await exists(game)) runGame(game, onGone);
  else onGone();
}

/**
 * Makes this browser the host of one of the key's games.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function goOnHere(id, signal) {
  const { games } = await callWithKey("games?status=playing", signal);
  if (!games.some((/** @type {{id: string}} */ game) => game.id === id)) return showGone();
  const { token } = await call(`games/${id}/host`, { token: apiKey(), signal, body: { id: deviceId() } });
  saveSeat("host", id, { token });
  go(`host=${id}`, { replace: true });
}

/**
 * What a player's page shows while a terminal has their game.
 * @param {Connection} game
 */
export function inTerminal(game) {
  const { problem, send } = reportingMoves(game);
  const element = h(
    "section.sheet.narrow.centred",
    {},
    h("img.mascot", { src: "web/owl.svg", alt: "" }),
    h("h1", {}, t("terminal_title")),
    h("p", {}, t("terminal_about")),
    problem,
    game.aims.button("button.button.primary.big", "take back", () => ({ type: "take_over" }), send, t("terminal_go_on")),
  );
  return { element, update() {} };
}

// @ts-check
// The statistics' list of games, and erasing a game or a player.

import { call } from "../lib/api.js";
import { confirmFirst } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { iconButton } from "../lib/forms.js";
import { showMessage } from "../lib/frame.js";
import { LANGUAGES, language, listOf, t } from "../lib/i18n.js";
import { apiKey } from "../lib/key.js";
import { go } from "../lib/router.js";

/**
 * @typedef {{game: string, number: number, played: number, language: "sk" | "en", day: string | null,
 *   finished: boolean, length: number, pawns: string[], squares: number[]}} Match
 */

/**
 * @param {Match[]} matches
 * @param {string} screen The fragment to show again after erasing.
 */
export function matchList(matches, screen) {
  const rows = matches.map((match) => row(match, screen));
  return h("details.resumable", { open: isListOpen, ontoggle: noteOpen }, h("summary", {}, t("stats_games")), h("ul", {}, rows));
}

/** @param {string} player */
export function playerEraser(player) {
  const ask = () => confirmFirst(player, t("erase_player_about"), t("erase"), () => erase({ player }, "stats="));
  return h("button.button.erase-player", { onclick: ask }, t("erase_player", { player }));
}

// So that several games can be erased in a row.
let isListOpen = false;

/** @param {Event} event */
function noteOpen({ target }) {
  isListOpen = target instanceof HTMLDetailsElement && target.open;
}

/**
 * @param {Match} match
 * @param {string} screen
 */
function row(match, screen) {
  const title = `${t("game_number", match)}: ${listOf(match.pawns)}`;
  const when = new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeStyle: "short" }).format(match.played * 1000);
  const facts = [match.day && t("daily_title"), LANGUAGES[match.language], match.squares.map((square) => `${square}/${match.length}`).join(", ")];
  const ask = () => confirmFirst(title, t("erase_game_about"), t("erase"), () => erase({ game: match.game }, screen));
  return h(
    "li.row",
    {},
    h("span", {}, h("strong", {}, title), h("small", {}, facts.filter(Boolean).join(" · ")), h("small", {}, when)),
    !match.finished && h("a.button.small", { href: `#resume=${match.game}`, "aria-label": `${t("resume")}: ${title}` }, t("resume")),
    iconButton("bin", `${t("erase")}: ${title}`, ask),
  );
}

/**
 * @param {{player: string} | {game: string}} query
 * @param {string} screen
 */
async function erase(query, screen) {
  try {
    await call("stats", { method: "DELETE", token: apiKey(), query });
  } catch (error) {
    const { status, message } = /** @type {{status: number, message: string}} */ (error);
    // Not found is as good as erased.
    if (status !== 404) return showMessage(t("error_title"), message);
  }
  go(screen, { replace: true });
}

// The end of the game.

import { h } from "../lib/dom.js";
import { listOf, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { handicapsInWords } from "./handicaps.js";
import { absences, reportingMoves } from "./people.js";
import { pawnPiece } from "./pieces.js";

const CONFETTI = 40;

export function winner(game) {
  const { table, you, credit } = game.state;
  const winners = table.winners.map((index) => table.pawns[index]);
  const ranking = [...table.pawns].sort((a, b) => b.square - a.square);
  const standing = (pawn) =>
    h(
      "li",
      { "data-pawn": pawn.index, "--share": Math.min(1, pawn.square / table.length) },
      h("strong", {}, pawn.name),
      h("span", {}, t("squares", { count: Math.min(pawn.square, table.length) })),
    );
  const { problem, send } = reportingMoves(game);
  const missing = absences(game);
  // A game that people joined by its link goes back to the lobby, where latecomers can join too.
  const again = () => ({ type: game.isOnlyScreen && !game.kept.invites ? "rematch" : "reopen" });
  const names = listOf(winners.map((pawn) => pawn.name));
  const element = h(
    "section.sheet.narrow.centred.winner",
    {},
    h("div.confetti", { "aria-hidden": true }, Array.from({ length: CONFETTI }, scrap)),
    h("div.podium", {}, winners.map((pawn) => h("div", {}, icon("crown"), pawnPiece(pawn)))),
    h("h1", {}, t(winners.length > 1 ? "win_shared" : "win", { names, count: winners[0].people.length })),
    h("p", {}, [t("turns_played", { count: table.turn }), ...footnotes(table)].join(" ")),
    h("ol.standings", {}, ranking.map(standing)),
    missing.element,
    problem,
    you.host ? game.aims.button("button.button.primary.big.again", "again", again, send, t("play_again")) : h("p.waiting", {}, t("host_may_rematch")),
    you.host && h("a.button", { href: "#" }, t("other_game")),
    h("p.credit", {}, credit),
  );
  return { element, update: missing.update };
}

function footnotes({ hints, overrules, pawns }) {
  const helped = pawns.map(({ name, handicaps }) => handicaps.length > 0 && t("with_handicap", { name, handicaps: handicapsInWords(handicaps) }));
  return [hints && t("hints_given", { count: hints }), overrules && t("overrules_made", { count: overrules }), ...helped].filter(Boolean);
}

const scrap = (_, place) => h("i", { "data-pawn": place % 4, "--x": Math.random(), "--delay": Math.random() });

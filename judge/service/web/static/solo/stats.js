// Statistics: games, personal bests, daily challenges and vocabulary, for everybody or for one player.

import { h } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { showScreen } from "../lib/frame.js";
import { language, t } from "../lib/i18n.js";
import { callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { matchList, playerEraser } from "./erasing.js";

const WORDS_SHOWN = 24;

/** `value` is empty, or `player=NAME`. */
export async function showStats(value, signal) {
  const player = new URLSearchParams(value).get("player") ?? "";
  const { players, languages, matches } = await callWithKey(`stats?${new URLSearchParams(player ? { player } : {})}`, signal);
  signal.throwIfAborted();
  const picker = (players.length > 0 || player) && playerPicker(players, player);
  const screen = h(
    "section.sheet.narrow.stack.stats",
    {},
    h("h1", {}, t("stats_title")),
    picker && field(t("stats_player"), picker),
    languages.length ? [languages.map(section), h("small", {}, t("stats_footnote"))] : h("p", {}, t("stats_none")),
    matches.length > 0 && matchList(matches, `stats=${value}`),
    player && matches.length > 0 && playerEraser(player),
    h("a.button", { href: "#daily=" }, t("daily_title")),
  );
  // Choosing draws the screen anew, and the arrow keys should go on through the names.
  showScreen(screen, (value && picker) || undefined);
}

/** A day such as 2026-03-01, as the page's language writes it. */
export const dateOf = (day) => new Intl.DateTimeFormat(language(), { dateStyle: "long", timeZone: "UTC" }).format(new Date(day));

function playerPicker(players, chosen) {
  const option = (name, label) => h("option", { value: name, selected: name === chosen }, label);
  const onchange = ({ target }) => go(`stats=${new URLSearchParams({ player: target.value })}`, { replace: true });
  return h("select", { onchange }, option("", t("stats_everybody")), players.map((name) => option(name, name)));
}

function section(counted) {
  const figures = [
    [t("stats_finished"), counted.finished],
    [t("stats_vocabulary"), Object.keys(counted.words).length],
    ...counted.rivals.map(({ level, won, played }) => [t("stats_against", { level: t(`level_${level}`) }), `${won}/${played}`]),
    ...counted.bests.map(best),
    ...challenges(counted.daily),
  ];
  const figure = ([label, amount]) => h("div", {}, h("dt", {}, label), h("dd", {}, String(amount)));
  return h("section.stack", {}, h("h2", {}, t(`stats_in_${counted.language}`)), h("dl", {}, figures.map(figure)), words(counted));
}

function best({ level, length, turns }) {
  const track = t("squares", { count: length });
  const label = level ? t("stats_best_against", { level: t(`level_${level}`), track }) : t("stats_best_alone", { track });
  return [label, t("stats_turns", { count: turns })];
}

function challenges(daily) {
  if (!daily) return [];
  const average = new Intl.NumberFormat(language(), { maximumFractionDigits: 1 }).format(daily.average);
  return [
    [t("stats_dailies"), daily.played],
    [t("stats_average"), `${average}/${daily.length}`],
    daily.best_day && [t("stats_best_daily", { day: dateOf(daily.best_day) }), `${daily.best}/${daily.length}`],
    [t("stats_streak", { longest: daily.longest_streak }), daily.streak],
  ].filter(Boolean);
}

function words(counted) {
  const all = Object.entries(counted.words);
  const word = ([lemma, times]) => h("li", {}, lemma, times > 1 && h("small", {}, ` ${times}×`));
  const list = (some) => h("ul.vocabulary", { lang: counted.language }, some.map(word));
  const rest = all.slice(WORDS_SHOWN);
  return all.length > 0 && [
    h("h3", {}, t("stats_words")),
    list(all.slice(0, WORDS_SHOWN)),
    rest.length > 0 && h("details", {}, h("summary", {}, t("stats_more", { count: rest.length })), list(rest)),
  ];
}

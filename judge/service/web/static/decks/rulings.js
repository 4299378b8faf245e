// What people decided against the judge, which it then follows until the ruling is removed.

import { fill, h, set } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { announce, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { callWithKey } from "../lib/key.js";
import { deckTitle } from "./list.js";
import { ask, cardPicture, isPhotographed, libraryPicture, plain } from "./pictures.js";

const SHOWN_AT_ONCE = 100;

export async function showRulings(_value, signal) {
  const { rulings, ...stamp } = await callWithKey("rulings", signal);
  signal.throwIfAborted();
  const list = h("ul.stack.rulings");
  const count = h("p", { role: "status" });
  const rows = new Map();
  const rowOf = (ruling) => rows.get(ruling) ?? rows.set(ruling, row(ruling, stamp)).get(ruling);
  const draw = () => {
    const wanted = plain(search.value.trim());
    const found = rulings.filter(({ lemma, card, deck }) => plain(`${lemma} ${card} ${deckTitle(deck)}`).includes(wanted));
    fill(list, found.slice(0, SHOWN_AT_ONCE).map(rowOf));
    if (!found.length) fill(count, t(rulings.length ? "rulings_not_found" : "rulings_none"));
    else fill(count, found.length > SHOWN_AT_ONCE && t("rulings_many", { shown: SHOWN_AT_ONCE, total: found.length }));
  };
  const search = h("input", { type: "search", autocomplete: "off", oninput: draw });
  draw();
  const intro = [h("h1", {}, t("rulings_title")), h("p", {}, t("rulings_pitch"))];
  showScreen(h("section.sheet.narrow.stack", {}, intro, rulings.length > 0 && field(t("rulings_search"), search), count, list));
}

/** In words for people, which an id is not. */
function placeOf({ deck, card, fingerprint }) {
  if (isPhotographed(card)) return [t("library_photographed")];
  return [card !== fingerprint && card, deck !== "default" && deck];
}

/** A removed ruling keeps its row, so that a second tap cannot hit the next one, and it can be put back. */
function row(ruling, stamp) {
  const { fingerprint, language, lemma, accept, deck, card } = ruling;
  const problem = h("small.problem", { role: "alert" });
  const change = (removed, request) => async () => {
    try {
      await request();
    } catch (error) {
      if (error.code !== "unknown_ruling") return fill(problem, error.message);
    }
    fill(problem);
    set(item, { "data-removed": removed });
    set(bin, { "aria-disabled": removed });
    set(undo, { hidden: !removed });
    announce(t(removed ? "ruling_removed" : "ruling_restored", { word: lemma }));
  };
  const forget = change(true, () => ask("rulings", { method: "DELETE", query: { fingerprint, language, lemma } }));
  const restore = change(false, () => ask("rulings/import", { body: { ...stamp, rulings: [ruling] } }));
  const button = (key, picture, onclick) =>
    h("button.button.small", { onclick, "aria-label": `${t(key)}: ${lemma}` }, icon(picture), h("span", {}, t(key)));
  const bin = button("ruling_remove", "bin", forget);
  const undo = set(button("ruling_restore", "undo", restore), { hidden: true });
  const verdict = h("span.ruled", { "data-accept": accept }, icon(accept ? "check" : "cross"), t(accept ? "ruling_accept" : "ruling_reject"));
  const where = h("small", {}, [...placeOf(ruling), language.toUpperCase()].filter(Boolean).join(" · "));
  const words = h("div", {}, h("strong", { lang: language }, lemma), verdict, where, problem);
  // A later release may touch up a built-in card, which is still the card of that name.
  const picture = deck === "default" ? cardPicture(deck, card, 160) : libraryPicture(fingerprint, 160);
  const item = h("li.row", {}, picture, words, h("div.ruling-tools", {}, bin, undo));
  return item;
}

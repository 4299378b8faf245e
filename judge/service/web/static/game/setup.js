// Setting a game up. The choices are remembered for the next one.

import { call } from "../lib/api.js";
import { fill, h, set } from "../lib/dom.js";
import { actionForm, choice, field, iconButton } from "../lib/forms.js";
import { drawBar, showScreen } from "../lib/frame.js";
import { LANGUAGES, language, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { apiKey, callWithKey } from "../lib/key.js";
import { phonesButton } from "../lib/phones.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { handicapButton } from "./handicaps.js";
import { helpButton } from "./help.js";
import { DEFAULT_OPTIONS, moreOptions, optionsForApi } from "./options.js";
import { pawnOfSeat, pawnPiece } from "./pieces.js";
import { saveSeat } from "./seats.js";

export const NAME_LENGTH = 40;
const MOST_PLAYERS = 8;
const MOST_BESIDE_COMPUTER = 3;
const LEVELS = ["easy", "medium", "hard"];
const LENGTHS = { 10: "length_quick", 20: "length_middle", 30: "length_classic" };
const DEFAULTS = { ...DEFAULT_OPTIONS, names: ["", ""], handicaps: {}, level: "easy", extra: null, length: 20, deck: "default" };

export async function showSetup(mode, signal) {
  if (!["computer", "screen", "phones", "table"].includes(mode)) return go("", { replace: true });
  const { decks } = await callWithKey("decks", signal);
  signal.throwIfAborted();
  const chosen = { ...DEFAULTS, language: language(), ...recall("setup", {}) };
  // What is given to a field before it has a name is for whoever is then typed there. It is not remembered.
  chosen.unnamed = [];
  if (!decks.some((deck) => deck.name === chosen.deck)) chosen.deck = "default";
  const keep = (name) => (value) => {
    chosen[name] = value;
    remember("setup", { ...recall("setup", {}), [name]: value });
  };
  // An earlier release kept the handicaps by place.
  if (Array.isArray(chosen.handicaps)) keep("handicaps")(Object.fromEntries(chosen.names.map((name, place) => [keyOf(name), chosen.handicaps[place] ?? []])));
  const levels = LEVELS.map((level) => [level, t(`level_${level}`)]);
  const lengths = Object.entries(LENGTHS).map(([count, key]) => [+count, [t(key), h("small", {}, t("squares", { count: +count }))]]);
  const extra = choice(t("extra_computer"), [[null, t("extra_none")], ...levels], chosen.extra, keep("extra"));
  const more = moreOptions(chosen, keep, mode, ["screen", "phones"].includes(mode) && extra);
  const keepLanguage = (code) => {
    keep("language")(code);
    more.drawLetters();
  };
  const form = actionForm(
    t(mode === "phones" ? "invite" : "start"),
    () => create(mode, chosen, keep),
    mode === "table" && [h("p", {}, t("table_order")), phonesButton(t("phones_for_table"))],
    mode === "screen" || mode === "table" ? players(chosen, keep) : ownName(mode, chosen, keep),
    mode === "computer" && choice(t("level"), [...levels, [null, t("level_solo")]], chosen.level, keep("level")),
    choice(t("word_language"), Object.entries(LANGUAGES), chosen.language, keepLanguage),
    choice(t("length"), lengths, chosen.length, keep("length")),
    decks.length > 1 && deckField(decks, chosen.deck, keep("deck")),
    more.element,
  );
  drawBar(helpButton());
  showScreen(h("section.sheet.narrow.stack.setup", {}, h("h1", {}, t(`mode_${mode}`)), form));
}

async function create(mode, chosen, keep) {
  const named = chosen.names.map((name, place) => name.trim() || t("player_number", { number: place + 1 }));
  const own = chosen.names[0].trim();
  const players = { computer: [own || t("player")], screen: named, table: named, phones: own ? [own] : [] }[mode];
  if (new Set(players.map((name) => name.toLowerCase())).size < players.length) throw new Error(t("same_names"));
  const computer = { computer: chosen.level, screen: chosen.extra, phones: chosen.extra }[mode];
  if (computer && players.length > MOST_BESIDE_COMPUTER) throw new Error(t("no_room_for_computer"));
  const body = {
    ...optionsForApi(chosen, mode),
    language: chosen.language,
    ui_language: language(),
    deck: chosen.deck,
    length: chosen.length,
    players,
    computer,
    solo: mode === "computer" && !computer,
    handicaps: Object.fromEntries(players.map((name, place) => [name, handicapsAt(chosen, place)])),
    referee: mode === "table",
    lobby: mode === "phones",
  };
  players.forEach((_name, place) => giveHandicaps(chosen, place, keep, handicapsAt(chosen, place)));
  const { id, token } = await call("games", { token: apiKey(), body });
  saveSeat("host", id, { token, invites: body.lobby });
  go(`host=${id}`, { replace: true });
}

/** A name's field, and the button for the handicaps of whoever it names. */
function nameAndHandicaps(chosen, place, keep, attributes) {
  const name = () => chosen.names[place].trim() || t("player_number", { number: place + 1 });
  const given = () => handicapsAt(chosen, place);
  const button = handicapButton(name, given, (handicaps) => giveHandicaps(chosen, place, keep, handicaps));
  const oninput = ({ target }) => {
    keep("names")(chosen.names.with(place, target.value));
    button.refresh();
  };
  const input = h("input", { value: chosen.names[place], maxlength: NAME_LENGTH, autocomplete: "off", oninput, ...attributes });
  return [input, set(button.element, { "data-key": `handicaps ${place}` })];
}

const keyOf = (name) => name.trim().replace(/\s+/g, " ").normalize().toLowerCase();

/** Handicaps belong to a name, wherever it is typed. */
function handicapsAt(chosen, place) {
  const key = keyOf(chosen.names[place]);
  return chosen.unnamed[place] ?? (key && Object.hasOwn(chosen.handicaps, key) ? chosen.handicaps[key] : []);
}

function giveHandicaps(chosen, place, keep, given) {
  const key = keyOf(chosen.names[place]);
  chosen.unnamed[place] = key || !given.length ? undefined : given;
  const named = Object.entries({ ...chosen.handicaps, [key]: given }).filter(([name, handicaps]) => name && handicaps?.length);
  keep("handicaps")(Object.fromEntries(named));
}

function ownName(mode, chosen, keep) {
  const [input, handicaps] = nameAndHandicaps(chosen, 0, keep);
  return h("div.row.own-name", {}, field(t("your_name"), input, mode === "phones" ? t("host_name_help") : null), handicaps);
}

function players(chosen, keep) {
  const list = h("div.players");
  const change = (names) => {
    keep("names")(names);
    draw();
    list.querySelectorAll("input")[names.length - 1].focus();
  };
  const row = (_name, place, names) => {
    const label = t("player_number", { number: place + 1 });
    const remove = () => {
      chosen.unnamed.splice(place, 1);
      change(chosen.names.toSpliced(place, 1));
    };
    return h(
      "div.row",
      {},
      pawnPiece({ index: pawnOfSeat(place, names.length), name: "" }),
      nameAndHandicaps(chosen, place, keep, { placeholder: label, "aria-label": label }),
      names.length > 2 && iconButton("cross", t("remove", { name: label }), remove),
    );
  };
  const add = h("button.button", { type: "button", onclick: () => change([...chosen.names, ""]) }, icon("plus"), t("add_player"));
  const draw = () => {
    const count = chosen.names.length;
    fill(list, chosen.names.map(row), pawnOfSeat(1, count) === 0 && h("small", {}, t("pairs")), h("small", {}, t("handicaps_help")), count < MOST_PLAYERS && add);
  };
  draw();
  return h("fieldset", {}, h("legend", {}, t("who_plays")), list);
}

function deckField(decks, current, keep) {
  const option = ({ name, cards }) => {
    const label = `${name === "default" ? t("deck_default") : name} (${t("cards", { count: cards })})`;
    return h("option", { value: name, selected: name === current }, label);
  };
  return field(t("deck"), h("select", { onchange: ({ target }) => keep(target.value) }, decks.map(option)));
}

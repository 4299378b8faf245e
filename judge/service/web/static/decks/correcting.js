// Telling the judge what one picture shows, and which words always or never count for it.

import { call } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { fill, h, set } from "../lib/dom.js";
import { actionForm, field } from "../lib/forms.js";
import { language, LANGUAGES, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { apiKey } from "../lib/key.js";
import { askJson, turnablePicture } from "./pictures.js";

const SHOWN = ["labels", "details", "themes"];
const wordsIn = (input) => input.value.toLowerCase().split(/[,;]/).map((word) => word.trim()).filter(Boolean);

/** `place` is the path of a deck's card or of a picture. Only a deck's can be removed. */
export async function correctCard(place, sight, { onChanged, onRemoved = undefined }) {
  if (document.querySelector("dialog")) return;
  const path = `${place}/words`;
  const problem = h("p.problem", { role: "alert" });
  const body = h("div.stack", {}, turnablePicture(sight.picture, problem, onChanged), problem);
  const dialog = openDialog(t("card_title"), body);
  body.classList.add("correcting");
  const attempt = (action) => action().catch((error) => fill(problem, error.message));
  const remove = async () => {
    await call(place, { method: "DELETE", token: apiKey() });
    dialog.close();
    onRemoved();
  };
  const save = async (changes) => {
    for (const change of changes) await askJson(path, { method: "PATCH", body: change });
    dialog.close();
    onChanged();
  };
  await attempt(async () => body.append(wordsForm(sight, await askJson(path), save), onRemoved ? removeButton(() => attempt(remove)) : ""));
}

/** What the card shows, a chip for each: its own words, and under `labels` what else the judge sees. */
function entriesOf({ things, listed }) {
  const code = language();
  const own = listed.map((each) => {
    const isTranslated = each.language !== code && each.name;
    return { ...each, text: isTranslated ? each.name : each.word, textLanguage: isTranslated ? code : each.language };
  });
  const seen = things.filter((thing) => !listed.some(({ name, word }) => thing === name || thing === word));
  return [...own, ...seen.map((text) => ({ kind: "labels", text, textLanguage: code }))];
}

/** A word is crossed out in its place, so that a second tap undoes the first and hits no other. */
function chip({ text, textLanguage }, crossed) {
  const onclick = () => {
    if (!crossed.delete(text)) crossed.add(text);
    set(button, { "aria-pressed": crossed.has(text) });
  };
  const state = { "aria-label": t("card_not_there", { thing: text }), "aria-pressed": false };
  const button = h("button", { type: "button", ...state, onclick }, h("span", { lang: textLanguage }, text), icon("cross"));
  return h("li", {}, button);
}

function wordsForm(sight, words, save) {
  const code = language();
  const entries = entriesOf(sight);
  const crossed = new Set();
  const input = (list) => h("input", { value: list?.join(", "), autocomplete: "off", autocapitalize: "none" });
  const more = Object.fromEntries(SHOWN.map((kind) => [kind, input()]));
  const accept = input(words.accept[code]);
  // What was crossed out in one language is gone in all, so each list must be within reach.
  const refuse = Object.fromEntries([code, ...Object.keys(words.refuse)].map((each) => [each, input(words.refuse[each])]));

  const changeIn = (each) => {
    const added = (kind) => (each === code ? wordsIn(more[kind]) : []);
    const kept = entries.filter(({ text }) => !crossed.has(text));
    const dropped = entries.filter(({ text, textLanguage }) => crossed.has(text) && textLanguage === each).map(({ text }) => text);
    const refused = [...(refuse[each] ? wordsIn(refuse[each]) : []), ...dropped];
    const lists = { refuse: refused.filter((word) => !SHOWN.flatMap(added).includes(word)) };
    for (const kind of SHOWN) {
      const own = kept.filter((entry) => entry.kind === kind && entry.language === each).map(({ word }) => word);
      lists[kind] = [...own, ...added(kind)];
    }
    if (each === code) {
      lists.accept = wordsIn(accept);
      // Whoever corrects a card with no labels left, or lets a guess stand, vouches for what the judge sees.
      const hasLabels = kept.some(({ kind, word }) => kind === "labels" && word);
      const vouches = !hasLabels && (!sight.clear || crossed.size || added("labels").length);
      if (vouches) lists.labels.unshift(...kept.filter((entry) => !entry.word).map(({ text }) => text));
    }
    const changed = Object.entries(lists).filter(([kind, list]) => String(list) !== String(words[kind][each] ?? ""));
    return changed.length ? [{ language: each, ...Object.fromEntries(changed) }] : [];
  };
  const submit = () => {
    const isLeft = ({ kind, text }) => kind === "labels" && !crossed.has(text);
    if (crossed.size && !entries.some(isLeft) && !wordsIn(more.labels).length) throw new Error(t("card_name_one"));
    // The page's language goes first, as only it can be refused for too many words.
    return save([...new Set([code, ...Object.keys(LANGUAGES)])].flatMap(changeIn));
  };

  const chips = (kind) => {
    const unique = entries.filter((entry, place) => entry.kind === kind && entries.findIndex(({ text }) => text === entry.text) === place);
    return unique.length > 0 && h("ul.chips", {}, unique.map((entry) => chip(entry, crossed)));
  };
  const folded = (title, open, ...children) => h("details", { open }, h("summary", {}, title), h("div.stack", {}, children));
  const section = (kind) => folded(t(`card_${kind}`), Object.keys(words[kind]).length > 0, chips(kind), field(t(`card_more_${kind}`), more[kind], t(`card_more_${kind}_help`)));
  const refusals = Object.entries(refuse).map(([each, control]) =>
    each === code ? field(t("card_refuse"), control, t("card_words_help")) : field(`${t("card_refuse")} (${LANGUAGES[each]})`, control),
  );
  return actionForm(
    t("save_change"),
    submit,
    h("div.field", {}, h("strong", {}, t(sight.clear ? "card_things" : "card_guess")), chips("labels"), h("small", {}, t("card_cross_out"))),
    field(t("card_more"), more.labels, t("card_more_help")),
    section("details"),
    section("themes"),
    folded(t("card_words"), Boolean(accept.value) || Object.keys(words.refuse).length > 0, field(t("card_accept"), accept), refusals),
  );
}

/** The question takes the button's place, with its answer elsewhere, so that a double tap removes nothing. */
function removeButton(remove) {
  const confirm = h("button.button.small.no", { onclick: remove }, t("card_remove_confirm"));
  const onclick = () => fill(row, h("span", {}, t("card_remove_question")), confirm) && confirm.focus();
  const row = h("div.row", {}, h("button.button.small", { onclick }, t("card_remove")));
  return row;
}

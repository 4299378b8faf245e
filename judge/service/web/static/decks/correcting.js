// Telling the judge what one picture shows, and which words always or never count for it.

import { call } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { fill, h, set } from "../lib/dom.js";
import { actionForm, field } from "../lib/forms.js";
import { language, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { apiKey } from "../lib/key.js";
import { askJson, cardPicture, deckPath } from "./pictures.js";

const wordsIn = (input) => input.value.toLowerCase().split(/[,;]/).map((word) => word.trim()).filter(Boolean);

export async function correctCard(deck, id, sight, { onChanged, onRemoved }) {
  if (document.querySelector("dialog")) return;
  const path = deckPath(deck, "cards", id, "words");
  const problem = h("p.problem", { role: "alert" });
  const body = h("div.stack", {}, cardPicture(deck, id, 448), problem);
  const dialog = openDialog(t("card_title"), body);
  body.classList.add("correcting");
  const attempt = (action) => action().catch((error) => fill(problem, error.message));
  const remove = async () => {
    await call(deckPath(deck, "cards", id), { method: "DELETE", token: apiKey() });
    dialog.close();
    onRemoved(id);
  };
  const save = async (changes) => {
    for (const change of changes) await askJson(path, { method: "PATCH", body: change });
    dialog.close();
    onChanged();
  };
  await attempt(async () => body.append(wordsForm(sight, await askJson(path), save), removeButton(() => attempt(remove))));
}

function wordsForm(sight, words, save) {
  const code = language();
  const things = new Set(sight.things);
  const input = (kind) => h("input", { value: words[kind]?.[code]?.join(", "), autocomplete: "off", autocapitalize: "none" });
  const [more, accept, refuse] = [null, "accept", "refuse"].map(input);
  // A thing is crossed out in its place, so that a second tap undoes the first and hits no other.
  const chip = (thing) => {
    const onclick = () => {
      if (!things.delete(thing)) things.add(thing);
      set(button, { "aria-pressed": !things.has(thing) });
    };
    const state = { "aria-label": t("card_not_there", { thing }), "aria-pressed": false };
    const button = h("button", { type: "button", ...state, onclick }, thing, icon("cross"));
    return h("li", {}, button);
  };
  const chips = h("ul.chips", {}, sight.things.map(chip));
  const submit = () => {
    const added = wordsIn(more);
    const labels = [...new Set([...things, ...added])];
    if (!labels.length) throw new Error(t("card_name_one"));
    const dropped = sight.things.filter((thing) => !labels.includes(thing));
    const refused = [...wordsIn(refuse).filter((word) => !added.includes(word)), ...dropped];
    const own = { language: code, accept: wordsIn(accept), refuse: refused };
    if (sight.clear && !added.length && !dropped.length) return save([own]);
    // The list on the screen has the things that were named in any language, so it replaces them all.
    const others = Object.keys(words.labels).filter((other) => other !== code);
    return save([{ ...own, labels }, ...others.map((other) => ({ language: other, labels: [] }))]);
  };
  const always = [field(t("card_accept"), accept), field(t("card_refuse"), refuse, t("card_words_help"))];
  return actionForm(
    t("save_change"),
    submit,
    h("div.field", {}, h("strong", {}, t(sight.clear ? "card_things" : "card_guess")), chips, h("small", {}, t("card_cross_out"))),
    field(t("card_more"), more, t("card_more_help")),
    h("details", { open: Boolean(accept.value || refuse.value) }, h("summary", {}, t("card_words")), h("div.stack", {}, always)),
  );
}

/** The question takes the button's place, with its answer elsewhere, so that a double tap removes nothing. */
function removeButton(remove) {
  const confirm = h("button.button.small.no", { onclick: remove }, t("card_remove_confirm"));
  const onclick = () => fill(row, h("span", {}, t("card_remove_question")), confirm) && confirm.focus();
  const row = h("div.row", {}, h("button.button.small", { onclick }, t("card_remove")));
  return row;
}

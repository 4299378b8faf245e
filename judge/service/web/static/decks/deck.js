// One deck: its pictures with what the judge sees on each, its name, and the way to a game.

import { call } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { fill, h, set } from "../lib/dom.js";
import { actionForm, field } from "../lib/forms.js";
import { showScreen } from "../lib/frame.js";
import { language, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { apiKey, callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { cutterButton } from "../referee/cutter.js";
import { correctCard } from "./correcting.js";
import { describingPanel, forgetDescribing } from "./describing.js";
import { deckFragment, deckTitle } from "./list.js";
import { askJson, cardPicture, deckPath, picturePicker, whenInSight } from "./pictures.js";
import { forgetUpload, uploadTo } from "./uploads.js";

const LEAST_CARDS = 6;
const THINGS_IN_CAPTION = 8;
const NAME_LENGTH = 60;
const MODES = ["computer", "screen", "phones", "table"];

export async function showDeck(value, signal) {
  const name = decodeURIComponent(value);
  const upload = uploadTo(name);
  const wasBusy = upload.busy;
  const { decks } = await callWithKey("decks", signal);
  const listed = decks.find((deck) => deck.name === name);
  if (!listed && !upload.total) return go("decks=", { replace: true });
  const [{ notes }, { cards }] = listed
    ? await Promise.all([askJson(deckPath(name)), askJson(deckPath(name, "cards"))])
    : [{ notes: [] }, { cards: [] }];
  signal.throwIfAborted();
  if (!wasBusy && !upload.busy) upload.cards.clear();
  for (const { id } of cards) upload.cards.add(id);
  const editable = listed?.uploaded ?? true;
  const grid = h("ul.deck-cards");
  const progress = h("div.stack.upload", { role: "status" });
  const next = h("div.stack");
  const tools = h("div.row.deck-tools");
  const tiles = new Map();
  const look = lookingAt(name, signal);
  const describing = describingPanel(name, signal, (id) => tiles.get(id)?.dispatchEvent(new Event("described")));
  const onRemoved = (id) => {
    upload.cards.delete(id);
    tiles.get(id).remove();
    tiles.delete(id);
    if (tiles.size) return draw();
    forgetDescribing(name);
    go("decks=", { replace: true });
  };
  const draw = () => {
    for (const id of upload.cards) {
      if (!tiles.has(id)) grid.append(tiles.set(id, tile(name, id, look, editable && onRemoved)).get(id));
    }
    fill(progress, uploadState(upload));
    fill(next, !upload.busy && playing(name, tiles.size));
    set(tools, { hidden: !editable || upload.busy || !tiles.size });
    if (editable && !upload.busy && tiles.size) describing.refresh();
  };
  const add = (files) => {
    upload.add(files);
    progress.scrollIntoView({ block: "center" });
  };
  fill(tools, toolButton("deck_rename", () => rename(name)), toolButton("deck_delete", () => remove(name)));
  upload.addEventListener("change", draw, { signal });
  draw();
  showScreen(
    h(
      "section.sheet.stack",
      {},
      h("a", { href: "#decks=" }, t("decks_back")),
      h("div.deck-head", {}, h("h1", {}, deckTitle(name)), tools),
      progress,
      next,
      describing.element,
      notes.length > 0 && h("ul.advice.stack", {}, notes.map((note) => h("li", {}, note))),
      h("p", {}, t(editable ? "deck_correct_help" : "deck_fixed_help")),
      grid,
      editable && picturePicker(t("deck_add"), add),
      editable && cutterButton(name, add),
    ),
  );
}

const toolButton = (key, onclick) => h("button.button.small", { onclick }, t(key));

/** One question at a time: the judge's first look is slow, and a browser has few connections. */
function lookingAt(deck, signal) {
  let last = Promise.resolve();
  return (id) => {
    const options = { query: { language: language() }, signal, stillWanted: () => true };
    const answer = last.then(() => askJson(deckPath(deck, "cards", id, "sight"), options));
    last = answer.catch(() => {});
    return answer;
  };
}

/** Without `onRemoved`, the card cannot be changed. */
function tile(deck, id, look, onRemoved) {
  const caption = h("span.seen", {}, t("card_looking"));
  let sight;
  const refresh = () => {
    set(item, { "data-state": "looking" });
    sight = look(id);
    const say = (state, text) => set(item, { "data-state": state }) && fill(caption, text);
    sight.then(
      ({ things, clear }) => say(clear ? "clear" : "unsure", clear ? things.slice(0, THINGS_IN_CAPTION).join(", ") : t("card_maybe", { thing: things[0] })),
      (error) => say("failed", error.message),
    );
  };
  const onclick = async () => {
    if (!sight || item.dataset.state === "failed") refresh();
    const seen = await sight.catch(() => null);
    if (seen && item.isConnected) correctCard(deckPath(deck, "cards", id), seen, { onChanged, onRemoved: () => onRemoved(id) });
  };
  const onChanged = () => {
    item.querySelector("img").replaceWith(cardPicture(deck, id));
    refresh();
  };
  const face = [cardPicture(deck, id), caption];
  const item = h("li", { "data-card": id, ondescribed: () => sight && refresh() }, onRemoved ? h("button", { onclick }, face) : h("div", {}, face));
  whenInSight(item).then(() => sight ?? refresh());
  return item;
}

function uploadState(upload) {
  const { busy, done, total, problems, unsent } = upload;
  const again = h("button.button", { onclick: () => upload.add(unsent) }, t("upload_again", { count: unsent.length }));
  return [
    busy && h("label", {}, t("uploading", { number: done + 1, total }), h("progress", { max: total, value: done })),
    problems.size > 0 && h("ul.advice.stack", {}, [...problems].map((text) => h("li", {}, text))),
    !busy && unsent.length > 0 && again,
  ];
}

function playing(deck, count) {
  if (count < LEAST_CARDS) return h("p.advice", {}, t("deck_too_small", { least: LEAST_CARDS, count: LEAST_CARDS - count }));
  const onclick = () => remember("setup", { ...recall("setup", {}), deck });
  const way = (mode) => h("a.button", { href: `#new=${mode}`, onclick }, icon("play"), t(`mode_${mode}`));
  return [h("h2", {}, t("deck_play")), h("div.row.deck-tools", {}, MODES.map(way))];
}

function rename(deck) {
  const input = h("input", { value: deck, required: true, maxlength: NAME_LENGTH, autocomplete: "off" });
  const save = async () => {
    const { name } = await call(deckPath(deck), { method: "PATCH", token: apiKey(), body: { name: input.value.trim() } });
    forgetUpload(deck);
    forgetDescribing(deck);
    go(deckFragment(name), { replace: true });
  };
  openDialog(t("deck_rename"), actionForm(t("save_change"), save, field(t("deck_name"), input)));
  input.select();
}

function remove(deck) {
  const confirm = async () => {
    await call(deckPath(deck), { method: "DELETE", token: apiKey() });
    forgetUpload(deck);
    forgetDescribing(deck);
    go("decks=", { replace: true });
  };
  openDialog(deck, actionForm(t("deck_delete_confirm"), confirm, h("p", {}, t("deck_delete_help"))));
}

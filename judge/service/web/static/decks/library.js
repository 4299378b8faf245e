// @ts-check
// All of the host's pictures, wherever they are used: turning, correcting, merging and erasing them.

import { openDialog } from "../lib/dialog.js";
import { fill, h, set } from "../lib/dom.js";
import { actionForm, field } from "../lib/forms.js";
import { announce, showScreen } from "../lib/frame.js";
import { language, t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { callWithKey } from "../lib/key.js";
import { forgetSpreads } from "../referee/spread.js";
import { correctCard } from "./correcting.js";
import { ask, askJson, libraryPicture, picturePath, plain, turnablePicture } from "./pictures.js";

/**
 * @typedef {{kind: string, name: string, count: number, text: string}} Use
 * @typedef {{id: string, name: string, turns: number, photographed: boolean, kept_until: number | null, uses: Use[]}} Picture
 * @typedef {{reload: () => Promise<void>, findTwin: (picture?: Picture) => void}} Screen
 */

const SHOWN_AT_ONCE = 120;
const SEEN_AT_A_GLANCE = 9;
const NAME_LENGTH = 60;

/** @param {Picture} picture */
const nameOf = ({ name, photographed }) => name || t(photographed ? "library_photographed" : "library_unnamed");

/** @param {string} _value @param {AbortSignal} signal */
export async function showLibrary(_value, signal) {
  /** @type {Picture[]} */
  let pictures = (await callWithKey("pictures", signal)).pictures;
  signal.throwIfAborted();
  let shown = SHOWN_AT_ONCE;
  /** The picture whose twin is being looked for. @type {Picture | undefined} */
  let doubled;
  /** Kept, so that an image is fetched again only when it has been turned. @type {Map<string, HTMLElement>} */
  const images = new Map();
  const grid = h("ul.deck-cards.library");
  const status = h("p", { role: "status" });
  const banner = h("div.advice.row.library-banner", { hidden: true });
  const more = h("button.button", { onclick: () => draw((shown += SHOWN_AT_ONCE)) }, t("library_more"));
  const forget = h("button.button.small", { onclick: () => confirmForget(screen) }, t("library_forget"));
  const search = h("input", { type: "search", autocomplete: "off", oninput: () => draw(SHOWN_AT_ONCE) });
  const searching = field(t("library_search"), search);

  /** @type {Screen} */
  const screen = {
    async reload() {
      pictures = (await askJson("pictures", { signal })).pictures;
      screen.findTwin();
    },
    findTwin(picture) {
      doubled = picture;
      const cancel = h("button.button.small", { onclick: () => screen.findTwin() }, t("library_cancel"));
      fill(banner, picture && [libraryPicture(picture.id, 160), h("strong", {}, t("library_find_twin")), cancel]);
      set(banner, { hidden: !picture });
      if (picture) announce(t("library_find_twin"));
      draw(shown);
    },
  };

  /** @param {Picture} picture */
  function tile(picture) {
    const key = `${picture.id}-${picture.turns}`;
    if (!images.has(key)) images.set(key, libraryPicture(picture.id));
    const onclick = () => (doubled ? confirmMerge(doubled, picture, screen) : openPicture(picture, screen));
    const place = picture.uses.find(({ kind }) => kind === "deck" || kind === "unit")?.name ?? usesOf(picture)[0];
    const face = [images.get(key), h("span.seen", {}, nameOf(picture)), h("small", {}, place)];
    return h("li", { "data-picture": picture.id }, h("button", { onclick, disabled: picture.id === doubled?.id }, face));
  }

  /** @param {number} count */
  function draw(count) {
    shown = count;
    const wanted = plain(search.value.trim());
    const found = pictures.filter((picture) => plain([nameOf(picture), ...usesOf(picture)].join(" ")).includes(wanted));
    const focused = grid.querySelector("li:focus-within")?.dataset.picture;
    fill(grid, found.slice(0, shown).map(tile));
    grid.querySelector(`[data-picture="${focused}"] button`)?.focus({ preventScroll: true });
    fill(status, found.length ? t("library_count", { count: found.length }) : t(pictures.length ? "library_not_found" : "library_none"));
    set(more, { hidden: found.length <= shown });
    set(forget, { hidden: !pictures.some(({ photographed }) => photographed) });
    set(searching, { hidden: pictures.length <= SEEN_AT_A_GLANCE && !wanted });
  }

  draw(shown);
  const intro = [h("a", { href: "#decks=" }, t("decks_back")), h("h1", {}, t("library_title")), h("p", {}, t("library_pitch"))];
  showScreen(h("section.sheet.stack", {}, intro, searching, status, banner, grid, more, forget));
}

/** What uses it, or else why it is still here. @param {Picture} picture */
function usesOf({ uses, photographed, kept_until: until }) {
  if (uses.length) return uses.map(({ text }) => text);
  return [t(photographed ? "library_for_tables" : until === null ? "library_kept" : "library_unused")];
}

/** @param {string[]} texts */
const listOf = (texts) => h("ul.library-uses", {}, texts.map((text) => h("li", {}, text)));

/** @param {Picture} picture @param {Screen} screen */
function openPicture(picture, screen) {
  if (document.querySelector("dialog")) return;
  const problem = h("p.problem", { role: "alert" });
  const reload = () => screen.reload().catch(() => {});
  /** @param {string} key @param {string | null} drawing @param {() => Promise<(() => unknown)> | (() => unknown)} prepare */
  const way = (key, drawing, prepare) => {
    const onclick = async () => {
      if (button.getAttribute("aria-disabled") === "true") return;
      set(button, { "aria-disabled": true });
      try {
        const next = await prepare();
        if (!dialog.open) return;
        dialog.close();
        dialog.remove();
        next();
      } catch (error) {
        fill(problem, /** @type {Error} */ (error).message);
      } finally {
        set(button, { "aria-disabled": false });
      }
    };
    const button = h("button.button", { onclick }, drawing && icon(drawing), t(key));
    return button;
  };
  const correct = async () => {
    const sight = await askJson(picturePath(picture.id, "sight"), { query: { language: language() } });
    return () => correctCard(picturePath(picture.id), sight, { onChanged: reload });
  };
  // Read anew, since a game may have begun with it while this screen was open.
  const erase = async () => {
    const now = await askJson(picturePath(picture.id));
    return () => confirmErase(now, screen);
  };
  const dialog = openDialog(
    nameOf(picture),
    turnablePicture(picture.id, problem, reload),
    h("div.field", {}, picture.uses.length > 0 && h("strong", {}, t("library_used_by")), listOf(usesOf(picture))),
    problem,
    h(
      "div.library-tools",
      {},
      way("library_correct", null, correct),
      way("library_rename", null, () => () => rename(picture, screen)),
      way("library_twice", null, () => () => screen.findTwin(picture)),
      way("library_erase", "bin", erase),
    ),
  );
}

/** A dialog whose one button makes a change. @param {string} title @param {string} label @param {() => Promise<unknown>} change @param {Screen} screen @param {unknown[]} children */
function changing(title, label, change, screen, ...children) {
  const opened = Date.now();
  const submit = async () => {
    // The second half of a double tap on whatever opened it decides nothing.
    if (Date.now() - opened < 400) return;
    await change();
    await screen.reload();
    dialog.close();
  };
  const dialog = openDialog(title, actionForm(label, submit, children));
}

/** @param {Picture} picture @param {Screen} screen */
function rename(picture, screen) {
  const input = h("input", { value: picture.name, maxlength: NAME_LENGTH, autocomplete: "off" });
  const save = () => ask(picturePath(picture.id), { method: "PATCH", body: { name: input.value } });
  changing(t("library_rename"), t("save_change"), save, screen, field(t("deck_name"), input));
  input.select();
}

/** @param {Picture} twin @param {Picture} kept @param {Screen} screen */
function confirmMerge(twin, kept, screen) {
  if (document.querySelector("dialog")) return;
  const merge = () => ask(picturePath(twin.id, "merge"), { body: { into: kept.id } });
  /** @param {Picture} picture @param {string} key */
  const figure = (picture, key) => h("figure", {}, libraryPicture(picture.id), h("figcaption", {}, t(key)));
  const pair = h("div.library-pair", {}, figure(twin, "library_goes"), figure(kept, "library_stays"));
  changing(t("library_merge_title"), t("library_merge"), merge, screen, pair, h("p", {}, t("library_merge_help")));
}

/** @param {Picture} picture @param {Screen} screen */
function confirmErase(picture, screen) {
  const erase = () =>
    ask(picturePath(picture.id), { method: "DELETE", query: { force: picture.uses.length > 0 } }).catch((error) => {
      if (error.code === "picture_in_use") throw new Error(t("library_just_used"));
      if (error.code !== "unknown_picture") throw error;
    });
  const uses = picture.uses.length > 0 && [h("strong", {}, t("library_used_by")), listOf(usesOf(picture)), h("p", {}, t("library_erase_used"))];
  const warning = [h("div.turnable", {}, libraryPicture(picture.id)), uses && h("div.advice.stack", {}, uses), h("p", {}, t("library_erase_help"))];
  changing(t("library_erase_title"), t("library_erase_confirm"), erase, screen, warning);
}

/** @param {Screen} screen */
function confirmForget(screen) {
  if (document.querySelector("dialog")) return;
  const forget = () => ask("photos/cards", { method: "DELETE" }).then(forgetSpreads);
  changing(t("library_forget"), t("library_erase_confirm"), forget, screen, h("p", {}, t("library_forget_help")), h("p", {}, t("library_erase_help")));
}

// @ts-check
// Showing the judge where a word is: the large card for whoever appeals, and the close-up for everybody.

import { openDialog } from "../lib/dialog.js";
import { fill, h, isTouch, redraw, set } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { describe } from "./cards.js";

/**
 * @typedef {[number, number]} Point Shares of the picture, from its top left.
 * @typedef {{status: "pointing" | "judging" | "won" | "lost", point: Point | null, side: number, reason: string}} Appeal
 * @typedef {{id: number, pawn: number, card: string, card_number: number, word: string, may_appeal: boolean, overruled: boolean, appeal: Appeal | null}} Claim
 * @typedef {Claim & {appeal: Appeal}} Appealed
 * @typedef {import("./table.js").Play} Play
 */

const LARGE = 1024;
const STEP = 0.05;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };

/** A claim is appealed whoever has moved since, so these moves name no moment.
 * @param {"appeal" | "drop_appeal"} type @param {Claim} claim */
const moveFor = (type, claim) => ({ type, claim: claim.id, moment: null });

/** The button that begins an appeal, if this screen may make one.
 * @param {Play} play @param {Claim} claim @param {string} selector @param {string} place */
export function appealButton(play, claim, selector, place) {
  if (!claim.may_appeal || !play.game.state.you.pawns.includes(claim.pawn)) return null;
  const move = () => !play.game.state.table.paused && moveFor("appeal", claim);
  const button = play.button(selector, `appeal ${place}`, move, icon("zoom"), t("appeal"));
  return set(button, { "data-key": `appeal ${claim.id}`, "aria-label": `${t("appeal")}: ${claim.word}` });
}

/** A claim's card or, once a spot on it was pointed at, the close-up.
 * @param {Play} play @param {Claim} claim */
export function claimPicture(play, claim) {
  const number = claim.card_number;
  if (claim.appeal?.point) return closeUp(play.game.imageUrl(claim.card, LARGE), claim, claim.appeal.point, claim.appeal.side);
  return h("img", { src: play.game.imageUrl(claim.card), alt: t("card_number", { number }) });
}

/** @param {string} src @param {Claim} claim @param {Point} point @param {number} side */
function closeUp(src, claim, [x, y], side) {
  const image = h("img", { src, alt: t("close_up", { number: claim.card_number }) });
  return h("span.close-up", { "--x": x, "--y": y, "--side": side }, image);
}

/** The dock's part: the open appeal, and then its answer until somebody says another word.
 * @param {Play} play */
export function appeals(play) {
  const element = h("div.appeal", { role: "group", "aria-label": t("appeal_title") });
  /** The appeals that had reached the judge at the last look. @type {Set<number> | null} */
  let known = null;
  /** @type {{id: number, words: number} | null} */
  let shown = null;
  /** @type {{id: number, dialog: HTMLDialogElement} | null} */
  let pointing = null;

  /** @param {Appealed} claim */
  function panel(claim) {
    const { table, you } = play.game.state;
    const { status, reason } = claim.appeal;
    const isOwn = you.pawns.includes(claim.pawn);
    const again = () => h("button.button.small.primary", { onclick: () => open(claim) }, icon("zoom"), t("appeal"));
    const drop = () => play.button("button.button.small", "drop appeal", () => moveFor("drop_appeal", claim), t("drop_appeal"));
    return [
      claimPicture(play, claim),
      h(
        "div",
        {},
        h("strong", { lang: table.language }, claim.word),
        h("p", {}, h("b", {}, t(`appeal_${status}`)), reason && ` · ${reason}`),
        status === "pointing" && h("div.row", {}, isOwn && again(), (isOwn || you.host) && drop()),
      ),
    ];
  }

  /** @param {Appealed} claim */
  function open(claim) {
    const dialog = pointAt(play, claim);
    pointing = { id: claim.id, dialog };
    dialog.addEventListener("close", () => {
      if (pointing?.dialog !== dialog || play.signal.aborted) return;
      const { type, ...fields } = moveFor("drop_appeal", claim);
      play.move(type, fields);
    });
  }

  function closeDialog() {
    const dialog = pointing?.dialog;
    pointing = null;
    dialog?.close();
  }

  function inView() {
    const { table } = play.game.state;
    /** @type {Claim[]} */
    const claims = table.claims;
    const words = claims.filter((claim) => !table.pawns[claim.pawn].computer).length;
    const heard = claims.filter((claim) => claim.appeal?.point).map((claim) => claim.id);
    const id = table.appeal ?? heard.find((each) => known && !known.has(each));
    known = new Set(heard);
    if (id) shown = { id, words };
    // The question on an unsure word has the close-up itself.
    if (shown?.words !== words || shown.id === table.unsure) shown = null;
    const found = claims.find((claim) => claim.id === shown?.id && claim.appeal && !claim.overruled);
    return /** @type {Appealed | undefined} */ (found);
  }

  play.signal.addEventListener("abort", closeDialog);
  return {
    element,
    update() {
      const { you } = play.game.state;
      const claim = inView();
      const mine = claim?.appeal.status === "pointing" && you.pawns.includes(claim.pawn) ? claim : null;
      if (pointing?.id !== mine?.id) {
        closeDialog();
        if (mine) open(mine);
      }
      set(element, { "data-status": claim?.appeal.status });
      redraw(element, claim ?? null, () => claim && panel(claim));
    },
  };
}

/** Opens the card large. A touch or the arrow keys place the frame, and only a second act sends it.
 * @param {Play} play @param {Appealed} claim */
function pointAt(play, claim) {
  const { game } = play;
  const { side } = claim.appeal;
  /** @type {Point | null} */
  let point = null;
  let isSending = false;
  const onload = () => set(card, { "--shape": image.naturalWidth / image.naturalHeight });
  const alt = describe(play.card(claim.card_number), game.state);
  // The point is on the card as it is shown here, though another device may turn it meanwhile.
  const { turns } = play.card(claim.card_number);
  const src = game.imageUrl(claim.card, LARGE);
  const image = h("img", { src, alt, draggable: "false", onload });
  const frame = h("i.frame", { hidden: true });
  const named = { role: "application", "aria-label": t("point_keys"), tabindex: 0 };
  const card = h("div.pointing", { ...named, "--side": side, onclick, onkeydown }, image, frame);
  const preview = h("div.spot");
  const place = h("span.unseen", { role: "status" });
  const problem = h("p.problem", { role: "alert" });
  const confirm = h("button.button.primary.big", { "aria-disabled": true, onclick: send }, t("look_here"));

  /** @param {number} across @param {number} down */
  function moveTo(across, down) {
    const within = (/** @type {number} */ share) => Math.round(Math.min(1, Math.max(0, share)) * 1000) / 1000;
    point = [within(across), within(down)];
    set(frame, { hidden: false, "--x": point[0], "--y": point[1] });
    set(confirm, { "aria-disabled": false });
    fill(preview, closeUp(src, claim, point, side));
    place.textContent = t("point_place", { across: Math.round(point[0] * 100), down: Math.round(point[1] * 100) });
  }

  /** @param {MouseEvent} event */
  function onclick({ clientX, clientY }) {
    const { left, top, width, height } = image.getBoundingClientRect();
    moveTo((clientX - left) / width, (clientY - top) / height);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = ARROWS[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (!point) moveTo(0.5, 0.5);
    else if (step) moveTo(point[0] + step[0], point[1] + step[1]);
    else if (!event.repeat) send();
  }

  async function send() {
    if (!point || isSending) return;
    isSending = true;
    const { type, ...fields } = moveFor("appeal", claim);
    // With no id it is sent once: a failure is told at once, and no retry comes after play has gone on.
    await play.move(type, { ...fields, point, turns, id: null });
    problem.textContent = play.notice;
    isSending = false;
  }

  const how = h("p", {}, t(isTouch() ? "point_touch" : "point_click"), " ", h("small", {}, t("point_stake")));
  const dialog = openDialog(t("point_title", claim), card, h("div.point-at", {}, how, h("div.row", {}, preview, confirm), problem, place));
  dialog.classList.add("appealing");
  card.focus();
  return /** @type {HTMLDialogElement} */ (dialog);
}

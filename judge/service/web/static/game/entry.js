// Typing a word for the picked card. "3 fox" picks the card too.

import { randomId } from "../lib/api.js";
import { every, h, isTouch, redraw, set } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { zoom } from "./cards.js";
import { Draft } from "./draft.js";

const WORD_LENGTH = 80;
const NUMBERED = /^\s*(\d+)[\s.:,]*(.*)$/;
const TOO_LATE = ["time_up", "stale_move", "round_over", "game_over"];

export function entry(play) {
  const { game, floor } = play;
  const draft = new Draft(game, floor);
  const input = h("input", {
    lang: game.state.table.language,
    "aria-label": t("word"),
    "aria-describedby": "prompt",
    maxlength: WORD_LENGTH,
    autocomplete: "off",
    autocapitalize: "none",
    autocorrect: "off",
    spellcheck: "false",
    enterkeyhint: "send",
    oninput,
    onclick,
  });
  const preview = h("button.preview", { type: "button", onclick: () => zoom(game, play.card(play.picked)) });
  const send = h("button.button.primary", { "aria-label": t("send"), title: t("send") }, icon("arrow"));
  // A press must not take the focus: the keyboard would close, and the button slide from under the finger.
  const onmousedown = (event) => event.target === input || event.preventDefault();
  const element = h("form.entry", { onsubmit, onmousedown }, preview, input, send);
  // The running task, and when its time ends.
  let timed = null;
  // The word of a slip is in the field, and nobody has touched it yet.
  let isOffered = false;

  const typedWord = () => (input.value.match(NUMBERED)?.[2] ?? input.value).trim();
  // Dictation writes "three fox", and the service knows the numbers in each language.
  const mayNameCard = () => game.state.options.referee && /^\D\S*\s+\S/.test(input.value.trim());
  // The service may not have heard of that word yet.
  const isSending = (pawn) => game.unanswered.some((claim) => claim.pawn === pawn);

  /** Dictation would add to the word of the slip. A second touch places the caret in it. */
  function onclick() {
    if (isOffered && game.state.options.referee) input.select();
    isOffered = false;
  }

  function oninput() {
    isOffered = false;
    const number = Number(input.value.match(NUMBERED)?.[1]);
    pick(number ? (play.card(number)?.taken_by === null ? number : null) : play.picked);
  }

  function pick(number) {
    draft.note(input.value, number);
    play.pick(number);
  }

  function obstacle() {
    if (floor.speaker === null) return floor.racers.length ? t("buzz_first") : t("not_now");
    if (play.picked === null && !mayNameCard()) return t(NUMBERED.test(input.value) ? "card_not_free" : "pick_first");
    return typedWord() ? "" : t("type_first");
  }

  function onsubmit(event) {
    event.preventDefault();
    if (draft.isLate) return dropLateWord();
    if (isSending(floor.speaker)) return;
    if (obstacle()) return play.tell(obstacle());
    const claim = { id: randomId(), moment: game.state.moment, pawn: floor.speaker, card: play.card(play.picked)?.id, word: typedWord() };
    const mayCorrect = !floor.racers.length;
    clear();
    // The keyboard hides the cards.
    if (isTouch()) input.blur();
    deliver(claim, mayCorrect);
  }

  async function deliver(claim, mayCorrect) {
    const answer = game.claim(claim).then(() => null, (error) => error);
    play.tell("");
    const error = await answer;
    if (play.signal.aborted) return;
    const { table, moment } = game.state;
    const slipped = table.claims.findLast((each) => each.pawn === claim.pawn)?.status === "slip";
    if ((slipped || error) && mayCorrect && !input.value && moment === claim.moment && !TOO_LATE.includes(error?.code)) {
      input.value = claim.word;
      isOffered = true;
      if (error?.code !== "which_card") play.picked ??= game.card(claim.card)?.number ?? null;
      draft.note(input.value, play.picked);
      if (document.activeElement === input) input.select();
    }
    if (error) play.tell(TOO_LATE.includes(error.code) ? `${t("word_not_counted", claim)} ${error.message}` : error.message);
    else play.draw();
  }

  function dropLateWord() {
    const word = typedWord();
    clear();
    if (word) play.tell(t("word_too_late", { word }));
    else play.draw();
  }

  function clear() {
    input.value = "";
    play.picked = null;
    draft.drop();
    floor.release();
  }

  /** What was typed or sent before a reload. */
  function restore() {
    const kept = draft.restore();
    if (kept) {
      input.value = kept.text;
      if (!draft.isLate) play.picked = kept.picked;
      if (!draft.isLate && kept.pawn !== null) floor.buzz(kept.pawn);
    }
    for (const claim of game.unanswered) deliver(claim, true);
    play.draw();
  }

  every(100, play.signal, () => draft.isLate && !draft.isBeingTyped && dropLateWord());
  return {
    element,
    clear,
    pick,
    /** The move that says the last slip again, as the judge thinks it was meant; null if there is none. */
    get correction() {
      const { table, you } = game.state;
      const slip = table.claims.findLast((claim) => you.pawns.includes(claim.pawn));
      const isOpen = slip?.status === "slip" && slip.likely_word && floor.able.includes(slip.pawn) && !isSending(slip.pawn);
      return isOpen && play.card(slip.card_number).taken_by === null ? { pawn: slip.pawn, card: slip.card, word: slip.likely_word } : null;
    },
    correct(claim) {
      clear();
      return deliver({ ...claim, id: randomId() }, false);
    },
    restore,
    /** Somebody is still typing for a turn that is over, and their keys must not land anywhere else. */
    get isLate() {
      return draft.isLate;
    },
    focus() {
      // A card that was picked by hand replaces a number typed earlier.
      if (NUMBERED.test(input.value) && Number.parseInt(input.value) !== play.picked && document.activeElement !== input) input.value = typedWord();
      input.focus({ preventScroll: true });
      if (isOffered && game.state.options.referee) input.select();
    },
    /** Before anything is drawn from the new state. */
    catchUp({ table, moment }) {
      if (timed && timed.aim.moment !== moment && performance.now() > timed.until - 1000 && table.claims.length === timed.claims) draft.timedOut(timed.aim);
      const isTimed = table.clock_running && floor.speaker !== null;
      timed = isTimed && { aim: draft.aimNow(), until: performance.now() + 1000 * game.remaining(table.time_left), claims: table.claims.length };
      if (!draft.isLate && draft.lostFloor) {
        input.value = "";
        draft.drop();
      }
    },
    update({ table }) {
      const card = play.card(play.picked);
      const waitsForBuzzer = floor.racers.length > 0 && floor.speaker === null;
      const wordWanted = table.pawns[floor.speaker]?.handicaps.includes("no_letter") ? "any_word" : "word_with";
      const placeholder = waitsForBuzzer ? t("buzz_first") : t(card ? wordWanted : "pick_card", table);
      set(input, { placeholder, readonly: waitsForBuzzer && !draft.isLate });
      set(send, { "aria-disabled": floor.speaker === null || isSending(floor.speaker) });
      set(preview, { hidden: !card, "aria-label": card && t("zoom", card) });
      redraw(preview, card && game.imageUrl(card.id), () => card && [h("img", { src: game.imageUrl(card.id), alt: "" }), icon("zoom")]);
    },
  };
}

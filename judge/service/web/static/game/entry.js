// Typing a word for the picked card. "3 fox" picks the card too.

import { h, isTouch, redraw, set } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { zoom } from "./cards.js";

const WORD_LENGTH = 80;
const NUMBERED = /^\s*(\d+)[\s.:,]*(.*)$/;

export function entry(play) {
  const { game, floor } = play;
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
  });
  const preview = h("button.preview", { type: "button", onclick: () => zoom(game, play.card(play.picked)) });
  const send = h("button.button.primary", { "aria-label": t("send"), title: t("send") }, icon("arrow"));
  // A press must not take the focus: the keyboard would close, and the button slide from under the finger.
  const onmousedown = (event) => event.target === input || event.preventDefault();
  const element = h("form.entry", { onsubmit, onmousedown }, preview, input, send);
  // The pawns whose word is on its way; the service may not have heard of it yet.
  const sending = new Set();
  let typist = null;

  const typedWord = () => (input.value.match(NUMBERED)?.[2] ?? input.value).trim();

  function oninput() {
    const number = Number(input.value.match(NUMBERED)?.[1]);
    play.pick(number ? (play.card(number)?.taken_by === null ? number : null) : play.picked);
  }

  function obstacle() {
    if (floor.speaker === null) return floor.racers.length ? t("buzz_first") : t("not_now");
    if (play.picked === null) return t(NUMBERED.test(input.value) ? "card_not_free" : "pick_first");
    return typedWord() ? "" : t("type_first");
  }

  async function onsubmit(event) {
    event.preventDefault();
    const [pawn, number, word, round] = [floor.speaker, play.picked, typedWord(), game.state.table.round];
    if (sending.has(pawn)) return;
    if (obstacle()) return play.tell(obstacle());
    const isRace = floor.racers.length > 0;
    sending.add(pawn);
    clear();
    // The keyboard hides the cards.
    if (isTouch()) input.blur();
    const arrived = await play.move("claim", { pawn, card: play.card(number).id, word });
    sending.delete(pawn);
    const { table } = game.state;
    const slipped = table.claims.findLast((claim) => claim.pawn === pawn)?.status === "slip";
    if ((slipped || !arrived) && !isRace && !input.value && table.round === round) {
      input.value = word;
      play.picked ??= number;
      if (document.activeElement === input) input.select();
    }
    play.draw();
  }

  function clear() {
    input.value = "";
    play.picked = null;
    floor.release();
  }

  return {
    element,
    clear,
    focus() {
      // A card that was picked by hand replaces a number typed earlier.
      if (NUMBERED.test(input.value) && Number.parseInt(input.value) !== play.picked && document.activeElement !== input) input.value = typedWord();
      input.focus({ preventScroll: true });
    },
    update({ table, you }, isNewRound) {
      // One player's leftovers are not the next one's word.
      const lostFloor = you.pawns.length > 1 && typist !== null && floor.speaker !== typist;
      if (isNewRound || lostFloor) input.value = "";
      typist = floor.speaker;
      const card = play.card(play.picked);
      const waitsForBuzzer = floor.racers.length > 0 && floor.speaker === null;
      const placeholder = waitsForBuzzer ? t("buzz_first") : t(card ? "word_with" : "pick_card", table);
      set(input, { placeholder, readonly: waitsForBuzzer });
      set(send, { "aria-disabled": floor.speaker === null || sending.has(floor.speaker) });
      set(preview, { hidden: !card, "aria-label": card && t("zoom", card) });
      redraw(preview, card?.id, () => card && [h("img", { src: game.imageUrl(card.id), alt: "" }), icon("zoom")]);
    },
  };
}

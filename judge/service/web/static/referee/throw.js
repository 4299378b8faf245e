// @ts-check
// The letter that was drawn and the roll of the die. The second of the two touches begins the round.

import { die } from "../game/pieces.js";
import { h, set } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";

const FACES = [2, 3, 4, 5, "special"];
const ROWS = 3;

/**
 * `begin` gets null for what is left to the app. If the round did not begin, the roll can be touched again.
 * @param {{alphabet: string[], table: {letter: string | null, language: string}}} state
 * @param {(thrown: {letter?: unknown, roll?: unknown}) => Promise<void>} begin
 */
export function throwing({ alphabet, table }, begin) {
  /** @type {{letter?: unknown, roll?: unknown}} */
  const thrown = { letter: table.letter ?? undefined };
  /** @type {(() => void)[]} */
  const marks = [];
  const draw = () => marks.forEach((mark) => mark());
  let isBeginning = false;

  /** @param {"letter" | "roll"} part @param {unknown} value @param {unknown} face @param {string} [label] */
  function key(part, value, face, label) {
    const onclick = async () => {
      if (isBeginning) return;
      thrown[part] = value;
      draw();
      if (thrown.letter === undefined || thrown.roll === undefined) return;
      isBeginning = true;
      await begin(thrown);
      isBeginning = false;
      thrown.roll = undefined;
      draw();
    };
    const button = h("button", { onclick, "aria-label": label, title: label }, face);
    marks.push(() => set(button, { "aria-pressed": thrown[part] === value }));
    return button;
  }

  const letters = [...alphabet.map((letter) => key("letter", letter, letter)), key("letter", null, icon("question"), t("draw_for_us"))];
  const faces = [...FACES.map((face) => key("roll", face, die(face))), key("roll", null, icon("question"), t("roll_for_us"))];
  draw();
  return h(
    "div.throwing",
    {},
    h("div.letters", { role: "group", "aria-label": t("your_letter"), "--columns": Math.ceil(letters.length / ROWS) }, letters),
    h("div.faces", { role: "group", "aria-label": t("your_roll") }, faces),
  );
}

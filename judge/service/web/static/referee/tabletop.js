// @ts-check
// The photograph as the table: each card's button goes where the card lies. A card that is not in the
// photograph is drawn at its place, and so is every card on a screen that has no photograph.

import { fill, h, set } from "../lib/dom.js";
import { blobImage } from "./photo.js";
import { boxAround, cardLength, edgesOf, placesBelow } from "./places.js";

/**
 * @typedef {import("./places.js").Place} Place
 * @typedef {import("./places.js").Box} Box
 * @typedef {import("./spread.js").Layout} Layout
 */

// Of a card's length. The rest of the room is left out, which also makes the cards larger.
const MARGIN = 0.1;

/** @param {HTMLElement} cards Holds the buttons. */
export function tabletop(cards) {
  const backdrop = h("div.backdrop");
  const veil = h("i.veil");
  const gapsLayer = h("div.gaps");
  const element = h("div.tabletop", {}, backdrop, gapsLayer, cards);
  /** @type {Blob | undefined} */
  let shown;

  /** @param {Layout} layout @param {Box} view */
  function drawPhoto({ photo, cards }, view) {
    if (shown !== photo?.file) fill(backdrop, photo && [blobImage(photo.file, { alt: "", draggable: "false" }), veil]);
    shown = photo?.file;
    if (!photo) return;
    setBox(backdrop, { left: 0, top: 0, width: photo.width, height: photo.height }, view);
    const lit = cards.flatMap(({ place, inPhoto }) => (place && inPhoto ? [...place, place[0], [0, 0]] : []));
    const holes = lit.map(([x, y]) => `,${(100 * x) / photo.width}% ${(100 * y) / photo.height}%`);
    set(veil, { "--outline": `polygon(evenodd, 0 0, 100% 0, 100% 100%, 0 100%, 0 0 ${holes.join("")})` });
  }

  return {
    element,
    /** Whether any card has a place; if none has, the buttons are left to their grid.
     * @param {Layout} layout @param {Element[]} buttons One for each card. @param {Element[]} gaps One for each gap. */
    arrange(layout, buttons, gaps = layout.gaps.map(() => h("span.gap", {}, h("i")))) {
      const known = [...layout.cards, ...layout.gaps].flatMap(({ place }) => (place ? [place] : []));
      set(element, { "data-placed": known.length > 0 });
      fill(gapsLayer, gaps);
      if (!known.length) return false;
      const spare = placesBelow(known, layout.cards.filter(({ place }) => !place).length);
      const view = boxAround([...known, ...spare].flat(), MARGIN * cardLength(known));
      set(element, { "--shape": view.width / view.height });
      layout.cards.forEach(({ place, inPhoto }, at) => {
        put(buttons[at], place ?? /** @type {Place} */ (spare.shift()), view);
        set(buttons[at], { "data-in-photo": inPhoto });
      });
      layout.gaps.forEach(({ place }, at) => put(gaps[at], place, view));
      drawPhoto(layout, view);
      return true;
    },
  };
}

/** The element stays upright, for its number and its word. Its face is slanted to cover the card.
 * @param {Element} element @param {Place} place @param {Box} view */
function put(element, place, view) {
  const box = boxAround(place);
  const [across, down] = edgesOf(place);
  const width = Math.hypot(...across) || 1;
  const height = Math.hypot(...down) || 1;
  setBox(element, box, view);
  set(element, {
    "--face-width": `${(100 * width) / box.width}%`,
    "--face-height": `${(100 * height) / box.height}%`,
    "--slant": `matrix(${across[0] / width}, ${across[1] / width}, ${down[0] / height}, ${down[1] / height}, 0, 0)`,
  });
}

/** @param {Element} element @param {Box} box @param {Box} view */
function setBox(element, box, view) {
  set(element, {
    "--left": `${(100 * (box.left - view.left)) / view.width}%`,
    "--top": `${(100 * (box.top - view.top)) / view.height}%`,
    "--across": `${(100 * box.width) / view.width}%`,
    "--down": `${(100 * box.height) / view.height}%`,
  });
}

// @ts-check
// Showing the judge a card that it missed, by touching its four corners in the photograph.

import { openDialog } from "../lib/dialog.js";
import { fill, h, set } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { blobImage } from "./photo.js";
import { boxAround, cardLength, middleOf } from "./places.js";

/** @typedef {import("./places.js").Point} Point */

// The cards that were found fill the screen, and the rest of the photograph is a swipe away.
const MOST_ZOOM = 2.5;

/** @param {import("./spread.js").Spread} spread @param {import("./spread.js").Photo} photo */
export function touchCorners(spread, { file, width, height }) {
  /** @type {Point[]} */
  const touched = [];
  /** @param {string} tag @param {Point} point @param {number} [text] */
  const mark = (tag, [x, y], text) => h(tag, { "--x": x / width, "--y": y / height }, text);
  const known = spread.layout.cards.map((card) => card.inPhoto && card.place && mark("b", middleOf(card.place), spread.numberOf(card)));
  const marks = h("div");
  const image = blobImage(file, { alt: t("your_photo"), draggable: "false" });
  const places = spread.layout.cards.flatMap(({ place }) => (place ? [place] : []));
  const view = places.length ? boxAround(places.flat(), cardLength(places) / 2) : { left: 0, top: 0, width, height };
  const zoom = Math.min(Math.max(width / view.width, 1), MOST_ZOOM);
  const photo = h("div.touched-photo", { "--shape": width / height, "--zoom": zoom, onclick: touch }, image, known, marks);
  const pane = h("div.pannable", { role: "group", "aria-label": t("your_photo"), tabindex: 0 }, photo);
  const advice = h("p", { role: "status" });
  const problem = h("p.problem", { role: "alert" });
  const undo = h("button.button", { onclick: takeBack }, icon("undo"), t("undo_corner"));
  const add = h("button.button.primary", { onclick: send });
  const cardThere = () => (touched.length === 4 ? spread.cardAt(touched) : undefined);

  /** @param {MouseEvent} event */
  function touch({ clientX, clientY }) {
    if (touched.length === 4) return;
    const box = image.getBoundingClientRect();
    touched.push([((clientX - box.left) / box.width) * width, ((clientY - box.top) / box.height) * height]);
    draw();
  }

  function takeBack() {
    if (!spread.busy) touched.pop();
    draw();
  }

  async function send() {
    if (touched.length < 4 || spread.busy) return;
    const cutting = spread.addTouched(touched, cardThere());
    draw();
    await cutting;
    draw();
    problem.textContent = spread.problem;
    if (spread.problem) spread.tell("");
    else dialog.close();
  }

  function draw() {
    const there = cardThere();
    const number = there && spread.numberOf(there);
    const wanted = touched.length < 4 ? t("touch_corners", { number: touched.length + 1 }) : t("corners_done");
    advice.textContent = there ? t("card_is_there", { number }) : wanted;
    add.textContent = there ? t("cut_again", { number }) : t("add_this_card");
    problem.textContent = "";
    fill(marks, touched.map((point) => mark("i", point)));
    set(undo, { "aria-disabled": !touched.length });
    set(add, { "aria-disabled": touched.length < 4 || spread.busy });
  }

  draw();
  const dialog = openDialog(t("add_missed"), pane, advice, problem, h("div.answers", {}, undo, add));
  const scale = photo.offsetWidth / width;
  pane.scrollTo((view.left + view.width / 2) * scale - pane.clientWidth / 2, (view.top + view.height / 2) * scale - pane.clientHeight / 2);
}

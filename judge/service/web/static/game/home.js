// The first screen: what the game is, the ways to play, and games to go back to.

import { send } from "../lib/api.js";
import { h, set } from "../lib/dom.js";
import { drawBar, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { apiKey, callWithKey } from "../lib/key.js";
import { phonesButton } from "../lib/phones.js";
import { helpButton } from "./help.js";
import { die, tile } from "./pieces.js";
import { unfinished, unfinishedSeats } from "./unfinished.js";

const MODES = { computer: "robot", screen: "screen", phones: "phones", table: "camera" };
const EXAMPLE_CARDS = ["farmyard", "birthday", "castle"];

export async function showHome(_value, signal) {
  // A guest has no key, and must still find the way back to a game.
  if (!unfinishedSeats().length) await callWithKey("decks", signal);
  signal.throwIfAborted();
  drawBar(helpButton());
  const pitch = h("div.pitch", {}, h("h1", {}, t("home_title")), h("p", {}, t("home_pitch")));
  showScreen(
    h(
      "div.home",
      {},
      h("section.hero", {}, pitch, example()),
      unfinished(signal),
      h("nav.modes", { "aria-label": t("home_modes") }, Object.entries(MODES).map(mode)),
      h(
        "div.ways",
        {},
        h("a.button.quiz-way", { href: "#daily=" }, icon("crown"), t("daily_title")),
        h("a.button.quiz-way", { href: "#decks=" }, icon("plus"), t("decks_title")),
        h("a.button.quiz-way", { href: "#teach=" }, icon("bulb"), t("quiz_way")),
        phonesButton(),
        h("a", { href: "#stats=" }, t("stats_title")),
        h("a", { href: "#rulings=" }, t("rulings_way")),
      ),
      h("p.credit", {}, t("home_credit")),
    ),
  );
}

function mode([name, picture]) {
  const words = h("span", {}, h("strong", {}, t(`mode_${name}`)), h("span", {}, t(`mode_${name}_about`)));
  return h("a.mode", { href: `#new=${name}`, "data-mode": name }, h("span.badge", {}, icon(picture)), words);
}

function example() {
  const words = t("home_example").split(" ");
  const card = (id, place) => h("figure", {}, picture(id), h("figcaption", {}, icon("check"), words[place]));
  const pieces = h("div.thrown", {}, tile(words[0][0].toUpperCase()), die(3));
  return h("div.example", { "aria-hidden": true }, EXAMPLE_CARDS.map(card), pieces);
}

/** Fetched, because an <img> cannot send the key. */
function picture(card) {
  const image = h("img", { alt: "", src: "web/owl.svg" });
  send(`decks/default/cards/${card}/image`, { token: apiKey() })
    .then((response) => response.blob())
    .then((blob) => set(image, { src: URL.createObjectURL(blob), onload: () => URL.revokeObjectURL(image.src) }))
    .catch(() => {}); // The owl stays.
  return image;
}

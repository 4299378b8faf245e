// Taking a seat: a new one in the lobby, or during a match one that somebody has left.

import { call, randomId } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { actionForm, field } from "../lib/forms.js";
import { language, listOf, t } from "../lib/i18n.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { saveSeat } from "./seats.js";
import { NAME_LENGTH } from "./setup.js";

export function joining(game) {
  const input = h("input", { value: recall("name", ""), required: true, maxlength: NAME_LENGTH, autocomplete: "given-name" });
  const company = h("p");
  const join = async () => {
    const name = input.value.trim();
    if (!name) throw new Error(t("name_needed"));
    remember("name", name);
    await takeSeat(game, name);
  };
  const form = actionForm(t("join"), join, field(t("your_name"), input));
  const owl = h("img.mascot", { src: "web/owl.svg", alt: "" });
  return {
    element: h("section.sheet.narrow.centred", {}, owl, h("h1", {}, t("join_title")), company, form),
    first: input,
    update({ seats, options }) {
      const names = seats.map((seat) => seat.name);
      redraw(company, names, () => [names.length > 0 && `${t("join_with", { names: listOf(names) })} `, t(`words_in_${options.language}`)]);
    },
  };
}

export async function takeSeat(game, name) {
  // Kept, so that a reload before the answer still gets the same seat.
  const earlier = recall("joining");
  const id = earlier?.game === game.id && earlier.name === name ? earlier.id : randomId();
  remember("joining", { game: game.id, name, id });
  const request = { token: game.token, body: { players: [name], id }, query: { ui_language: language() } };
  const { token } = await call(`${game.path}/seats`, request);
  saveSeat("seat", game.id, { token });
  remember("joining", null);
  go(`seat=${game.id}`, { replace: true });
}

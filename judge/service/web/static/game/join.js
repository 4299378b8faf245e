// Where a join link leads: a name and a seat, or a place to watch from once the game has begun.

import { call, randomId } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { actionForm, field } from "../lib/forms.js";
import { showScreen } from "../lib/frame.js";
import { language, listOf, t } from "../lib/i18n.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { Connection } from "./connection.js";
import { exists, runGame, showGone } from "./room.js";
import { savedSeat, saveSeat } from "./seats.js";
import { NAME_LENGTH } from "./setup.js";

export async function showInvitation(value, signal) {
  const [, id, token] = value.match(/^([\w-]+)\.([\w-]+)/) ?? [];
  if (!id) return showGone();
  if (savedSeat("seat", id)) return go(`seat=${id}`, { replace: true });
  const game = new Connection(id, token, signal);
  if (!(await exists(game))) return showGone();
  if (game.state.status !== "lobby") return runGame(game, showGone);

  const input = h("input", { value: recall("name", ""), required: true, maxlength: NAME_LENGTH, autocomplete: "given-name" });
  const names = game.state.seats.map((seat) => seat.name);
  showScreen(
    h(
      "section.sheet.narrow.centred",
      {},
      h("img.mascot", { src: "web/owl.svg", alt: "" }),
      h("h1", {}, t("join_title")),
      h("p", {}, names.length > 0 && `${t("join_with", { names: listOf(names) })} `, t(`words_in_${game.state.options.language}`)),
      actionForm(t("join"), () => join(game, input.value.trim()), field(t("your_name"), input)),
    ),
    input,
  );
}

async function join(game, name) {
  if (!name) throw new Error(t("name_needed"));
  remember("name", name);
  // Kept, so that a reload before the answer still gets the same seat.
  const earlier = recall("joining");
  const id = earlier?.game === game.id && earlier.name === name ? earlier.id : randomId();
  remember("joining", { game: game.id, name, id });
  try {
    const request = { token: game.token, body: { players: [name], id }, query: { ui_language: language() } };
    const { token } = await call(`${game.path}/seats`, request);
    saveSeat("seat", game.id, { token });
    remember("joining", null);
  } catch (error) {
    if (error.code !== "already_started") throw error;
  }
  go(`join=${game.id}.${game.token}`, { replace: true });
}

// Waiting for everybody to join.

import { h, redraw } from "../lib/dom.js";
import { actionForm, iconButton } from "../lib/forms.js";
import { announce } from "../lib/frame.js";
import { listOf, t } from "../lib/i18n.js";
import { invitation } from "../lib/invitation.js";
import { go } from "../lib/router.js";
import { rulesInShort } from "./help.js";
import { pawnOfSeat, pawnPiece } from "./pieces.js";
import { forgetSeat } from "./seats.js";

export function lobby(game) {
  const { you, join_url, options } = game.state;
  const list = h("ul.seats");
  const problem = h("p.problem", { role: "alert" });
  const remove = async ({ name }) => {
    try {
      await game.move("remove", { player: name });
    } catch (error) {
      // Whoever leaves can no longer be told about the game.
      if (error.status !== 404) return void (problem.textContent = error.message);
    }
    if (you.host) return;
    forgetSeat("seat", game.id);
    go("", { replace: true });
  };
  const row = (seat, place, seats) =>
    h(
      "li.row",
      {},
      pawnPiece({ index: pawnOfSeat(place, seats.length), name: seat.name }),
      h("strong", {}, seat.name, seat.yours && h("small", {}, ` ${t("you")}`)),
      (you.host || seat.yours) && iconButton("cross", t("remove", { name: seat.name }), () => remove(seat)),
    );
  const people = h(
    "div.stack",
    {},
    h("h2", {}, t("who_plays")),
    list,
    h("small", {}, t(`words_in_${options.language}`), options.computer && ` ${t("lobby_computer")}`),
    problem,
    you.host ? actionForm(t("start"), () => game.move("start")) : h("p.waiting", {}, t("lobby_wait")),
  );
  const columns = h("div.columns", {}, you.host ? [invitation(join_url, game.qrUrl), people] : [people, rulesInShort()]);
  let known = game.state.seats.map((seat) => seat.name);
  return {
    element: h("section.sheet.lobby.stack", {}, h("h1", {}, t(you.host ? "lobby_title" : "lobby_joined")), columns),
    update({ seats }) {
      redraw(list, seats, () => [seats.map(row), you.host && h("li.waiting", {}, t("lobby_more"))]);
      const names = seats.map((seat) => seat.name);
      if (String(names) !== String(known)) announce(t("join_with", { names: listOf(names) }));
      known = names;
    },
  };
}

// @ts-check
// From one round to the next with one touch: the photograph of the refilled table says that the round is over.

import { pictureButtons } from "../lib/camera.js";
import { t } from "../lib/i18n.js";
import { spreadOf } from "./spread.js";

/** @param {import("../game/table.js").Play} play */
export function nextPhotograph(play) {
  const { game } = play;
  const element = pictureButtons({ label: t("photograph_next"), onFiles: ([file]) => goOn(file) });
  element.classList.add("onward");

  /** Passing for others is for a screen that they all share. */
  function mayGoOn() {
    const { table, options, you } = game.state;
    const isOpen = table.unsure !== null || table.appeal !== null || table.paused;
    const isWon = table.pawns.some((/** @type {{square: number}} */ pawn) => pawn.square >= table.length);
    const mayPass = table.phase === "answers" && game.isOnlyScreen && table.to_move.length > 0;
    return options.referee && you.host && !isOpen && !isWon && (mayPass || table.phase === "review");
  }

  /** Nothing happens until a photograph comes, so leaving the camera costs nobody their answer. @param {File} file */
  async function goOn(file) {
    while (mayGoOn()) {
      const { phase, to_move } = game.state.table;
      const isDone = await (phase === "review" ? play.move("close", {}) : play.move("pass", { pawn: to_move[0] }));
      if (!isDone) return;
    }
    if (game.state.table.phase === "setup") spreadOf(game.id, game.state.options.deck).read(file);
    else play.tell(t("round_goes_on"));
  }

  return {
    element,
    update() {
      element.hidden = !mayGoOn();
      element.classList.toggle("primary", game.state.table.phase === "review");
    },
  };
}

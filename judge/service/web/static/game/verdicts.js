// What the judge said in this round and why, newest first, and the story of the whole game.

import { openDialog } from "../lib/dialog.js";
import { h, redraw, set } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { appealButton, claimPicture } from "./appeal.js";

const MARKS = { accepted: "check", refused: "cross", unsure: "question", judging: "dots", slip: "undo", void: "undo" };
// Such a slip is no matter of opinion, so allowing it is seldom meant.
const RULE_CODES = ["wrong_letter", "repeated", "stock_spent"];

export function verdicts(play) {
  const { game } = play;
  const [list, moves, story] = [h("ol.verdicts"), h("ul.moves"), h("ol.story", { tabindex: 0, "aria-label": t("story") })];
  const details = h("details", { ontoggle: drawStory }, h("summary", {}, t("story")), story);
  const element = h("section.feed", { "aria-label": t("verdicts") }, moves, list, details);

  function drawStory() {
    const line = ({ kind, text }) => h("li", { "data-kind": kind }, text);
    if (details.open) redraw(story, game.log.length, () => game.log.map(line).reverse());
  }

  return {
    element,
    update({ table }) {
      const claims = [...table.claims].reverse();
      redraw(list, [claims, table.cards.map(({ look }) => look)], () => (claims.length ? claims.map((claim, place) => h("li", {}, verdict(play, claim, `verdict ${place}`))) : invitation(table)));
      const happened = game.linesOfRound.filter(({ kind }) => kind === "move" || kind === "info").slice(-table.pawns.length);
      redraw(moves, happened, () => happened.map(({ text }) => h("li", {}, text)));
      drawStory();
    },
  };
}

export function verdict(play, claim, place) {
  const { table, you } = play.game.state;
  const accept = claim.status !== "accepted";
  const mayOverrule = you.host && ["accepted", "refused", "slip"].includes(claim.status) && claim.id !== table.appeal;
  const label = t(accept ? "overrule_accept" : "overrule_refuse");
  const move = () => ({ type: "overrule", claim: claim.id, accept });
  const breaksRule = claim.status === "slip" && RULE_CODES.includes(claim.code);
  const send = ({ type, ...fields }) => (breaksRule ? askFirst(play, claim, move) : play.move(type, fields));
  const overrule = () => play.game.aims.button("button.button.small", place, move, send, label);
  const notes = [claim.appeal && t(`appeal_${claim.appeal.status}`).toLowerCase(), claim.overruled && t("overruled")].filter(Boolean);
  const outcome = t(`status_${claim.status}`) + (notes.length ? ` (${notes.join(", ")})` : "");
  const reason = claim.appeal?.reason || claim.reason;
  const actions = [
    claim.status === "refused" && appealButton(play, claim, "button.button.small.primary", place),
    mayOverrule && set(overrule(), { "data-key": claim.id, "aria-label": `${label}: ${claim.word}` }),
  ];
  return h(
    "div.verdict",
    { "data-status": claim.status, "data-pawn": claim.pawn },
    h("span.thumb", {}, claimPicture(play, claim), icon(MARKS[claim.status])),
    h(
      "div",
      {},
      h("p", {}, h("strong", { lang: table.language }, claim.word), " ", h("span.who", {}, table.pawns[claim.pawn].name), claim.stock && [" ", h("span.stock", {}, t("stock_word"))]),
      h("p.reason", {}, h("b", {}, outcome), reason && ` · ${reason}`),
    ),
    h("div.actions", {}, actions),
  );
}

function askFirst(play, claim, move) {
  const send = ({ type, ...fields }) => {
    dialog.close();
    return play.move(type, fields);
  };
  const allow = play.game.aims.button("button.button.no", "allow anyway", move, send, t("allow_anyway"));
  const dialog = openDialog(t("against_the_rules"), h("p", {}, claim.reason), allow);
}

function invitation({ language }) {
  return h("li.owl-says", {}, h("img", { src: "web/owl.svg", alt: "" }), h("p", {}, `${t(`words_in_${language}`)} ${t("no_verdicts")}`));
}

// The daily challenge: who plays and in which language, then the way in or the result.

import { helpButton } from "../game/help.js";
import { saveSeat } from "../game/seats.js";
import { NAME_LENGTH } from "../game/setup.js";
import { call, randomId } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { actionForm, choice, field } from "../lib/forms.js";
import { announce, drawBar, showScreen } from "../lib/frame.js";
import { LANGUAGES, language, t } from "../lib/i18n.js";
import { apiKey, callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { dateOf } from "./stats.js";

/** `value` is empty, or the query that names one attempt, as `challengeOver` writes it. */
export async function showDaily(value, signal) {
  await callWithKey("decks", signal);
  const usual = { language: language(), player: recall("setup", {}).names?.[0] ?? "", ...recall("daily", {}) };
  const { day, ...chosen } = { ...usual, ...Object.fromEntries(new URLSearchParams(value)) };
  const asked = () => ({ language: chosen.language, player: chosen.player.trim(), ui_language: language(), ...(day && { day }) });
  const standing = h("div.stack.daily", { "aria-live": "polite" });
  const begin = async () => {
    remember("daily", chosen);
    try {
      // Asking again with the same id gives the same token, so a lost answer or a second tab does no harm.
      const { id, token } = await call("daily", { token: apiKey(), body: { ...asked(), id: deviceId() } });
      saveSeat("host", id, { token });
      go(`host=${id}`, { replace: true });
    } catch (error) {
      if (error.code !== "daily_done") throw error;
      await refresh();
    }
  };
  const name = h("input", { value: chosen.player, maxlength: NAME_LENGTH, autocomplete: "off", required: true, pattern: ".*\\S.*" });
  const choose = (key, wanted) => {
    chosen[key] = wanted;
    remember("daily", chosen);
    refresh().catch(() => draw(null)); // Starting says what is wrong.
  };
  name.addEventListener("input", () => choose("player", name.value));
  const languages = choice(t("word_language"), Object.entries(LANGUAGES), chosen.language, (code) => choose("language", code));
  const form = actionForm(t("start"), begin, field(t("your_name"), name, t("daily_name_help")), languages, standing);
  const button = form.querySelector("button.primary");

  function draw(attempt) {
    button.hidden = attempt?.status === "finished";
    button.textContent = t(attempt?.status === "playing" ? "resume" : "start");
    fill(standing, attempt?.result && result(attempt), attempt?.streak > 0 && h("p", {}, t("daily_streak", { count: attempt.streak })));
  }

  async function refresh() {
    const query = asked();
    const attempt = query.player ? await call("daily", { token: apiKey(), query }) : null;
    // The answers to quick typing may come out of order.
    if (JSON.stringify(query) === JSON.stringify(asked())) draw(attempt);
  }

  await refresh().catch(() => draw(null));
  signal.throwIfAborted();
  drawBar(helpButton());
  const stats = h("a.button", { href: "#stats=" }, t("stats_title"));
  showScreen(h("section.sheet.narrow.stack", {}, h("h1", {}, t("daily_title")), h("p", {}, t("daily_about")), form, stats));
}

/** The end of a challenge's game, which has no winner and no rematch. */
export function challengeOver({ state }) {
  const { day, options, seats, table } = state;
  const attempt = new URLSearchParams({ day, language: options.language, player: seats[0].name });
  const element = h(
    "section.sheet.narrow.centred",
    {},
    h("img.mascot", { src: "web/owl.svg", alt: "" }),
    h("h1", {}, t("daily_over")),
    h("p", {}, t("daily_score", { day: dateOf(day), squares: table.pawns[0].square, length: table.length })),
    h("a.button.primary.big", { href: `#daily=${attempt}` }, t("daily_result")),
  );
  return { element, update() {} };
}

function result(attempt) {
  const text = h("pre.result", {}, attempt.result);
  const copy = async () => {
    getSelection().selectAllChildren(text);
    // The clipboard's own interface is missing on plain HTTP.
    const copied = await navigator.clipboard?.writeText(attempt.result).then(() => true, () => false);
    if (!copied && !document.execCommand("copy")) return;
    button.textContent = t("invite_copied");
    announce(t("invite_copied"));
  };
  const button = h("button.button", { type: "button", onclick: copy }, t("daily_copy"));
  const heading = h("h2", {}, t("daily_score", { day: dateOf(attempt.day), squares: attempt.squares, length: attempt.length }));
  return [heading, text, button, h("p", {}, t("daily_tomorrow"))];
}

export function deviceId() {
  const id = recall("daily-id") ?? randomId();
  remember("daily-id", id);
  return id;
}

// What the teacher's and the pupil's screens have in common.

import { call } from "../lib/api.js";
import { showConnection } from "../lib/frame.js";
import { t } from "../lib/i18n.js";

const EXPLAINED = [
  "name_taken",
  "quiz_full",
  "quiz_closed",
  "too_many_quizzes",
  "deck_too_small",
  "deck_changed",
  "unknown_deck",
  "bad_pupil",
];

/** Like `call`, with the usual refusals in the page's language. */
export const ask = (path, options) => call(path, options).catch(explained);

export function explained(error) {
  if (EXPLAINED.includes(error.code)) error.message = t(`quiz_error_${error.code}`);
  throw error;
}

/** Runs `action` again and again until `signal` aborts, never twice at once. A lost connection is shown. */
export async function poll(milliseconds, signal, action, onRefused) {
  signal.addEventListener("abort", () => showConnection(true));
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    if (signal.aborted) return;
    if (document.hidden) continue;
    try {
      await action();
      showConnection(true);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status === undefined) throw error;
      showConnection(!error.passing);
      if (!error.passing) return onRefused(error);
    }
  }
}

export function clockFace(seconds) {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export const duration = (seconds) => (seconds % 60 ? clockFace(seconds) : t("quiz_minutes", { count: seconds / 60 }));

export const titleOf = (quiz) => [quiz.class_name, quiz.name].filter(Boolean).join(" · ") || t("quiz_title");

export function facts({ language, cards, time_limit }) {
  const parts = [t(`quiz_language_${language}`), t("cards", { count: cards }), time_limit && duration(time_limit)];
  return parts.filter(Boolean).join(" · ");
}

// Where a quiz's link leads: a code or a name and the rules, or back to the paper that this browser began.

import { backOff, randomId } from "../lib/api.js";
import { every, h, redraw } from "../lib/dom.js";
import { actionForm, field } from "../lib/forms.js";
import { showMessage, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { showAdapting } from "./adapting.js";
import { KINDS, isLevelTest } from "./kinds.js";
import { Paper } from "./paper.js";
import { NO_HELP, ask, duration, poll, titleOf } from "./shared.js";
import { showWriting } from "./writing.js";

const NAME_LENGTH = 100;
const SYNC_MS = 4000;
const TICK_MS = 250;
// The service starts the clock by itself after a minute.
const LOADING_MS = 50_000;

const owl = () => h("img.mascot", { src: "web/owl.svg", alt: "" });

export async function showQuizInvitation(value, signal) {
  const [, id, token] = value.match(/^(\w+)\.([\w-]+)/) ?? [];
  const again = () => go(`quiz=${value}`, { replace: true });
  const paper = id && (await Paper.resume(id));
  signal.throwIfAborted();
  if (paper) return followPaper(paper, signal, again);
  const missing = (error) => (error.status === 404 ? null : Promise.reject(error));
  const quiz = id && (await ask(`quizzes/${id}/invitation`, { token }).catch(missing));
  signal.throwIfAborted();
  if (!quiz) return showMessage(t("quiz_gone"), t("quiz_gone_about"), null);
  if (quiz.status === "closed") return showMessage(titleOf(quiz), t("quiz_is_over"), null);

  const name = h("input", { maxlength: NAME_LENGTH, autocomplete: "off" });
  const code = h("input.quiz-code", { ...NO_HELP, maxlength: 20, autocapitalize: "characters" });
  const start = () => join(id, token, name.value.trim(), code.value.trim()).then(again);
  const fields = h("div.quiz-who", {}, field(t("your_name"), name), field(t("quiz_code"), code));
  const form = actionForm(t("quiz_start"), start, fields, h("small", {}, t("quiz_name_help")));
  showScreen(h("section.sheet.narrow.centred", {}, owl(), h("h1", {}, titleOf(quiz)), rules(quiz), form), name);
}

function rules(quiz) {
  const { language, time_limit, exact_spelling } = quiz;
  const kind = KINDS[quiz.kind];
  const rule = (picture, ...text) => h("li.row", {}, h("span.badge", {}, icon(picture)), h("span", {}, text));
  const manner = [t(`${kind.level === "choose" ? "level_words" : "quiz_rule"}_${language}`), ...kind.limits(quiz), exact_spelling && t("quiz_rule_spelling")];
  return h(
    "ul.quiz-rules",
    {},
    rule("star", kind.rule(quiz), quiz.for_practice && ` ${t("marks_practice_rule")}`),
    rule("bulb", manner.filter(Boolean).join(" ")),
    rule("flag", time_limit ? t("quiz_rule_time", { time: duration(time_limit) }) : t(kind.level ? "level_rule_untimed" : "quiz_rule_untimed")),
  );
}

async function join(quiz, token, name, code) {
  if (!name && !code) throw new Error(t("name_needed"));
  // Kept, so that a reload before the answer still gets the same paper.
  const id = recall("quiz.joining") ?? randomId();
  remember("quiz.joining", id);
  const body = { ...(code ? { code } : { name }), id, wait: true };
  Paper.begin(quiz, (await ask(`quizzes/${quiz}/papers`, { token, body })).token);
  remember("quiz.joining", null);
}

/** Shows the paper or its end, whichever is due. It needs no connection to change between them. */
async function followPaper(paper, signal, again) {
  const pictures = paper.isOpen && paper.loadPictures(signal);
  if (pictures && paper.kept.loading) await waitForPictures(paper, pictures, signal);
  if (signal.aborted) return;
  let wasOpen, draw;
  paper.onChange = () => {
    if (signal.aborted) return;
    if (paper.kept.forgotten) return again();
    if (paper.isOpen !== wasOpen) {
      wasOpen = paper.isOpen;
      if (wasOpen && !pictures) return again();
      if (!wasOpen) paper.enterDrafts();
      draw = wasOpen ? (isLevelTest(paper.state.quiz) ? showAdapting : showWriting)(paper) : showEnd(paper, again);
    }
    draw();
  };
  paper.onChange();
  paper.save();
  every(TICK_MS, signal, paper.onChange);
  poll(SYNC_MS, signal, () => paper.sync(), again);
  // Another tab has sent something.
  addEventListener("storage", () => paper.unsent || paper.sync().catch(() => {}), { signal });
}

async function waitForPictures(paper, pictures, signal) {
  showMessage(t("quiz_loading"), t("quiz_loading_about"), null);
  await Promise.race([pictures, new Promise((resolve) => setTimeout(resolve, LOADING_MS))]);
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      return await paper.start();
    } catch (error) {
      if (!error.passing) throw error;
      await backOff(failures, error);
    }
  }
}

/** Gives the function that brings the screen up to date. */
function showEnd(paper, again) {
  const [title, about] = [h("h1"), h("div.stack", { role: "status" })];
  const next = () => {
    paper.forget();
    again();
  };
  const content = () => {
    if (paper.unsent) return h("p.advice", {}, t("quiz_done_unsent"));
    if (paper.moved)
      return [h("p", {}, t("quiz_moved_about")), h("button.button", { onclick: next }, t("quiz_next_pupil"))];
    const { name, quiz, late } = paper.state;
    const words = [
      t(isLevelTest(quiz) ? "level_answers" : "quiz_done_words", { name, count: paper.count }),
      late > 0 && t("quiz_done_late", { count: late }),
    ];
    return [
      h("p", {}, [...words, t("quiz_done_next")].filter(Boolean).join(" ")),
      quiz.practice && h("a.button.primary", { href: `#exercise=${quiz.id}.${paper.token}` }, t("quiz_practise_own")),
      quiz.status === "open" && h("button.button", { onclick: next }, t("quiz_next_pupil")),
    ];
  };
  const draw = () => {
    const { status, late, quiz } = paper.state ?? {};
    const heading = paper.moved ? t("quiz_moved") : t(`quiz_done_${status === "writing" ? "time_up" : status}`);
    redraw(title, heading, () => heading);
    redraw(about, [paper.unsent > 0, paper.moved, late, quiz, paper.state && paper.count], content);
  };
  draw();
  showScreen(h("section.sheet.narrow.centred", {}, owl(), title, about));
  return draw;
}

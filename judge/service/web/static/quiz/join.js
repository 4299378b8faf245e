// Where a quiz's link leads: a name and the rules, or back to the paper that this browser began.

import { randomId } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { actionForm, field } from "../lib/forms.js";
import { showMessage, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { icon } from "../lib/icons.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { Paper } from "./paper.js";
import { ask, duration, poll, titleOf } from "./shared.js";
import { showWriting } from "./writing.js";

const NAME_LENGTH = 100;
const RELEASE_CHECK_MS = 8000;

export async function showQuizInvitation(value, signal) {
  const [, id, token] = value.match(/^(\w+)\.([\w-]+)/) ?? [];
  const again = () => go(`quiz=${value}`, { replace: true });
  const paper = id && (await Paper.resume(id));
  signal.throwIfAborted();
  if (paper) return paper.isOpen ? showWriting(paper, signal, again) : showDone(paper, signal, again);
  const missing = (error) => (error.status === 404 ? null : Promise.reject(error));
  const quiz = id && (await ask(`quizzes/${id}/invitation`, { token }).catch(missing));
  signal.throwIfAborted();
  if (!quiz) return showMessage(t("quiz_gone"), t("quiz_gone_about"), null);
  if (quiz.status === "closed") return showMessage(titleOf(quiz), t("quiz_error_quiz_closed"), null);

  const input = h("input", { required: true, maxlength: NAME_LENGTH, autocomplete: "off" });
  const start = () => join(id, token, input.value.trim()).then(again);
  const form = actionForm(t("quiz_start"), start, field(t("your_name"), input, t("quiz_name_help")));
  const owl = h("img.mascot", { src: "web/owl.svg", alt: "" });
  showScreen(h("section.sheet.narrow.centred", {}, owl, h("h1", {}, titleOf(quiz)), rules(quiz), form), input);
}

function rules({ language, cards, words, time_limit, exact_spelling }) {
  const rule = (picture, ...text) => h("li.row", {}, h("span.badge", {}, icon(picture)), h("span", {}, text));
  return h(
    "ul.quiz-rules",
    {},
    rule("star", t("quiz_rule_cards", { count: cards }), " ", t("quiz_rule_words", { count: words })),
    rule("bulb", t(`quiz_rule_${language}`), " ", t("quiz_rule_once"), exact_spelling && ` ${t("quiz_rule_spelling")}`),
    rule("flag", time_limit ? t("quiz_rule_time", { time: duration(time_limit) }) : t("quiz_rule_untimed")),
  );
}

async function join(quiz, token, name) {
  if (!name) throw new Error(t("name_needed"));
  // Kept, so that a reload before the answer still gets the same paper.
  const id = recall("quiz.joining") ?? randomId();
  remember("quiz.joining", id);
  Paper.begin(quiz, (await ask(`quizzes/${quiz}/papers`, { token, body: { name, id } })).token);
  remember("quiz.joining", null);
}

function showDone(paper, signal, again) {
  const { name, status, quiz } = paper.state;
  const next = () => {
    paper.forget();
    again();
  };
  const lost = paper.lostWords > 0 && ` ${t("quiz_done_lost", { count: paper.lostWords })}`;
  const text = `${t("quiz_done_words", { name, count: paper.count })}${lost || ""} ${t("quiz_done_next")}`;
  showMessage(
    t(`quiz_done_${status}`),
    text,
    quiz.status === "open" && h("button.button", { onclick: next }, t("quiz_next_pupil")),
  );
  // The teacher may yet let this pupil back in.
  if (quiz.status === "open") poll(RELEASE_CHECK_MS, signal, () => paper.refresh(), again);
}

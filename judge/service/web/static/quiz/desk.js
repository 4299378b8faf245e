// The teacher's first screen: a new quiz, the earlier ones, and the pupils of whom something is kept.

import { send } from "../lib/api.js";
import { confirmFirst, openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { actionForm, choice, field, iconButton, toggle } from "../lib/forms.js";
import { showScreen } from "../lib/frame.js";
import { LANGUAGES, language, t } from "../lib/i18n.js";
import { apiKey, callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { keepLink } from "./lesson.js";
import { ask, duration, explained, facts, titleOf } from "./shared.js";

const DEFAULTS = {
  class_name: "",
  deck: "default",
  cards: 10,
  words: 4,
  time_limit: null,
  forms: 1,
  strictness: "normal",
  exact_spelling: false,
};

export async function showDesk(_value, signal) {
  const { quizzes } = await callWithKey("quizzes", signal);
  const lists = await Promise.all(["decks", "quiz-forms", "pupils"].map((path) => ask(path, { token: apiKey() })));
  const { decks, forms, pupils } = Object.assign({}, ...lists);
  signal.throwIfAborted();
  const problem = h("p.problem", { role: "alert" });
  const remove = (path, query) =>
    ask(path, { method: "DELETE", token: apiKey(), query }).then(
      () => go("teach=", { replace: true }),
      (error) => (problem.textContent = error.message),
    );
  const earlier = h(
    "div.stack",
    {},
    h("h2", {}, t("quiz_earlier")),
    problem,
    quizzes.length
      ? h(
          "ul.quiz-list",
          {},
          quizzes.map((quiz) => quizRow(quiz, remove)),
        )
      : howItGoes(),
    pupils.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, t("quiz_pupils_data")),
        h(
          "ul.quiz-list",
          {},
          pupils.map((pupil) => pupilRow(pupil, remove)),
        ),
      ),
  );
  if (!quizzes.length) earlier.firstChild.textContent = t("quiz_how");
  const fresh = h("div.stack", {}, h("h2", {}, t("quiz_new")), setup(decks, forms));
  showScreen(h("section.sheet.stack", {}, h("h1", {}, t("quiz_title")), h("div.columns", {}, fresh, earlier)));
}

function howItGoes() {
  const step = (number) => h("li.row", {}, h("span.tile", {}, number), t(`quiz_how_${number}`));
  return h("ol.quiz-rules", {}, [1, 2, 3, 4].map(step));
}

function setup(decks, forms) {
  const chosen = { ...DEFAULTS, language: language(), ...recall("quiz.setup", {}) };
  if (!decks.some((deck) => deck.name === chosen.deck)) chosen.deck = "default";
  const keep = (name) => (value) => remember("quiz.setup", Object.assign(chosen, { [name]: value }));
  const pick = (label, name, options) => choice(label, options, chosen[name], keep(name));
  const numbers = (...values) => values.map((value) => [value, value]);
  const select = (options, current, onChoose) =>
    h(
      "select",
      { onchange: ({ target }) => onChoose(target.value) },
      options.map(([value, label]) => h("option", { value, selected: value === current }, label)),
    );

  const className = h("input", {
    value: chosen.class_name,
    maxlength: 100,
    placeholder: "4.B",
    oninput: () => keep("class_name")(className.value),
  });
  const name = h("input", { maxlength: 100, placeholder: t("quiz_optional") });
  const deckNames = decks.map((deck) => [deck.name, deck.name === "default" ? t("deck_default") : deck.name]);
  const recipe = h(
    "div.stack",
    {},
    pick(t("word_language"), "language", Object.entries(LANGUAGES)),
    decks.length > 1 && field(t("deck"), select(deckNames, chosen.deck, keep("deck"))),
    pick(t("quiz_cards"), "cards", numbers(3, 5, 10, 15, 20)),
    pick(t("quiz_time"), "time_limit", [
      [null, t("quiz_untimed")],
      ...[300, 600, 1200].map((seconds) => [seconds, duration(seconds)]),
    ]),
    h(
      "details",
      {},
      h("summary", {}, t("more_options")),
      h(
        "div.stack",
        {},
        pick(t("quiz_words_a_card"), "words", numbers(1, 2, 4, 8, 20)),
        pick(t("quiz_groups"), "forms", [
          [1, t("quiz_groups_one")],
          [2, t("quiz_groups_two")],
        ]),
        pick(
          t("strictness"),
          "strictness",
          ["lenient", "normal", "strict"].map((level) => [level, t(`strictness_${level}`)]),
        ),
        toggle(t("exact_spelling"), chosen.exact_spelling, keep("exact_spelling")),
      ),
    ),
  );
  const stored = select(
    [["", t("quiz_form_new")], ...forms.map((form) => [form.code, `${form.code} · ${facts(form)}`])],
    "",
    (code) => (recipe.hidden = code !== ""),
  );
  const waiting = h("p.waiting", { role: "status", hidden: true }, t("quiz_composing"));
  const create = async () => {
    const body = { ...(stored.value ? { form: stored.value } : chosen), class_name: className.value, name: name.value };
    waiting.hidden = false;
    // With no time-out: a new deck's pictures may take minutes.
    const response = await send("quizzes", { token: apiKey(), body })
      .catch(explained)
      .finally(() => (waiting.hidden = true));
    const link = await response.json();
    keepLink(link.id, link);
    go(`class=${link.id}`);
  };
  const names = h("div.quiz-names", {}, field(t("quiz_class"), className), field(t("quiz_name"), name));
  return actionForm(t("quiz_open"), create, names, forms.length > 0 && field(t("quiz_form"), stored), recipe, waiting);
}

function quizRow(quiz, remove) {
  const title = titleOf(quiz);
  const date = new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeStyle: "short" }).format(
    quiz.created * 1000,
  );
  const confirm = () => {
    let results = false;
    const onclick = () => {
      dialog.close();
      remove(`quizzes/${quiz.id}`, { results }).then(() => keepLink(quiz.id, null));
    };
    const alsoResults = toggle(t("quiz_delete_results"), results, (checked) => (results = checked));
    const dialog = openDialog(
      title,
      h("p", {}, t("quiz_delete_about")),
      alsoResults,
      h("button.button.no", { onclick }, t("quiz_delete")),
    );
  };
  const link = h(
    "a",
    { href: `#class=${quiz.id}` },
    h("strong", {}, title),
    h("small", {}, `${date} · ${facts(quiz)}`),
  );
  const status = h("span.quiz-tag", { "data-status": quiz.status }, t(`quiz_is_${quiz.status}`));
  return h("li.row", {}, link, status, iconButton("bin", `${t("quiz_delete")}: ${title}`, confirm));
}

function pupilRow({ name, class_name, results }, remove) {
  const confirm = () =>
    confirmFirst(name, t("quiz_delete_pupil_about"), t("quiz_delete"), () => remove("pupils", { name, class_name }));
  const about = [class_name.toUpperCase(), t("quiz_results_count", { count: results })].filter(Boolean).join(" · ");
  return h(
    "li.row",
    {},
    h("span", {}, h("strong", {}, name), h("small", {}, about)),
    iconButton("bin", `${t("quiz_delete")}: ${name}`, confirm),
  );
}

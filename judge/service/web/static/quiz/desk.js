// The teacher's first screen: a new quiz, the earlier ones, the classes and the units.

import { openDialog } from "../lib/dialog.js";
import { fill, h, set } from "../lib/dom.js";
import { actionForm, choice, field, iconButton, toggle } from "../lib/forms.js";
import { showScreen } from "../lib/frame.js";
import { LANGUAGES, language, t } from "../lib/i18n.js";
import { apiKey, callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { nameOfClass } from "./classes.js";
import { keptOf, offerToDelete } from "./erasing.js";
import { kindChosen, levelFields } from "./level.js";
import {
  actionButton,
  ask,
  askAsTeacher,
  askPatiently,
  duration,
  facts,
  keepLink,
  openLesson,
  select,
  titleOf,
} from "./shared.js";
import { unitChoice } from "./shelf.js";

// Of quizzes and of stored forms, so that the page costs in June what it did in September.
const AT_ONCE = 12;
const OLDER = "older";
const DEFAULTS = {
  class_name: "",
  kind: "letters",
  unit: "",
  hints: false,
  deck: "default",
  cards: 10,
  words: 4,
  time_limit: null,
  forms: 1,
  strictness: "normal",
  difficulty: "normal",
  exact_spelling: false,
  level: "choose",
  voice: true,
  range: "normal",
};

export async function showDesk(_value, signal) {
  const { quizzes } = await callWithKey(`quizzes?limit=${AT_ONCE}`, signal);
  const lists = await Promise.all(
    ["decks", `quiz-forms?limit=${AT_ONCE}`, "classes", "units"].map((path) => ask(path, { token: apiKey() })),
  );
  const choices = Object.assign({}, ...lists);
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
    quizzes.length ? quizList(quizzes, remove, problem) : howItGoes(),
    classList(choices.classes),
    choices.classes.length > 0 &&
      h("a.button", { href: `#growth=${choices.classes.map(({ id }) => id).join(",")}` }, t("marks_growth")),
    unitList(choices.units),
    choices.classes.length > 0 && pupilsData(problem),
  );
  if (!quizzes.length) earlier.firstChild.textContent = t("quiz_how");
  const fresh = h("div.stack", {}, h("h2", {}, t("quiz_new")), setup(choices));
  showScreen(h("section.sheet.stack", {}, h("h1", {}, t("quiz_title")), h("div.columns", {}, fresh, earlier)));
}

function quizList(newest, remove, problem) {
  const list = h("ul.quiz-list");
  let before;
  const add = (quizzes) => {
    list.append(...quizzes.map((quiz) => quizRow(quiz, remove)));
    before = quizzes.at(-1)?.created;
    older.hidden = quizzes.length < AT_ONCE;
  };
  const older = actionButton("small", t("quiz_older"), problem, async () =>
    add((await askAsTeacher("quizzes", { query: { limit: 4 * AT_ONCE, before } })).quizzes),
  );
  add(newest);
  return [list, older];
}

/** Everybody of whom something is kept, fetched once it is opened. */
function pupilsData(problem) {
  const list = h("ul.quiz-list");
  const failed = (error) => (problem.textContent = error.message);
  const row = (pupil) =>
    h(
      "li.row",
      {},
      h("span", {}, h("strong", {}, pupil.name), h("small", {}, keptOf(pupil))),
      iconButton("bin", `${t("quiz_delete")}: ${pupil.name}`, () => offerToDelete(pupil, load).catch(failed)),
    );
  const load = () => askAsTeacher("pupils").then(({ pupils }) => fill(list, pupils.map(row)), failed);
  const ontoggle = ({ target }) => target.open && load();
  return h("details", { ontoggle }, h("summary", {}, t("quiz_pupils_data")), list);
}

function howItGoes() {
  const step = (number) => h("li.row", {}, h("span.tile", {}, number), t(`quiz_how_${number}`));
  return h("ol.quiz-rules", {}, [1, 2, 3, 4].map(step));
}

function linkList(title, adding, links) {
  const row = ([href, name, about]) => h("li.row", {}, h("a", { href }, h("strong", {}, name), h("small", {}, about)));
  return [h("div.quiz-title", {}, h("h2", {}, title), adding), h("ul.quiz-list", {}, links.map(row))];
}

function classList(classes) {
  const link = (each) => [
    `#pupils=${each.id}`,
    nameOfClass(each),
    t("quiz_pupils_count", { count: each.pupils.length }),
  ];
  return linkList(
    t("quiz_classes"),
    h("a.button.small", { href: "#pupils=new" }, t("quiz_new_class")),
    classes.map(link),
  );
}

function unitList(units) {
  const link = (unit) => [`#unit=${unit.id}`, unit.title[language()], t("quiz_words", { count: unit.words.length })];
  const adding = h("a.button.small", { href: "#unit=new" }, t("quiz_new_unit"));
  return linkList(t("quiz_units"), adding, units.filter((unit) => !unit.ready).map(link));
}

function setup({ decks, forms, classes, units, not_asked }) {
  const chosen = { ...DEFAULTS, language: language(), ...recall("quiz.setup", {}) };
  if (!decks.some((deck) => deck.name === chosen.deck)) chosen.deck = "default";
  if (!units.some((unit) => unit.id === chosen.unit)) chosen.unit = units[0].id;
  const keep = (name) => (value) => {
    remember("quiz.setup", Object.assign(chosen, { [name]: value }));
    showKind();
  };
  const pick = (label, name, options) => choice(label, options, chosen[name], keep(name));
  const numbers = (...values) => values.map((value) => [value, value]);

  const className = h("input", {
    value: chosen.class_name,
    maxlength: 100,
    placeholder: "4.B",
    list: "class-names",
    oninput: () => keep("class_name")(className.value),
  });
  const name = h("input", { maxlength: 100, placeholder: t("quiz_optional") });
  const deckNames = decks.map((deck) => [deck.name, deck.name === "default" ? t("deck_default") : deck.name]);
  const unitNames = units.map((unit) => [unit.id, unit.title[language()]]);
  const preview = h("a");
  const leftOut = h("a");
  const fields = {
    unit: h(
      "div.stack.quiz-part",
      {},
      unitChoice(units, chosen.unit, keep("unit")),
      h("small", {}, preview),
      h("small.problem", {}, leftOut),
    ),
    hints: toggle(t("quiz_hints"), chosen.hints, keep("hints")),
    deck: h("div", {}, decks.length > 1 && field(t("deck"), select(deckNames, chosen.deck, keep("deck")))),
    cards: pick(t("quiz_cards"), "cards", numbers(3, 5, 10, 15, 20)),
    words: pick(t("quiz_words_a_card"), "words", numbers(1, 2, 4, 8, 20)),
    difficulty: h(
      "div.stack.quiz-part",
      {},
      pick(
        t("marks_difficulty"),
        "difficulty",
        ["easy", "normal", "hard"].map((level) => [level, t(`marks_${level}`)]),
      ),
      h("small", {}, t("marks_difficulty_about")),
    ),
    ...levelFields(chosen, keep),
    strictness: pick(
      t("strictness"),
      "strictness",
      ["lenient", "normal", "strict"].map((level) => [level, t(`strictness_${level}`)]),
    ),
  };
  const applies = (option) => !(option in fields) || kindChosen(chosen).options.includes(option);
  function showKind() {
    for (const [option, element] of Object.entries(fields)) element.hidden = !applies(option) || !element.firstChild;
    const { words } = units.find((unit) => unit.id === chosen.unit);
    const listed = words.flatMap((word) => word.targets[chosen.language]?.[0] ?? []).join(", ");
    const bare = not_asked[chosen.unit]?.[chosen.language].join(", ");
    const href = `#unit=${chosen.unit}`;
    fill(set(preview, { href }), listed || t("quiz_unit_other_language"));
    fill(set(leftOut, { href }), t("units_left_out", { words: bare }));
    leftOut.parentElement.hidden = !bare;
  }
  showKind();
  const groups = pick(t("quiz_groups"), "forms", [
    [1, t("quiz_groups_one")],
    [2, t("quiz_groups_two")],
  ]);
  const spelling = toggle(t("exact_spelling"), chosen.exact_spelling, keep("exact_spelling"));
  const more = h("div.stack", {}, fields.words, fields.strictness, fields.range, groups, spelling);
  const recipe = h(
    "div.stack",
    {},
    pick(
      t("quiz_kind"),
      "kind",
      ["naming", "letters", "level"].map((kind) => [kind, t(`quiz_kind_${kind}`)]),
    ),
    pick(t("word_language"), "language", Object.entries(LANGUAGES)),
    [fields.level, fields.voice, fields.unit, fields.hints, fields.deck, fields.cards, fields.difficulty],
    pick(t("quiz_time"), "time_limit", [
      [null, t("quiz_untimed")],
      ...[300, 600, 1200].map((seconds) => [seconds, duration(seconds)]),
    ]),
    h("details", {}, h("summary", {}, t("more_options")), more),
  );
  const formOptions = (some) => some.map((form) => [form.code, `${form.code} · ${facts(form)}`]);
  const first = ["", t("quiz_form_new")];
  const stored = select(
    [first, ...formOptions(forms), ...(forms.length < AT_ONCE ? [] : [[OLDER, t("quiz_older")]])],
    "",
    async (code) => {
      if (code === OLDER) stored.value = "";
      recipe.hidden = stored.value !== "";
      // If they do not come, the choice is still there to try again.
      const all = code === OLDER && (await askAsTeacher("quiz-forms").catch(() => null));
      const option = ([value, label]) => h("option", { value }, label);
      if (all) fill(stored, [first, ...formOptions(all.forms)].map(option));
    },
  );
  const waiting = h("p.waiting", { role: "status", hidden: true }, t("quiz_composing"));
  const create = async () => {
    const given = Object.entries(chosen).filter(([option]) => option !== "kind" && applies(option));
    const tasks = Object.fromEntries(given.map(([option, value]) => [option === "range" ? "difficulty" : option, value]));
    const title = name.value || (!stored.value && tasks.unit ? new Map(unitNames).get(tasks.unit) : "");
    const body = { ...(stored.value ? { form: stored.value } : tasks), class_name: className.value, name: title };
    waiting.hidden = false;
    const opening = askPatiently("quizzes", { ...body, grading: recall("quiz.grading") });
    openLesson(await opening.finally(() => (waiting.hidden = true)));
  };
  const classNames = h(
    "datalist",
    { id: "class-names" },
    classes.map((each) => each.name && h("option", { value: each.name })),
  );
  const names = h("div.quiz-names", {}, field(t("quiz_class"), className), field(t("quiz_name"), name));
  return actionForm(
    t("quiz_open"),
    create,
    names,
    classNames,
    forms.length > 0 && field(t("quiz_form"), stored),
    recipe,
    waiting,
  );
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

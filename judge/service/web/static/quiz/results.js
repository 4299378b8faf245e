// Scores and grades so far; once the quiz is closed, the report's files and what to do next.

import { openDialog } from "../lib/dialog.js";
import { h, redraw } from "../lib/dom.js";
import { actionForm, choice, field, toggle } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { remember } from "../lib/storage.js";
import { KINDS, isLevelTest } from "./kinds.js";
import { afterLevelTest } from "./level.js";
import { changeCell, figure, interval, reliabilityLine } from "./levels.js";
import {
  actionButton,
  askAsTeacher,
  askPatiently,
  download,
  numberText,
  openLesson,
  table,
  titleOf,
} from "./shared.js";

const CREDITS = [
  [0, "0"],
  [0.25, "¼"],
  [0.5, "½"],
  [0.75, "¾"],
  [1, "1"],
];

export function results(lesson) {
  const element = h("div.stack");
  const button = (kind, label, action) => actionButton(kind, label, lesson.problem, action);
  const file = (kind, name, label) =>
    button(kind, label, () =>
      download(`${lesson.path}/files/${name}`, `${titleOf(lesson.state.quiz).replace(" · ", " ")} ${name}`),
    );
  const files = (isGraded) => [
    h(
      "div.quiz-files",
      {},
      file("primary", "report.html", t("quiz_report")),
      file("plain", "report.xlsx", "Excel"),
      isGraded && file("plain", "grades.csv", t("quiz_grades_file")),
    ),
    h("small", {}, t("quiz_report_about")),
    h(
      "details",
      {},
      h("summary", {}, t("quiz_more_files")),
      h(
        "div.quiz-files",
        {},
        ["report.csv", "answers.csv", "cards.csv", "unsure.csv", "report.json"].map((name) =>
          file("small", name, name),
        ),
      ),
    ),
  ];
  const open = (path) => async () => openLesson(await askPatiently(`${lesson.path}/${path}`));
  const allowPractice = (practice) => lesson.act("/settings", { body: { practice } });
  const whatNext = ({ quiz }) => [
    h("h2", {}, t("quiz_what_next")),
    h(
      "div.quiz-files",
      {},
      button("primary", t("quiz_repeat"), open("repeat")),
      button("plain", t("quiz_practise"), open("practise")),
    ),
    h("small", {}, t("quiz_next_about")),
    toggle(t("quiz_allow_practice"), quiz.practice, allowPractice),
  ];
  const content = ({ marks, state }) => {
    if (!marks) return h("p.waiting", {}, t("quiz_marking"));
    const isOpen = state.quiz.status === "open";
    const absent =
      marks.absent.length > 0 && h("p.quiz-absent", {}, t("quiz_absent", { names: marks.absent.join(", ") }));
    if (!marks.pupils.length) return absent || h("p.waiting", {}, t(isOpen ? "quiz_waiting" : "quiz_nobody"));
    const unsure = marks.words.filter((word) => word.verdict === "unsure").length;
    const inWords = marks.pupils.find(({ level }) => level?.unit === "words")?.level;
    const isTest = isLevelTest(state.quiz);
    const isGraded = marks.pupils.some(({ grade }) => grade.grade);
    return [
      isOpen ? h("p", {}, t("quiz_results_so_far")) : [files(isGraded), !isTest && whatNext(state)],
      unsure > 0 && h("p.advice", {}, `${t("quiz_unsure", { count: unsure })}. ${t("quiz_unsure_left")}`),
      inWords
        ? levels(marks.pupils, state, inWords.out_of)
        : [
            isGraded
              ? h(
                  "div.quiz-title",
                  {},
                  h("h2", {}, t("quiz_grades")),
                  button("small", t("quiz_grading"), () => askGrading(lesson)),
                )
              : h("h2", {}, t("marks_points")),
            state.quiz.for_practice && h("p.advice", {}, t("marks_practice_about")),
            scores(marks.pupils, state, isGraded),
          ],
      marks.pupils.some(({ change }) => change) && h("small", {}, t("marks_change_about")),
      reliabilityLine(marks.reliability),
      absent,
      isTest && !isOpen && afterLevelTest(lesson, open("repeat")),
    ];
  };
  const update = () => {
    const { quiz, pupils } = lesson.state;
    redraw(element, [lesson.marks, quiz, pupils.map((pupil) => pupil.pupil_id)], () => content(lesson));
  };
  return { element, update };
}

function nameCell(name, state) {
  const id = state.pupils.find((pupil) => pupil.name === name)?.pupil_id;
  return id ? h("a", { href: `#pupil=${id}` }, name) : name;
}

function levels(pupils, state, total) {
  const title = t("marks_levels", { total: numberText(total) });
  const row = ({ name, level, change }) => [
    nameCell(name, state),
    level ? h("span", { "--share": level.value / total }, figure(level.value, level.unit)) : t("marks_too_few"),
    level ? interval(level) : "–",
    changeCell(change),
  ];
  const headings = ["quiz_column_pupil", "marks_column_level", "marks_column_interval", "marks_column_change"];
  return [
    h("h2", {}, title),
    table(
      "quiz-scores",
      title,
      headings.map((key) => t(key)),
      pupils.map(row),
    ),
  ];
}

function scores(pupils, state, isGraded) {
  const isCompared = pupils.some(({ change }) => change);
  const row = ({ name, valid, known, unsure, grade, change }) => {
    return [
      nameCell(name, state),
      h("span", { "--share": valid / grade.out_of }, valid),
      known - valid,
      unsure,
      `${numberText(grade.points)}/${grade.out_of}`,
      ...(isGraded ? [numberText(grade.percent), h("b", {}, grade.grade)] : []),
      ...(isCompared ? [changeCell(change)] : []),
    ];
  };
  const { scoreColumn } = KINDS[state.quiz.kind];
  const columns = ["pupil", scoreColumn, "misspelt", "unsure", "points", ...(isGraded ? ["percent", "grade"] : [])];
  return table(
    "quiz-scores",
    t("quiz_grades"),
    [...columns.map((name) => t(`quiz_column_${name}`)), ...(isCompared ? [t("marks_column_change")] : [])],
    pupils.map(row),
  );
}

function askGrading(lesson) {
  const { grading, quiz } = lesson.state;
  let credit = grading.misspelling_credit;
  const numberField = (value, max, step) => h("input", { type: "number", required: true, min: 1, max, step, value });
  const thresholds = grading.thresholds.map((value) => numberField(value, 100, "any"));
  const outOf = numberField(grading.out_of ?? quiz.full_marks, 800, 1);
  const save = async () => {
    const scale = {
      thresholds: thresholds.map((input) => input.valueAsNumber),
      grades: grading.grades,
      misspelling_credit: credit,
    };
    const out_of = outOf.valueAsNumber === quiz.full_marks ? null : outOf.valueAsNumber;
    await askAsTeacher(`${lesson.path}/settings`, { body: { grading: { ...scale, out_of } } });
    remember("quiz.grading", scale);
    dialog.close();
    await lesson.changed();
  };
  const threshold = (input, at) => field(t("quiz_grade_from", { grade: grading.grades[at] ?? at + 1 }), input);
  const form = actionForm(
    t("save_change"),
    save,
    h("div.quiz-thresholds", {}, thresholds.map(threshold)),
    choice(t("quiz_credit"), CREDITS, credit, (value) => (credit = value)),
    field(t("quiz_out_of"), outOf),
    h("small", {}, t("quiz_grading_about")),
  );
  const dialog = openDialog(t("quiz_grading"), form);
}

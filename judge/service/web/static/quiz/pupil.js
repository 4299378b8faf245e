// One pupil's page: every result, a plot over time, and the words known and missed.

import { confirmFirst, openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { showMessage, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { invitation } from "../lib/invitation.js";
import { callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { askName, nameOfClass } from "./classes.js";
import { offerToDelete } from "./erasing.js";
import { isLevelTest } from "./kinds.js";
import { unitButton } from "./level.js";
import { changeCell, dayOf, figure, plotImage } from "./levels.js";
import { actionButton, alertLine, askAsTeacher, download, numberText, table, titleBar, toDesk } from "./shared.js";

export async function showPupil(id, signal) {
  const { classes } = await callWithKey("classes", signal);
  const own = classes.find(({ pupils }) => pupils.some((pupil) => pupil.id === id));
  const path = `pupils/${id}`;
  const page = own && (await askAsTeacher(path));
  signal.throwIfAborted();
  if (!page) return showMessage(t("error_title"), t("quiz_not_here"), toDesk("primary"));

  const problem = alertLine();
  const button = (kind, label, action) => actionButton(kind, label, problem, action);
  const show = (changed) => go(`pupil=${changed.id}`, { replace: true });
  const failed = (error) => (problem.textContent = error.message);
  const classmates = own.pupils.filter((pupil) => pupil.id !== id).map((pupil) => pupil.name);
  const rename = () => askName(page.name, `${path}/name`, page.name, "pupil_exists", show, classmates);
  const newCode = () =>
    confirmFirst(page.name, t("quiz_new_code_about"), t("quiz_new_code"), () =>
      askAsTeacher(`${path}/code`, { method: "POST" }).then(show, failed),
    );
  const remove = () => offerToDelete(page, () => go("teach="));
  const exercise = async () => {
    const { join_url } = await askAsTeacher(`${path}/exercise`, { method: "POST" });
    const link = invitation(join_url, null, t("quiz_exercise_link"));
    const open = h("a.button.primary", { href: new URL(join_url).hash }, t("quiz_exercise_open"));
    openDialog(t("quiz_exercise"), h("p", {}, t("quiz_exercise_about")), link, open);
  };
  const missesSome = page.words.some(({ state }) => state === "missed" || state === "misspelt");
  showScreen(
    h(
      "section.sheet.stack.marks-growth",
      {},
      titleBar(
        page.name,
        t("quiz_own_code", { code: page.code }),
        page.results.length > 0 &&
          button("primary", t("marks_parent"), () => download(`${path}/parents.html`, `${page.name}.html`)),
        h("a.button", { href: `#pupils=${own.id}` }, nameOfClass(own)),
      ),
      problem,
      growthParts(page.series, signal),
      page.results.length ? resultTable(page.results) : h("p.waiting", {}, t("quiz_no_results")),
      page.to_learn.length > 0 && [
        h("h2", {}, t("marks_to_learn")),
        h(
          "ul.quiz-chips",
          {},
          page.to_learn.map((word) => h("li", {}, word)),
        ),
        h("div.quiz-files", {}, unitButton(path, page.results.findLast(isLevelTest).language, problem)),
      ],
      ["missed", "misspelt", "unsure", "known"].map((state) => wordList(state, page.words)),
      h(
        "div.quiz-files",
        {},
        missesSome && !page.results.every(isLevelTest) && button("primary", t("quiz_practise_pupil"), exercise),
        page.results.length > 0 &&
          button("plain", t("quiz_export"), () => download(`${path}/results.csv`, `${page.name}.csv`)),
        button("plain", t("quiz_rename_or_merge"), rename),
        button("plain", t("quiz_new_code"), newCode),
        button("no", t("quiz_delete"), remove),
      ),
    ),
  );
}

/** Each scale apart, since results on two cannot be compared. Of those taken once, only a level in words. */
function growthParts(series, signal) {
  const part = ({ title, level, growth, remarks, plot }) =>
    h(
      "section.stack.marks-series",
      {},
      h("h2", {}, title),
      h("p", {}, h("b", {}, level), " ", growth),
      plot && plotImage(plot, title, signal),
      h("small", {}, remarks.join(" ")),
    );
  return series.filter(({ plot, results }) => plot || results[0].level.unit === "words").map(part);
}

function resultTable(results) {
  const row = ({ date, name, kind, valid, known, grade, for_practice, level, change }) => [
    dayOf(date),
    name || t(`quiz_kind_${kind}`),
    valid,
    known - valid,
    level?.unit === "words"
      ? t("marks_about_words", { value: figure(level.value, level.unit) })
      : numberText(grade.points) + (grade.out_of ? `/${grade.out_of}` : ""),
    numberText(grade.percent),
    for_practice ? t("marks_practice") : h("b", {}, grade.grade ?? "–"),
    changeCell(change),
  ];
  const columns = ["date", "quiz", "right", "misspelt", "points", "percent", "grade"];
  const headings = [...columns.map((name) => t(`quiz_column_${name}`)), t("marks_column_change")];
  return [
    h("h2", {}, t("quiz_tab_results")),
    table("quiz-scores.marks-results", t("quiz_tab_results"), headings, results.map(row)),
  ];
}

function wordList(state, words) {
  const own = words.filter((word) => word.state === state);
  const chip = ({ word, written }) => {
    const differing = written.filter((text) => text.toLowerCase() !== word.toLowerCase());
    return h("li", { "data-state": state }, word, differing.length > 0 && h("small", {}, differing.join(", ")));
  };
  return (
    own.length > 0 && [
      h("h2", {}, `${t(`quiz_words_${state}`)} (${own.length})`),
      h("ul.quiz-chips", {}, own.map(chip)),
    ]
  );
}

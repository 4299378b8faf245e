// One pupil's page: every result, a plot over time, and the words known and missed.

import { confirmFirst, openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { showMessage, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { askName, nameOfClass } from "./classes.js";
import { changeCell, dayOf } from "./levels.js";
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
  const remove = () =>
    confirmFirst(page.name, t("quiz_delete_pupil_about"), t("quiz_delete"), () =>
      askAsTeacher(path, { method: "DELETE" }).then(() => go("teach="), failed),
    );
  const exercise = async () => {
    const { join_url } = await askAsTeacher(`${path}/exercise`, { method: "POST" });
    const link = h("input", {
      readonly: true,
      value: join_url,
      "aria-label": t("quiz_exercise_link"),
      onfocus: () => link.select(),
    });
    const open = h("a.button.primary", { href: new URL(join_url).hash }, t("quiz_exercise_open"));
    openDialog(t("quiz_exercise"), h("p", {}, t("quiz_exercise_about")), link, open);
  };
  const missesSome = page.words.some(({ state }) => state === "missed" || state === "misspelt");
  showScreen(
    h(
      "section.sheet.stack",
      {},
      titleBar(
        page.name,
        t("quiz_own_code", { code: page.code }),
        h("a.button", { href: `#pupils=${own.id}` }, nameOfClass(own)),
      ),
      problem,
      page.results.length ? [plot(page.results.filter(({ level }) => level)), resultTable(page.results)] : h("p.waiting", {}, t("quiz_no_results")),
      ["missed", "misspelt", "unsure", "known"].map((state) => wordList(state, page.words)),
      h(
        "div.quiz-files",
        {},
        missesSome && button("primary", t("quiz_practise_pupil"), exercise),
        page.results.length > 0 &&
          button("plain", t("quiz_export"), () => download(`${path}/results.csv`, `${page.name}.csv`)),
        button("plain", t("quiz_rename_or_merge"), rename),
        button("plain", t("quiz_new_code"), newCode),
        button("no", t("quiz_delete"), remove),
      ),
    ),
  );
}

/** A result with no per cent is drawn beside the pupil's best of that kind. */
function plot(results) {
  const most = Math.max(1, ...results.filter(({ grade }) => grade.percent === null).map(({ valid }) => valid));
  const bar = ({ date, valid, kind, grade: { percent } }) =>
    h(
      "div",
      { "--share": percent === null ? valid / most : percent / 100, "data-kind": kind },
      h("b", {}, percent === null ? valid : t("quiz_percent", { value: Math.floor(percent) })),
      h("i"),
      h("small", {}, dayOf(date, "short")),
    );
  return h("div.quiz-plot.quiz-wide", { role: "img", tabindex: 0, "aria-label": t("quiz_plot") }, results.map(bar));
}

function resultTable(results) {
  const row = ({ date, name, kind, valid, known, grade, for_practice, change }) => [
    dayOf(date, "medium"),
    name || t(`quiz_kind_${kind}`),
    valid,
    known - valid,
    grade.out_of ? `${numberText(grade.points)}/${grade.out_of}` : numberText(grade.points),
    numberText(grade.percent),
    for_practice ? t("marks_practice") : h("b", {}, grade.grade ?? "–"),
    changeCell(change),
  ];
  const columns = ["date", "quiz", "right", "misspelt", "points", "percent", "grade"];
  return table(
    "quiz-scores",
    t("quiz_tab_results"),
    [...columns.map((name) => t(`quiz_column_${name}`)), t("marks_column_change")],
    results.map(row),
  );
}

function wordList(state, words) {
  const own = words.filter((word) => word.state === state);
  const chip = ({ word, written }) => {
    const differing = written.filter((text) => text.toLowerCase() !== word);
    return h("li", { "data-state": state }, word, differing.length > 0 && h("small", {}, differing.join(", ")));
  };
  return (
    own.length > 0 && [
      h("h2", {}, `${t(`quiz_words_${state}`)} (${own.length})`),
      h("ul.quiz-chips", {}, own.map(chip)),
    ]
  );
}

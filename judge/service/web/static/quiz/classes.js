// A class: its list with the pupils' codes, and who knows which word.

import { openDialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { actionForm, field } from "../lib/forms.js";
import { showMessage, showScreen } from "../lib/frame.js";
import { t } from "../lib/i18n.js";
import { callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { offerToDelete } from "./erasing.js";
import { dayOf } from "./levels.js";
import { actionButton, alertLine, askAsTeacher, download, select, table, titleBar, toDesk } from "./shared.js";

const SIGNS = { known: "✓", misspelt: "~", unsure: "?", missed: "✗" };
const MOST_FILE_BYTES = 500_000;
// What the service said of the list that was just read.
let notes = [];

export const nameOfClass = ({ name }) => name || t("quiz_no_class");

export async function showClass(id, signal) {
  const { classes } = await callWithKey("classes", signal);
  signal.throwIfAborted();
  if (id === "new")
    return showScreen(h("section.sheet.narrow.stack", {}, titleBar(t("quiz_new_class"), "", toDesk()), listForm()));
  const found = classes.find((each) => each.id === id);
  if (!found) return showMessage(t("error_title"), t("quiz_not_here"), toDesk("primary"));
  const path = `classes/${id}`;
  const grid = await askAsTeacher(`${path}/words`);
  signal.throwIfAborted();

  const [title, problem] = [nameOfClass(found), alertLine()];
  const button = (kind, label, action) => actionButton(kind, label, problem, action);
  const rename = () =>
    askName(title, `${path}/name`, found.name, "class_exists", (renamed) =>
      go(`pupils=${renamed.id}`, { replace: true }),
    );
  const remove = () => askAsTeacher(path, { method: "DELETE" }).then(() => go("teach="));
  const pupil = ({ id, name }) => h("li", {}, h("a", { href: `#pupil=${id}` }, name));
  showScreen(
    h(
      "section.sheet.stack.quiz-lesson",
      {},
      titleBar(
        title,
        t("quiz_pupils_count", { count: found.pupils.length }),
        button("plain", t("quiz_rename"), rename),
        toDesk(),
      ),
      problem,
      notes.splice(0).map((note) => h("p.advice", {}, note)),
      !found.listed && found.name && h("p.advice", {}, t("quiz_not_listed")),
      found.waiting.length > 0 && [
        h("p.advice", {}, t("quiz_nobodys")),
        h(
          "div.quiz-files",
          {},
          found.waiting.map((work) => button("small", work.name, () => askWhose(found, work))),
        ),
      ],
      h("ul.quiz-pupils", {}, found.pupils.map(pupil)),
      h(
        "div.quiz-files",
        {},
        found.pupils.length > 0 &&
          button("primary", t("quiz_print_codes"), () =>
            download(`${path}/codes.pdf`, `${title} ${t("quiz_codes_file")}.pdf`),
          ),
        found.pupils.length > 0 && [
          h("a.button", { href: `#growth=${id}` }, t("marks_growth")),
          button("plain", t("marks_parents"), () =>
            download(`${path}/parents.html`, `${title} ${t("marks_parents")}.html`),
          ),
        ],
        found.name && button("plain", t("quiz_add_pupils"), () => openDialog(t("quiz_add_pupils"), listForm(found))),
        found.pupils.length + found.waiting.length === 0 && button("no", t("quiz_delete"), remove),
      ),
      h("small", {}, t("quiz_codes_about")),
      grid.words.length > 0 && [
        h(
          "div.quiz-title",
          {},
          h("h2", {}, t("quiz_grid")),
          button("small", t("quiz_export"), () => download(`${path}/words.csv`, `${title}.csv`)),
        ),
        h(
          "p.quiz-legend",
          {},
          Object.keys(SIGNS).map((state) => h("span", {}, sign(state), t(`quiz_state_${state}`))),
        ),
        wordGrid(grid),
      ],
    ),
  );
}

const sign = (state) =>
  state
    ? h("i.quiz-sign", { "data-state": state, role: "img", "aria-label": t(`quiz_state_${state}`) }, SIGNS[state])
    : "–";

function wordGrid({ words, pupils }) {
  const headings = [t("quiz_column_pupil"), ...words.map((word) => h("span", {}, word))];
  const rows = pupils.map(({ id, name, states }) => [h("a", { href: `#pupil=${id}` }, name), ...states.map(sign)]);
  const knowing = words.map((_word, at) => pupils.filter(({ states }) => states[at] === "known").length);
  return table("quiz-grid", t("quiz_grid"), headings, [...rows, [t("quiz_knowing"), ...knowing]]);
}

/** Work that waits, as from a sheet with a name that two pupils share. */
async function askWhose(found, work) {
  const path = `pupils/${work.id}`;
  const { results, words } = await askAsTeacher(path);
  const done = () => go(`pupils=${found.id}`, { replace: true });
  const given = work.name.replace(/ \(\?\d*\)$/, "");
  const name = h("input", { maxlength: 100, value: given });
  const fresh = field(t("quiz_new_pupil_name"), name);
  const options = [...found.pupils.map((each) => [each.name, each.name]), ["", t("quiz_new_pupil")]];
  const likely = options.find(([each]) => each.startsWith(given))?.[0] ?? "";
  const list = select(options, likely, (value) => (fresh.hidden = value !== ""));
  fresh.hidden = likely !== "";
  const save = () => {
    const body = list.value ? { name: list.value, merge: true } : { name: name.value, namesake: true };
    return askAsTeacher(`${path}/name`, { body }).then(done);
  };
  const problem = alertLine();
  openDialog(
    work.name,
    results.map((each) => h("p", {}, [dayOf(each.date, "medium"), each.name].filter(Boolean).join(" · "))),
    h("small", {}, words.flatMap((each) => each.written).join(", ")),
    actionForm(t("quiz_match"), save, field(t("quiz_column_pupil"), list), fresh),
    problem,
    actionButton("no", t("quiz_delete"), problem, () => offerToDelete(work, done)),
  );
}

/** For a new class, or for adding to `found`. */
function listForm(found) {
  const name = h("input", { required: true, maxlength: 100, placeholder: "4.B", value: found?.name });
  const pupils = h("textarea", { rows: 8, spellcheck: "false" });
  const file = h("input", { type: "file", accept: ".csv,.txt,.tsv,.xlsx,.xls,.ods" });
  const save = async () => {
    const bodies = [{ pupils: pupils.value }, ...(file.files.length ? [{ file: await base64Of(file.files[0]) }] : [])];
    let saved;
    notes = [];
    for (const body of bodies) {
      saved = await askAsTeacher("classes", { body: { name: name.value, ...body } });
      notes.push(...saved.notes);
    }
    remember("quiz.setup", { ...recall("quiz.setup", {}), class_name: saved.name });
    go(`pupils=${saved.id}`, { replace: true });
  };
  return actionForm(
    t("save_change"),
    save,
    !found && field(t("quiz_class"), name),
    field(t("quiz_pupils"), pupils, t("quiz_pupils_help")),
    field(t("quiz_list_file"), file),
  );
}

export async function base64Of(file) {
  if (file.size > MOST_FILE_BYTES) throw new Error(t("quiz_file_too_large"));
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

/** Renames a class or a pupil. If the name is `taken` (an error's code), it offers to merge the two,
 * or to keep two pupils apart. */
export function askName(title, path, current, taken, done, others = []) {
  const input = h("input", { required: true, maxlength: 100, value: current, list: "other-names" });
  const rename = (how) => askAsTeacher(path, { body: { name: input.value, ...how } }).then(done);
  const save = () =>
    rename({}).catch((error) => {
      if (error.code !== taken) throw error;
      dialog.close();
      const problem = alertLine();
      openDialog(
        title,
        h("p", {}, `${error.message} ${t("quiz_merge_about")}`),
        problem,
        actionButton("no", t("quiz_merge"), problem, () => rename({ merge: true })),
        taken === "pupil_exists" && actionButton("plain", t("quiz_namesake"), problem, () => rename({ namesake: true })),
      );
    });
  const names = h(
    "datalist",
    { id: "other-names" },
    others.map((value) => h("option", { value })),
  );
  const dialog = openDialog(
    title,
    actionForm(t("save_change"), save, field(t("quiz_new_name"), input, t("quiz_rename_help")), names),
  );
}

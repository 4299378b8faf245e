// A unit: words with their pictures, from a typed list or from the teacher's own pictures.

import { askJson, deckPath, keepPictures, picturePath, picturePicker } from "../decks/pictures.js";
import { randomId } from "../lib/api.js";
import { confirmFirst, openDialog } from "../lib/dialog.js";
import { fill, h } from "../lib/dom.js";
import { actionForm, choice, field, iconButton } from "../lib/forms.js";
import { showMessage, showScreen } from "../lib/frame.js";
import { LANGUAGES, language, t } from "../lib/i18n.js";
import { callWithKey } from "../lib/key.js";
import { go } from "../lib/router.js";
import { recall, remember } from "../lib/storage.js";
import { actionButton, alertLine, askAsTeacher, teachersPictures, titleBar, toDesk } from "./shared.js";

const MOST_WORDS = 40;

const listed = (text, between) =>
  text
    .split(between)
    .map((word) => word.trim())
    .filter(Boolean);
const pathOf = ({ art, picture, deck, card }) =>
  art ? `art/${art}/image` : picture ? picturePath(picture, "image") : deckPath(deck, "cards", card, "image");
const hasPicture = (word) => Boolean(word.art || word.picture || word.card);

export async function showUnit(id, signal) {
  const { units } = await callWithKey("units", signal);
  signal.throwIfAborted();
  const stored = units.find((unit) => unit.id === id);
  if (!stored && id !== "new") return showMessage(t("error_title"), t("quiz_not_here"), toDesk("primary"));
  const isOwn = stored && !stored.ready;
  // A reload, or a change of the page's language, loses none of the work.
  const draftName = `quiz.unit.${id}`;
  const unit = recall(draftName) ?? firstDraft(stored);
  const keep = () => remember(draftName, unit);

  const picture = teachersPictures(signal);
  const [list, problem, progress] = [h("ul.quiz-unit"), alertLine(), h("p.waiting", { role: "status", hidden: true })];
  const title = h("input", {
    required: true,
    maxlength: 100,
    value: unit.title,
    oninput: () => change(() => (unit.title = title.value)),
  });
  const typed = h("textarea", { rows: 3, autocapitalize: "none" });

  function change(action) {
    action();
    keep();
  }

  function row(word) {
    const name = word.targets[unit.language]?.join(" / ") ?? "";
    const oninput = () => change(() => (word.targets[unit.language] = listed(input.value, /[/,;]/)));
    const input = h("input", {
      value: name,
      lang: unit.language,
      autocapitalize: "none",
      "aria-label": t("quiz_right_answers"),
      oninput,
    });
    const swap = {
      type: "button",
      "aria-label": t("quiz_swap_picture", { word: name }),
      onclick: () => choosePicture(word),
    };
    const remove = () => {
      unit.words.splice(unit.words.indexOf(word), 1);
      draw();
    };
    const image = hasPicture(word) ? picture(pathOf(word), "") : t("quiz_no_picture");
    return h("li", {}, h("button.quiz-swap", swap, image), input, iconButton("cross", t("remove", { name }), remove));
  }

  function draw() {
    keep();
    fill(list, unit.words.map(row));
  }

  const findArt = async (words) =>
    (await askAsTeacher("art/search", { body: { words, language: unit.language } })).pictures;

  async function addWords() {
    const known = unit.words.map((word) => word.targets[unit.language]?.[0]?.toLowerCase());
    const lines = listed(typed.value, /[\n,;\t]/).map((line) => line.replace(/^(\d+[.)]|[-•*])\s*/, ""));
    const entries = [...new Set(lines)]
      .map((line) => listed(line, "/"))
      .filter(([first]) => first && !known.includes(first.toLowerCase()));
    if (unit.words.length + entries.length > MOST_WORDS) throw new Error(t("quiz_unit_full", { most: MOST_WORDS }));
    const found = entries.length ? await findArt(entries.map(([first]) => first)) : [];
    for (const [at, targets] of entries.entries()) {
      const art = found[at].find((code) => !unit.words.some((word) => word.art === code)) ?? "";
      unit.words.push({ targets: { [unit.language]: targets }, art });
    }
    typed.value = "";
    draw();
  }

  /** `onCard` gets each picture once it is in the library. */
  async function upload(files, onCard) {
    const problems = [];
    const cards = [];
    progress.hidden = false;
    await keepPictures(files, {
      signal,
      onPicture: ({ id: kept }) => cards.push({ picture: kept }),
      onProblem: (text) => problems.push(text),
      onProgress: (done, total) => fill(progress, t("quiz_uploading", { done, total })),
    });
    fill(progress, t("quiz_looking"));
    for (const card of cards) await onCard(card).catch((error) => problems.push(error.message));
    progress.hidden = true;
    problem.textContent = [...new Set(problems)].join(" ");
  }

  async function addPicture(source) {
    if (unit.words.some((word) => word.picture === source.picture)) return;
    if (unit.words.length >= MOST_WORDS) throw new Error(t("quiz_unit_full", { most: MOST_WORDS }));
    const word = { ...source, targets: {} };
    unit.words.push(word);
    draw();
    const { things } = await askJson(picturePath(source.picture, "sight"), {
      query: { language: unit.language },
      signal,
    });
    if (word.targets[unit.language]?.length) return;
    change(() => (word.targets[unit.language] = things.slice(0, 1)));
    // Only this row, since the teacher may be typing in another.
    list.children[unit.words.indexOf(word)]?.replaceWith(row(word));
  }

  function choosePicture(word) {
    const take = async (source) => {
      Object.assign(word, { art: "", picture: "", deck: "", card: "" }, source);
      draw();
    };
    const option = (art, at) => {
      const onclick = () => {
        dialog.close();
        take({ art });
      };
      return h(
        "button.quiz-swap",
        { type: "button", onclick },
        picture(pathOf({ art }), t("quiz_picture_number", { number: at + 1 })),
      );
    };
    const found = h("div.quiz-art");
    const query = h("input", { required: true, value: word.targets[unit.language]?.[0] ?? "" });
    const search = async () => {
      const [codes] = await findArt([query.value]);
      fill(found, codes.length ? codes.map(option) : h("p", {}, t("quiz_no_art")));
    };
    const own = picturePicker(t("quiz_own_picture"), (files) => {
      dialog.close();
      upload(files.slice(0, 1), take);
    });
    const form = actionForm(t("quiz_search"), search, field(t("quiz_search_word"), query));
    const dialog = openDialog(t("quiz_choose_picture"), found, form, own);
    if (query.value) form.requestSubmit();
  }

  async function save() {
    if (typed.value.trim()) {
      await addWords();
      throw new Error(t("quiz_check_pictures"));
    }
    if (!unit.words.length) throw new Error(t("quiz_unit_empty"));
    if (unit.words.some((word) => !word.targets[unit.language]?.length)) throw new Error(t("quiz_word_needed"));
    const bare = unit.words.filter((word) => !hasPicture(word)).map((word) => word.targets[unit.language][0]);
    if (bare.length) throw new Error(t("quiz_picture_needed", { words: bare.join(", ") }));
    const filled = (targets) => Object.fromEntries(Object.entries(targets).filter(([, words]) => words.length));
    const words = unit.words.map((word) => ({ ...word, targets: filled(word.targets) }));
    await askAsTeacher(`units/${unit.id}`, { method: "PUT", body: { title: unit.title, words } });
    remember("quiz.setup", { ...recall("quiz.setup", {}), kind: "naming", unit: unit.id, language: unit.language });
    leave();
  }

  function leave() {
    remember(draftName, null);
    go("teach=");
  }

  const setLanguage = (code) => {
    unit.language = code;
    draw();
  };
  const erase = () =>
    askAsTeacher(`units/${id}`, { method: "DELETE" }).then(leave, (error) => (problem.textContent = error.message));
  const remove = () => confirmFirst(unit.title, t("quiz_delete_unit_about"), t("quiz_delete"), erase);
  const byWords = h(
    "div.stack",
    {},
    field(t("quiz_unit_words"), typed, t("quiz_unit_words_help")),
    actionButton("primary", t("quiz_find_pictures"), problem, addWords),
  );
  const byPictures = h(
    "div.stack",
    {},
    h("strong", {}, t("quiz_unit_pictures")),
    picturePicker(t("quiz_add_pictures"), (files) => upload(files, addPicture)),
  );
  const form = actionForm(
    t(stored?.ready ? "quiz_save_copy" : "quiz_save_unit"),
    save,
    h(
      "div.columns",
      {},
      field(t("quiz_unit_name"), title),
      choice(t("word_language"), Object.entries(LANGUAGES), unit.language, setLanguage),
    ),
    h("div.columns", {}, byWords, byPictures),
    progress,
    problem,
    list,
    h("small", {}, t("quiz_unit_about"), " ", t("quiz_art_credit")),
  );
  const tools = [
    isOwn && actionButton("no", t("quiz_delete"), problem, remove),
    actionButton("plain", t("quiz_discard"), problem, leave),
  ];
  fill(list, unit.words.map(row));
  showScreen(h("section.sheet.stack", {}, titleBar(stored ? unit.title : t("quiz_new_unit"), "", tools), form));
}

function firstDraft(stored) {
  const wished = recall("quiz.setup", {}).language ?? language();
  const languages = Object.keys(stored?.words[0].targets ?? LANGUAGES);
  return {
    id: stored && !stored.ready ? stored.id : randomId().slice(0, 16),
    title: stored?.title[language()] ?? "",
    language: languages.includes(wished) ? wished : languages[0],
    words: stored?.words ?? [],
  };
}

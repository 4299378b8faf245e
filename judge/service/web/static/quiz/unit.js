// A unit: words with their pictures or translations, from a list or from the teacher's own pictures.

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
import { actionButton, alertLine, askAsTeacher, askPatiently, teachersPictures, titleBar, toDesk } from "./shared.js";
import { plain } from "./shelf.js";
import { symbolsControl } from "./symbols.js";

const MOST_WORDS = 200;
const MOST_ASKED = 40;
const NO_PICTURE = { art: "", picture: "", deck: "", card: "" };

const listed = (text, between) =>
  text
    .split(between)
    .map((word) => word.trim())
    .filter(Boolean);
const pathOf = ({ art, picture, deck, card }) =>
  art ? `art/${art}/image` : picture ? picturePath(picture, "image") : deckPath(deck, "cards", card, "image");
const hasPicture = (word) => Boolean(word.art || word.picture || word.card);
const letters = (text) => plain(text).replace(/[ -]/g, "");
const otherThan = (code) => Object.keys(LANGUAGES).find((each) => each !== code);
const mainOf = (word) => JSON.stringify(Object.keys(LANGUAGES).map((code) => word.targets[code]?.[0]?.toLowerCase()));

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
    maxlength: 100,
    value: unit.title,
    oninput: () => change(() => (unit.title = title.value)),
  });
  const typed = h("textarea", {
    rows: 4,
    autocapitalize: "none",
    oninput: () => change(() => (unit.typed = typed.value)),
  });
  typed.value = unit.typed ?? "";
  const languages = h("div");
  const remarks = h("p.quiz-remarks", { role: "status" });
  const answersOf = (word) => word.targets[unit.language] ?? [];
  const translationsOf = (word) => word.targets[otherThan(unit.language)] ?? [];

  function change(action) {
    action();
    keep();
  }

  function row(word) {
    const name = answersOf(word).join(" / ");
    const label = t("quiz_swap_picture", { word: name });
    const face = h("button.quiz-swap", { type: "button", "aria-label": label, onclick: () => choosePicture(word) });
    function drawFace() {
      const translations = translationsOf(word);
      const clue = translations.find((text) => !answersOf(word).map(letters).includes(letters(text)));
      face.dataset.asked = hasPicture(word) || translations.length > 0;
      if (hasPicture(word)) fill(face, picture(pathOf(word), ""));
      else if (clue) fill(face, h("small", {}, t("units_by_translation")), clue);
      else fill(face, translations.length ? h("small", {}, t("units_by_gaps")) : t("units_unasked"));
    }
    function input(code, labels) {
      const oninput = ({ target }) => {
        change(() => (word.targets[code] = listed(target.value, /[/,;](?![^(]*\))/)));
        if (!hasPicture(word)) drawFace();
        remark();
      };
      const value = word.targets[code]?.join(" / ") ?? "";
      return h("input", { value, lang: code, autocapitalize: "none", oninput, ...labels });
    }
    const remove = () => {
      unit.words.splice(unit.words.indexOf(word), 1);
      draw();
    };
    drawFace();
    return h(
      "li",
      {},
      face,
      input(unit.language, { "aria-label": t("quiz_right_answers") }),
      input(otherThan(unit.language), {
        "aria-label": t("units_translation_of", { word: name }),
        placeholder: t("units_translation"),
      }),
      iconButton("cross", t("remove", { name }), remove),
    );
  }

  function remark() {
    const bare = unit.words.filter((word) => !hasPicture(word) && !translationsOf(word).length);
    const words = bare.flatMap((word) => answersOf(word).slice(0, 1)).join(", ");
    const texts = [
      ...(unit.notes ?? []),
      words && t("units_not_asked", { words }),
      unit.words.length > MOST_ASKED && t("units_some_asked", { most: MOST_ASKED }),
    ];
    remarks.textContent = texts.filter(Boolean).join(" ");
  }

  function draw() {
    keep();
    fill(list, unit.words.map(row));
    remark();
  }

  const drawLanguages = () =>
    fill(languages, choice(t("word_language"), Object.entries(LANGUAGES), unit.language, setLanguage));

  /** Words that have nothing in the new language were only filed under the wrong one. */
  function setLanguage(code) {
    if (!unit.words.some((word) => word.targets[code]?.length))
      for (const word of unit.words) word.targets = { [code]: answersOf(word) };
    Object.assign(unit, { language: code, isChosen: true });
    draw();
  }

  const findArt = async (words) =>
    (await askAsTeacher("art/search", { body: { words, language: unit.language } })).pictures;

  async function draft(text) {
    fill(progress, t("units_looking"));
    progress.hidden = false;
    const body = { text, language: unit.isChosen || unit.words.length ? unit.language : null };
    return askPatiently("units/draft", body).finally(() => (progress.hidden = true));
  }

  const unused = (art) => (unit.words.some((word) => word.art === art) ? "" : art);

  async function addWords() {
    const text = typed.value;
    if (!text.trim()) return findMorePictures();
    const found = await draft(text);
    const held = new Set(unit.words.map(mainOf));
    const fresh = found.words.filter((word) => !held.has(mainOf(word)));
    if (unit.words.length + fresh.length > MOST_WORDS) throw new Error(t("quiz_unit_full", { most: MOST_WORDS }));
    if (!unit.words.length) unit.language = found.language;
    unit.words.push(...fresh.map((word) => ({ ...word, art: unused(word.art) })));
    // Pupils see the name, so it must hold none of the words.
    unit.title ||= t("units_title", { date: new Date().toLocaleDateString(language()) });
    title.value = unit.title;
    // The teacher may have typed on meanwhile.
    typed.value = typed.value.startsWith(text) ? typed.value.slice(text.length) : typed.value;
    Object.assign(unit, { typed: typed.value, notes: found.notes });
    drawLanguages();
    draw();
  }

  /** For the words that have none, since symbols may have been added or translations corrected. */
  async function findMorePictures() {
    const bare = unit.words.filter((word) => !hasPicture(word) && answersOf(word).length);
    if (!bare.length) return;
    const lines = bare.map((word) => [answersOf(word), translationsOf(word)].map((each) => each.join(" / ")).join(" = "));
    const found = new Map((await draft(lines.join("\n"))).words.map((word) => [mainOf(word), word.art]));
    for (const word of bare.filter((each) => !hasPicture(each))) word.art = unused(found.get(mainOf(word)) ?? "");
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
      Object.assign(word, NO_PICTURE, source);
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
    const drop = () => {
      dialog.close();
      take(NO_PICTURE);
    };
    const none = hasPicture(word) && h("button.button", { type: "button", onclick: drop }, t("units_no_picture"));
    const dialog = openDialog(t("quiz_choose_picture"), found, form, own, none);
    if (query.value) form.requestSubmit();
  }

  async function save() {
    if (typed.value.trim()) {
      await addWords();
      throw new Error(t("units_check"));
    }
    if (!unit.words.length) throw new Error(t("quiz_unit_empty"));
    if (unit.words.some((word) => !Object.values(word.targets).flat().length)) throw new Error(t("quiz_word_needed"));
    // The name is asked for only now, since a list of words brings one along.
    title.required = true;
    if (!title.reportValidity()) return;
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

  const erase = () =>
    askAsTeacher(`units/${id}`, { method: "DELETE" }).then(leave, (error) => (problem.textContent = error.message));
  const remove = () => confirmFirst(unit.title, t("quiz_delete_unit_about"), t("quiz_delete"), erase);
  const byWords = h(
    "div.stack",
    {},
    field(t("quiz_unit_words"), typed, t("units_words_help")),
    actionButton("primary", t("quiz_find_pictures"), problem, addWords),
  );
  const byPictures = h(
    "div.stack",
    {},
    h("strong", {}, t("quiz_unit_pictures")),
    picturePicker(t("deck_add"), (files) => upload(files, addPicture)),
  );
  const form = actionForm(
    t(stored?.ready ? "quiz_save_copy" : "quiz_save_unit"),
    save,
    h(
      "div.columns",
      {},
      field(t("quiz_unit_name"), title),
      languages,
    ),
    h("div.columns", {}, byWords, byPictures),
    symbolsControl(findMorePictures),
    progress,
    problem,
    remarks,
    list,
    h("small", {}, t("units_about"), " ", t("quiz_art_credit")),
  );
  const tools = [
    isOwn && actionButton("no", t("quiz_delete"), problem, remove),
    actionButton("plain", t("quiz_discard"), problem, leave),
  ];
  drawLanguages();
  fill(list, unit.words.map(row));
  remark();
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

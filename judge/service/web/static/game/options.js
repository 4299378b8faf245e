// The house rules that most games leave alone.

import { fill, h } from "../lib/dom.js";
import { choice, field, toggle } from "../lib/forms.js";
import { t } from "../lib/i18n.js";

export const DEFAULT_OPTIONS = {
  time_limit: null,
  silence_limit: 90,
  table_size: 12,
  strictness: "normal",
  exact_spelling: false,
  narrow_r16: false,
  use_rulings: true,
  stock_words: false,
  show_titles: false,
  seed: "",
};

/** `keep(name)` gives the function that stores that option. */
export function moreOptions(chosen, keep, mode, ...others) {
  const pick = (name, values, label) => choice(t(name), values.map((value) => [value, label(value)]), chosen[name], keep(name));
  const seconds = (count) => (count ? `${count} s` : t("no_limit"));
  const text = (name, value, store, attributes) => {
    const oninput = ({ target }) => store(target.value);
    return field(t(name), h("input", { value, autocomplete: "off", oninput, ...attributes }), t(`${name}_help`));
  };
  const letters = h("div.stack");
  const lettersField = (name) => text(name, chosen[lettersKey(name, chosen)], keep(lettersKey(name, chosen)), { autocapitalize: "characters", maxlength: 100 });
  const drawLetters = () => fill(letters, ["letters_out", "letters_in"].map(lettersField));
  const options = [
    others,
    pick("time_limit", [null, 30, 60, 120], seconds),
    mode === "phones" && pick("silence_limit", [null, 45, 90, 180], seconds),
    pick("strictness", ["lenient", "normal", "strict"], (level) => t(`strictness_${level}`)),
    mode !== "table" && pick("table_size", [6, 9, 12, 16, 20], String),
    drawLetters(),
    ["exact_spelling", "narrow_r16", "use_rulings", "stock_words", "show_titles"].map((name) => toggle(t(name), chosen[name], keep(name))),
    // Not remembered, or every later game would be the same one.
    text("seed", chosen.seed, (value) => (chosen.seed = value), { inputmode: "numeric", pattern: "\\d{0,15}" }),
  ];
  return { element: h("details", {}, h("summary", {}, t("more_options")), h("div.stack", {}, options)), drawLetters };
}

/** Each language has its own bag. */
const lettersKey = (name, { language }) => `${name}_${language}`;

export function optionsForApi(chosen, mode) {
  return {
    ...Object.fromEntries(Object.keys(DEFAULT_OPTIONS).map((name) => [name, chosen[name]])),
    silence_limit: mode === "phones" ? chosen.silence_limit : null,
    letters_out: lettersIn(chosen[lettersKey("letters_out", chosen)] ?? "", chosen.language),
    letters_in: lettersIn(chosen[lettersKey("letters_in", chosen)] ?? "", chosen.language),
    seed: chosen.seed ? Number(chosen.seed) : null,
  };
}

/** "q, w" and "QW" are the same; in Slovak, CH is one tile. */
function lettersIn(text, language) {
  return text.normalize().toUpperCase().match(language === "sk" ? /CH|\p{L}/gu : /\p{L}/gu) ?? [];
}

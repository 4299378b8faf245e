// The language of the page, which need not be that of the words.

import en from "../messages/common.en.js";
import sk from "../messages/common.sk.js";
import { recall, remember } from "./storage.js";

export const LANGUAGES = { sk: "Slovenčina", en: "English" };

const catalogs = { en: { ...en }, sk: { ...sk } };
const wished = [recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];
let current = wished.find((code) => code in LANGUAGES) ?? "en";

export const language = () => current;

export function setLanguage(code) {
  current = code;
  remember("language", code);
  dispatchEvent(new Event("wordjudge:language"));
}

/** Takes `{en: {...}, sk: {...}}`. A message is a string, or plural forms chosen by `count`. */
export function addMessages(messages) {
  for (const code in catalogs) Object.assign(catalogs[code], messages[code]);
}

export function t(key, values = {}) {
  const message = catalogs[current][key];
  if (message === undefined) throw new Error(`There is no message "${key}" in ${current}.`);
  const form = message.other ? (message[new Intl.PluralRules(current).select(values.count)] ?? message.other) : message;
  return form.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const listOf = (items) => new Intl.ListFormat(current).format(items);

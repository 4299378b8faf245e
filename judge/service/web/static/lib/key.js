// The API key, which only a host needs, and only on a service that has keys.

import { call } from "./api.js";
import { h } from "./dom.js";
import { actionForm, field } from "./forms.js";
import { showScreen } from "./frame.js";
import { t } from "./i18n.js";
import { recall, remember } from "./storage.js";

export const apiKey = () => recall("key", "");

/** Anything but printable ASCII cannot go into a header, and is no key. */
export const keepKey = (key) => remember("key", key.trim().replace(/[^ -~]/g, "?"));

/** GETs `path` with the key, and asks for the key first if the service wants one. */
export async function callWithKey(path, signal) {
  try {
    return await call(path, { token: apiKey() });
  } catch (error) {
    if (error.status !== 401) throw error;
  }
  signal.throwIfAborted();
  return new Promise((resolve) => {
    const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
    const submit = async () => {
      keepKey(input.value);
      try {
        resolve(await call(path, { token: apiKey() }));
      } catch (error) {
        throw error.status === 401 ? new Error(t("key_wrong")) : error;
      }
    };
    const form = actionForm(t("key_unlock"), submit, field(t("key_label"), input, t("key_where")));
    const intro = [h("img.mascot", { src: "web/owl.svg", alt: "" }), h("h1", {}, t("key_title"))];
    showScreen(h("section.sheet.narrow.centred", {}, intro, h("p", {}, t("key_guests")), form), input);
  });
}

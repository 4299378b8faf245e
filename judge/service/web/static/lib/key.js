// Screens that need the key, and screens that must not have it.

import { call } from "./api.js";
import { apiKey, keepKey } from "./credential.js";
import { h } from "./dom.js";
import { actionForm, field } from "./forms.js";
import { showMessage, showScreen, titleAs } from "./frame.js";
import { t } from "./i18n.js";
import { lock } from "./lock.js";

export { apiKey };

const ABOUT_PUPILS = /^(classes|pupils)/;

/** Keeps the key in `text`, which is a key, or a link with one or with a ticket for one, if the service accepts it. */
export async function unlock(text) {
  const link = new URLSearchParams(text.trim().split("#")[1]);
  const inLink = link.has("ticket") ? await redeem(link.get("ticket")) : link.get("key");
  // Anything but printable ASCII cannot go into a header, and is no key.
  const token = (inLink ?? text).trim().replace(/[^ -~]/g, "?");
  await call("key", { token }).catch((error) => {
    throw error.status === 401 ? Object.assign(error, { message: t("key_wrong") }) : error;
  });
  keepKey(token);
}

/** A used ticket gives no key, and is then refused like an ended link. */
const redeem = (ticket) =>
  call("key", { body: { ticket } }).then(
    ({ key }) => key,
    (error) => (error.passing ? Promise.reject(error) : ""),
  );

/** GETs `path` with the key. If that is refused it asks for one and never answers: unlocking draws the screen anew. */
export async function callWithKey(path, signal) {
  if (ABOUT_PUPILS.test(path)) titleAs(t("title_pupils"), signal);
  try {
    return await call(path, { token: apiKey() });
  } catch (error) {
    if (error.status !== 401) throw error;
  }
  signal.throwIfAborted();
  showLocked();
  return new Promise(() => {});
}

export function showLocked(problem = "") {
  // Not a password field, which the browser would offer to remember, and then fill in for a pupil.
  const plain = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false" };
  const input = h("input.secret", { ...plain, required: true });
  const form = actionForm(t("key_unlock"), () => unlock(input.value), field(t("key_label"), input, t("key_where")));
  const intro = [h("img.mascot", { src: "web/owl.svg", alt: "" }), h("h1", {}, t("key_title"))];
  const advice = [problem && h("p.advice", {}, problem), h("p", {}, t("key_how")), h("p", {}, t("key_guests"))];
  showScreen(h("section.sheet.narrow.centred", {}, intro, advice, form), input);
}

/** Makes a screen that only a locked browser shows. */
export const forPupil = (screen) => async (value, signal) => {
  if (apiKey()) {
    const back = h("a", { href: "#teach=" }, t("lock_not_now"));
    const button = h("button.button.primary", { onclick: lock }, t("lock_and_go"));
    return showMessage(t("lock_first"), `${t("lock_first_about")} ${t("lock_about")}`, [button, back]);
  }
  // On the service's computer, a join link has another address than the one under which the key is kept.
  const { reached, site } = await call("own-site");
  signal.throwIfAborted();
  if (reached === location.host && site !== location.origin) return location.replace(`${site}/${location.hash}`);
  return screen(value, signal);
};

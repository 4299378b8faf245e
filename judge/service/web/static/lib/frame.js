// What surrounds every screen: the top bar, the connection notice and the screen reader's voice.

import { withPhonesHint } from "./api.js";
import { apiKey } from "./credential.js";
import { fill, h, set } from "./dom.js";
import { LANGUAGES, language, setLanguage, t } from "./i18n.js";
import { lockButton } from "./lock.js";

const byId = (id) => document.getElementById(id);
const ANNOUNCEMENTS_KEPT = 12;
let plainTitle = null;

/** `tools` are a screen's own buttons. A phone has room for two, so a game's bar goes without the lock. */
export function drawBar(...tools) {
  document.documentElement.lang = language();
  const choice = ([code, name]) => {
    const state = { lang: code, "aria-label": `${code.toUpperCase()}, ${name}`, "aria-pressed": code === language() };
    return h("button", { ...state, onclick: () => setLanguage(code) }, code.toUpperCase());
  };
  const logo = [h("img", { src: "web/owl.svg", alt: "" }), h("span", {}, "word", h("b", {}, "judge"))];
  fill(
    byId("bar"),
    h("a.logo", { href: "#", "aria-label": `wordjudge: ${t("home")}` }, logo),
    tools,
    tools.length < 2 && apiKey() && lockButton(),
    h("div.languages", { role: "group", "aria-label": t("page_language") }, Object.entries(LANGUAGES).map(choice)),
  );
}

/** The focus goes to `first`, or else to the heading, so that a screen reader starts there. */
export function showScreen(screen, first) {
  document.querySelector("dialog:not(.lasting)")?.close();
  fill(document.querySelector("main"), screen).scrollTo(0, 0);
  const heading = set(screen.querySelector("h1"), { tabindex: -1 });
  document.title = `${plainTitle ?? heading.textContent} · wordjudge`;
  (first ?? heading).focus({ preventScroll: true });
}

/** For a screen whose heading may be a pupil's name: a browser's history keeps each title. */
export function titleAs(title, signal) {
  plainTitle = title;
  signal.addEventListener("abort", () => (plainTitle = null));
}

/** Leaves nothing of the screen, even while the next one waits for the service. */
export function wipeScreen() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
  fill(document.querySelector("main"));
  fill(byId("announcer"));
  document.title = "wordjudge";
}

export function showMessage(title, text, action = h("a.button.primary", { href: "#" }, t("home"))) {
  const owl = h("img.mascot", { src: "web/owl.svg", alt: "" });
  showScreen(h("section.sheet.narrow.centred", {}, owl, h("h1", {}, title), h("p", {}, text), action));
}

export function showConnection(connected) {
  const text = connected ? "" : withPhonesHint(t("reconnecting"));
  if (byId("connection").textContent !== text) byId("connection").textContent = text;
}

export function announce(text) {
  const announcer = byId("announcer");
  announcer.append(h("p", {}, text));
  if (announcer.children.length > ANNOUNCEMENTS_KEPT) announcer.firstChild.remove();
}

/** Safari lays its keyboard over the page, so the page is shrunk to what remains in sight. */
export function followKeyboard() {
  const fit = () => {
    if (visualViewport.scale > 1.01) return;
    set(document.documentElement, { "--height": `${visualViewport.height}px`, "data-short": visualViewport.height < 480 });
    scrollTo(0, 0);
  };
  visualViewport.addEventListener("resize", fit);
  fit();
}

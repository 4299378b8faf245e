// Screens by fragment, as in `#join=VALUE`. A fragment never reaches a server or its logs.

import { KEY_CHANGED, apiKey } from "./credential.js";
import { h } from "./dom.js";
import { drawBar, showMessage, wipeScreen } from "./frame.js";
import { t } from "./i18n.js";
import { showLocked, unlock } from "./key.js";

let showCurrent;

/** A screen is `(value, signal) => …`; the signal aborts when another screen takes over. */
export function startRouter(home, screens) {
  let visit;
  let link;
  showCurrent = async () => {
    visit?.abort();
    const { signal } = (visit = new AbortController());
    const [, name, value] = location.hash.match(/^#(\w+)=(.*)$/) ?? [];
    if (name === "key" || name === "ticket") {
      link = location.hash;
      // The screen to begin on may follow.
      return go(value.split("&")[1], { replace: true });
    }
    drawBar();
    try {
      if (link) {
        const refusal = await unlock(link).catch((error) => (error.status === 401 ? error : Promise.reject(error)));
        link = null;
        if (signal.aborted) return;
        if (refusal && !apiKey()) return showLocked(t("key_link_ended"));
      }
      await (Object.hasOwn(screens, name) ? screens[name] : home)(value, signal);
    } catch (error) {
      if (signal.aborted) return;
      showMessage(t("error_title"), error.message, h("button.button.primary", { onclick: showCurrent }, t("try_again")));
      if (error.status === undefined) throw error;
    }
  };
  addEventListener("hashchange", showCurrent);
  addEventListener("wordjudge:language", showCurrent);
  addEventListener(KEY_CHANGED, () => {
    link = null;
    wipeScreen();
    showCurrent();
  });
  showCurrent();
}

export function go(fragment, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", fragment ? `#${fragment}` : location.pathname);
  showCurrent();
}

// Screens by fragment, as in `#join=VALUE`. A fragment never reaches a server or its logs.

import { h } from "./dom.js";
import { drawBar, showMessage } from "./frame.js";
import { t } from "./i18n.js";
import { keepKey } from "./key.js";

let showCurrent;

/** A screen is `(value, signal) => …`; the signal aborts when another screen takes over. */
export function startRouter(home, screens) {
  let visit;
  showCurrent = async () => {
    visit?.abort();
    const { signal } = (visit = new AbortController());
    const [, name, value] = location.hash.match(/^#(\w+)=(.*)$/) ?? [];
    if (name === "key") {
      keepKey(new URLSearchParams(location.hash.slice(1)).get("key"));
      return go("", { replace: true });
    }
    drawBar();
    try {
      await (Object.hasOwn(screens, name) ? screens[name] : home)(value, signal);
    } catch (error) {
      if (signal.aborted) return;
      showMessage(t("error_title"), error.message, h("button.button.primary", { onclick: showCurrent }, t("try_again")));
      if (error.status === undefined) throw error;
    }
  };
  addEventListener("hashchange", showCurrent);
  addEventListener("wordjudge:language", showCurrent);
  showCurrent();
}

export function go(fragment, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", fragment ? `#${fragment}` : location.pathname);
  showCurrent();
}

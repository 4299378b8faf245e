// @ts-check
// Locking: the browser gives up its key, and the service ends the link that the browser's history still has.

import { ApiError, backOff, send } from "./api.js";
import { apiKey, dropKey } from "./credential.js";
import { confirmFirst } from "./dialog.js";
import { iconButton } from "./forms.js";
import { t } from "./i18n.js";

/** The key goes at once, whether or not the service can be reached. */
export async function lock() {
  const token = apiKey();
  dropKey();
  for (let attempt = 0; token; attempt++) {
    try {
      await send("key", { method: "DELETE", token, keepalive: true });
      return;
    } catch (error) {
      if (!(error instanceof ApiError && error.passing)) return;
      await backOff(attempt, error);
    }
  }
}

export function lockButton() {
  // The question must outlast a screen that is still loading.
  const ask = () => confirmFirst(t("lock"), t("lock_about"), t("lock_now"), lock).classList.add("lasting");
  return iconButton("lock", t("lock"), ask);
}

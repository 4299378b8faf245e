// @ts-check
// The key that this browser holds. Its tabs share it, and each hears when it comes or goes.

import { forget, recall, remember } from "./storage.js";

export const KEY_CHANGED = "wordjudge:key";

/** @returns {string} Empty in a locked browser. */
export const apiKey = () => /** @type {string | null} */ (recall("key")) ?? "";

let known = apiKey();

/** @param {string} key */
export function keepKey(key) {
  remember("key", key);
  noticeChange();
}

export function dropKey() {
  forget("key");
  noticeChange();
}

function noticeChange() {
  if (known === apiKey()) return;
  known = apiKey();
  dispatchEvent(new Event(KEY_CHANGED));
}

// A tab that was asleep, or that Back brings out of the browser's memory, may have missed the news.
for (const name of ["storage", "pageshow", "visibilitychange"]) addEventListener(name, noticeChange);

// @ts-check
// Whether phones can reach the service, as it last said. It is asked again for as long as anything shows the answer.

import { ApiError, call } from "./api.js";
import { apiKey } from "./credential.js";

/** @typedef {{open: boolean, site: string, may_change: boolean}} Network */
/** @typedef {{isShown: () => boolean, draw: (network: Network | null) => void}} Watcher */

const REFRESH_MS = 3000;
const ONLY_THIS_COMPUTER = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** @type {Set<Watcher>} */
const watchers = new Set();
let asked = 0;
let heard = 0;
let timer = 0;

/** @param {string} address */
export const isOnlyHere = (address) => ONLY_THIS_COMPUTER.test(new URL(address).hostname);

/**
 * `draw` gets null where the service does not tell this browser.
 * @param {Watcher} watcher
 */
export function watchNetwork(watcher) {
  watchers.add(watcher);
  clearTimeout(timer);
  // By then its element is on the page.
  timer = setTimeout(refresh);
}

export const letPhonesIn = () => ask("PUT");
export const shutPhonesOut = () => ask("DELETE");

async function refresh() {
  for (const watcher of watchers) if (!watcher.isShown()) watchers.delete(watcher);
  if (!watchers.size) return;
  timer = setTimeout(refresh, REFRESH_MS);
  try {
    await ask("GET");
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (!error.passing) for (const watcher of watchers) watcher.draw(null);
  }
}

/** @param {string} method */
async function ask(method) {
  const turn = ++asked;
  const network = await call("network", { method, token: apiKey() });
  if (method === "GET" && turn <= heard) return;
  // What was asked for before a change was answered is out of date.
  heard = method === "GET" ? turn : asked;
  for (const watcher of watchers) watcher.draw(network);
}

// @ts-check
// Letting phones in: the buttons, the reasons why phones cannot come, and the notice when they have been cut off.

import { send } from "./api.js";
import { apiKey } from "./credential.js";
import { confirmFirst, openDialog } from "./dialog.js";
import { fill, h, ignoreSecondTap, redraw, set } from "./dom.js";
import { iconButton } from "./forms.js";
import { t } from "./i18n.js";
import { icon } from "./icons.js";
import { isOnlyHere, letPhonesIn, shutPhonesOut, watchNetwork } from "./network.js";
import { forget, recall, remember } from "./storage.js";

/** @typedef {import("./network.js").Network} Network */

// A restart within a lesson or a game is worth a notice; tomorrow's start is not.
const IN_USE_MS = 30 * 60_000;

let isNoticing = false;

/**
 * Shows `wayIn(site)` while phones can reach the service, and otherwise what stops them.
 * @param {string} knownSite For a browser that the service tells nothing.
 * @param {(site: string) => unknown} wayIn
 * @param {(site: string) => void} [onSite] Hears how links begin, whether or not phones can use them.
 * @returns {HTMLElement}
 */
export function phonesDoor(knownSite, wayIn, onSite = () => {}) {
  const door = h("div.phones-door.stack");
  /** @param {Network | null} network */
  const draw = (network) => {
    const site = network?.site ?? knownSite;
    onSite(site);
    redraw(door, network, () => obstacle(network, site) ?? [wayIn(site), network?.may_change && whileOpen()]);
    if (network?.open && network.may_change && !isOnlyHere(site)) noticeCutOff(site);
  };
  watchNetwork({ isShown: () => door.isConnected, draw });
  return door;
}

/**
 * For the host's computer, away from any join link.
 * @param {string} [reason] Why this screen has it.
 */
export function phonesButton(reason) {
  const wayIn = (/** @type {string} */ site) => [h("p", {}, t("phones_are_in", { site })), apiKey() && ownPhone()];
  const onclick = () => openDialog(t("phones"), phonesDoor(location.origin, wayIn));
  const button = h("button.button", { type: "button", onclick }, icon("phones"), t("phones"));
  return isOnlyHere(location.href) && (reason ? h("div.row", {}, button, h("small", {}, reason)) : button);
}

/**
 * @param {Network | null} network
 * @param {string} site
 */
function obstacle(network, site) {
  const advice = (/** @type {unknown[]} */ ...parts) => h("div.advice.stack", {}, h("h2", {}, t("phones_out")), parts);
  if (network?.may_change && !network.open) return advice(h("p", {}, t("phones_about")), letInButton(), h("small", {}, t("phones_firewall")));
  if (!isOnlyHere(site)) return null;
  if (network?.open) return advice(h("p", {}, t("phones_no_network")));
  return advice(h("p", {}, t(apiKey() ? "phones_operator" : "phones_locked")));
}

function letInButton() {
  const problem = h("p.problem", { role: "alert" });
  const onclick = () => {
    ignoreSecondTap();
    problem.textContent = "";
    letPhonesIn().catch((error) => (problem.textContent = error.message));
  };
  return [h("button.button.primary", { type: "button", onclick }, icon("phones"), t("phones_let_in")), problem];
}

function whileOpen() {
  const problem = h("p.problem", { role: "alert" });
  const shut = () => {
    forget("phones");
    shutPhonesOut().then(
      () => forget("phones"),
      (error) => (problem.textContent = error.message),
    );
  };
  const onclick = () => confirmFirst(t("phones_shut_out"), t("phones_shut_about"), t("phones_shut_now"), shut);
  const help = h("details", {}, h("summary", {}, t("phones_trouble")), h("p", {}, t("phones_trouble_about")));
  return h("div.phones-tools.stack", {}, help, h("button.button.small", { type: "button", onclick }, t("phones_shut_out")), problem);
}

/** The code holds the key, so it is shown only when it is asked for. */
function ownPhone() {
  const place = h("div.invitation.stack");
  const problem = h("p.problem", { role: "alert" });
  const show = async () => {
    const code = await (await send("key/qr", { token: apiKey() })).blob();
    const image = h("img.qr", { src: URL.createObjectURL(code), alt: t("phones_own_qr") });
    fill(place, set(image, { onload: () => URL.revokeObjectURL(image.src) }), h("p", {}, t("phones_own_scan")));
  };
  const onclick = () => show().catch((error) => (problem.textContent = error.message));
  return fill(place, h("button.button", { type: "button", onclick }, t("phones_own")), h("small", {}, t("phones_own_about")), problem);
}

/** While phones are in use, each of the host's tabs says when a restart or a new address has cut them off. */
export function watchPhones() {
  noticeCutOff();
  // Another tab may let them in.
  addEventListener("storage", () => noticeCutOff());
}

/** @param {string} [site] Where phones have just been invited. */
function noticeCutOff(site) {
  const inUse = () => {
    const last = /** @type {{site: string, at: number} | null} */ (recall("phones"));
    return last && Date.now() - last.at < IN_USE_MS ? last : null;
  };
  if (site && !inUse()) remember("phones", { site, at: Date.now() });
  if (isNoticing || !inUse()) return;
  isNoticing = true;
  const notice = h("div.phones-notice", { role: "status" });
  // Below the screen, as a wide game table lays the top bar over whatever is above it.
  document.querySelector("main")?.after(notice);

  const dismiss = () => {
    forget("phones");
    redraw(notice, null, () => []);
  };
  /** @param {Network | null} network */
  const draw = (network) => {
    const last = inUse();
    if (last && network?.open) remember("phones", { ...last, at: Date.now() });
    const news = last && network && cutOff(network, last.site);
    // A screen with a join link offers the button itself.
    const shown = news === "phones_moved" || !document.querySelector("main .phones-door:not([hidden] *)") ? news : null;
    const offer = () => shown === "phones_cut_off" && letInButton();
    redraw(notice, shown && t(shown), () => shown && [h("p", {}, t(shown)), offer(), iconButton("cross", t("close"), dismiss)]);
  };
  const isShown = () => {
    isNoticing = Boolean(inUse());
    if (!isNoticing) notice.remove();
    return isNoticing;
  };
  watchNetwork({ isShown, draw });
}

/**
 * @param {Network} network
 * @param {string} invitedAt
 * @returns {string | null} The key of a message.
 */
function cutOff({ open, site, may_change }, invitedAt) {
  if (!open) return may_change ? "phones_cut_off" : "phones_cut_off_locked";
  if (isOnlyHere(site)) return "phones_no_network";
  return site === invitedAt ? null : "phones_moved";
}

// @ts-check
// Adding the Mulberry symbols, by a download or from a file.

import { send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { apiKey } from "../lib/key.js";
import { actionButton, alertLine, askAsTeacher, askPatiently } from "./shared.js";

/**
 * Offers the symbols while the service lacks them, and credits them once it has them.
 * @param {() => unknown} onAdded
 * @returns {HTMLElement}
 */
export function symbolsControl(onAdded) {
  const control = h("div.quiz-symbols");
  const problem = alertLine();
  const waiting = h("p.waiting", { role: "status", hidden: true }, t("bank_symbols_waiting"));
  const credit = () => fill(control, h("small", {}, t("bank_symbols_credit")));

  /** @param {() => Promise<unknown>} request */
  async function add(request) {
    if (!waiting.hidden) return;
    problem.textContent = "";
    waiting.hidden = false;
    await request().finally(() => (waiting.hidden = true));
    credit();
    await onAdded();
  }

  /** @param {Event} event */
  function upload({ target }) {
    const input = /** @type {HTMLInputElement} */ (target);
    const options = { method: "PUT", token: apiKey(), body: input.files?.[0] };
    // Or the same file could not be chosen again.
    input.value = "";
    if (options.body) add(() => send("symbols", options)).catch((error) => (problem.textContent = error.message));
  }

  /** @param {string} address */
  function offer(address) {
    const download = () => add(() => askPatiently("symbols/download"));
    const file = h("input", { type: "file", accept: ".zip,application/zip", onchange: upload });
    const buttons = h(
      "div.row.picture-buttons",
      {},
      actionButton("primary", t("bank_symbols_download"), problem, download),
      h("label.button", {}, h("span", {}, t("bank_symbols_file")), file),
    );
    const link = h("small", {}, h("a", { href: address, rel: "noreferrer", target: "_blank" }, t("bank_symbols_archive")));
    const inside = h("div.stack", {}, h("small", {}, t("bank_symbols_about")), buttons, waiting, problem, link);
    fill(control, h("details", {}, h("summary", {}, t("bank_symbols_offer")), inside));
  }

  askAsTeacher("symbols").then(
    ({ count, address }) => (count ? credit() : offer(address)),
    (error) => fill(control, fill(problem, error.message)),
  );
  return control;
}

// A join link with its QR code, or the reason why phones cannot use it.

import { h } from "./dom.js";
import { announce } from "./frame.js";
import { t } from "./i18n.js";

const ONLY_THIS_COMPUTER = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

export function invitation(link, qrUrl) {
  const input = h("input", { readonly: true, value: link, "aria-label": t("invite_link"), onfocus: () => input.select() });
  const copy = async () => {
    input.select();
    // The clipboard's own interface is missing on plain HTTP.
    const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    if (!copied && !document.execCommand("copy")) return;
    button.textContent = t("invite_copied");
    announce(t("invite_copied"));
  };
  const button = h("button.button", { type: "button", onclick: copy }, t("invite_copy"));
  const way = ONLY_THIS_COMPUTER.test(new URL(link).hostname)
    ? loopbackAdvice()
    : [h("img.qr", { src: qrUrl, alt: t("invite_qr") }), h("p", {}, t("invite_scan"))];
  return h("div.invitation.stack", {}, way, h("div.row", {}, input, button));
}

function loopbackAdvice() {
  return h(
    "div.advice.stack",
    {},
    h("h2", {}, t("loopback_title")),
    h("p", {}, t("loopback_restart")),
    h("code", {}, "wordjudge serve --host 0.0.0.0"),
    h("p", {}, t("loopback_then")),
  );
}

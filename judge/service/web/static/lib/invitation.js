// A join link with its QR code, or the reason why phones cannot use it.

import { h } from "./dom.js";
import { announce } from "./frame.js";
import { t } from "./i18n.js";
import { isOnlyHere } from "./network.js";
import { phonesDoor } from "./phones.js";

/** The link follows the service's address, which may have changed since it was made. */
export function invitation(link, qrUrl, label = t("invite_link")) {
  const input = h("input", { readonly: true, value: link, "aria-label": label, onfocus: () => input.select() });
  const copy = async () => {
    input.select();
    // The clipboard's own interface is missing on plain HTTP.
    const copied = await navigator.clipboard?.writeText(input.value).then(() => true, () => false);
    if (!copied && !document.execCommand("copy")) return;
    button.textContent = t("invite_copied");
    announce(t("invite_copied"));
  };
  const button = h("button.button", { type: "button", onclick: copy }, t("invite_copy"));
  const code = (site) => {
    // The service draws the link as it is at that moment, so a new address needs a new picture.
    const image = qrUrl && h("img.qr", { src: `${qrUrl}&site=${encodeURIComponent(site)}`, alt: t("invite_qr") });
    return image && [image, h("p", {}, t("invite_scan"))];
  };
  const [knownSite, fragment] = link.split("/#");
  const onlyHere = h("small", { hidden: true }, t("invite_only_here"));
  const follow = (site) => {
    onlyHere.hidden = !isOnlyHere(site);
    const moved = `${site}/#${fragment}`;
    if (input.value === moved) return;
    input.value = moved;
    button.textContent = t("invite_copy");
  };
  return h("div.invitation.stack", {}, phonesDoor(knownSite, code, follow), h("div.row", {}, input, button), onlyHere);
}

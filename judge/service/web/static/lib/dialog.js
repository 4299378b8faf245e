// A sheet over the screen. The browser keeps the focus inside it, and Esc closes it.

import { h, ignoreSecondTap } from "./dom.js";
import { iconButton } from "./forms.js";
import { t } from "./i18n.js";

export function openDialog(title, ...children) {
  const head = h("div.dialog-head", {}, h("h2", {}, title), iconButton("cross", t("close"), () => dialog.close()));
  const onclick = (event) => event.target === dialog && dialog.close();
  const sheet = h("div.sheet.stack", {}, head, children);
  const dialog = h("dialog", { "aria-label": title, onclick, onclose: () => dialog.remove() }, sheet);
  document.body.append(dialog);
  dialog.showModal();
  ignoreSecondTap();
  return dialog;
}

export function confirmFirst(title, text, label, action) {
  const onclick = () => {
    dialog.close();
    ignoreSecondTap();
    action();
  };
  const dialog = openDialog(title, h("p", {}, text), h("button.button.no", { onclick }, label));
  return dialog;
}

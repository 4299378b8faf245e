// @ts-check
// Taking pictures from the camera or the gallery. Android gives a file input only one of them, so a phone
// gets two inputs. Unlike a live camera, they need no HTTPS.

import { h, isTouch } from "./dom.js";
import { t } from "./i18n.js";
import { icon } from "./icons.js";

/**
 * The `label` goes on the likelier source, and the other stands beside it: the gallery leads for `multiple` files.
 * @param {{label: string, multiple?: boolean, onFiles: (files: File[]) => void}} options
 * @returns {HTMLElement}
 */
export function pictureButtons({ label, multiple = false, onFiles }) {
  /** @param {Event} event */
  const onchange = ({ target }) => {
    const input = /** @type {HTMLInputElement} */ (target);
    const files = [...(input.files ?? [])];
    // Or the same file could not be chosen again.
    input.value = "";
    if (files.length) onFiles(files);
  };
  const sources = {
    camera: { type: "file", accept: "image/*", capture: "environment", onchange },
    gallery: { type: "file", accept: "image/*,.heic,.heif,.hif,.avif", multiple, onchange },
  };
  const first = multiple || !isTouch() ? "gallery" : "camera";
  const second = first === "camera" ? "gallery" : "camera";
  const name = t(`from_${second}`);
  return h(
    "div.picture-buttons",
    { role: "group", "aria-label": label },
    h("label.button", {}, icon(first), h("span", {}, label), h("input", sources[first])),
    isTouch() && h("label.button", { title: name }, icon(second), h("input", { ...sources[second], "aria-label": name })),
  );
}

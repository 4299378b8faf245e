// A picture that fails to load is asked for again, for as long as it is on the page.

import { backOff } from "./api.js";

const failures = new WeakMap();

export function retryPictures() {
  // An image's errors do not bubble, but they can be caught on the way down.
  document.addEventListener("error", ({ target }) => target.tagName === "IMG" && retry(target), true);
}

async function retry(image) {
  const { src } = image;
  if (src.startsWith("blob:")) return;
  const attempt = failures.get(image) ?? 0;
  failures.set(image, attempt + 1);
  await backOff(attempt);
  if (image.isConnected && image.src === src) image.src = src;
}

// Choosing pictures, sending them to a deck, and showing its cards. Other screens use these too.

import { backOff, send } from "../lib/api.js";
import { pictureButtons } from "../lib/camera.js";
import { fill, h, set } from "../lib/dom.js";
import { iconButton } from "../lib/forms.js";
import { t } from "../lib/i18n.js";
import { apiKey } from "../lib/key.js";

const ATTEMPTS = 6;
const ATTEMPT_MS = 180_000;
const MOST_MEGABYTES = 50;
// Phones and cameras put a JPEG of the same photograph beside these.
const TWIN_ENDING = /\.(heic|heif|hif|avif)$/i;
const JPEG_ENDING = /\.(jpe?g|jfif)$/i;
// They also put a film, or a record of edits, beside a photograph and under its name.
const COMPANION_ENDING = /\.(mov|mp4|aae|xmp)$/i;

export const deckPath = (deck, ...parts) => ["decks", ...[deck, ...parts].map(encodeURIComponent)].join("/");
export const picturePath = (id, ...parts) => ["pictures", id, ...parts].join("/");

/** For searching: without diacritics or capitals. */
export const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** A card from a photograph of a real table, which belongs to no deck. */
export const isPhotographed = (id) => /^photo-[0-9a-f]{32}$/.test(id);

/**
 * A request with the host's key that is safe to repeat, so it is sent a few more times if the fault may pass.
 * While `stillWanted()`, it outlasts any outage.
 * @param {string} path
 * @param {Record<string, any>} [options]
 */
export async function ask(path, { signal, stillWanted, attemptMs = ATTEMPT_MS, ...options } = {}) {
  for (let attempt = 1; ; attempt++) {
    signal?.throwIfAborted();
    try {
      return await send(path, { ...options, token: apiKey(), signal: AbortSignal.timeout(attemptMs) });
    } catch (error) {
      const waits = error.status === 0 && stillWanted?.();
      if (!error.passing || (attempt >= ATTEMPTS && !waits)) throw error;
      await backOff(attempt, error);
    }
  }
}

export const askJson = async (path, options) => (await ask(path, options)).json();

/** Buttons for the gallery and the camera, in a box on which files can be dropped. */
export function picturePicker(label, onFiles) {
  const take = (files) => files.length > 0 && onFiles([...files]);
  const hover = (over) => (event) => {
    event.preventDefault();
    set(box, { "data-over": over });
    if (event.type === "drop") take(event.dataTransfer.files);
  };
  const buttons = pictureButtons({ label, multiple: true, onFiles });
  const events = { ondragover: hover(true), ondragleave: hover(false), ondrop: hover(false) };
  const box = h("div.picker", events, buttons, h("small", {}, t("picker_help")));
  return box;
}

/** Adds files to a deck. One whose `picture` is the id of a known picture is not sent: that very one is added. */
export function addPictures(deck, files, { onCard, ...options }) {
  const add = (file) => {
    const sent = file.picture ? { method: "POST", query: { name: file.name, picture: file.picture } } : { body: file, query: { name: file.name } };
    return askJson(deckPath(deck, "cards"), { ...sent, signal: options.signal });
  };
  return sendEach(files, add, onCard, options);
}

/** Puts small copies of the files in the library. `onPicture` gets `{id}`. */
export function keepPictures(files, { onPicture, ...options }) {
  const keep = (file) => askJson("pictures", { body: file, query: { name: file.name, small: true }, signal: options.signal });
  return sendEach(files, keep, onPicture, options);
}

/** One by one. `onProblem` gets a sentence, and the file if trying it again may help. */
async function sendEach(files, sendOne, onSent, { signal, onProblem, onProgress }) {
  const stem = (file) => file.name.replace(/\.\w+$/, "").toLowerCase();
  const companions = files.filter((file) => COMPANION_ENDING.test(file.name));
  if (companions.length) onProblem?.(t("picture_companions", { count: companions.length, name: companions[0].name }));
  let outage;
  for (const [done, file] of files.entries()) {
    if (signal?.aborted) return;
    onProgress?.(done, files.length);
    if (companions.includes(file)) continue;
    const twin = TWIN_ENDING.test(file.name) && files.find((other) => stem(other) === stem(file) && JPEG_ENDING.test(other.name));
    if (twin) onProblem?.(t("picture_twin", { name: file.name, twin: twin.name }));
    else if (file.size > MOST_MEGABYTES * 2 ** 20) onProblem?.(t("picture_too_large", { name: file.name, most: MOST_MEGABYTES }));
    else if (outage) onProblem?.(outage, file);
    else {
      try {
        const answer = await sendOne(file);
        onSent?.(answer, file);
      } catch (error) {
        if (error.passing) outage = error.message;
        if (!signal?.aborted) onProblem?.(error.message, outage && file);
      }
    }
  }
  onProgress?.(files.length, files.length);
}

/** Resolves once the element is on the screen, so that a large deck asks only for what is looked at. */
export function whenInSight(element) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(element);
  });
}

export const cardPicture = (deck, id, size) =>
  fetchedPicture(isPhotographed(id) ? `photos/cards/${id}/image` : deckPath(deck, "cards", id, "image"), size);

/** By its id in the library, or by any card's fingerprint. */
export const libraryPicture = (id, size) => fetchedPicture(picturePath(id, "image"), size);

/** A picture with a button that turns it for good. Quick taps take their turns, and each counts. */
export function turnablePicture(id, problem, onTurned) {
  let image = libraryPicture(id, 448);
  let turns;
  let last = Promise.resolve();
  const turn = async () => {
    turns ??= (await askJson(picturePath(id))).turns;
    ({ turns } = await askJson(picturePath(id), { method: "PATCH", body: { turns: (turns + 1) % 4 } }));
    const before = image;
    before.replaceWith((image = libraryPicture(id, 448)));
    onTurned();
  };
  const onclick = () => (last = last.then(turn).catch((error) => fill(problem, error.message)));
  return h("div.turnable", {}, image, iconButton("turn", t("library_turn"), onclick));
}

/** Fetched, because an <img> cannot send the key. The owl stands in for a picture that is gone. */
function fetchedPicture(path, size = 320) {
  const image = h("img.card-picture", { alt: "", src: "web/owl.svg", "data-waiting": true });
  const show = (blob) => {
    set(image, { src: URL.createObjectURL(blob), "data-waiting": false, onload: () => URL.revokeObjectURL(image.src) });
  };
  whenInSight(image)
    .then(() => ask(path, { query: { size }, stillWanted: () => image.isConnected }))
    .then((response) => response.blob())
    .then(show, () => {});
  return image;
}

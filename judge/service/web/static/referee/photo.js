// A photograph of a table, and the cards that the service finds in it.

import { askJson, picturePath } from "../decks/pictures.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

const MOST_MEGABYTES = 50;

/** Gives `{photo, cards}`. The photo is the service's smaller copy, which has none of the camera's notes.
 * A card is `{id, picture, place, image}`; a new one has no id, and only one in the library has a picture.
 * With `touched`, four points as fractions of the photograph, only the card between them is cut. */
export async function cutPhoto(file, deck, touched) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(t("picture_too_large", { name: file.name, most: MOST_MEGABYTES }));
  const query = touched ? { deck, corners: touched.flat().map(fraction) } : { deck };
  const answer = await askJson("photos", { body: file, query }).catch((error) => {
    // A game outlives its deck, and the whole library is recognised under any deck's name.
    if (error.code !== "unknown_deck") throw error;
    return askJson("photos", { body: file, query: { ...query, deck: "default" } });
  });
  const preview = jpeg(answer.preview);
  const { width, height } = await createImageBitmap(preview);
  const inPixels = ([x, y]) => [Math.round(x * width), Math.round(y * height)];
  const cards = answer.cards.map(({ id, picture, corners, image }) => ({ id, picture, place: corners.map(inPixels), image: jpeg(image) }));
  return { photo: { file: preview, name: file.name, width, height }, cards };
}

/** The image after that many quarter turns clockwise. */
export async function turnedImage(image, turns) {
  if (!turns) return image;
  const source = await createImageBitmap(image);
  const [width, height] = turns % 2 ? [source.height, source.width] : [source.width, source.height];
  const canvas = h("canvas", { width, height });
  const pen = canvas.getContext("2d");
  pen.translate(width / 2, height / 2);
  pen.rotate((turns * Math.PI) / 2);
  pen.drawImage(source, -source.width / 2, -source.height / 2);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.95));
}

/** A quarter turn clockwise for a picture of the library, wherever it is used. */
export async function turnPicture(picture) {
  const { turns } = await askJson(picturePath(picture));
  await askJson(picturePath(picture), { method: "PATCH", body: { turns: (turns + 1) % 4 } });
}

export function blobImage(blob, attributes) {
  const image = h("img", { src: URL.createObjectURL(blob), onload: () => URL.revokeObjectURL(image.src), ...attributes });
  return image;
}

const fraction = (share) => (share >= 0.9999 ? "1" : Math.max(share, 0).toFixed(4));
const jpeg = (base64) => new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], { type: "image/jpeg" });

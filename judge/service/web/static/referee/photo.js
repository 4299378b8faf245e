// A photograph of a table, and the cards that the service finds in it.

import { askJson } from "../decks/pictures.js";
import { pictureButtons } from "../lib/camera.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";

const MOST_MEGABYTES = 50;

export function photoButton(selector, label, onPhoto) {
  return h(`div.photo-button${selector}`, {}, pictureButtons({ label, onFiles: ([file]) => onPhoto(file) }));
}

/** Gives `{file, preview, cards}`. A card is `{id, corners, picture}`, and a new one has no id.
 * With `touched`, four points as fractions of the photograph, only the card between them is cut. */
export async function cutPhoto(file, deck, signal, touched) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(t("picture_too_large", { name: file.name, most: MOST_MEGABYTES }));
  const query = touched ? { deck, corners: touched.flat().map((share) => share.toFixed(4)) } : { deck };
  const { cards, preview } = await askJson("photos", { body: file, query, signal });
  return { file, preview: jpeg(preview), cards: cards.map(({ id, corners, image }) => ({ id, corners, picture: jpeg(image) })) };
}

/** A quarter turn clockwise. Each is made from the first picture, so that turning does not blur it. */
export async function turn(card) {
  card.unturned ??= card.picture;
  card.turns = ((card.turns ?? 0) + 1) % 4;
  const { turns } = card;
  const source = await createImageBitmap(card.unturned);
  const [width, height] = turns % 2 ? [source.height, source.width] : [source.width, source.height];
  const canvas = h("canvas", { width, height });
  const pen = canvas.getContext("2d");
  pen.translate(width / 2, height / 2);
  pen.rotate((turns * Math.PI) / 2);
  pen.drawImage(source, -source.width / 2, -source.height / 2);
  const picture = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.95));
  if (card.turns === turns) card.picture = picture;
}

export function blobImage(blob, attributes) {
  const image = h("img", { src: URL.createObjectURL(blob), onload: () => URL.revokeObjectURL(image.src), ...attributes });
  return image;
}

const jpeg = (base64) => new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], { type: "image/jpeg" });

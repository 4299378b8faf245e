// @ts-check
// The geometry of cards on a table, in pixels of its photograph.

/**
 * @typedef {[number, number]} Point
 * @typedef {Point[]} Place Four corners, clockwise from the card's top left.
 * @typedef {{left: number, top: number, width: number, height: number}} Box
 */

/** @param {Point[]} points @returns {Point} */
export function middleOf(points) {
  const mean = (/** @type {number} */ axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return [mean(0), mean(1)];
}

/** @param {Point[]} points @returns {Box} */
export function boxAround(points, margin = 0) {
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  const left = Math.min(...xs) - margin;
  const top = Math.min(...ys) - margin;
  return { left, top, width: Math.max(...xs) + margin - left || 1, height: Math.max(...ys) + margin - top || 1 };
}

/** The card's top edge and its left edge, each evened out with the edge opposite.
 * @param {Place} place @returns {[Point, Point]} */
export function edgesOf([a, b, c, d]) {
  return [
    [(b[0] - a[0] + c[0] - d[0]) / 2, (b[1] - a[1] + c[1] - d[1]) / 2],
    [(d[0] - a[0] + c[0] - b[0]) / 2, (d[1] - a[1] + c[1] - b[1]) / 2],
  ];
}

/** @param {Place} place @param {Point} point */
export function holds(place, [x, y]) {
  return place.every(([fromX, fromY], corner) => {
    const [toX, toY] = place[(corner + 1) % 4];
    return (toX - fromX) * (y - fromY) >= (toY - fromY) * (x - fromX);
  });
}

/** The same place, once the card's picture has had a quarter turn clockwise. @param {Place} place */
export const turned = (place) => [place[3], ...place.slice(0, 3)];

/** The longer side of a middling card. @param {Place[]} places */
export function cardLength(places) {
  const lengths = places.map((place) => Math.max(...edgesOf(place).map((edge) => Math.hypot(...edge))));
  return lengths.sort((a, b) => a - b)[Math.floor(lengths.length / 2)] || 1;
}

/** Squares in rows below the `taken` places, for cards that lie nobody knows where.
 * @param {Place[]} taken @param {number} count @returns {Place[]} */
export function placesBelow(taken, count) {
  const { left, top, width, height } = boxAround(taken.flat());
  const side = cardLength(taken);
  const step = side * 1.1;
  const columns = Math.max(3, Math.floor(width / step));
  return Array.from({ length: count }, (_, at) => {
    const x = left + (at % columns) * step;
    const y = top + height + side * 0.25 + Math.floor(at / columns) * step;
    return [[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
  });
}

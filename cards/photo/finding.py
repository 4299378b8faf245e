"""Finding the cards in a photograph.

Cards with a clear outline are found first. They tell how the phone was tilted, how big a card is, and what
colours the table has. A card of that size is then tried at every place and angle, which finds those that
touch each other, lie under a pawn, or fade into the table.

An outline is four corners, clockwise, as an array of shape (4, 2).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import cv2
import numpy as np

Array = np.ndarray[Any, Any]

WORKING_SIDE = 640
# As shares of the photograph. A die is smaller than the smallest card.
_LEAST_AREA = 0.004
_MOST_AREA = 0.95
_LONGEST_SHAPE = 2.2
# The change in log colour across an edge that leaves no doubt, on a table with no pattern.
_FULL_STEP = 0.07
_SEARCH_PIXELS = 20
_SEARCH_DEGREES = 6
_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


@dataclass(frozen=True)
class Plane:
    """`flatten` gives the table from above. There a card measures `card`, short side first."""

    flatten: Array
    card: Array

    def flat(self, outline: Array) -> Array:
        return _mapped(outline, self.flatten)


def find_outlines(photo: Array) -> list[Array]:
    """The cards of an RGB photograph in reading order, each from its top left corner, in its pixels."""
    scale = WORKING_SIDE / max(photo.shape[:2])
    if min(photo.shape[:2]) * scale < 50:
        return []
    colours = _log_colours(_shrunk(photo, WORKING_SIDE))
    clear = _clear_outlines(colours)
    if not clear:
        return []
    alike = _commonest_size(clear)
    plane = _plane(alike, colours.shape)
    whole = _apart([outline for outline in clear if _size_error(outline, plane) < 0.13]) or alike
    cardness = _cardness(colours, whole)
    # The squares of a checked cloth have clear outlines too, but the colours of what lies round them.
    standing_out = [_stands_out(outline, cardness) for outline in whole]
    usual = float(np.median(standing_out))
    if usual < 0.4:
        return []
    # A patch of such a cloth in shadow stands out a little, but less than this table's cards do.
    least = 0.4 * usual
    whole = [outline for outline, by in zip(whole, standing_out, strict=True) if by > least]
    found = _apart([*whole, *_search(colours, cardness, plane, whole, least)])
    # A home-made deck may have cards of several sizes.
    others = [each for each in clear if _size_error(each, plane) < 0.6 and _stands_out(each, cardness) > 0.55]
    found = _apart([*found, *others])
    return [(outline + 0.5) / scale - 0.5 for outline in _in_reading_order(found, plane)]


def _shrunk(picture: Array, side: int) -> Array:
    """Resized to `side` pixels long. Halving is several times faster than averaging by another factor."""
    height, width = picture.shape[:2]
    scale = side / max(height, width)
    size = (max(round(width * scale), 1), max(round(height * scale), 1))
    while min(picture.shape[1] // size[0], picture.shape[0] // size[1]) >= 2:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size)


def fitted(photo: Array, touched: Array) -> Array | None:
    """The outline nearest to four corners that a finger marked. None if they could not be a card's."""
    scale = WORKING_SIDE / max(photo.shape[:2])
    rough = _clockwise(touched * scale)
    if _area(rough) < 200 or not cv2.isContourConvex(rough):
        return None
    outline, support = _snapped(_log_colours(_shrunk(photo, WORKING_SIDE)), rough)
    is_better = support.mean() > 0.6 and _is_card_shaped(outline)
    return np.asarray(_upright(outline if is_better else rough) / scale)


def card_shapes(outlines: list[Array], shape: tuple[int, ...]) -> list[float]:
    """Each card's true width over its height, in a photograph of this shape."""
    scale = WORKING_SIDE / max(shape[:2])
    small = [outline * scale for outline in outlines]
    plane = _plane(small, (round(shape[0] * scale), round(shape[1] * scale)))
    lengths = (_lengths(plane.flat(outline)) for outline in small)
    return [float(np.clip((top + bottom) / (left + right), 0.2, 5)) for top, right, bottom, left in lengths]


def _upright(outline: Array) -> Array:
    """The same outline, begun at the corner from which its first side runs most nearly to the right."""
    sides = np.roll(outline, -1, axis=0) - outline
    along = sides - np.roll(sides, 2, axis=0)
    return np.roll(outline, -int(np.argmax(along[:, 0] / np.linalg.norm(along, axis=1))), axis=0)


def _clockwise(corners: Array) -> Array:
    x, y = (corners - corners.mean(axis=0)).T
    return np.asarray(corners[np.argsort(np.arctan2(y, x))], dtype=np.float32)


def overlap(first: Array, second: Array) -> float:
    """The share of the smaller outline that the other covers."""
    common, _ = cv2.intersectConvexConvex(first.astype(np.float32), second.astype(np.float32))
    return float(common) / max(min(_area(first), _area(second)), 1e-9) if common else 0.0


def _lengths(outline: Array) -> Array:
    return np.asarray(np.linalg.norm(np.roll(outline, -1, axis=0) - outline, axis=1))


def _area(outline: Array) -> float:
    return float(cv2.contourArea(outline.astype(np.float32)))


def _mapped(points: Array, homography: Array) -> Array:
    return cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(np.float64), homography).reshape(-1, 2)


def _scaled(outline: Array, factor: float) -> Array:
    centre = outline.mean(axis=0)
    return np.asarray(centre + (outline - centre) * factor)


def _log_colours(photo: Array) -> Array:
    """Brightness and two hues, in logarithms: an edge is then as strong in shadow as in light."""
    logs = cv2.LUT(cv2.medianBlur(photo, 3), np.log(np.arange(256, dtype=np.float32) + 24))
    return cv2.transform(logs, np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0.5, 0.5, -1]]))


def _clear_outlines(colours: Array) -> list[Array]:
    """Four-sided blobs with an edge all round and a picture inside, the largest first."""
    pixels = colours.shape[0] * colours.shape[1]
    tried: list[Array] = []
    clear = []
    for blob in _blobs(colours):
        area = cv2.contourArea(blob)
        rough = _four_sides(blob) if _LEAST_AREA < area / pixels < _MOST_AREA else None
        if rough is None or not 0.7 < _area(rough) / area < 1.25 or not _is_card_shaped(rough):
            continue
        if tried and np.abs(np.array(tried) - rough).max(axis=(1, 2)).min() < 3.5:
            continue
        tried.append(rough)
        if _patch(rough, colours)[9:-9, 9:-9].std(axis=(0, 1)).max() < _FULL_STEP * 0.8:
            continue
        outline, support = _snapped(colours, rough)
        if support.mean() > 0.85 and support.min() > 0.6 and _is_card_shaped(outline):
            clear.append(outline)
    return sorted(clear, key=_area, reverse=True)


def _four_sides(blob: Array) -> Array | None:
    """From its longest straight stretch in each of four directions, which leaves out a pawn on its edge."""
    points = cv2.approxPolyDP(blob, 2, closed=True)[::-1, 0].astype(float)
    stretches = (np.roll(points, -1, axis=0) - points) @ (1, 1j)
    lengths = np.abs(stretches)
    directions = np.rint(np.angle(stretches / stretches[lengths.argmax()]) / (np.pi / 2)) % 4
    if len(set(directions)) < 4:
        return None
    longest = np.array([np.argmax(lengths * (directions == each)) for each in range(4)])
    corners = _crossings(points[longest], points[(longest + 1) % len(points)])
    return _clockwise(corners) if np.isfinite(corners).all() else None


def _crossings(starts: Array, ends: Array) -> Array:
    """Where each of four lines meets the one before it."""
    along = (ends - starts) @ (1, 1j)
    start = starts @ (1, 1j)
    before = along[[3, 0, 1, 2]].conj()
    with np.errstate(divide="ignore", invalid="ignore"):
        corners = start + along * ((start[[3, 0, 1, 2]] - start) * before).imag / (along * before).imag
    return np.column_stack([corners.real, corners.imag]).astype(np.float32)


def _patch(outline: Array, layer: Array) -> Array:
    """The outline's inside as 40 pixels square, with four more all round."""
    onto = cv2.getPerspectiveTransform((_SQUARE * 40 + 23.5).astype(np.float32), outline.astype(np.float32))
    return cv2.warpPerspective(layer, onto, (48, 48), flags=cv2.WARP_INVERSE_MAP)


def _blobs(colours: Array) -> Iterator[Array]:
    """No one way of telling cards from table suits every table, so several are tried."""
    pixels = colours.shape[0] * colours.shape[1]
    for mask in _masks(colours):
        contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        filled = np.zeros_like(mask)
        for contour in (each for each in contours if len(each) > 3):
            # Outer contours run anticlockwise, which gives them a negative area.
            share = -cv2.contourArea(contour, oriented=True) / pixels
            if share > 0.3:
                yield contour
            elif share > _LEAST_AREA:
                cv2.drawContours(filled, [contour], 0, 255, cv2.FILLED)
        # Opening cuts off the grain and creases that run into a card.
        solid = cv2.morphologyEx(filled, cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))
        yield from cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def _masks(colours: Array) -> Iterator[Array]:
    dx, dy = (
        cv2.Sobel(colours, cv2.CV_32F, *order, scale=250).astype(np.int16) for order in ((1, 0), (0, 1))
    )
    for step in (50, 130, 300):
        yield cv2.dilate(cv2.Canny(dx, dy, step / 2, step), np.ones((2, 2), np.uint8))
    # The rim of the photograph is mostly table.
    rim = np.full(colours.shape[:2], 255, np.uint8)
    margin = min(rim.shape) // 14
    rim[margin:-margin, margin:-margin] = 0
    bins = _colour_bins(colours)
    table = _frequencies(bins, rim)
    rarity = (table / table.max())[bins]
    for level in (0.1, 0.01):
        yield cv2.medianBlur((rarity < level).astype(np.uint8), 3)


_BINS = (16, 48, 48)


def _colour_bins(colours: Array) -> Array:
    """Coarse in brightness, which the light changes, and fine in hue."""
    to_bins = np.array([[6, 0, 0, -6 * 3.1], [0, 22, 0, 24], [0, 0, 22, 24]])
    places = cv2.transform(colours, to_bins).clip(0, _BINS[1] - 1).astype(np.int32)
    return np.asarray((places[..., 0] * _BINS[1] + places[..., 1]) * _BINS[2] + places[..., 2])


def _frequencies(bins: Array, where: Array) -> Array:
    chosen = bins[::2, ::2][where[::2, ::2] > 0]
    counts = np.bincount(chosen, minlength=int(np.prod(_BINS))).reshape(_BINS).astype(np.float32)
    for axis in range(3):
        counts = counts + 0.25 * (np.roll(counts, 1, axis) + np.roll(counts, -1, axis))
    return np.asarray(counts.ravel() / max(counts.sum(), 1))


def _is_card_shaped(outline: Array) -> bool:
    sides = np.roll(outline, -1, axis=0) - outline
    lengths = np.linalg.norm(sides, axis=1)
    if not lengths.min() * _LONGEST_SHAPE * 1.2 > lengths.max():
        return False
    directions = sides / lengths[:, None]
    is_square = np.abs((directions * np.roll(directions, 1, axis=0)).sum(axis=1)).max() < 0.55
    return bool(is_square and (directions[:2] * directions[2:]).sum(axis=1).max() < -0.85)


_REACH = 4
_ALONG = np.linspace(0.1, 0.9, 28)
_ENDS = np.array(list(product(np.arange(-_REACH, _REACH + 0.1, 0.5), repeat=2)))
_LINES = np.rint(2 * (_REACH + _ENDS[:, :1] + (_ENDS[:, 1:] - _ENDS[:, :1]) * _ALONG)).astype(int)


def _snapped(colours: Array, outline: Array) -> tuple[Array, Array]:
    """The outline moved onto the nearest straight edges, and how much of each side lies on an edge."""
    sides = np.roll(outline, -1, axis=0) - outline
    outward = sides[:, ::-1] * (1, -1) / np.linalg.norm(sides, axis=1)[:, None]
    across = np.arange(-_REACH - 1, _REACH + 1.1, 0.5)
    points = outline[:, None, None] + sides[:, None, None] * _ALONG[:, None, None]
    points = (points + outward[:, None, None] * across[:, None]).astype(np.float32)
    grid = points.reshape(-1, len(across), 2)
    profiles = cv2.remap(colours, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    steps = np.linalg.norm(profiles[:, 4:] - profiles[:, :-4], axis=2).reshape(4, len(_ALONG), -1)
    on_lines = (steps / (steps + 2 * _FULL_STEP))[:, np.arange(len(_ALONG)), _LINES].mean(axis=2)
    best = np.argmax(on_lines - 0.008 * np.abs(_ENDS).sum(axis=1), axis=1)
    chosen = steps[np.arange(4)[:, None], np.arange(len(_ALONG)), _LINES[best]]
    # An edge is a step that is greater than most of those beside it; a pattern has them everywhere.
    support = (chosen > np.maximum(_FULL_STEP * 0.6, 1.5 * np.sort(steps, axis=2)[..., _REACH + 1])).mean(
        axis=1
    )
    return _crossings(
        outline + outward * _ENDS[best, :1], outline + sides + outward * _ENDS[best, 1:]
    ), support


def _apart(outlines: list[Array]) -> list[Array]:
    """Of those that overlap, the first."""
    kept: list[Array] = []
    for outline in outlines:
        if all(overlap(outline, other) < 0.2 for other in kept):
            kept.append(outline)
    return kept


def _commonest_size(outlines: list[Array]) -> list[Array]:
    """The cards, rather than the mat that they lie on, or the windows drawn on one of them."""
    areas = np.array([_area(outline) for outline in outlines])
    groups = (
        _apart([outlines[index] for index in np.flatnonzero((areas <= top) & (areas > top / 2.2))])
        for top in np.unique(np.exp(np.ceil(np.log(areas) * 5) / 5))
    )
    return max(groups, key=lambda group: sum(_area(outline) ** 0.7 for outline in group))


def _plane(outlines: list[Array], shape: tuple[int, ...]) -> Plane:
    """Of many tilts and lenses, the one that makes the outlines most like rectangles of one size."""
    tilts = np.radians(np.arange(-48, 49, 4))
    pitch, yaw, focal = (
        each.ravel() for each in np.meshgrid(tilts, tilts, np.array([0.8, 1.4]) * WORKING_SIDE)
    )
    zero = np.zeros_like(pitch)
    turn = np.array(
        [
            [np.cos(yaw), np.sin(yaw) * np.sin(pitch), np.sin(yaw) * np.cos(pitch)],
            [zero, np.cos(pitch), -np.sin(pitch)],
            [-np.sin(yaw), np.cos(yaw) * np.sin(pitch), np.cos(yaw) * np.cos(pitch)],
        ]
    ).transpose(2, 0, 1)
    lens = np.array(
        [[zero + 1, zero, zero - shape[1] / 2], [zero, zero + 1, zero - shape[0] / 2], [zero, zero, focal]]
    )
    flatten = turn @ lens.transpose(2, 0, 1)
    corners = np.concatenate(outlines[:12])
    rays = flatten @ np.column_stack([corners, np.ones(len(corners))]).T
    flat = ((rays[:, 0] + 1j * rays[:, 1]) / np.maximum(rays[:, 2], 1e-3)).reshape(len(flatten), -1, 4)
    sides = np.roll(flat, -1, axis=2) - flat
    lengths = np.abs(sides)
    skew = np.abs((sides * np.roll(sides, 1, axis=2).conj()).real) / (lengths * np.roll(lengths, 1, axis=2))
    sizes = np.log(np.sort(lengths[..., :2] + lengths[..., 2:], axis=2) / 2)
    usual = np.median(sizes, axis=1)
    spread = np.minimum(np.abs(sizes - usual[:, None]), 0.1).mean(axis=(1, 2))
    best = np.argmin(np.minimum(skew, 0.15).mean(axis=(1, 2)) + spread + 0.01 * (pitch**2 + yaw**2))
    return Plane(flatten[best], np.exp(usual[best]))


def _size_error(outline: Array, plane: Plane) -> float:
    return float(np.abs(np.log(np.sort(_lengths(plane.flat(outline))) / plane.card.repeat(2))).max())


def _painted(shape: tuple[int, ...], outlines: list[Array], factor: float = 1) -> Array:
    mask = np.zeros(shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillConvexPoly(mask, np.rint(_scaled(outline, factor)).astype(np.int32), 1)
    return mask


def _cardness(colours: Array, cards: list[Array]) -> Array:
    """For each pixel, from 0 for a colour that lies round the known cards to 1 for one that does not."""
    bins = _colour_bins(colours)
    around = _painted(bins.shape, cards, 1.3) - _painted(bins.shape, cards, 1.06)
    on_cards = _frequencies(bins, _painted(bins.shape, cards)) + 3e-4
    return np.asarray((on_cards / (on_cards + _frequencies(bins, around)))[bins])


def _stands_out(outline: Array, cardness: Array) -> float:
    """How much less like the table the inside of an outline is than what lies just outside it."""
    patch = _patch(outline, cardness)
    outside = np.concatenate([patch[1:3], patch[-3:-1], patch.T[1:3], patch.T[-3:-1]])
    return float(patch[5:-5, 5:-5].mean() - outside.mean())


def _search(colours: Array, cardness: Array, plane: Plane, known: list[Array], least: float) -> list[Array]:
    """More cards of the known size that stand out by at `least` so much, the likeliest first."""
    height, width = cardness.shape
    frame = (_SQUARE + 0.5) * (width, height)
    # Towards the horizon the table has no end, so the search keeps within reach of the known cards.
    centres = np.array([plane.flat(outline).mean(axis=0) for outline in known])
    seen = plane.flat(frame)
    low = np.maximum(seen.min(axis=0), centres.min(axis=0) - 5 * plane.card[1])
    high = np.minimum(seen.max(axis=0), centres.max(axis=0) + 5 * plane.card[1])
    if (high <= low).any():
        return []
    zoom = min(_SEARCH_PIXELS / plane.card[0], 320 / (high - low).max())
    to_map = np.array([[zoom, 0, -low[0] * zoom], [0, zoom, -low[1] * zoom], [0, 0, 1]]) @ plane.flatten
    size = np.ceil((high - low) * zoom).astype(int)
    free = np.where(_painted(cardness.shape, known, 0.9), np.float32(-3), cardness)
    evidence = _evidence(colours, free, to_map, (int(size[0]), int(size[1])))
    tried: list[Array] = []
    found: list[Array] = []
    for _, place in sorted(_places(evidence, plane.card * zoom), key=lambda each: -each[0])[:300]:
        rough = _mapped(place, np.linalg.inv(to_map))
        if any(overlap(rough, other) > 0.2 for other in (*known, *found)):
            continue
        if sum(overlap(rough, other) > 0.7 for other in tried) > 1 or not _is_card_shaped(rough):
            continue
        tried.append(rough)
        outline, support = _snapped(colours, rough)
        is_inside = (outline > -4).all() and (outline < (width + 4, height + 4)).all()
        stands_out = _stands_out(outline, cardness)
        if is_inside and stands_out > least and support.mean() + 0.6 * stands_out > 0.98:
            found.append(outline)
    return found


def _evidence(colours: Array, cardness: Array, to_map: Array, size: tuple[int, int]) -> Array:
    """The table from above: its edges, as the cosine and sine of twice their direction, and its cardness."""
    doubled = np.diag([2, 2, 1]) @ to_map
    doubled[:2] += 0.5 * doubled[2]
    double = (size[0] * 2, size[1] * 2)
    flat = cv2.warpPerspective(cv2.blur(colours, (2, 2)), doubled, double, borderMode=cv2.BORDER_REPLICATE)
    dx, dy = (cv2.Sobel(flat, cv2.CV_32F, *order, scale=0.25) for order in ((1, 0), (0, 1)))
    xx, yy, xy = (cv2.transform(each, np.ones((1, 3))) for each in (dx * dx, dy * dy, dx * dy))
    strength = xx + yy + _FULL_STEP**2
    inside = cv2.warpPerspective(cardness, doubled, double)
    layers = cv2.merge([(xx - yy) / strength, 2 * xy / strength, inside])
    return cv2.resize(layers, size, interpolation=cv2.INTER_AREA)


def _places(evidence: Array, card: Array) -> Iterator[tuple[float, Array]]:
    """Outlines with edges along their sides, no table inside and table outside, each with its score."""
    # Only the part of the table that has room for another card is searched.
    core = max(round(card[0] * 0.8), 1)
    left, top, width, height = cv2.boundingRect(
        (cv2.blur(evidence[..., 2], (core, core)) > 0.4).astype(np.uint8)
    )
    if not width:
        return
    margin = round(card[1] * 0.7) + 3
    corner = np.maximum((left - margin, top - margin), 0)
    evidence = evidence[corner[1] : top + height + margin, corner[0] : left + width + margin]
    height, width = evidence.shape[:2]
    half_short, half_long = (max(round(side / 2), 3) for side in card)
    for degrees in range(0, 90, _SEARCH_DEGREES):
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
        size = np.ceil(np.abs(turn[:, :2]) @ (width, height)).astype(int)
        turn[:, 2] += (size - (width, height)) / 2
        twice = np.radians(2 * degrees)
        layers = cv2.transform(evidence, np.array([[np.cos(twice), np.sin(twice), 0], [0, 0, 1]]))
        vertical, inside = cv2.split(cv2.warpAffine(layers, turn, (int(size[0]), int(size[1]))))
        back = cv2.invertAffineTransform(turn)
        for x, y in {(half_short, half_long), (half_long, half_short)}:
            sides = cv2.dilate(cv2.blur(vertical, (1, 2 * y - 1)), np.ones((1, 2), np.uint8))
            ends = cv2.dilate(cv2.blur(-vertical, (2 * x - 1, 1)), np.ones((2, 1), np.uint8))
            edges = np.roll(sides, x, 1) + np.roll(sides, -x, 1) + np.roll(ends, y, 0) + np.roll(ends, -y, 0)
            within = cv2.blur(inside, (2 * x + 1, 2 * y + 1))
            outside = _ring(np.maximum(inside, 0), 2 * x + 1, 2 * y + 1)
            score = edges / 4 + 0.7 * within - 0.5 * outside
            peaks = (score > 0.5) & (within > 0.25) & (score == cv2.dilate(score, np.ones((7, 7), np.uint8)))
            for row, column in zip(*np.nonzero(peaks), strict=True):
                corners = _SQUARE * (card if x <= y else card[::-1]) + (column, row)
                yield float(score[row, column]), corners @ back[:, :2].T + back[:, 2] + corner


def _ring(layer: Array, width: int, height: int) -> Array:
    """At each pixel, the mean of a thin ring round a box of this size."""
    inner = cv2.boxFilter(layer, -1, (width, height), normalize=False)
    outer = cv2.boxFilter(layer, -1, (width + 4, height + 4), normalize=False)
    return np.asarray((outer - inner) / (4 * (width + height + 4)))


def _in_reading_order(outlines: list[Array], plane: Plane) -> list[Array]:
    """Row by row, even if the rows slant: their direction is that from each card to its neighbour."""
    flats = np.array([plane.flat(outline).mean(axis=0) for outline in outlines])
    centres = flats[:, 0] + 1j * flats[:, 1]
    steps = (centres[:, None] - centres).ravel()
    near = steps[(np.abs(steps) > 0) & (np.abs(steps) < 2 * plane.card[1])]
    # The fourth power is the same for all four directions of a grid; the nearest neighbours weigh most.
    centres = centres * np.exp(-1j * np.angle(((near / np.abs(near)) ** 4 / np.abs(near) ** 4).sum()) / 4)
    down = np.argsort(centres.imag)
    rows = np.zeros(len(outlines))
    rows[down[1:]] = np.cumsum(np.diff(centres.imag[down]) > 0.4 * plane.card[0])
    return [_upright(outlines[index]) for index in np.lexsort((centres.real, rows))]

"""Knowing a card again in another photograph, in other light and whichever way up it lies.

Small sketches pick the likeliest cards. Each of those is then laid exactly over the new picture.
Rich pictures must agree in most places, which forgives a pawn or a glint. Plain cards of one design differ
only in a word, a colour or a filling, so they must agree wherever either has a bold mark.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageOps

from cards.photo.geometry import Array

SIDE = 96
_ROUGHLY_ALIKE = 0.4
_SHORTLIST = 100
_LAID_OVER = 4
# One picture may include the card's white border, and the other not.
_ZOOMS = (0.9, 1, 1.12)
_MARGIN = 10
_MIDDLE = SIDE - 2 * _MARGIN
_SAME_FROM = 0.8
_OTHER_INK = 0.6
_OTHER_TINT = 0.03
_PAPER_HUE = 0.3
# A plain card has one shade on this share of it, and a rich picture has marks on that share.
_PLAIN_FROM = 0.7
_RICH_FROM = 0.35
# What `deck print` puts beside a picture that is not square.
_PRINTED_FILL = (247, 241, 227)


@dataclass(frozen=True)
class Match:
    """`turns` is how many quarter turns clockwise would stand the new picture as the known one stands."""

    key: str
    turns: int
    likeness: float


def thumbnail(picture: Image.Image) -> Array:
    """All that recognition keeps of a picture: `SIDE` pixels square, whatever its shape."""
    return np.asarray(picture.resize((SIDE, SIDE), Image.Resampling.BOX))


def deck_thumbnails(picture: Image.Image) -> list[Array]:
    """Of a deck's card: as it is, and as `deck print` sets it on a square card."""
    side = max(picture.size)
    printed = [ImageOps.pad(picture, (side, side), color=_PRINTED_FILL)] if min(picture.size) < side else []
    return [thumbnail(each) for each in (picture, *printed)]


class KnownCards:
    """Cards by key. One key may have several thumbnails."""

    def __init__(self) -> None:
        self._keys: list[str] = []
        self._thumbnails: list[Array] = []
        self._sketches: list[Array] = []

    def add(self, key: str, small: Array) -> None:
        self._keys.append(key)
        self._thumbnails.append(small)
        self._sketches.append(_sketch(_details(_colours(small)), 1))

    def __add__(self, other: "KnownCards") -> "KnownCards":
        both = KnownCards()
        both._keys = self._keys + other._keys
        both._thumbnails = self._thumbnails + other._thumbnails
        both._sketches = self._sketches + other._sketches
        return both

    def recognise(self, pictures: Sequence[Image.Image]) -> list[Match | None]:
        """The known card that each picture shows, if any."""
        if not self._keys:
            return [None] * len(pictures)
        sketches = np.array(self._sketches)
        return [self._best(_colours(thumbnail(picture)), sketches) for picture in pictures]

    def _best(self, colours: Array, sketches: Array) -> Match | None:
        turned = [np.ascontiguousarray(np.rot90(colours, -turns)) for turns in range(4)]
        details = [_details(each) for each in turned]
        rough = np.array([[_sketch(each, zoom) for zoom in _ZOOMS] for each in details]) @ sketches.T
        by_card = rough.max(axis=(0, 1))
        placed = []
        for index in np.argsort(-by_card)[:_SHORTLIST]:
            if by_card[index] > max(_ROUGHLY_ALIKE, 0.7 * by_card.max()):
                turns, zoom = divmod(int(rough[..., index].argmax()), len(_ZOOMS))
                known = _colours(self._thumbnails[index])
                placed.append((*_slid_over(known, turned[turns], _ZOOMS[zoom]), known, index, turns))
        matches = [
            Match(self._keys[index], turns, _likeness(known, turned[turns], warp))
            for _, warp, known, index, turns in sorted(placed, key=lambda each: -each[0])[:_LAID_OVER]
        ]
        same = [match for match in matches if match.likeness > _SAME_FROM]
        return max(same, key=lambda match: match.likeness, default=None)


def _colours(small: Array) -> Array:
    """Brightness and two hues, in logarithms: a mark is then as strong in shadow as in light."""
    logs = np.log(small.astype(np.float32) + 40)
    return cv2.transform(logs, np.array([[1 / 3, 1 / 3, 1 / 3], [0.7, -0.7, 0], [0.35, 0.35, -0.7]]))


def _marks(colours: Array, finest: float = 0.8, coarsest: float = 2.5) -> Array:
    return np.asarray(cv2.GaussianBlur(colours, (0, 0), finest) - cv2.GaussianBlur(colours, (0, 0), coarsest))


def _nearby(first: Array, second: Array) -> Array:
    """At each pixel, the mean product of two pictures round it."""
    return cv2.GaussianBlur(cv2.transform(first * second, np.ones((1, 3))), (0, 0), 3)


def _details(colours: Array) -> Array:
    """Marks, evened out so that a glint cannot outweigh the rest."""
    marks = _marks(colours, 1.2, 4.5)
    return np.asarray(marks / (np.sqrt(_nearby(marks, marks))[..., None] + 0.025))


def _middle(picture: Array) -> Array:
    return np.ascontiguousarray(picture[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN])


def _sketch(details: Array, zoom: float) -> Array:
    margin = round((SIDE - _MIDDLE * zoom) / 2)
    soft = cv2.GaussianBlur(details, (0, 0), 2)[margin:-margin, margin:-margin]
    sketch = cv2.resize(soft, (16, 16)).ravel()
    return np.asarray(sketch / (np.linalg.norm(sketch) + 1e-6))


def _slid_over(known: Array, seen: Array, zoom: float) -> tuple[float, Array]:
    """How well the known card's middle fits where it fits best, and the map from it to that place."""
    zoomed = cv2.resize(_marks(seen[..., 0], 1.1), None, fx=1 / zoom, fy=1 / zoom)
    fits = cv2.matchTemplate(zoomed, _middle(_marks(known[..., 0], 1.1)), cv2.TM_CCORR_NORMED)
    _, fit, _, (x, y) = cv2.minMaxLoc(fits)
    return fit, np.array([[zoom, 0, x * zoom], [0, zoom, y * zoom], [0, 0, 1]], np.float32)


def _likeness(known: Array, seen: Array, warp: Array) -> float:
    """Of two pictures that `warp` lays roughly over each other."""
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3)
    try:
        for sizes in ((2, 6), (1, 3)):
            first, second = (_marks(each[..., 0], *sizes) for each in (known, seen))
            _, warp = cv2.findTransformECC(_middle(first), second, warp, cv2.MOTION_HOMOGRAPHY, until)
    except cv2.error:  # It raises when the pictures have too little in common to be aligned.
        return 0.0
    inverse = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    laid = cv2.warpPerspective(seen, warp, (_MIDDLE, _MIDDLE), flags=inverse, borderMode=cv2.BORDER_REPLICATE)
    return _agreement(_middle(known), laid)


def _agreement(first: Array, second: Array) -> float:
    """The correlation of two aligned pictures, in the places where it is low."""
    marks = (_marks(first), _marks(second))
    if np.linalg.norm(_ink(marks[0]) - _ink(marks[1])) > _OTHER_INK:
        return 0.0
    pixels = np.array([first, second]).reshape(2, -1, 3)
    grounds = np.median(pixels, axis=1, keepdims=True)
    is_plain = (np.abs(pixels - grounds)[..., 0] < 0.13).mean() > _PLAIN_FROM
    is_one_colour = (np.linalg.norm(pixels - grounds, axis=2) < 0.15).mean() > _PLAIN_FROM
    is_on_paper = is_one_colour and np.abs(grounds[..., 1:]).max() < _PAPER_HUE
    if is_on_paper and _differ_in_tint(first, second):
        return 0.0
    correlation = _nearby(*marks) / np.sqrt(_nearby(marks[0], marks[0]) * _nearby(marks[1], marks[1]) + 1e-12)
    strengths = np.array([cv2.GaussianBlur(each[..., 0] ** 2, (0, 0), 3) for each in marks]) + 1e-9
    boldness = (strengths / np.percentile(strengths, 97, axis=(1, 2), keepdims=True)).max(axis=0)
    if not is_plain and (boldness > 0.1).mean() > _RICH_FROM:
        return float(np.percentile(correlation[boldness > 0.1], 25))
    return float(np.percentile(correlation[boldness > 0.5], 5))


def _ink(marks: Array) -> Array:
    """The hue of a picture's marks against their ground."""
    ink = (marks * marks[..., :1]).mean(axis=(0, 1))
    return np.asarray(ink[1:] / (ink[0] + 1e-9))


def _differ_in_tint(first: Array, second: Array) -> bool:
    """Is a shape hollow on one card, and hatched on the other? Its inside is compared with its outside."""
    marks = _marks(first[..., 0] + second[..., 0])
    from_lines = cv2.distanceTransform(
        (marks > 0.3 * np.percentile(marks, 1)).astype(np.uint8), cv2.DIST_L2, 3
    )
    count, fields = cv2.connectedComponents((from_lines > 1.5).astype(np.uint8), connectivity=4)
    rims = [(fields == field) & (from_lines > 2) & (from_lines < 5) for field in range(1, count)]
    rims = sorted((rim for rim in rims if rim.sum() > 25), key=np.sum, reverse=True)
    tints = [np.median(first[rim], axis=0) - np.median(second[rim], axis=0) for rim in rims]
    return any(np.linalg.norm(tint - tints[0]) > _OTHER_TINT for tint in tints)

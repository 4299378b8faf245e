"""Knowing a card again in another photograph, in other light and whichever way up it lies.

Small thumbnails pick the few likeliest cards. Each of those is then laid exactly over the new picture, and
their details are compared: cards that share a backdrop look alike only from afar.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageOps

from cards.photo.finding import Array

SIDE = 64
_SAME_FROM = 0.72
_SHORTLIST = 4
# One picture may include the card's white border, and the other not.
_ZOOMS = (0.74, 0.82, 0.92)
_COMPARED = slice(7, SIDE - 7)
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
        self._sketches.append(_sketch(_details(small), _ZOOMS[1]))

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
        return [self._best(_details(thumbnail(picture)), sketches) for picture in pictures]

    def _best(self, details: Array, sketches: Array) -> Match | None:
        turned = [np.ascontiguousarray(np.rot90(details, -turns)) for turns in range(4)]
        rough = np.array([[_sketch(each, zoom) for zoom in _ZOOMS] for each in turned]) @ sketches.T
        by_turn = rough.max(axis=1)
        best = None
        for index in np.argsort(-by_turn.max(axis=0))[:_SHORTLIST]:
            turns = int(by_turn[:, index].argmax())
            zoom = _ZOOMS[int(rough[turns, :, index].argmax())] / _ZOOMS[1]
            likeness = _likeness(_details(self._thumbnails[index]), turned[turns], zoom)
            if likeness > (best.likeness if best else _SAME_FROM):
                best = Match(self._keys[index], turns, likeness)
        return best


def _details(small: Array) -> Array:
    """Local changes of brightness and hue, evened out so that a pawn or a glint cannot outweigh the rest."""
    logs = np.log(small.astype(np.float32) + 40)
    colours = cv2.transform(logs, np.array([[1 / 3, 1 / 3, 1 / 3], [0.7, -0.7, 0], [0.35, 0.35, -0.7]]))
    changes = cv2.GaussianBlur(colours, (0, 0), 0.8) - cv2.GaussianBlur(colours, (0, 0), 3)
    strength = np.sqrt(cv2.GaussianBlur((changes**2).sum(axis=2), (0, 0), 3))
    return np.asarray(changes / (strength[..., None] + 0.025))


def _zoomed(zoom: float, side: int) -> Array:
    """The map from a square of `side` pixels to the middle of a thumbnail."""
    scale = zoom * SIDE / side
    shift = (SIDE - 1) / 2 - scale * (side - 1) / 2
    return np.array([[scale, 0, shift], [0, scale, shift]], np.float32)


def _sketch(details: Array, zoom: float) -> Array:
    soft = cv2.GaussianBlur(details, (0, 0), 1.6)
    return _unit(
        cv2.warpAffine(soft, _zoomed(zoom, 16), (16, 16), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
    )


def _unit(values: Array) -> Array:
    return np.asarray(values.ravel() / (np.linalg.norm(values) + 1e-6))


def _likeness(known: Array, seen: Array, zoom: float) -> float:
    """The correlation of the two pictures' middles, once they are aligned."""
    middle = np.ascontiguousarray(known[_COMPARED, _COMPARED])
    warp = _zoomed(zoom * len(middle) / SIDE, len(middle))
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)
    try:
        _, warp = cv2.findTransformECC(middle[..., 0], seen[..., 0], warp, cv2.MOTION_AFFINE, until)
    except cv2.error:  # It raises when the pictures have too little in common to be aligned.
        return 0.0
    aligned = cv2.warpAffine(seen, warp, middle.shape[:2], flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
    return float(_unit(middle) @ _unit(aligned))

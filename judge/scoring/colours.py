"""Which colours a picture holds, read from its pixels. The model misses them in drawings."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from PIL.Image import Image

NAMES = {
    "red": "red červený",
    "orange": "orange oranžový",
    "yellow": "yellow žltý",
    "green": "green zelený",
    "blue": "blue modrý belasý",
    "purple": "purple violet fialový",
    "pink": "pink ružový",
    "brown": "brown hnedý",
    "black": "black čierny",
    "white": "white biely",
    "grey": "grey gray sivý šedý šedivý",
}
_BY_WORD = {word: colour for colour, words in NAMES.items() for word in words.split()}
# The share of the picture at which it is an even bet that people would name the colour.
# Outlines, shadows and highlights put some of the last few into any picture.
_NOTICED = {"black": 0.04, "white": 0.02, "grey": 0.04, "brown": 0.025, "orange": 0.02}
_NOTICED_OTHERWISE = 0.006
_STEEPNESS = 2.0
# In log odds: five times the share that is otherwise noticed, and a fifth of it.
_SHOWN = 3.2
_EXPECTED = 3.2
_FLAT = 0.45
_IN_A_DRAWING = 0.8
_IN_A_PHOTOGRAPH = 0.4
SIDE = 160


def colour_named(lemma: str) -> str | None:
    return _BY_WORD.get(lemma)


@dataclass(frozen=True)
class Palette:
    evidence: dict[str, float]
    """For each colour, the log odds that it takes enough of the picture to be noticed."""
    flatness: float
    """The share of pixels that are like their neighbours: near 1 in a drawing, whose colours are meant."""

    def probability(self, colour: str, head_start: float = 0) -> float:
        return 1 / (1 + math.exp(-self.evidence[colour] - head_start))

    def least_probability(self, colour: str, *, is_expected: bool) -> float:
        """A colour in the pixels counts in a drawing. A photograph has most, so there people decide.

        Less of it is needed where one of the card's things usually has it: orange, for small carrots.
        """
        return self.probability(colour, _EXPECTED * is_expected) * (
            _IN_A_DRAWING if self.flatness > _FLAT else _IN_A_PHOTOGRAPH
        )

    def probability_when_shown(self, colour: str) -> float:
        """For a close-up of the spot that a player points at, which must have much more of it."""
        return self.probability(colour, -_SHOWN)

    def signals(self, colour: str) -> dict[str, float]:
        pixels = min(max(self.evidence[colour], -4), 3)
        return {"pixels": pixels, "flat_pixels": pixels * self.flatness, "flatness": self.flatness}


def palette_of(image: Image) -> Palette:
    pixels = np.asarray(image.convert("HSV"), np.float32)
    rgb = np.asarray(image, np.int16)
    names = _name_pixels(pixels[..., 0] * 360 / 255, pixels[..., 1] / 255, pixels[..., 2] / 255)
    counted = _inside_patches(names) & ~_margin(rgb)
    # A small thing on a blank page is the whole picture.
    total = max(int(counted.sum()), names.size // 20, 1)
    evidence = {}
    for number, colour in enumerate(NAMES):
        share = np.sum(counted & (names == number)) / total
        evidence[colour] = _STEEPNESS * math.log((share + 1e-4) / _NOTICED.get(colour, _NOTICED_OTHERWISE))
    return Palette(evidence, float(np.mean((rgb == np.roll(rgb, 1, axis=1)).all(axis=2))))


def _name_pixels(hue: np.ndarray, saturation: np.ndarray, value: np.ndarray) -> np.ndarray:
    """The number of each pixel's colour in `NAMES`, or -1 for shades that people name differently."""
    pale = saturation < 0.12
    reddish = (hue < 14) | (hue >= 345)
    rules = [
        ("black", (value < 0.16) | ((value < 0.27) & (saturation < 0.4))),
        ("white", pale & (value > 0.86)),
        ("grey", pale | ((saturation < 0.2) & (value < 0.7))),
        ("pink", (reddish | (hue >= 310)) & (saturation < 0.5) & (value > 0.7)),
        ("brown", reddish & (saturation < 0.55)),
        ("red", reddish),
        ("brown", (hue < 48) & (value < 0.74)),
        (None, (hue < 42) & (saturation < 0.5)),
        ("orange", hue < 42),
        (None, (hue < 68) & ((saturation < 0.3) | (value < 0.6))),
        ("yellow", hue < 64),
        ("green", hue < 172),
        ("blue", hue < 252),
        ("purple", (hue < 310) | (value < 0.6)),
        ("pink", hue < 345),
    ]
    numbers = [list(NAMES).index(colour) if colour else -1 for colour, _ in rules]
    return np.select([where for _, where in rules], numbers, -1)


def _inside_patches(names: np.ndarray) -> np.ndarray:
    """Where two colours meet, blending makes a third that nobody sees."""
    return (names == np.roll(names, 1, axis=0)) & (names == np.roll(names, 1, axis=1))  # type: ignore[no-any-return]


def _margin(rgb: np.ndarray) -> np.ndarray:
    """The blank page around a lone thing, if there is one."""
    blank = np.abs(rgb - rgb[0, 0]).max(axis=2) < 8
    edge = np.concatenate([blank[0], blank[-1], blank[:, 0], blank[:, -1]])
    if edge.mean() < 0.9 or np.ptp(rgb[0, 0]) > 20:
        return np.zeros(blank.shape, bool)
    # Blank pixels with the thing on all four sides are part of it.
    reached = [
        np.flip(np.logical_and.accumulate(np.flip(blank, flip), axis), flip)
        for axis in (0, 1)
        for flip in ((), (axis,))
    ]
    return np.logical_or.reduce(reached)  # type: ignore[no-any-return]

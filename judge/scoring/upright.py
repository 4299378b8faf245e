"""Which way up a card is. Of a picture's four turns, the upright one lies furthest along one direction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from judge.documents import Format
from judge.scoring.calibration import FOLDER, read_fitted
from judge.scoring.vectors import VectorSource

if TYPE_CHECKING:
    from PIL.Image import Image

UPRIGHT = FOLDER / "upright.json"
# When so many cards all stand tall, or all wide, the rest are tried only that way, which halves the work.
_WITNESSES = 5
_OBLONG = 1.15


@dataclass(frozen=True)
class Upright:
    """How upright pictures differ from turned ones, in one picture model."""

    FORMAT: ClassVar = Format()

    model: str
    direction: list[float]


def turns_to_stand(pictures: Sequence[Image], vectors: VectorSource) -> list[int]:
    """For the cards of one table, the quarter turns clockwise. None are known for another picture model."""
    if _fitted().model != vectors.spec.key:
        return [0] * len(pictures)
    direction = np.array(_fitted().direction)
    turns = []
    shapes: list[str] = []
    for picture in pictures:
        ways = {quarters: picture.rotate(-90 * quarters, expand=True) for quarters in range(4)}
        if len(shapes) >= _WITNESSES and len(set(shapes)) == 1:
            ways = {quarters: way for quarters, way in ways.items() if _shape(way) == shapes[0]} or ways
        scores = {quarters: vectors.glance(way) @ direction for quarters, way in ways.items()}
        turns.append(max(scores, key=scores.__getitem__))
        shapes.append(_shape(ways[turns[-1]]))
    return turns


@cache
def _fitted() -> Upright:
    return read_fitted(UPRIGHT, Upright)


def _shape(picture: Image) -> str:
    if picture.height > _OBLONG * picture.width:
        return "tall"
    return "wide" if picture.width > _OBLONG * picture.height else "square"

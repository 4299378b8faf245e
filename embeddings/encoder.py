"""The one interface that every back end offers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

Vectors = NDArray[np.float32]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the picture."""


class Encoder(Protocol):
    """Gives one row of length 1 for each input. A row does not depend on the rest of its batch."""

    device: str

    def encode_texts(self, texts: Sequence[str]) -> Vectors: ...

    def encode_regions(self, image: Image, boxes: Sequence[Box]) -> Vectors: ...


def unit(vectors: NDArray[np.floating]) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def scaled(box: Box, width: int, height: int) -> tuple[int, int, int, int]:
    """The box in whole pixels or patches, and never empty."""
    left, top = min(round(box[0] * width), width - 1), min(round(box[1] * height), height - 1)
    return left, top, max(round(box[2] * width), left + 1), max(round(box[3] * height), top + 1)

"""The small network that sees cards on a table. `tools/finder` trains it, on made-up photographs alone.

For each cell of four pixels it gives the odds that the cell is in the middle of a card, the odds that this
card is face down, and how far the card reaches in each direction. It also draws the cards' edges.
"""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from cards.photo.geometry import Array, clockwise, crossings, is_card_shaped, lengths

FILE = Path(__file__).with_name("finder.onnx")
CELL = 4
EDGE_CELL = 2
RAY_UNIT = 24
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)
# The middle of a card, as a share of its sides. Middles never touch, even when cards do.
MIDDLE = 0.6
# The short sides, in pixels, of the cards that it was taught.
SMALLEST = 17
LARGEST = 90

_STRIDE = 32
# The network is unsure near a picture's edge, where a close-up's card is.
_MARGIN = 32
_SECTORS = 32
_INWARD = 0.2
_ALONG = np.linspace(0.08, 0.92, 24)
_ACROSS = np.linspace(-1, 1, 17)
# Every straight line through a strip of samples, by where it begins and ends.
_ENDS = np.array(list(product(range(len(_ACROSS)), repeat=2)))
_LINES = np.rint(_ENDS[:, :1] + (_ENDS[:, 1:] - _ENDS[:, :1]) * _ALONG).astype(int)

_running = threading.Lock()


@dataclass(frozen=True, eq=False)
class Sighting:
    """What may be a card. The numbers run from 0 to 1."""

    outline: Array
    on_edges: float
    in_middle: float
    face_down: float

    @property
    def sureness(self) -> float:
        return float((self.on_edges * self.in_middle) ** 0.5)


class Look:
    """What the network sees in a photograph shrunk by `scale`. Outlines are in unshrunk pixels."""

    def __init__(self, photo: Array, scale: float, *, twice: bool = False) -> None:
        self._scale = scale
        small = _shrunk(photo, scale)
        layers = _run(small)
        if twice:
            layers = (layers + _run(small, turned=True)) / 2
        rays_end = 2 + len(DIRECTIONS)
        self._middle = _chance(layers[0])
        self._face_down = _chance(layers[1])
        self._rays = np.exp(layers[2:rays_end]).transpose(1, 2, 0) * RAY_UNIT
        edges = layers[rays_end:].reshape(2, 2, *layers.shape[1:]).transpose(2, 0, 3, 1)
        self._edges = _chance(edges.reshape(2 * layers.shape[1], -1))

    def sightings(self) -> Iterator[Sighting]:
        """A card may be sighted twice: a lower bar finds faint cards, and a higher one parts close ones."""
        for bar in (0.2, 0.5, 0.8):
            count, patches = cv2.connectedComponents((self._middle > bar).astype(np.uint8), connectivity=4)
            for patch in range(1, count):
                rows, columns = np.nonzero(patches == patch)
                rough = self._reached(rows, columns) if len(rows) > 3 else None
                if rough is not None and is_card_shaped(rough) and SMALLEST < lengths(rough).min() < LARGEST:
                    yield self.near(self._enlarged(rough), 0.12)

    def near(self, outline: Array, reach: float) -> Sighting:
        """The outline with each side moved onto an edge, by at most `reach` of the card's width."""
        moved, on_edges = self._snapped((outline + 0.5) * self._scale - 0.5, reach)
        if not is_card_shaped(moved):
            return Sighting(outline, 0, 0, 0)
        in_middle = self._in_middle(self._middle, moved)
        return Sighting(self._enlarged(moved), on_edges, in_middle, self._in_middle(self._face_down, moved))

    def _enlarged(self, outline: Array) -> Array:
        return (outline + 0.5) / self._scale - 0.5

    def _reached(self, rows: Array, columns: Array) -> Array | None:
        """The four corners round the ends of these cells' rays."""
        cells = np.column_stack([columns, rows]) * CELL + (CELL - 1) / 2
        centre = cells.mean(axis=0)
        ends = (cells[:, None] + self._rays[rows, columns, :, None] * DIRECTIONS - centre).reshape(-1, 2)
        sectors = np.rint(np.arctan2(ends[:, 1], ends[:, 0]) * _SECTORS / (2 * np.pi)) % _SECTORS
        rim = np.array([np.median(ends[sectors == each], axis=0) for each in np.unique(sectors)], np.float32)
        hull = cv2.convexHull(rim)
        return clockwise(cv2.approxPolyN(hull, 4).reshape(-1, 2) + centre) if len(hull) > 4 else None

    def _snapped(self, outline: Array, reach: float) -> tuple[Array, float]:
        sides = np.roll(outline, -1, axis=0) - outline
        sizes = lengths(outline)
        outward = sides[:, ::-1] * (1, -1) / sizes[:, None] * sizes.min() * reach
        points = outline[:, None, None] + sides[:, None, None] * _ALONG[:, None, None]
        points = (points + outward[:, None, None] * _ACROSS[:, None] + 0.5) / EDGE_CELL - 0.5
        grid = points.reshape(-1, len(_ACROSS), 2).astype(np.float32)
        strips = cv2.remap(self._edges, grid, None, cv2.INTER_LINEAR).reshape(4, len(_ALONG), -1)
        on_lines = strips[:, np.arange(len(_ALONG)), _LINES].mean(axis=2)
        shifts = _ACROSS[_ENDS]
        # An edge further out is often the next card's.
        best = np.argmax(on_lines - (0.1 * shifts**2 + _INWARD * shifts).sum(axis=1), axis=1)
        shifts = shifts[best]
        moved = crossings(outline + outward * shifts[:, :1], outline + sides + outward * shifts[:, 1:])
        return moved, float(on_lines[np.arange(4), best].mean())

    @staticmethod
    def _in_middle(layer: Array, outline: Array) -> float:
        centre = outline.mean(axis=0)
        corners = (centre + (outline - centre) * MIDDLE * 0.8 - (CELL - 1) / 2) / CELL
        mask = np.zeros(layer.shape, np.uint8)
        cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), 1)
        return float(cv2.mean(layer, mask)[0])


@cache
def _network() -> cv2.dnn.Net:
    # OpenCV cannot open a path with diacritics on Windows.
    return cv2.dnn.readNetFromONNX(np.frombuffer(FILE.read_bytes(), np.uint8))


def _run(picture: Array, *, turned: bool = False) -> Array:
    """The network's layers. Showing it the picture `turned` upside down gives a second opinion."""
    below, beside = (_MARGIN + -side % _STRIDE for side in picture.shape[:2])
    padded = cv2.copyMakeBorder(picture, _MARGIN, below, _MARGIN, beside, cv2.BORDER_REPLICATE)
    with _running:
        _network().setInput(cv2.dnn.blobFromImage(cv2.flip(padded, -1) if turned else padded))
        layers: Array = _network().forward()[0].copy()
    if turned:
        rays = 2 + np.roll(np.arange(len(DIRECTIONS)), len(DIRECTIONS) // 2)
        edges = np.arange(len(layers) - 1, rays.max(), -1)
        layers = layers[[0, 1, *rays, *edges], ::-1, ::-1]
    return layers[:, _MARGIN // CELL :, _MARGIN // CELL :]


def _chance(log_odds: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), np.float32)


def _shrunk(picture: Array, scale: float) -> Array:
    """Halving is several times faster than averaging by another factor."""
    while scale < 0.25:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        scale *= 2
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

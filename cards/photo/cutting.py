"""Cutting cards out of a photograph, and a sheet for checking them."""

import io
import math
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cards.photo.finding import find_outlines, fitted
from cards.photo.geometry import Array, Plane
from cards.pictures import read_picture

# The judge sees 224 pixels of a card, and a phone shows about 450.
PHOTO_SIDE = 2000
CARD_SIDE = 640
# Cut just inside the outline, so that no strip of the table is left for the judge to see.
_INSET = 0.02
_MOST_GAIN = 1.6
_SHEET_CELL = 220
_SHEET_COLUMNS = 6
_SHEET_LABEL = 34

# Four (x, y) corners, clockwise from the card's top left, in fractions of the photograph's width and height.
Corners = tuple[tuple[float, float], ...]


class Photo:
    """A photograph of cards on a table. Raises `CardsError` if the file is no picture."""

    def __init__(self, content: bytes, name: str) -> None:
        image = read_picture(content, name, PHOTO_SIDE, roughly=True)
        self._pixels = np.asarray(image)
        self._size = np.array(image.size)

    def find(self) -> list[Corners]:
        """The cards in reading order, each the way up that is nearest to the photograph's."""
        return [self._corners(outline) for outline in find_outlines(self._pixels)]

    def fit(self, touched: Corners) -> Corners | None:
        """The card whose corners somebody touched, roughly and in any order. None if they enclose nothing."""
        outline = fitted(self._pixels, np.array(touched) * self._size)
        return None if outline is None else self._corners(outline)

    def cut(self, cards: Sequence[Corners]) -> list[Image.Image]:
        """Each card as if seen from straight above."""
        outlines = [np.array(corners) * self._size for corners in cards]
        if not outlines:
            return []
        plane = Plane.under(outlines, self._pixels.shape)
        return [self._straightened(outline, plane.shape_of(outline)) for outline in outlines]

    def preview(self, side: int) -> Image.Image:
        image = Image.fromarray(self._pixels)
        image.thumbnail((side, side))
        return image

    def _corners(self, outline: Array) -> Corners:
        return tuple((round(x, 4), round(y, 4)) for x, y in (outline / self._size).tolist())

    def _straightened(self, outline: Array, shape: float) -> Image.Image:
        longest = float(np.linalg.norm(outline - np.roll(outline, 1, axis=0), axis=1).max())
        width = max(round(longest * min(shape, 1)), 1)
        height = max(round(longest / max(shape, 1)), 1)
        frame = (np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (1 + 2 * _INSET) - _INSET) * (width, height)
        warp = cv2.getPerspectiveTransform(outline.astype(np.float32), frame.astype(np.float32))
        pixels = cv2.warpPerspective(self._pixels, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
        # Cards in the photographer's shadow come out grey, and the judge would take day for dusk.
        brightest = np.percentile(pixels[::4, ::4].max(axis=2), 99)
        card = Image.fromarray(
            cv2.convertScaleAbs(pixels, alpha=np.clip(240 / (brightest + 1), 1, _MOST_GAIN))
        )
        card.thumbnail((CARD_SIDE, CARD_SIDE))
        return card


def jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=92)
    return file.getvalue()


def contact_sheet(cards: Sequence[tuple[str, Image.Image]]) -> Image.Image:
    """Small copies of the cards, each under its label."""
    columns = min(len(cards), _SHEET_COLUMNS)
    row_height = _SHEET_CELL + _SHEET_LABEL
    sheet = Image.new("RGB", (columns * _SHEET_CELL, math.ceil(len(cards) / columns) * row_height), "#dde1e6")
    pen = ImageDraw.Draw(sheet)
    font = ImageFont.load_default(24)
    for index, (label, card) in enumerate(cards):
        row, column = divmod(index, columns)
        middle = column * _SHEET_CELL + _SHEET_CELL // 2
        small = card.copy()
        small.thumbnail((_SHEET_CELL - 16, _SHEET_CELL - 16))
        pen.text((middle, row * row_height + _SHEET_LABEL - 6), label, "black", font, anchor="ms")
        sheet.paste(small, (middle - small.width // 2, row * row_height + _SHEET_LABEL))
    return sheet

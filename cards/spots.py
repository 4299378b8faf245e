"""Spots on a card's picture: the close-up around one, and a chessboard's grid for naming them."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

    from cards.deck import Card

# Shares of the picture's width and height, from its top left.
Point = tuple[float, float]

COLUMNS = "ABCDEFGH"
ROWS = "12345678"
_DRAWN_SIDE = 1536
_INK = (35, 38, 45)
_GOLD = (255, 215, 95)


def middle_of(square: str) -> Point | None:
    """The middle of a square of the grid, or None if the text names none.

    >>> middle_of("c4")
    (0.3125, 0.4375)
    """
    name = square.upper()
    if len(name) != 2 or name[0] not in COLUMNS or name[1] not in ROWS:
        return None
    return (COLUMNS.index(name[0]) + 0.5) / len(COLUMNS), (ROWS.index(name[1]) + 0.5) / len(ROWS)


def square_at(point: Point) -> str:
    """The name of the grid's square that holds the point.

    >>> square_at((0.3, 1.0))
    'C8'
    """
    column = min(int(point[0] * len(COLUMNS)), len(COLUMNS) - 1)
    row = min(int(point[1] * len(ROWS)), len(ROWS) - 1)
    return COLUMNS[column] + ROWS[row]


def turned(point: Point, turns: int) -> Point:
    """Where the spot is once its picture has had that many quarter turns clockwise.

    >>> turned((0.25, 0.1), 1), turned((0.9, 0.25), -1)
    ((0.9, 0.25), (0.25, 0.1))
    """
    for _ in range(turns % 4):
        point = (round(1 - point[1], 9), point[0])
    return point


def box_around(point: Point, side: float, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """A square of `side` times the picture's width, moved inside it where the point is near an edge.

    >>> box_around((0.5, 1.0), 0.2, (100, 150))
    (40, 130, 60, 150)
    """
    width, height = size
    pixels = max(1, min(round(side * width), height))
    left = min(max(round(point[0] * width - pixels / 2), 0), width - pixels)
    top = min(max(round(point[1] * height - pixels / 2), 0), height - pixels)
    return left, top, left + pixels, top + pixels


def close_up(card: Card, point: Point, side: float) -> Image:
    picture = card.image(_DRAWN_SIDE)
    return picture.crop(box_around(point, side, picture.size))


def with_frame(picture: Image, point: Point, side: float) -> Image:
    """A copy that shows where the close-up would be."""
    from PIL import ImageDraw

    framed = picture.copy()
    box = box_around(point, side, picture.size)
    line = max(1, picture.width // 40)
    pen = ImageDraw.Draw(framed)
    pen.rectangle(box, outline=_INK, width=line * 2)
    pen.rectangle(box, outline=_GOLD, width=line)
    return framed


def with_grid(picture: Image, *, named: bool = False) -> Image:
    """A copy with the grid's lines; if `named`, each square has its name in a corner."""
    from PIL import ImageDraw

    gridded = picture.copy()
    pen = ImageDraw.Draw(gridded, "RGBA")
    wide = picture.width / len(COLUMNS)
    tall = picture.height / len(ROWS)
    for across, column in enumerate(COLUMNS):
        for down, row in enumerate(ROWS):
            left = round(across * wide)
            top = round(down * tall)
            pen.rectangle(
                (left, top, round((across + 1) * wide), round((down + 1) * tall)), outline=(*_INK, 110)
            )
            if named:
                corner = left + 3, top + 1
                pen.text(corner, column + row, _GOLD, font_size=16, stroke_width=2, stroke_fill=_INK)
    return gridded

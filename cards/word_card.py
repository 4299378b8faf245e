"""A card that bears a word in place of a picture."""

from __future__ import annotations

import textwrap
from functools import partial
from importlib.resources import files
from typing import TYPE_CHECKING

from cards.deck import Card, digest

if TYPE_CHECKING:
    from PIL.Image import Image

_INK = (30, 34, 42)
_LETTERS_IN_A_LINE = 14
# As shares of the side.
_LARGEST_LETTERS = 0.2
_ROOM = 0.84


def word_card(text: str) -> Card:
    """The text is drawn as large as it fits.

    >>> word_card("kuchyňa").image(64).size
    (64, 64)
    """
    return Card(text, "words", digest(f"word {text}".encode()), partial(_draw, text))


def _draw(text: str, side: int) -> Image:
    from PIL import Image, ImageDraw, ImageFont

    picture = Image.new("RGB", (side, side), "white")
    pen = ImageDraw.Draw(picture)
    lines = textwrap.fill(text, _LETTERS_IN_A_LINE, break_long_words=False)
    path = files("font_source_sans_pro") / "files" / "SourceSansPro-Bold.ttf"
    font = ImageFont.truetype(str(path), max(side * _LARGEST_LETTERS, 1))
    left, top, right, bottom = pen.multiline_textbbox((0, 0), lines, font)
    shrunk = font.size * min(1, side * _ROOM / max(right - left, bottom - top, 1))
    middle = (side / 2, side / 2)
    pen.multiline_text(
        middle, lines, _INK, font.font_variant(size=max(shrunk, 1)), anchor="mm", align="center"
    )
    return picture

"""The cards of a table in one picture, each under its number."""

import io
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont, ImageOps

_FELT = (23, 118, 111)
_PAPER = (255, 253, 247)
_INK = (51, 38, 63)
_SUN = (255, 201, 60)
_CREDIT_LENGTH = 450


@dataclass(frozen=True)
class Place:
    """A card that is `taken` is drawn faint, and keeps its place so that no number changes."""

    number: int
    png: bytes
    taken: bool = False


def card_side(cards: int, width: int) -> int:
    """How large each of so many cards is, in an overview of that width."""
    return max(1, round(width / _columns(cards) * 0.92))


def overview(places: Sequence[Place], width: int, credit: str = "") -> bytes:
    """A PNG. Numbers stand above the cards and hide nothing; there are no titles, which give words away."""
    columns = _columns(len(places))
    side = card_side(len(places), width)
    gap = (width - columns * side) / (columns + 1)
    band = round(side * 0.17)
    row_height = band + side + gap
    small = max(10, width // 90)
    lines = textwrap.wrap(credit[:_CREDIT_LENGTH], round(width / small * 1.8))
    cards_height = math.ceil(len(places) / columns) * row_height + gap

    picture = Image.new("RGB", (width, round(cards_height + len(lines) * small * 1.5)), _FELT)
    for index, place in enumerate(places):
        row, column = divmod(index, columns)
        corner = (round(gap + column * (side + gap)), round(gap + row * row_height))
        picture.paste(_numbered(place, side, band), corner)
    pen = ImageDraw.Draw(picture)
    for index, line in enumerate(lines):
        top = cards_height + (index * 1.5 - 0.3) * small
        pen.text((width / 2, top), line, _PAPER, _font("Regular", small), anchor="ma")
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _columns(cards: int) -> int:
    return math.ceil(math.sqrt(cards))


def _numbered(place: Place, side: int, band: int) -> Image.Image:
    card = Image.new("RGB", (side, band + side), _SUN)
    card.paste(ImageOps.pad(Image.open(io.BytesIO(place.png)), (side, side), color=_PAPER), (0, band))
    ImageDraw.Draw(card).text((side / 2, band / 2), str(place.number), _INK, _font("Bold", band), anchor="mm")
    return Image.blend(card, Image.new("RGB", card.size, _FELT), 0.8) if place.taken else card


def _font(weight: str, size: int) -> ImageFont.FreeTypeFont:
    file = files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.ttf"
    return ImageFont.truetype(str(file), size)

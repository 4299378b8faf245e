"""The four pictures among which a pupil chooses: which they are, and one card that shows them all."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from cards import Card
from cards.builtin.art import DECK
from cards.deck import digest
from judge.quiz.art import art_card

if TYPE_CHECKING:
    from PIL.Image import Image

LETTERS = "ABCD"
WRONG_PICTURES = Path(__file__).with_name("wrong_pictures.tsv")
_INK = (70, 76, 88)
_RULE = (200, 204, 212)


@cache
def wrong_pictures() -> dict[tuple[str, str], tuple[str, ...]]:
    """By a word's id in the bank and its own picture, three that the judge has found it not to fit."""
    rows = (line.split("\t") for line in WRONG_PICTURES.read_text("utf-8").splitlines() if line[0] != "#")
    return {(word, right): tuple(wrong) for word, right, *wrong in rows}


@lru_cache(maxsize=2048)  # Every request from a phone goes over all the tasks of its paper.
def card_of_four(codes: tuple[str, ...]) -> Card:
    """A single image, so that no address or name says which picture is which."""
    cards = [art_card(code) for code in codes]
    fingerprint = digest(" ".join(card.fingerprint for card in cards).encode())
    return Card(fingerprint, DECK, fingerprint, partial(_draw, cards))


def _draw(cards: Sequence[Card], side: int) -> Image:
    from PIL import Image, ImageDraw, ImageFont

    sheet = Image.new("RGB", (side, side), "white")
    pen = ImageDraw.Draw(sheet)
    half = side // 2
    margin = half // 30
    font = ImageFont.truetype(
        str(files("font_source_sans_pro") / "files" / "SourceSansPro-Bold.ttf"), max(1, half // 7)
    )
    for place, (card, letter) in enumerate(zip(cards, LETTERS, strict=True)):
        left = place % 2 * half
        top = place // 2 * half
        sheet.paste(card.image(max(1, half - 2 * margin)), (left + margin, top + margin))
        pen.text((left + half // 16, top + half // 40), letter, _INK, font)
    for line in ((half, 0, half, side), (0, half, side, half)):
        pen.line(line, _RULE, max(1, side // 320))
    return sheet

"""Stock words, which fit many cards of any deck, and how well each must fit a card to mark it out.

`python -m evaluation.stock` finds them, with the built-in cards standing for decks in general. A word marks
out the cards where its evidence is strongest, and any other picture whose evidence is as strong: 13 cards at
most, and down to 4 for a word that is true nearly everywhere, because a slip is free and could be repeated.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import ClassVar

from judge.documents import Format
from judge.scoring.calibration import FOLDER, read_fitted

STOCK_WORDS = FOLDER / "stock-words.json"


@dataclass(frozen=True)
class Bars:
    """The log odds that a word has to beat. None means that it is not wide enough to need a bar."""

    listed: list[float | None]
    """On a card that lists its things: for text that can mean one wide word, two, or more."""
    unlisted: float | None


@dataclass(frozen=True)
class StockWords:
    FORMAT: ClassVar = Format()

    bars: dict[str, dict[str, Bars]]
    """By language and word."""

    def count(self, forms: Iterable[str], language: str) -> int:
        return len(self.bars.get(language, {}).keys() & forms)

    def bar(self, form: str, language: str, senses: int, *, is_listed: bool) -> float:
        """`building` is also a form of `build`. Its senses share the cards that one word may have."""
        if bars := self.bars.get(language, {}).get(form):
            found = bars.listed[:senses][-1] if is_listed else bars.unlisted
            if found is not None:
                return found
        return -math.inf


@cache
def stock_words() -> StockWords:
    return read_fitted(STOCK_WORDS, StockWords)

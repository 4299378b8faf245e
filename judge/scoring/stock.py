"""Stock words, which fit many cards of any deck, and how well each must fit a card to mark it out.

`python -m evaluation.stock` finds them, with the built-in cards standing for decks in general.
"""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar

from judge.documents import Format
from judge.scoring.calibration import FOLDER, read_fitted

STOCK_WORDS = FOLDER / "stock-words.json"


@dataclass(frozen=True)
class StockWords:
    """By language and word, the log odds to beat: on a card that lists its things, and on any other."""

    FORMAT: ClassVar = Format()

    bars: dict[str, dict[str, tuple[float, float]]]

    def marks_out(self, form: str, language: str, log_odds: float, *, is_listed: bool) -> bool:
        bars = self.bars.get(language, {}).get(form)
        return bars is None or log_odds > bars[0 if is_listed else 1]


@cache
def stock_words() -> StockWords:
    return read_fitted(STOCK_WORDS, StockWords)

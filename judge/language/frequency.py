"""How common a form is, from wordfreq."""

import math
from collections.abc import Iterator
from functools import cache

from judge.language.data import locate
from judge.language.index import Index, compiled
from judge.language.text import fold


def zipf(code: str, text: str) -> float:
    """The Zipf frequency of one form: 3 is once in a million words, 6 once in a thousand, 0 unlisted."""
    rarest = min(listed_spellings(code, fold(piece)).get(piece, 0.0) for piece in text.split("-"))
    # wordfreq lists no hyphenated words. One is taken to be ten times rarer than its rarest piece.
    return round(rarest - ("-" in text), 2) if rarest else 0.0


def listed_spellings(code: str, key: str) -> dict[str, float]:
    """The Zipf of each form that people write, word or not, that is `key` without its diacritics."""
    fields = (field.rpartition("|") for field in _frequencies(code).get(key) or ())
    return {text: float(value) for text, _, value in fields}


@cache
def _frequencies(code: str) -> Index:
    def read() -> Iterator[tuple[str, str]]:
        from wordfreq import get_frequency_dict

        for text, share in get_frequency_dict(code).items():
            yield fold(text), f"{text}|{math.log10(share) + 9:.2f}"

    return compiled(f"frequencies-{code}", [locate(f"wordfreq/data/small_{code}.msgpack.gz")], read)

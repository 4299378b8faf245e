"""How common a form is, from wordfreq. Importing this module is slow."""

import math
from collections import defaultdict
from functools import cache

from wordfreq import get_frequency_dict

from judge.language.text import fold


def zipf(code: str, text: str, wordlist: str = "best") -> float:
    """The Zipf frequency of one form: 3 is once in a million words, 6 once in a thousand, 0 unlisted."""
    # wordfreq's own function would tokenise the text first and cache 100,000 answers.
    frequencies = _frequencies(code, wordlist)
    share = min(frequencies.get(piece, 0.0) for piece in text.split("-"))
    # It lists no hyphenated words. One is taken to be ten times rarer than its rarest piece.
    return round(math.log10(share) + 9 - ("-" in text), 2) if share else 0.0


def listed_spellings(code: str, key: str) -> list[str]:
    """The forms that people write, words or not, that are `key` without their diacritics."""
    return [key] * (key in _frequencies(code, "best")) + _accented(code).get(key, [])


@cache
def _frequencies(code: str, wordlist: str) -> dict[str, float]:
    return get_frequency_dict(code, wordlist)


@cache
def _accented(code: str) -> dict[str, list[str]]:
    spellings = defaultdict(list)
    for text in _frequencies(code, "best"):
        if (key := fold(text)) != text:
            spellings[key].append(text)
    return dict(spellings)

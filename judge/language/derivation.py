"""Guessing the word that another was made from: `psík` from `pes`, `plávanie` from `plávať`."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_SHORTEST_BASE = 3


def base_words(lemma: str, language: str) -> Iterator[str]:
    """Likeliest first. Most guesses are no words at all, so the caller must look them up."""
    for ending, replacements in _rules(language):
        if match := ending.search(lemma):
            guesses = (lemma[: match.start()] + match.expand(each.strip("-")) for each in replacements)
            yield from (guess for guess in guesses if len(guess) >= _SHORTEST_BASE)


@cache
def _rules(language: str) -> list[tuple[re.Pattern[str], list[str]]]:
    lines = (Path(__file__).parent / language / "derivation.txt").read_text("utf-8").splitlines()
    rules = (line.split() for line in lines if line and not line.startswith("#"))
    return [(re.compile(f"{ending}$"), replacements) for ending, *replacements in rules]

"""Guessing the word that another was made from: `psík` from `pes`, `osedlaný` from `sedlať`."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_SHORTEST_BASE = 3
# A prefix, the aspect and a reflexive: `povyskakovať` is three steps from `skákať`.
_MOST_VERB_STEPS = 3

_Rule = tuple[re.Pattern[str], list[str]]


def base_words(lemma: str, language: str) -> Iterator[str]:
    """Likeliest first. Most guesses are no words at all, so the caller must look them up.

    >>> "sedlať" in base_words("osedlaný", "sk")
    True
    """
    derived_from = list(_guesses([lemma], _rules(language, "derivation")))
    yield from derived_from
    latest = [lemma, *derived_from]
    tried = set(latest)
    for _ in range(_MOST_VERB_STEPS):
        guesses = dict.fromkeys(_guesses(latest, _rules(language, "verbs")))
        latest = [guess for guess in guesses if guess not in tried]
        tried.update(latest)
        yield from latest


def is_verb(lemma: str, language: str) -> bool:
    """Whether the word is an infinitive, in a language whose verbs come in families."""
    return any(pattern.search(lemma) for pattern, _ in _rules(language, "verbs")[:1])


def _guesses(words: Iterable[str], rules: list[_Rule]) -> Iterator[str]:
    for word in words:
        for pattern, replacements in rules:
            if match := pattern.search(word):
                guesses = (word[: match.start()] + match.expand(each.strip("-")) for each in replacements)
                yield from (guess.replace("_", " ") for guess in guesses if len(guess) >= _SHORTEST_BASE)


@cache
def _rules(language: str, name: str) -> list[_Rule]:
    lines = (Path(__file__).parent / language / f"{name}.txt").read_text("utf-8").splitlines()
    rules = (line.split() for line in lines if line and not line.startswith("#"))
    return [(re.compile(ending.replace("_", " ") + "$"), replacements) for ending, *replacements in rules]

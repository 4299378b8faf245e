"""Several answers written together, in a cell or in a pupil's field."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from cards.spreadsheet import split_items
from judge.errors import BadInputError
from judge.language import MAX_WORD_LENGTH, Language
from judge.messages import message
from judge.quiz.targets import small_words
from judge.scoring.concepts import knowledge

# What is left after so many stays one answer, which is then too long.
MOST_SPLITS = 100
_LONGEST_PHRASE = 3


@dataclass(frozen=True)
class Split:
    """If a text was parted `at_spaces`, its writer may have meant a phrase, and should be told."""

    words: list[str]
    at_spaces: bool


def split_answers(text: str, language: Language, letter: str | None) -> Split:
    """At punctuation, bullets and numbering; and as `split_by_letter` says."""
    items = split_items(text, MOST_SPLITS)
    words = [word for item in items for word in split_by_letter(item, language, letter)]
    return Split(words, len(words) > len(items))


def split_by_letter(text: str, language: Language, letter: str | None) -> list[str]:
    """Split at a space or "and" only where every part starts with the letter. A known phrase stays whole."""
    if not letter or not 1 < len(text.split()) <= MOST_SPLITS or _is_known(text, language):
        return [text]
    conjunctions = message(language.code, "sheets.conjunctions").replace(" ", "|")
    parts = re.split(rf"\s+(?:{conjunctions}|&)\s+", text.strip(), flags=re.IGNORECASE)
    if not all(_starts_with(letter, part, language) for part in parts):
        return [text]
    return [word for part in parts for word in _at_spaces(part, language, letter)]


def _at_spaces(text: str, language: Language, letter: str) -> list[str]:
    tokens = text.split()
    pieces = []
    while tokens:
        sizes = range(min(len(tokens), _LONGEST_PHRASE), 1, -1)
        size = next((size for size in sizes if _is_known(" ".join(tokens[:size]), language)), 1)
        pieces.append(" ".join(tokens[:size]))
        del tokens[:size]
    # In `pes pri plote`, the preposition shows that the words belong together.
    small = small_words(language.code)
    fits = all(_starts_with(letter, piece, language) and piece.lower() not in small for piece in pieces)
    return pieces if fits else [text]


def _starts_with(letter: str, text: str, language: Language) -> bool:
    """As the judge hears it, which takes `zaba` for Ž."""
    try:
        reading = language.read(text, letter)
    except BadInputError:
        return False
    return reading.problem != "wrong_letter" and reading.letter is not None


def _is_known(phrase: str, language: Language) -> bool:
    """Whether it is a listed phrase, a word typed apart (`blue bell`), or a thing and what it is like."""
    if len(phrase) > MAX_WORD_LENGTH:
        return False
    words = phrase.lower().split()
    lemmas = [language.lemma(word) for word in words]
    for spelling in map(" ".join, (words, lemmas, [*words[:-1], lemmas[-1]])):
        if spelling in _phrases(language.code) or knowledge().knows(spelling, language.code):
            return True
    if [_describes(lemma, language) for lemma in lemmas] == [True, False]:
        return True
    joined = "".join(words)
    return language.zipf(joined) > 0 and language.read(joined).problem is None


def _describes(lemma: str, language: Language) -> bool:
    """Whether it is an adjective, going by its ending or by how the knowledge table mostly uses it."""
    if any(f"-{lemma[-size:]}" in _phrases(language.code) for size in (1, 2, 3)):
        return True
    uses = list(knowledge().mentions(lemma, language.code).relations.values())
    return "is" not in uses and uses.count("colour") + uses.count("trait") > len(uses) / 2


@cache
def _phrases(code: str) -> frozenset[str]:
    lines = (files("judge.language") / code / "phrases.txt").read_text("utf-8").splitlines()
    return frozenset(phrase for line in lines if not line.startswith("#") for phrase in line.split(", "))

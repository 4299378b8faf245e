"""Reading the bank's topic files, and finding a word in them. docs/bank.md gives their format."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cards.builtin.art import code_of
from judge.errors import BadInputError
from judge.language.text import could_mean, fold, tidy
from judge.messages import Message
from judge.quiz import symbols

LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")
PARTS = ("noun", "verb", "adjective", "adverb", "preposition", "pronoun", "conjunction", "number", "phrase")
FOLDER = Path(__file__).with_name("words")
# The languages of a line's first fields, and of its ages.
_COLUMNS = ("en", "sk")
_OPENMOJI_EXTRA = re.compile("E[0-9A-F]{3}")


@dataclass(frozen=True, eq=False)
class Entry:
    """One sense. Each mapping is by language.

    `written` is the usual word as it is printed, such as `Monday`. `answers` are the words for the sense,
    the usual one first, tidied as typed answers are. `names` add those that are right only for its picture.
    By its age in `ages`, half of the native speakers understand the usual word. `cefr` is the English word's.

    `emoji` and `symbol` are art codes, of OpenMoji and of Mulberry, or empty. If the entry is not `nameable`,
    its picture can be chosen for the word but would not be named so, as a lizard for `reptile`.
    """

    topic: str
    part: str
    written: Mapping[str, str]
    answers: Mapping[str, tuple[str, ...]]
    names: Mapping[str, tuple[str, ...]]
    ages: Mapping[str, float]
    cefr: str
    emoji: str = ""
    symbol: str = ""
    nameable: bool = False

    @property
    def id(self) -> str:
        """The usual words, such as `cow/krava`."""
        return "/".join(self.answers[language][0] for language in _COLUMNS)

    @property
    def art(self) -> str:
        """The code of a picture that can be drawn on this computer, or nothing."""
        return self.emoji or (self.symbol if self.symbol and symbols.installed() else "")


@cache
def entries() -> tuple[Entry, ...]:
    return tuple(each for path in sorted(FOLDER.glob("*.txt")) for each in read_topic(path))


def entry(id: str) -> Entry:
    """Raises `KeyError` for an id that the bank does not have.

    >>> entry("fridge/chladnička").answers["en"]
    ('fridge', 'refrigerator')
    """
    return _by_id()[id]


def lookup(text: str, language: str) -> list[Entry]:
    """The senses of a word or phrase, likeliest first. Diacritics may be left out; forms are not reduced.

    >>> [each.id for each in lookup("Stol", "sk")]
    ['table/stôl']
    """
    typed = tidy(text)
    alike = _by_letters(language).get(fold(typed), [])
    exact = [each for answer, each in alike if answer == typed]
    return list(dict.fromkeys(exact or [each for answer, each in alike if could_mean(typed, answer)]))


def read_topic(path: Path) -> Iterator[Entry]:
    part = ""
    for number, whole_line in enumerate(path.read_text("utf-8-sig").splitlines(), 1):
        line = whole_line.strip()
        if not line or line.startswith("#"):
            continue
        if line.startswith("["):
            part = line.strip("[]")
            continue
        try:
            yield _entry(line, path.stem, part)
        except ValueError:
            problem = Message("bank.bad_line", file=path.name, number=number, line=line)
            raise BadInputError(problem) from None


def _entry(line: str, topic: str, part: str) -> Entry:
    fields = [field.strip() for field in line.split("|")]
    ages, cefr, *rest = fields[len(_COLUMNS) :]
    listed = {
        language: [word.strip() for word in field.split(",")]
        for language, field in zip(_COLUMNS, fields, strict=False)
    }
    names = {language: tuple(map(tidy, words)) for language, words in listed.items()}
    if part not in PARTS or cefr not in LEVELS or len(rest) > 1:
        raise ValueError(line)
    if not all(map(all, names.values())) or any(words[0].startswith("(") for words in listed.values()):
        raise ValueError(line)
    picture = "".join(rest)
    emoji, symbol = _art_codes(picture.removeprefix("~"))
    return Entry(
        topic=topic,
        part=part,
        written={language: words[0] for language, words in listed.items()},
        answers={
            language: tuple(tidy(word) for word in words if not word.startswith("("))
            for language, words in listed.items()
        },
        names=names,
        ages=dict(zip(_COLUMNS, map(float, ages.split()), strict=True)),
        cefr=cefr,
        emoji=emoji,
        symbol=symbol,
        nameable=bool(picture) and not picture.startswith("~"),
    )


def _art_codes(picture: str) -> tuple[str, str]:
    """An OpenMoji code and a Mulberry one, of which one at least is empty."""
    if not picture:
        return "", ""
    if picture.isascii() and not _OPENMOJI_EXTRA.fullmatch(picture):
        return "", symbols.PREFIX + picture
    return code_of(picture), ""


@cache
def _by_id() -> dict[str, Entry]:
    return {each.id: each for each in entries()}


@cache
def _by_letters(language: str) -> dict[str, list[tuple[str, Entry]]]:
    """Answers with their entries. A sense that has the answer as its usual word leads, then the easier."""
    pairs = [(answer, each) for each in entries() for answer in each.answers[language]]
    pairs.sort(
        key=lambda pair: (pair[0] != pair[1].answers[language][0], pair[1].cefr, pair[1].ages[language])
    )
    found: dict[str, list[tuple[str, Entry]]] = {}
    for answer, each in pairs:
        found.setdefault(fold(answer), []).append((answer, each))
    return found

"""A unit: the words that a teacher has taught, each with a picture. Some come ready-made."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from cards import Card, Deck
from cards.builtin.art import art_named
from judge.decks import ALL_PICTURES
from judge.decks.library import ARRIVING_SECONDS, Library
from judge.errors import BadInputError, NotFoundError, own_errors
from judge.language import clean, get_language
from judge.language.text import fold
from judge.messages import Message
from judge.quiz.art import art_card
from judge.quiz.bank import Entry
from judge.quiz.bank.ready import ready_lists
from judge.quiz.forms import Task, quiz_format
from judge.quiz.kinds.naming import naming_task
from judge.quiz.quizzes import refusal, unknown
from judge.quiz.targets import read_targets
from judge.scoring.concepts import knowledge
from judge.store import quizzes
from judge.store.database import Database

MAX_UNITS = 500
MOST_PICTURES = 12
# The language in which the built-in art is named.
_ART_LANGUAGE = "en"


@dataclass(frozen=True)
class UnitWord:
    """`targets` are the right answers by language.

    Its picture is built-in `art`, a `picture` of the library, or else a `card` of a `deck`. Beside a
    `picture`, those two only say where it was taken from.
    """

    targets: Mapping[str, tuple[str, ...]]
    art: str = ""
    deck: str = ""
    card: str = ""
    picture: str = ""

    def find_card(self, find_deck: Callable[[str], Deck]) -> Card:
        if self.art or not self.picture:
            with own_errors():
                return art_card(self.art) if self.art else find_deck(self.deck).card(self.card)
        if card := find_deck(ALL_PICTURES).picture(self.picture):
            return card
        word = next(iter(self.targets.values()))[0]
        raise NotFoundError(Message("library.unit_picture_erased", word=word), code="unknown_picture")


@dataclass(frozen=True)
class Unit:
    """`title` is by language. A `ready` one comes with the program, has a CEFR `level`, and is fixed."""

    FORMAT: ClassVar = quiz_format("unit")

    id: str
    title: Mapping[str, str]
    words: tuple[UnitWord, ...]
    ready: bool = False
    level: str = ""

    def tasks(self, language: str, find_deck: Callable[[str], Deck]) -> list[Task]:
        """Each is named by its target, which is also what a teacher may type in a file of answers."""
        tasks = []
        for word in self.words:
            if targets := word.targets.get(language):
                card = word.find_card(find_deck)
                deck = ALL_PICTURES if word.picture else word.deck
                task = replace(naming_task(card, word.targets), unit=self.id)
                tasks.append(replace(task, card=targets[0], art=word.art, deck="" if word.art else deck))
        if not tasks:
            raise BadInputError(Message("quiz.error_unit_language", language=language), code="no_targets")
        return tasks


class Units:
    """One owner's units, and the ready ones."""

    def __init__(self, database: Database, owner: str, find_deck: Callable[[str], Deck]) -> None:
        self._database = database
        self._owner = owner
        self._find_deck = find_deck

    def all(self) -> list[Unit]:
        with quizzes.reading(self._database, self._owner) as records:
            own = records.find(quizzes.units, Unit)
        return [*sorted(own, key=lambda unit: sorted(unit.title.values())), *ready_units()]

    def tasks(self, names: str | Sequence[str], language: str) -> list[Task]:
        """Those of one unit or of several, each named by its id or its title. A word is asked once."""
        units = self.all()
        tasks: dict[str, Task] = {}
        for name in [names] if isinstance(names, str) else names:
            for task in _named(units, name).tasks(language, self._find_deck):
                tasks.setdefault(task.card, task)
        return list(tasks.values())

    def save(self, unit: Unit) -> Unit:
        with quizzes.reading(self._database, self._owner) as records:
            before = [word for old in records.find(quizzes.units, Unit, id=unit.id) for word in old.words]
        unit = replace(unit, words=tuple(self._pointed(_cleaned(word), before) for word in unit.words))
        for language in {language for word in unit.words for language in word.targets}:
            _check_distinct(unit.tasks(language, self._find_deck))
        with quizzes.writing(self._database, self._owner) as records:
            if len({unit.id, *records.values(quizzes.units, "id")}) > MAX_UNITS:
                raise refusal("too_many_units", most=MAX_UNITS)
            records.put(quizzes.units, unit, id=unit.id)
        return unit

    def _pointed(self, word: UnitWord, before: Sequence[UnitWord]) -> UnitWord:
        """With the picture that its deck and card now name, unless it was saved with one `before`."""
        source = (word.deck, word.card, word.picture)
        if (
            word.art
            or not word.card
            or (word.picture and source in [(w.deck, w.card, w.picture) for w in before])
        ):
            return word
        try:
            card = replace(word, picture="").find_card(self._find_deck)
        except NotFoundError:
            if word.picture:
                return word
            raise
        if not card.things:
            Library(self._database, self._owner).adopt(card, seconds=ARRIVING_SECONDS)
        return replace(word, picture="" if card.things else card.fingerprint)

    def delete(self, unit_id: str) -> None:
        with quizzes.writing(self._database, self._owner) as records:
            if not records.remove(quizzes.units, id=unit_id):
                raise unknown("unit")


def ready_units() -> tuple[Unit, ...]:
    """Made afresh each time, since the symbols may have been added meanwhile."""

    def word(entry: Entry) -> UnitWord:
        art = entry.art if entry.nameable else ""
        return UnitWord(entry.names if art else entry.answers, art)

    units = (
        Unit(r.id, r.title, tuple(map(word, r.entries)), ready=True, level=r.level) for r in ready_lists()
    )
    return tuple(unit for unit in units if all(word.art for word in unit.words))


def pictures_for(text: str, language: str) -> list[str]:
    """Built-in art that may show a word, likeliest first."""
    tongue = get_language(language)
    word = clean(text)
    spellings = list(dict.fromkeys([word, *(lemma for w in tongue.read(word).words for lemma in w.lemmas)]))
    ready = [w for unit in ready_units() for w in unit.words if {*spellings} & {*w.targets[tongue.code]}]
    concepts = [each for spelling in spellings for each in knowledge().named(spelling, tongue.code)]
    if tongue.code == _ART_LANGUAGE:
        names = spellings
    else:
        names = [
            name
            for each in spellings
            for name in knowledge().translations(each, tongue.code, _ART_LANGUAGE)[:3]
        ]
    names = [*names, *(concept.name(_ART_LANGUAGE) for concept in concepts)]
    codes = [each.art for each in ready]
    codes += [
        code for loosely in (False, True) for name in names for code in art_named(name, loosely=loosely)
    ]
    return list(dict.fromkeys(codes))[:MOST_PICTURES]


def _named(units: Sequence[Unit], name: str) -> Unit:
    wanted = fold(name.casefold())
    for unit in units:
        if wanted in (fold(text.casefold()) for text in (unit.id, *unit.title.values())):
            return unit
    raise unknown("unit")


def _cleaned(word: UnitWord) -> UnitWord:
    """With clean targets, under the languages' own codes."""
    answers = read_targets(word.targets).answers
    if not answers:
        raise BadInputError(Message("errors.empty_word"), code="empty_word")
    targets = {language: tuple(map(clean, listed)) for language, listed in answers.items()}
    return replace(word, targets=targets)


def _check_distinct(tasks: Sequence[Task]) -> None:
    for index, task in enumerate(tasks):
        for other in tasks[:index]:
            if task.card == other.card or task.fingerprint == other.fingerprint:
                raise BadInputError(
                    Message("quiz.error_unit_twice", one=other.card, other=task.card), code="bad_unit"
                )

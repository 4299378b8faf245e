"""A unit: the words that were taught, each with a picture or a translation. Some are ready-made."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from rapidfuzz.distance import Prefix

from cards import Card, Deck
from cards.spreadsheet import named
from cards.word_card import word_card
from judge.decks import ALL_PICTURES
from judge.decks.library import ARRIVING_SECONDS, Library
from judge.errors import BadInputError, NotFoundError, own_errors
from judge.language import LANGUAGES, clean, get_language
from judge.language.text import fold, letters, tidy
from judge.messages import Message
from judge.quiz.art import art_card, is_missing
from judge.quiz.bank import Entry
from judge.quiz.bank.ready import ready_lists
from judge.quiz.forms import Task, quiz_format
from judge.quiz.kinds.naming import GAP, naming_task
from judge.quiz.quizzes import refusal, unknown
from judge.quiz.targets import as_written, part_in_bank, read_targets, with_capitals
from judge.store import quizzes
from judge.store.database import Database

MAX_UNITS = 500
MAX_TITLE = 100


@dataclass(frozen=True)
class UnitWord:
    """A word of a unit. Its picture is built-in `art`, a `picture` of the library, or else a `card` of a
    `deck`. With none, it is asked by its translation."""

    targets: Mapping[str, tuple[str, ...]]
    """The right answers by language, the main one first."""
    art: str = ""
    """The code of a built-in picture, or empty."""
    deck: str = ""
    """The deck of `card`, or empty."""
    card: str = ""
    """A card's id, or empty. Beside a `picture`, it only says where that was taken from."""
    picture: str = ""
    """The id of a picture in the library, or empty."""
    part: str = ""
    """Its part of speech; empty where that is not known."""

    @classmethod
    def of_sense(cls, sense: Entry) -> UnitWord:
        if sense.nameable and sense.art:
            return cls(sense.names, sense.art, part=part_in_bank(sense))
        return cls(sense.answers, part=part_in_bank(sense))

    @property
    def has_picture(self) -> bool:
        return not is_missing(self.art) if self.art else bool(self.picture or self.card)

    def clue(self, language: str) -> str:
        """The translation that asks for it, if any. Where each would spell the answer, the word with gaps."""
        other = get_language(language).translated_into
        translations = self.targets.get(other, ())
        answers = set(map(letters, self.targets[language]))
        if clue := next((text for text in translations if letters(text) not in answers), ""):
            return as_written({**self.targets, other: [clue]}, other)
        return _with_gaps(as_written(self.targets, language)) if translations else ""

    def written(self) -> UnitWord:
        """To be shown, with `Monday` for `monday`. It is saved alike either way."""
        targets = {code: (as_written(self.targets, code), *own[1:]) for code, own in self.targets.items()}
        return replace(self, targets=targets)

    def with_capitals(self, sources: Mapping[str, str]) -> UnitWord:
        """With each main answer's capitals in the text that it was read from, unless the bank has its own."""
        targets = dict(self.targets)
        for code, (main, *others) in self.targets.items():
            if as_written(self.targets, code) == main:
                targets[code] = (with_capitals(main, sources.get(code, "")), *others)
        return replace(self, targets=targets)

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
    """Words that were taught together, from which naming quizzes are made."""

    FORMAT: ClassVar = quiz_format("unit")

    id: str
    """What a new quiz gives as `unit`."""
    title: Mapping[str, str]
    """By language."""
    words: tuple[UnitWord, ...]
    """Its words, in order."""
    ready: bool = False
    """It comes with the program, and cannot be changed."""
    level: str = ""
    """A ready unit's CEFR level; otherwise empty."""

    def tasks(self, language: str, find_deck: Callable[[str], Deck]) -> list[Task]:
        """Each is named by its target, which is also what a teacher may type in a file of answers."""
        words = [word for word in self.words if language in word.targets]
        if not words:
            raise BadInputError(Message("quiz.error_unit_language", language=language), code="no_targets")
        tasks = []
        for word in words:
            if word.has_picture:
                deck = "" if word.art else ALL_PICTURES if word.picture else word.deck
                task = replace(naming_task(word.find_card(find_deck), word.targets), art=word.art, deck=deck)
            elif clue := _distinct_clue(word, words, language):
                task = replace(naming_task(word_card(clue), word.targets), clue=clue)
            else:
                continue
            tasks.append(replace(task, card=tidy(word.targets[language][0]), unit=self.id, part=word.part))
        return _numbered(tasks)

    def written(self) -> Unit:
        return replace(self, words=tuple(word.written() for word in self.words))

    def not_asked(self, language: str) -> list[str]:
        """The words that have neither a picture on this computer nor a translation."""
        words = (word for word in self.words if language in word.targets and not word.has_picture)
        return [as_written(word.targets, language) for word in words if not word.clue(language)]

    def notes(self, language: str) -> list[Message]:
        bare = self.not_asked(language)
        return [Message("units.not_asked", words=named(bare, quoted=False))] if bare else []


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
        tasks: dict[str, Task] = {}
        for unit in self._named(names):
            for task in unit.tasks(language, self._find_deck):
                tasks.setdefault(task.card, task)
        if not tasks:
            raise BadInputError(Message("units.nothing_to_ask"), code="no_targets")
        return list(tasks.values())

    def notes(self, names: str | Sequence[str], language: str) -> list[Message]:
        return [note for unit in self._named(names) for note in unit.notes(language)]

    def _named(self, names: str | Sequence[str]) -> list[Unit]:
        units = self.all()
        found = [_find(units, name) for name in ([names] if isinstance(names, str) else names)]
        if not all(found):
            raise unknown("unit")
        return list(filter(None, found))

    def add(self, title: str, words: Sequence[UnitWord], *, replacing: bool = False) -> Unit:
        """A new unit. One of the owner's that has this title is replaced only on request."""
        title = " ".join(title.split())
        if not title.isprintable() or not 0 < len(title) <= MAX_TITLE:
            raise BadInputError(Message("units.bad_title", most=MAX_TITLE), code="bad_unit")
        old = _find([unit for unit in self.all() if not unit.ready], title)
        if old and not replacing:
            raise BadInputError(Message("units.exists", title=title), code="bad_unit")
        return self.save(
            Unit(old.id if old else secrets.token_hex(8), dict.fromkeys(LANGUAGES, title), tuple(words))
        )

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


def ready_units() -> list[Unit]:
    """They gain pictures when the symbols are installed."""
    return [
        Unit(each.id, each.title, tuple(map(UnitWord.of_sense, each.entries)), ready=True, level=each.level)
        for each in ready_lists()
    ]


def _find(units: Sequence[Unit], name: str) -> Unit | None:
    wanted = fold(name.casefold())
    names = ((unit, text) for unit in units for text in (unit.id, *unit.title.values()))
    return next((unit for unit, text in names if fold(text.casefold()) == wanted), None)


def _with_gaps(word: str) -> str:
    """Every second letter is hidden, but not the last of several.

    >>> _with_gaps("hotel"), _with_gaps("park"), _with_gaps("WC")
    ('h_t_l', 'p_rk', 'W_')
    """
    hidden = range(1, max(len(word) - 1, 2), 2)
    return "".join(GAP if place in hidden and sign.isalpha() else sign for place, sign in enumerate(word))


def _distinct_clue(word: UnitWord, words: Sequence[UnitWord], language: str) -> str:
    """Where two words have one translation, each shows as much of its start as tells them apart."""
    clue = word.clue(language)
    target = tidy(word.targets[language][0])
    other = get_language(language).translated_into
    by_clue = (each for each in words if not each.has_picture)
    sharing = (each for each in by_clue if tidy(clue) in map(tidy, each.targets.get(other, ())))
    rivals = {tidy(each.targets[language][0]) for each in sharing} - {target}
    if not rivals:
        return clue
    shared = max(Prefix.similarity(target, rival) for rival in rivals)
    return f"{clue} ({target[: min(shared + 1, len(target) - 1)]}…)"


def _numbered(tasks: Sequence[Task]) -> list[Task]:
    """A word's second sense is the card `orange-2`."""
    seen: Counter[str] = Counter()
    numbered = []
    for task in tasks:
        seen[task.card] += 1
        numbered.append(replace(task, card=f"{task.card}-{seen[task.card]}") if seen[task.card] > 1 else task)
    return numbered


def _cleaned(word: UnitWord) -> UnitWord:
    """With clean targets, under the languages' own codes."""
    read = read_targets(word.targets)
    if not read.answers:
        raise BadInputError(Message("errors.empty_word"), code="empty_word")
    targets = {language: tuple(map(clean, listed)) for language, listed in read.answers.items()}
    sources = {get_language(code).code: " ".join(own[:1]) for code, own in word.targets.items()}
    return replace(word, targets=targets, part=read.part or word.part).with_capitals(sources)


def _check_distinct(tasks: Sequence[Task]) -> None:
    """One picture cannot ask for two words."""
    firsts: dict[str, Task] = {}
    for task in tasks:
        other = firsts.setdefault(task.fingerprint, task)
        if other is not task and not task.clue:
            problem = Message("units.same_picture", one=other.card, other=task.card.removesuffix("-2"))
            raise BadInputError(problem, code="bad_unit")

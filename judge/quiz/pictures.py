"""The pictures of stored forms. One that is gone gets a stand-in, since results never need it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import PureWindowsPath
from typing import NoReturn

from cards import Card, Deck, builtin_deck
from judge.errors import NotFoundError, RefusedError
from judge.messages import Message
from judge.quiz.forms import Form, Task


@dataclass(frozen=True)
class StandIn(Card):
    """A card that is known by its name and fingerprint, and cannot be drawn."""

    @classmethod
    def of(cls, task: Task, deck: str) -> Card:
        return cls(task.card, deck, task.fingerprint, _refuse, task.title, targets=task.targets)


def pictures_of(forms: Sequence[Form], name: str, find_deck: Callable[[str], Deck]) -> Deck:
    """A deck in which each task of the forms finds a card. `name` is the deck of tasks that name none."""

    @cache
    def deck_named(name: str) -> Deck:
        try:
            return find_deck(name)
        except NotFoundError:
            return Deck(name, ())

    tasks = [task for form in forms for task in form.tasks]
    decks = [builtin_deck() if task.art else deck_named(task.deck or name) for task in tasks]
    found = [task.picture_in(deck) for task, deck in zip(tasks, decks, strict=True)]
    if all(found) and not any(task.deck for task in tasks):
        return decks[0]
    cards = {task.card: card or StandIn.of(task, name) for task, card in zip(tasks, found, strict=True)}
    return Deck(name, tuple(cards.values()), " ".join(dict.fromkeys(deck.credit for deck in decks)).strip())


def drawable(cards: Sequence[Card]) -> Sequence[Card]:
    """The same cards. Raises if one is a stand-in."""
    if any(isinstance(card, StandIn) for card in cards):
        _refuse()
    return cards


def deck_name(source: str) -> str:
    """A form from the command line names a folder, which the service knows by its last part alone."""
    return PureWindowsPath(source).name


def _refuse(_side: int = 0) -> NoReturn:
    raise RefusedError(Message("quiz.error_deck_changed"), code="deck_changed")

"""The pictures of stored forms, in their deck or else in the library.

One that is gone gets a stand-in, since results never need it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NoReturn

from cards import Card, Deck, builtin_deck
from cards.deck import id_key
from judge.decks import ALL_PICTURES
from judge.decks.lists import AllPictures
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
    plain = [task for task in tasks if not task.art and not task.deck]
    main = deck_named(name) if plain else Deck(name, ())
    if not all(task.picture_in(main) for task in plain) and isinstance(
        own := deck_named(ALL_PICTURES), AllPictures
    ):
        main = own.decks.holding(name, {task.fingerprint for task in plain}) or main  # It may be renamed.
    decks = [builtin_deck() if task.art else deck_named(task.deck) if task.deck else main for task in tasks]
    found = [task.picture_in(deck) for task, deck in zip(tasks, decks, strict=True)]
    if all(found) and not any(task.deck for task in tasks):
        return decks[0]
    # The rest of the deck is there for a parallel form.
    cards = {id_key(card.id): card for card in main.cards} if len(plain) == len(tasks) else {}
    for task, card in zip(tasks, found, strict=True):
        kept = card or task.picture_in(deck_named(ALL_PICTURES))
        cards[id_key(task.card)] = replace(kept, id=task.card) if kept else StandIn.of(task, name)
    return Deck(name, tuple(cards.values()), " ".join(dict.fromkeys(deck.credit for deck in decks)).strip())


def drawable(cards: Sequence[Card]) -> Sequence[Card]:
    """The same cards. Raises if one is a stand-in."""
    if any(isinstance(card, StandIn) for card in cards):
        _refuse()
    return cards


def _refuse(_side: int = 0) -> NoReturn:
    raise RefusedError(Message("quiz.error_deck_changed"), code="deck_changed")

"""The picture library, decks as lists of its pictures, and folders. This module opens any of them by name."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from cards import Card, Deck, UnknownCardError, builtin_deck, folder_deck, picture_card
from cards.deck import number_in
from judge.decks.names import folder_named, named_folders, short_name
from judge.errors import BadInputError, NotFoundError, StoreError, own_errors
from judge.messages import Message
from judge.store import HOUSEHOLD, open_database
from judge.store.location import database_url, glance, has_database

if TYPE_CHECKING:
    from judge.decks.library import Library

DEFAULT_DECK = "default"
# The deck of a card that was photographed at a real table.
PHOTOGRAPHED = "photographed"
# In place of a deck's name: the library as a whole.
ALL_PICTURES = ":pictures"


def load_deck(name_or_folder: str | Path = DEFAULT_DECK) -> Deck:
    """The built-in deck, a folder of pictures or its short name, or a deck that was made in the browser."""
    if own := own_deck(name_or_folder):
        return own
    folder = deck_folder(name_or_folder)
    with own_errors():
        return builtin_deck() if folder is None else _recognised(folder_deck(folder))


def household_library() -> Library:
    from judge.decks.library import Library

    return Library(open_database(), HOUSEHOLD)


def own_deck(name: str | Path) -> Deck | None:
    """The household's deck of that name in the library. A folder that is here, or so named, comes first."""
    if isinstance(name, Path) or name == DEFAULT_DECK or os.path.isdir(os.path.expanduser(name)):  # noqa: PTH111, PTH112
        return None
    if not has_database() or Path(name).is_absolute() or name in named_folders():
        return None
    from judge.decks.lists import OwnDecks

    decks = OwnDecks(household_library())
    if (deck := decks.find(name)) or short_name(name) in named_folders():
        return deck
    # `Ema's pictures` is hard to type in a shell, and `ema-s-pictures` is not.
    alike = [each for each in decks.names() if short_name(each) == short_name(name) != ""]
    return decks.find(alike[0]) if len(alike) == 1 and Path(name).name == name else None


def _recognised(deck: Deck) -> Deck:
    """The database's libraries are slow to load, so a glance first shows whether any picture is there."""
    if not database_url():
        known = glance("SELECT fingerprint FROM library_fingerprints WHERE owner = ?", HOUSEHOLD)
        if not any(deck.picture(fingerprint) for (fingerprint,) in known):
            return deck
    with suppress(StoreError):  # A folder plays without the database, and saving will say what is wrong.
        return household_library().recognised(deck)
    return deck


def deck_folder(name_or_folder: str | Path) -> Path | None:
    """None for the built-in deck. A folder that is here comes before a short name."""
    if name_or_folder == DEFAULT_DECK:
        return None
    path = Path(os.path.expanduser(name_or_folder))  # noqa: PTH111 (Path's own raises on `~nobody`)
    if isinstance(name_or_folder, Path) or path.name != name_or_folder or os.path.isdir(path):  # noqa: PTH112
        return path
    if folder := folder_named(name_or_folder):
        return folder
    if os.path.lexists(path):
        return path
    raise BadInputError(Message("deck.no_such_folder", name=name_or_folder[:200]), code="bad_picture")


def deck_source(name_or_folder: str | Path) -> str:
    """What to store, so that `load_deck` finds the same deck later and from any folder."""
    if own := own_deck(name_or_folder):
        return own.name
    folder = deck_folder(name_or_folder)
    return DEFAULT_DECK if folder is None else str(folder.resolve())


def deck_label(source: str) -> str:
    """What `deck_source` gave, perhaps on another computer, without the way to a folder."""
    path = PureWindowsPath(source)
    return path.name if path.is_absolute() or source.startswith("/") else source


def find_card(deck: Deck, text: str) -> Card:
    """The card with this id or printed number. If those are two cards, neither is guessed."""
    number = number_in(text) or 0
    numbered = deck.numbered(number)
    try:
        with own_errors():
            named = deck.card(text)
    except NotFoundError:
        if numbered:
            return numbered
        if number in deck.gone:
            raise _no_number(deck, number) from None
        raise
    printed_on = numbered.id if numbered else deck.gone.get(number, named.id)
    if named.id == str(number) and printed_on != named.id:
        raise BadInputError(
            Message("deck.ambiguous_number", number=number, printed_on=printed_on, other=named.number),
            code="ambiguous_card",
        )
    return named


def id_or_number(deck: Deck, named: int | str) -> int | str:
    """How a program names a card: text is an id in any letter case, or if no card has that id, a number."""
    if isinstance(named, int):
        return named
    try:
        return deck.card(named).id
    except UnknownCardError:
        return number_in(named) or named


def card_in(deck: Deck, named: int | str) -> Card:
    """The card that a program names by its id or its printed number."""
    meant = id_or_number(deck, named)
    with own_errors():
        card = deck.card(meant) if isinstance(meant, str) else deck.numbered(meant)
    if card is None:
        raise _no_number(deck, int(meant))
    return card


def _no_number(deck: Deck, number: int) -> NotFoundError:
    fault = Message("service.unknown_number", deck=deck.name, number=number)
    if number in deck.gone:
        fault = Message("deck.card_gone", number=number, card=deck.gone[number], deck=deck.name)
    return NotFoundError(fault, code="unknown_card")


def load_picture(source: str | Path | bytes, name: str | None = None) -> Card:
    """One picture, from a file or from its bytes, as a card."""
    with own_errors():
        return picture_card(source if isinstance(source, bytes) else Path(source).expanduser(), name)

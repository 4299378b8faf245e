"""The household's games, for the commands that list, replay or resume them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cli.options import open_deck
from judge.errors import NotFoundError
from judge.messages import Message
from judge.store import HOUSEHOLD, open_database
from judge.store.location import has_database

if TYPE_CHECKING:
    from cards import Deck
    from judge.play.archive import Archive
    from judge.play.online.room import Room
    from judge.play.summary import Listed


def open_archive() -> Archive:
    """The database's libraries load slowly, so a new game does without this."""
    from judge.play.archive import Archive

    return Archive(open_database(), HOUSEHOLD)


def saved_matches() -> list[Listed]:
    """The one played last comes first."""
    return open_archive().matches() if has_database() else []


def find_match(matches: list[Listed], number: int) -> Listed:
    """The latest one of the game with that number."""
    for match in matches:
        if match.number == number:
            return match
    raise NotFoundError(Message("solo.no_such_game", number=number))


def deck_of(room: Room, archive: Archive) -> Deck:
    name = room.options.deck
    return open_deck(room.folder) if room.folder else archive.uploaded_deck(name) or open_deck(name)

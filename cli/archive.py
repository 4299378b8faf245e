"""The household's games, for the commands that list, replay or resume them."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from cli.options import open_deck
from cli.output import printable
from judge.decks import deck_label
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message, message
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
    """Raises `BadInputError` if nothing is left of it."""
    from judge.decks.lists import OwnDecks
    from judge.play.real_cards import game_deck

    name = room.options.deck
    try:
        named = (
            open_deck(room.folder) if room.folder else OwnDecks(archive.library).find(name) or open_deck(name)
        )
    except BadInputError:
        if room.folder or not room.pictures:
            raise
        named = None
    return game_deck(room, named, archive.library)


def listed(match: Listed, language: str) -> str:
    """Its line in a list of games."""
    return printable(f"{match.number:>4}  {when(match)}  {described(match, language)}")


def when(match: Listed) -> str:
    return f"{datetime.fromtimestamp(match.played):%Y-%m-%d %H:%M}"


def described(match: Listed, language: str) -> str:
    def say(key: str, **values: object) -> str:
        return message(language, f"solo.{key}", **values)

    game = match.summary
    if not game.seats:
        return say("list_unreadable")
    scores = []
    for seat in game.seats:
        level = f" ({say(f'level_{seat.computer}')})" if seat.computer else ""
        scores.append(f"{seat.name}{level} {seat.square}/{game.length}")
    parts = [
        game.day and say("list_daily", day=game.day),
        game.deck not in ("", "default") and say("list_deck", deck=deck_label(game.deck)),
        ", ".join(scores),
        say("list_finished" if game.finished else "list_unfinished", turn=game.turns),
        game.hints and message(language, "play.daily_hints", count=game.hints),
        not match.has_moves and say("list_only_result"),
    ]
    return f"{game.language}  {'; '.join(part for part in parts if part)}"

"""The games kept on this computer, and the format in which they are kept."""

from __future__ import annotations

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from game import Game, SavedGameError, Settings, storage
from game.events import Event
from judge import documents
from judge.errors import BadInputError, own_errors
from judge.language import get_language
from judge.messages import Message
from judge.play.advice import Hint
from judge.play.daily import Challenge
from judge.play.log import read_entries
from judge.play.summary import Summary
from judge.store import HOUSEHOLD, open_database
from judge.store.location import database_url, default_file

if TYPE_CHECKING:
    from judge.store.saved_games import SavedGames


@dataclass(frozen=True)
class Agreed:
    """A game without its events. `format` is the version of these settings and of those events."""

    settings: Settings
    format: int = storage.FORMAT


@dataclass(frozen=True)
class Heading:
    """What is stored of a game besides its log. `model` and `judge_url` are None for the default judge."""

    FORMAT: ClassVar = documents.Format()

    game: Agreed
    daily: bool
    ui_language: str
    model: str | None
    judge_url: str | None


@dataclass(frozen=True)
class Listed:
    """`played` is the time of the latest move. A game that cannot be read has no summary."""

    number: int
    name: str | None
    played: float
    summary: Summary | None


@dataclass(frozen=True)
class SavedGame:
    """`model` and `judge_url` are None for the default judge."""

    number: int
    game: Game
    hints: tuple[Hint, ...]
    ui_language: str
    model: str | None
    judge_url: str | None


class Archive:
    """Nothing is opened or created until it is needed, because the database's libraries load slowly.

    Any call may raise `StoreError`.
    """

    def __init__(self) -> None:
        self._store: SavedGames | None = None
        self._opening = threading.Lock()

    @property
    def store(self) -> SavedGames:
        with self._opening:
            if self._store is None:
                from judge.store.saved_games import SavedGames

                self._store = SavedGames(open_database(), HOUSEHOLD)
            return self._store

    @property
    def is_new(self) -> bool:
        """Whether there is no database yet, so that reading it would only make one."""
        with suppress(OSError):  # Opening it will say what is wrong.
            return not database_url() and not default_file().exists()
        return False

    def games(self) -> list[Listed]:
        """The one played last comes first."""
        if self.is_new:
            return []
        return [
            Listed(row.number, row.name, row.played, read_summary(row.summary)) for row in self.store.rows()
        ]

    def load(self, number: int) -> SavedGame:
        """A game that `games` has listed. Raises `BadInputError` if it is damaged or from a newer release."""
        heading_text, texts = self.store.read(number)
        try:
            with own_errors():
                return _saved_game(number, documents.read(json.loads(heading_text), Heading), texts)
        except (BadInputError, ValueError) as error:
            cause = error.message if isinstance(error, BadInputError) else Message("play.saved_damaged")
            raise BadInputError(
                Message("solo.unreadable", number=number, cause=cause), code="bad_save"
            ) from None


def daily_name(day: object, language: str) -> str:
    return f"daily {day} {language}"


def _saved_game(number: int, heading: Heading, texts: list[str]) -> SavedGame:
    if heading.game.format > storage.FORMAT:
        raise SavedGameError("newer")
    entries = read_entries(texts)
    events = [entry for entry in entries if isinstance(entry, Event)]
    hints = tuple(entry for entry in entries if isinstance(entry, Hint))
    game = (Challenge if heading.daily else Game).restore(heading.game.settings, events)
    return SavedGame(
        number, game, hints, get_language(heading.ui_language).code, heading.model, heading.judge_url
    )


def read_summary(text: str) -> Summary | None:
    try:
        return documents.read(json.loads(text), Summary)
    except (BadInputError, ValueError):
        return None

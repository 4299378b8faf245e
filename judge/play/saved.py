"""The games kept on this computer, and the format in which they are kept."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any

from game import Game, SavedGameError, storage
from game.events import Event
from judge.errors import BadInputError
from judge.language import get_language
from judge.play.advice import Hint
from judge.play.daily import Challenge
from judge.play.summary import Seat, Summary
from judge.store import HOUSEHOLD, open_database
from judge.store.location import database_url, default_file

if TYPE_CHECKING:
    from judge.store.saved_games import SavedGames

FORMAT = 1


@dataclass(frozen=True)
class Listed:
    """`played` is the time of the latest move. A game that cannot be read has no summary."""

    number: int
    name: str | None
    played: float
    summary: Summary | None


@dataclass(frozen=True)
class SavedGame:
    """`model` and `judge_url` are None for the default judge. `moves` counts events and hints."""

    number: int
    game: Game
    hints: tuple[Hint, ...]
    ui_language: str
    model: str | None
    judge_url: str | None
    moves: int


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

    def games(self) -> list[Listed]:
        """The one played last comes first."""
        if not database_url():
            with suppress(OSError):  # Opening it will say what is wrong.
                if not default_file().exists():
                    return []
        return [Listed(row.number, row.name, row.played, _summary(row.summary)) for row in self.store.rows()]

    def load(self, number: int) -> SavedGame:
        """A game that `games` has listed. Raises `BadInputError` if it is damaged or from a newer release."""
        heading_text, log = self.store.read(number)
        with _reading(number):
            heading = json.loads(heading_text)
            if heading["format"] > FORMAT:
                raise SavedGameError("This game was saved by a newer wordjudge; upgrade to open it.")
            moves = [json.loads(move) for move in log]
            events = [move for move in moves if move["type"] != "hint"]
            hints = tuple(Hint(**_known(Hint, move)) for move in moves if move["type"] == "hint")
            game = (Challenge if heading["daily"] else Game).from_dict({**heading["game"], "events": events})
            ui_language = get_language(heading["ui_language"]).code
            return SavedGame(
                number, game, hints, ui_language, heading["model"], heading["judge_url"], len(log)
            )


def daily_name(day: object, language: str) -> str:
    return f"daily {day} {language}"


def write_heading(game: Game, ui_language: str, model: str | None, judge_url: str | None) -> str:
    return json.dumps(
        {
            "format": FORMAT,
            "game": {"format": storage.FORMAT, "settings": storage.settings_to_dict(game.settings)},
            "daily": isinstance(game, Challenge),
            "ui_language": ui_language,
            "model": model,
            # An address with a password in it is not written down.
            "judge_url": None if "@" in (judge_url or "") else judge_url,
        }
    )


def write_moves(moves: Sequence[Event | Hint]) -> list[str]:
    return [
        json.dumps(
            {"type": "hint", **asdict(move)} if isinstance(move, Hint) else storage.event_to_dict(move)
        )
        for move in moves
    ]


def write_summary(summary: Summary) -> str:
    return json.dumps({"format": FORMAT, **asdict(summary)})


def _summary(text: str) -> Summary | None:
    try:
        data = json.loads(text)
        data["seats"] = [Seat(**_known(Seat, seat)) for seat in data["seats"]]
        return Summary(**_known(Summary, data)) if data["format"] <= FORMAT else None
    except (ValueError, TypeError, KeyError):
        return None


def _known(kind: type[Any], data: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: data[field.name] for field in fields(kind) if field.name in data}


@contextmanager
def _reading(number: int) -> Iterator[None]:
    try:
        yield
    except (SavedGameError, ValueError, TypeError, LookupError) as error:
        cause = error if isinstance(error, SavedGameError) else "The saved game is damaged."
        raise BadInputError(
            f"Game {number}: {cause} Other games are not affected.", code="bad_save"
        ) from None

"""A match as it is stored: its events and hints in one sequence, each of which counts as one change."""

import threading
from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from game import Game, storage
from game.events import Event
from judge.play.advice import Hint
from judge.play.narration import Line, Narrator

LOG_LINES = 500
_HINT = "hint"

Document = dict[str, Any]


@dataclass(frozen=True)
class Match:
    game: Game
    hints: tuple[Hint, ...] = ()

    @classmethod
    def undealt(cls, settings: Document) -> "Match":
        saved = {"format": storage.FORMAT, "settings": settings, "events": []}
        return cls(Game.replay(storage.read_game(saved)[0]))

    @property
    def changes(self) -> int:
        return len(self.game.events) + len(self.hints)

    def change_of_event(self, index: int) -> int:
        """Changes are numbered from 1."""
        return index + 1 + bisect_right(self.hints, index, key=lambda hint: hint.event)

    def after(self, changes: Sequence[Event | Hint]) -> "Match":
        events = [change for change in changes if isinstance(change, Event)]
        hints = [change for change in changes if isinstance(change, Hint)]
        return Match(self.game.after(*events), (*self.hints, *hints))


def to_document(change: Event | Hint) -> Document:
    return {"type": _HINT, **asdict(change)} if isinstance(change, Hint) else storage.event_to_dict(change)


def from_document(document: Document) -> Event | Hint:
    if document["type"] != _HINT:
        return storage.event_from_dict(document)
    return Hint(**{name: value for name, value in document.items() if name != "type"})


class Replay:
    """As much of a match as this process has read, so that a request costs only what is new to it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.match: Match | None = None
        self._logs: dict[str, _Log] = {}

    def lines(self, match: Match, language: str) -> list[tuple[int, Line]]:
        """The latest narration up to `match`, each line with the number of its change."""
        with self.lock:
            if language not in self._logs:
                self._logs[language] = _Log(match, language)
            return self._logs[language].up_to(match)


class _Log:
    def __init__(self, match: Match, language: str) -> None:
        self.game, self.hints, self.ui_language = match.game, match.hints, language
        self._narrator = Narrator(self)
        self._lines: deque[tuple[int, Line]] = deque(maxlen=LOG_LINES)
        self._hints_told = 0

    def up_to(self, match: Match) -> list[tuple[int, Line]]:
        if match.changes > Match(self.game, self.hints).changes:
            self.game, self.hints = match.game, match.hints
        for line in self._narrator.news():
            self._hints_told += line.kind == "hint"
            self._lines.append((line.event + 1 + self._hints_told, line))
        return [(change, line) for change, line in self._lines if change <= match.changes]

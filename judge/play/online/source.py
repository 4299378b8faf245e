"""What it takes to show games, whether they are in the database or in a terminal's memory."""

import random
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from cards import Deck
from judge.errors import JudgeUnavailableError
from judge.messages import Message
from judge.play.log import Log
from judge.play.narration import Line, Narrator
from judge.play.online.loaded import LoadedGame
from judge.play.session import Session
from judge.store.games import OvertakenError

T = TypeVar("T")

_REPLAYS_IN_MEMORY = 1024
_LOG_LINES = 500
_ATTEMPTS = 100


class _Replay:
    """As much of a match as this process has read and told, so that a request costs only what is new."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.log: Log | None = None
        self._told: dict[str, tuple[Narrator, deque[Line]]] = {}

    def lines(self, log: Log, language: str) -> list[Line]:
        with self.lock:
            if language not in self._told:
                self._told[language] = Narrator(log, language), deque(maxlen=_LOG_LINES)
            narrator, lines = self._told[language]
            lines += narrator.news(log)
            return [line for line in lines if line.number <= log.size]


class GameSource(ABC):
    """Any method may block."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self.clock = clock
        self._replays = lru_cache(_REPLAYS_IN_MEMORY)(lambda game_id, created, match: _Replay())

    @abstractmethod
    def find(self, game_id: str) -> LoadedGame:
        """Its events may be left unread: this is enough to check a token."""

    @abstractmethod
    def deck(self, loaded: LoadedGame) -> Deck: ...

    @abstractmethod
    def session(self, loaded: LoadedGame) -> Session: ...

    @abstractmethod
    def note_host(self, loaded: LoadedGame) -> None: ...

    @abstractmethod
    def host_away_in(self, loaded: LoadedGame) -> float: ...

    def attempt(self, game_id: str, work: Callable[[LoadedGame], T]) -> T:
        """Run `work` on the latest game, and again whenever somebody else changed that first."""
        for attempt in range(_ATTEMPTS):
            try:
                return work(self.find(game_id))
            except OvertakenError:
                time.sleep(random.uniform(0, attempt / 500))
        raise JudgeUnavailableError(Message("play.error_busy"), code="busy")

    def lines(self, loaded: LoadedGame, language: str) -> list[Line]:
        """The latest narration of a game that has a session."""
        assert loaded.log
        return self._replay(loaded).lines(loaded.log, language)

    def _replay(self, loaded: LoadedGame) -> _Replay:
        # A challenge that is erased and begun again has the same id.
        return self._replays(loaded.stored.id, loaded.stored.created, loaded.room.match)

"""What this process remembers of an online match between requests."""

import threading
from collections import deque

from judge.play.log import Log
from judge.play.narration import Line, Narrator

LOG_LINES = 500


class Replay:
    """As much of a match as this process has read, so that a request costs only what is new to it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.log: Log | None = None
        self._narrations: dict[str, _Narration] = {}

    def lines(self, log: Log, language: str) -> list[tuple[int, Line]]:
        """The latest narration up to `log`, each line with the number of its entry."""
        with self.lock:
            if language not in self._narrations:
                self._narrations[language] = _Narration(log, language)
            return self._narrations[language].up_to(log)


class _Narration:
    def __init__(self, log: Log, language: str) -> None:
        self.game, self.hints, self.ui_language = log.game, log.hints, language
        self._narrator = Narrator(self)
        self._lines: deque[tuple[int, Line]] = deque(maxlen=LOG_LINES)
        self._hints_told = 0

    def up_to(self, log: Log) -> list[tuple[int, Line]]:
        if log.size > len(self.game.events) + len(self.hints):
            self.game, self.hints = log.game, log.hints
        for line in self._narrator.news():
            self._hints_told += line.kind == "hint"
            self._lines.append((line.event + 1 + self._hints_told, line))
        return [(number, line) for number, line in self._lines if number <= log.size]

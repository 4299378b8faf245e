"""What this process remembers of an online match between requests."""

import threading
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from judge.messages import message
from judge.play.advice import Hint
from judge.play.log import Log, Notice
from judge.play.narration import Line, Narrator
from judge.play.online.view import LogLine
from judge.play.pairs import about_people

LOG_LINES = 500


@dataclass(frozen=True)
class Told:
    """A line about entry `number` of the log. With `only_for`, those who play another pawn read `instead`."""

    number: int
    line: Line
    only_for: int | None = None
    instead: str = ""

    def read_by(self, pawns: Collection[int], base: int) -> LogLine:
        if self.only_for is None or self.only_for in pawns:
            return LogLine(base + self.number, self.line.kind, self.line.text)
        return LogLine(base + self.number, "info", self.instead)


class Replay:
    """As much of a match as this process has read, so that a request costs only what is new to it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.log: Log | None = None
        self._narrations: dict[str, _Narration] = {}

    def lines(self, log: Log, language: str) -> list[Told]:
        """The latest narration up to `log`."""
        with self.lock:
            if language not in self._narrations:
                self._narrations[language] = _Narration(log, language)
            return self._narrations[language].up_to(log)


class _Narration:
    def __init__(self, log: Log, language: str) -> None:
        self.game = log.game
        self.hints = log.hints
        self.ui_language = language
        self._narrator = Narrator(self)
        self._lines: deque[Told] = deque(maxlen=LOG_LINES)
        self._entries_told = 0

    def up_to(self, log: Log) -> list[Told]:
        if log.size > self._entries_told:
            self.game = log.game
            self.hints = log.hints
            self._lines += sorted(self._news(log), key=lambda told: told.number)
            self._entries_told = log.size
        return [told for told in self._lines if told.number <= log.size]

    def _news(self, log: Log) -> Iterator[Told]:
        asides = [(number, aside) for number, aside in log.numbered_asides() if number > self._entries_told]
        hints = iter([(number, aside) for number, aside in asides if isinstance(aside, Hint)])
        for line in self._narrator.news():
            yield (
                self._hint(*next(hints), line)
                if line.kind == "hint"
                else Told(log.number_of_event(line.event), line)
            )
        for number, aside in asides:
            if isinstance(aside, Notice):
                key = f"play.notice_{aside.kind}" if aside.name else "play.notice_first_host"
                yield Told(
                    number, Line(aside.event - 1, "info", message(self.ui_language, key, name=aside.name))
                )

    def _hint(self, number: int, hint: Hint, line: Line) -> Told:
        if not hint.private:
            return Told(number, line)
        pawn = self.game.settings.pawns[hint.pawn]
        instead = about_people(pawn.people, self.ui_language, "play.hint_taken", name=pawn.name)
        return Told(number, line, hint.pawn, instead)

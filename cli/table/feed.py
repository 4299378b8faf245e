"""The story of the game: verdicts with their reasons, and moves."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from itertools import groupby

from rich.style import Style
from rich.text import Text

from cli.output import printable
from cli.table.colours import BAD, GOLD, GOOD, PANEL, QUIET, TEXT
from cli.table.label import Label
from game import events
from judge.play.narration import Narrator
from judge.play.session import Session

KEPT = 200
_RULINGS = (events.Judged, events.Decided, events.Overruled)
_MARKS = {
    "accepted": ("✓", GOOD),
    "refused": ("✗", BAD),
    "unsure": ("?", GOLD),
    "slip": ("!", GOLD),
    "round": ("■", TEXT),
    "move": ("▸", TEXT),
    "result": ("★", GOLD),
    "hint": ("»", GOLD),
    "tip": ("»", GOLD),
}


@dataclass(frozen=True)
class _Entry:
    mark: Text
    text: Text
    claim: int | None


class Feed(Label):
    """The newest lines that fit, or those up to the verdict that people have chosen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._entries: deque[_Entry] = deque(maxlen=KEPT)
        self.follow(session)

    def follow(self, session: Session) -> None:
        self._session = session
        self._narrator = Narrator(session.log, session.ui_language)
        self._chosen: int | None = None
        self._entries.clear()

    def add(self, sentence: str) -> None:
        """A line that is no part of the game's record, such as a tip."""
        self._append([("tip", sentence)], None)

    def catch_up(self, chosen: int | None) -> None:
        for entry, lines in groupby(self._narrator.news(self._session.log), key=lambda line: line.entry):
            claim = entry.claim if isinstance(entry, _RULINGS) else None
            self._append([(line.kind, line.text) for line in lines], claim)
        if chosen != self._chosen:
            self._chosen = chosen
            self._changed()

    def _append(self, lines: list[tuple[str, str]], claim: int | None) -> None:
        # One paragraph for each event, so that its consequences do not push a verdict off a small screen.
        text = Text(" ").join(Text(printable(line), _MARKS.get(kind, ("", QUIET))[1]) for kind, line in lines)
        if claim is not None:
            text.stylize(Style(meta={"@click": f"app.choose({claim})"}))
        self._entries.append(_Entry(Text(*_MARKS.get(lines[0][0], (" ", QUIET))), text, claim))
        self._changed()

    def _changed(self) -> None:
        self.forget_lines()
        self.refresh()

    def wrap(self, width: int) -> list[Text]:
        height = self.size.height
        entries = list(self._entries)
        about = [entry for entry in entries if entry.claim == self._chosen and entry.claim is not None]
        lines: list[Text] = []
        chosen_from_end = 0
        for entry in reversed(entries):
            if len(lines) >= height and not about:
                break
            paragraph = [
                Text.assemble(" " if row else entry.mark, " ", line)
                for row, line in enumerate(entry.text.wrap(self.app.console, max(1, width - 2)))
            ]
            lines[:0] = paragraph
            if about and entry is about[-1]:
                about, chosen_from_end = [], len(lines)
                for line in paragraph:
                    line.truncate(width, pad=True)
                    line.stylize(f"bold on {PANEL}")
        first = max(0, len(lines) - max(height, chosen_from_end))
        return [Text()] * (height - len(lines)) + lines[first : first + height]

"""The log of a game: its events and hints in one sequence, and looking back over it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from game import Game
from game.events import Event, Rolled
from judge import documents
from judge.errors import BadInputError
from judge.messages import Message
from judge.play.advice import Hint

NoticeKind = Literal["hosts", "unseated", "replaced"]


@dataclass(frozen=True)
class Notice:
    """Who plays or hosts an online game changed, after `event` events. `name` is the person concerned."""

    event: int
    kind: NoticeKind
    name: str


Aside = Hint | Notice
Entry = Event | Aside

_KINDS: dict[str, type[Entry]] = {
    kind.__name__.lower(): kind for kind in (*Event.__subclasses__(), Hint, Notice)
}


@dataclass(frozen=True)
class Log:
    """Hints and notices change nothing on the table, so they are kept beside the game's events."""

    game: Game
    asides: tuple[Aside, ...] = ()

    @cached_property
    def hints(self) -> tuple[Hint, ...]:
        return tuple(aside for aside in self.asides if isinstance(aside, Hint))

    @property
    def size(self) -> int:
        return len(self.game.events) + len(self.asides)

    def entries(self, after: int = 0) -> list[Entry]:
        """In order, all but the first `after`."""
        numbered = ((aside.event + count, aside) for count, aside in enumerate(self.asides, 1))
        asides = {number: aside for number, aside in numbered if number > after}
        events = iter(self.game.events[after - len(self.asides) + len(asides) :])
        return [asides.get(number) or next(events) for number in range(after + 1, self.size + 1)]

    def after(self, entries: Sequence[Entry]) -> Log:
        """Raises `IllegalMoveError`."""
        events = [entry for entry in entries if isinstance(entry, Event)]
        asides = [entry for entry in entries if not isinstance(entry, Event)]
        return Log(self.game.after(*events), (*self.asides, *asides))

    def rewound(self, events: int = 0) -> Log:
        """As it stood after that many events."""
        game = self.game.replay(self.game.settings, *self.game.events[:events])
        return Log(game, tuple(aside for aside in self.asides if aside.event < events))


def write_entries(entries: Sequence[Entry]) -> list[str]:
    """The JSON text of each."""
    return [json.dumps({"type": type(entry).__name__.lower(), **documents.write(entry)}) for entry in entries]


def read_entries(texts: Sequence[str]) -> list[Entry]:
    """Raises `BadInputError`."""
    return [_read(json.loads(text)) for text in texts]


def _read(data: object) -> Entry:
    kind = _KINDS.get(str(data.get("type"))) if isinstance(data, dict) else None
    if kind is None:
        raise BadInputError(Message("play.saved_unknown_move"), code="bad_save")
    try:
        return documents.read(data, kind)
    except BadInputError as error:
        raise BadInputError(Message("play.saved_damaged"), code="bad_save") from error


def start_of_round(game: Game) -> int:
    """The index of the latest roll; in the first round 0, for the draw belongs to it."""
    rolls = [index for index, event in enumerate(game.events) if isinstance(event, Rolled)]
    return rolls[-1] if len(rolls) > 1 else 0

"""The log of a game, saved or online: its events and hints in one sequence, and looking back over it."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from game import Game, storage
from game.events import Closed, Event, Rolled
from game.round import Round
from judge import documents
from judge.errors import own_errors
from judge.play.advice import Hint

Entry = Event | Hint

_HINT = "hint"


@dataclass(frozen=True)
class Log:
    """Hints change nothing on the table, so they are kept beside the game's events."""

    game: Game
    hints: tuple[Hint, ...] = ()

    @property
    def size(self) -> int:
        return len(self.game.events) + len(self.hints)

    def number_of_event(self, index: int) -> int:
        """The place of an event among all entries, from 1."""
        return index + 1 + bisect_right(self.hints, index, key=lambda hint: hint.event)

    def after(self, entries: Sequence[Entry]) -> Log:
        """Raises `IllegalMoveError`."""
        events = [entry for entry in entries if isinstance(entry, Event)]
        hints = [entry for entry in entries if isinstance(entry, Hint)]
        return Log(self.game.after(*events), (*self.hints, *hints))


def write_entries(entries: Sequence[Entry]) -> list[str]:
    """The JSON text of each."""
    return [json.dumps(_write(entry)) for entry in entries]


def read_entries(texts: Sequence[str]) -> list[Entry]:
    """Raises `BadInputError`."""
    with own_errors():
        return [_read(json.loads(text)) for text in texts]


def _write(entry: Entry) -> documents.Data:
    return (
        {"type": _HINT, **documents.write(entry)} if isinstance(entry, Hint) else storage.write_event(entry)
    )


def _read(data: object) -> Entry:
    is_hint = isinstance(data, dict) and data.get("type") == _HINT
    return documents.read(data, Hint) if is_hint else storage.read_event(data)


def rewound(game: Game, events: int = 0) -> Game:
    """The game as it stood after that many events, under its own rules."""
    return game.replay(game.settings, *game.events[:events])


def closed_rounds(game: Game) -> Iterator[Round]:
    """Each round as it was when people made it final."""
    past = rewound(game)
    for index, event in enumerate(game.events):
        if isinstance(event, Closed):
            past = past.after(*game.events[len(past.events) : index])
            assert past.state.round
            yield past.state.round


def start_of_round(game: Game) -> int:
    """The index of the latest roll; in the first round 0, for the draw belongs to it."""
    rolls = [index for index, event in enumerate(game.events) if isinstance(event, Rolled)]
    return rolls[-1] if len(rolls) > 1 else 0

"""A game is its settings and its events."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

from game import chance
from game.events import Closed, Event
from game.rules import apply
from game.settings import Settings
from game.state import State


@dataclass(frozen=True)
class Game:
    """Immutable: every step gives a new game, so a caller can store the step before adopting it."""

    events: tuple[Event, ...]
    state: State = field(repr=False)

    @classmethod
    def start(cls, settings: Settings, at: float = 0.0, seen: Mapping[str, float] | None = None) -> Game:
        """Shuffle, find who begins, and draw and roll for them.

        `seen` says when people last saw some of the cards. Those come last, the latest at the bottom.
        """
        started = chance.start(settings, at)
        if seen:
            started = replace(
                started, cards=tuple(sorted(started.cards, key=lambda card: seen.get(card, 0.0)))
            )
        return cls.replay(settings, started)._rolled(at)

    @classmethod
    def replay(cls, settings: Settings, *events: Event) -> Game:
        return cls((), State(settings)).after(*events)

    @property
    def settings(self) -> Settings:
        return self.state.settings

    def after(self, *events: Event) -> Game:
        """Raises `IllegalMoveError`."""
        return Game((*self.events, *events), reduce(apply, events, self.state))

    def close_round(self, at: float = 0.0) -> Game:
        """Make the round final and, unless somebody has won, draw and roll for the next."""
        game = self.after(Closed(at=at))
        return game if game.state.winners else game._rolled(at)

    def _rolled(self, at: float) -> Game:
        """At a real table the game waits instead, in the phase "setup", for people to do so."""
        return self if self.settings.referee else self.after(chance.roll(self.state, at))

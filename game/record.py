"""A game is its settings and its events."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from game import chance
from game.events import Closed, Event
from game.round import Round
from game.rules import apply
from game.settings import Settings
from game.state import State


@dataclass(frozen=True)
class Game:
    """Immutable: every step gives a new game, so a caller can store the step before adopting it.

    `closed_rounds` are the rounds as they were when people made them final.
    """

    events: tuple[Event, ...]
    state: State = field(repr=False)
    closed_rounds: tuple[Round, ...] = field(default=(), repr=False)

    @classmethod
    def start(cls, settings: Settings, at: float = 0.0, seen: Mapping[str, float] | None = None) -> Game:
        """Shuffle, find who begins, and draw and roll for them.

        `seen` says when people last saw some of the cards. Those come last, the latest at the bottom.
        """
        started = chance.start(settings, at)
        if seen:
            cards = sorted(started.cards, key=lambda card: seen.get(card, 0.0))
            started = replace(started, cards=tuple(cards))
        return cls.replay(settings, started)._rolled(at)

    @classmethod
    def replay(cls, settings: Settings, *events: Event) -> Game:
        return cls((), State(settings)).after(*events)

    @property
    def settings(self) -> Settings:
        return self.state.settings

    def after(self, *events: Event) -> Game:
        """Raises `IllegalMoveError`."""
        state = self.state
        closed = self.closed_rounds
        for event in events:
            if isinstance(event, Closed) and state.round:
                closed += (state.round,)
            state = self._apply(state, event)
        return type(self)((*self.events, *events), state, closed)

    def close_round(self, at: float = 0.0) -> Game:
        """Make the round final and, unless somebody has won, draw and roll for the next."""
        game = self.after(Closed(at=at))
        return game if game.state.winners else game._rolled(at)

    def _apply(self, state: State, event: Event) -> State:
        return apply(state, event)

    def _rolled(self, at: float) -> Game:
        """At a real table the game waits instead, in the phase "setup", for people to do so."""
        return self if self.settings.referee else self.after(chance.roll(self.state, at))

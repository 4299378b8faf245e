"""Personal bests and vocabulary, counted from saved games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

from judge.language.text import fold, tidy
from judge.play.saved import Listed
from judge.play.summary import Score, Summary

Rival = str | None  # A computer's level, or None for a game alone.


@dataclass
class Stats:
    """One language's games. A best needs a game with no hint and no overrule.

    `fewest_turns` is by rival and track length, for games won by the standard rules. `daily` holds each
    finished challenge's squares; only those finished on their day make a `streak`.
    """

    games: int = 0
    finished: int = 0
    played: Counter[str] = field(default_factory=Counter)
    won: Counter[str] = field(default_factory=Counter)
    fewest_turns: dict[tuple[Rival, int], int] = field(default_factory=dict)
    daily: dict[date, int] = field(default_factory=dict)
    best_daily: tuple[int, date] | None = None
    on_their_day: set[date] = field(default_factory=set)
    words: Counter[str] = field(default_factory=Counter)

    def streak(self, until: date) -> int:
        """Days in a row. One that is still to be played does not break it."""
        day = until if until in self.on_their_day else until - timedelta(1)
        days = 0
        while day - timedelta(days) in self.on_their_day:
            days += 1
        return days

    @property
    def longest_streak(self) -> int:
        return max(map(self.streak, self.on_their_day), default=0)

    def count(self, game: Summary, seats: list[Score], played_on: date) -> None:
        self.games += 1
        self.finished += game.finished
        self.words.update(word for seat in seats for word in seat.words)
        if game.finished and game.day:
            self._count_challenge(game, seats[0], date.fromisoformat(game.day), played_on)
        elif game.finished and sum(len(seat.people) for seat in game.seats if not seat.computer) == 1:
            self._count_lone_game(game, seats[0])

    def _count_challenge(self, game: Summary, seat: Score, day: date, played_on: date) -> None:
        self.daily[day] = seat.square
        if played_on == day:
            self.on_their_day.add(day)
        if game.unaided:
            self.best_daily = max(self.best_daily or (seat.square, day), (seat.square, day))

    def _count_lone_game(self, game: Summary, seat: Score) -> None:
        rival = next((other.computer for other in game.seats if other.computer), None)
        if rival:
            self.played[rival] += 1
            self.won[rival] += seat.won
        if seat.won and game.unaided and game.standard:
            key = rival, game.length
            self.fewest_turns[key] = min(game.turns, self.fewest_turns.get(key, game.turns))


def gather(games: Iterable[Listed], player: str | None = None) -> dict[str, Stats]:
    """By language, for one player or for everybody who has played here."""
    stats: dict[str, Stats] = {}
    for listed in games:
        if game := listed.summary:
            seats = [seat for seat in game.seats if not seat.computer and _seats(seat, player)]
            if seats:
                stats.setdefault(game.language, Stats()).count(game, seats, date.fromtimestamp(listed.played))
    return stats


def name_key(name: str) -> str:
    """What the spellings of one player's name share."""
    return fold(tidy(name)) or name.strip()  # A name may be all emoji.


def _seats(seat: Score, player: str | None) -> bool:
    return player is None or name_key(player) in map(name_key, seat.people)

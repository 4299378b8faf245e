"""What can happen in a game. These classes are the stored format: add to them, never rename.

An event holds the outcome of chance and of judging, so a replay repeats neither. Pawns are numbered from 0.
"""

from dataclasses import dataclass, field
from typing import Literal

Roll = Literal[2, 3, 4, 5, "special"]
# A spot on a card, as shares of its width and height from the top left.
Point = tuple[float, float]
# Where a card lies: its four corners, clockwise, in pixels of a photograph of the table.
Place = tuple[Point, Point, Point, Point]
PassCause = Literal["choice", "time", "silence", "skipped", "absent"]


@dataclass(frozen=True)
class Verdict:
    """A referee's answer. A slip is a wrong letter, an unknown word, a repeat (D10) or a second stock word.

    `likely_word` is what a misspelt word was probably meant to be. Two words are one (D8) if they share one
    of their `repeat_keys`; the verdicts of earlier releases have a single `repeat_key`, or else the lemma.
    A `stock` word is true of many cards (D19).
    """

    outcome: Literal["accept", "unsure", "reject", "slip"]
    word: str
    lemma: str
    probability: float
    code: str = ""
    reason: str = ""
    source: str = ""
    judge: str = ""
    likely_word: str | None = None
    repeat_key: str | None = None
    stock: bool = False
    repeat_keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Event:
    """`at` is in seconds, on the clock of whoever runs the game."""

    at: float = field(default=0.0, kw_only=True)


@dataclass(frozen=True)
class Started(Event):
    """The shuffled deck, top card first, and each round of (pawn, letter) draws for who begins."""

    cards: tuple[str, ...]
    draws: tuple[tuple[tuple[int, str], ...], ...]
    first: int


@dataclass(frozen=True)
class Laid(Event):
    """At a real table, between rounds: the cards that now lie face up, in the order of their numbers.

    `places` is empty, or has an entry for each card. The rules do not look at them."""

    cards: tuple[str, ...]
    places: tuple[Place | None, ...] = ()


@dataclass(frozen=True)
class Rolled(Event):
    letter: str
    roll: Roll


@dataclass(frozen=True)
class TakenBack(Event):
    """At a real table: the letter, the roll or the cards were given wrongly, and nobody has moved yet."""


@dataclass(frozen=True)
class Claimed(Event):
    """Claims get their ids by arrival: the game's first is 1."""

    pawn: int
    card: str
    typed: str


@dataclass(frozen=True)
class Appealed(Event):
    """A pawn appeals (D21). Without a `point` it is still choosing one, and a second event brings that.

    The point is on the picture as it first came, so it stays on the same thing if people turn the card.
    """

    claim: int
    point: Point | None = None


@dataclass(frozen=True)
class Judged(Event):
    """The verdict on a claim, or on its appeal if one is open."""

    claim: int
    verdict: Verdict


@dataclass(frozen=True)
class Withdrawn(Event):
    """No verdict was given, so the claim costs nothing; or its appeal, if one is open."""

    claim: int


@dataclass(frozen=True)
class Decided(Event):
    """People settled an unsure verdict."""

    claim: int
    accept: bool


@dataclass(frozen=True)
class Overruled(Event):
    claim: int
    accept: bool


@dataclass(frozen=True)
class Passed(Event):
    pawn: int
    cause: PassCause = "choice"


@dataclass(frozen=True)
class Paused(Event):
    """People dispute. The clock stands until `Resumed`, or until somebody plays on."""


@dataclass(frozen=True)
class Resumed(Event):
    pass


@dataclass(frozen=True)
class Closed(Event):
    """People accepted the round as it stands."""

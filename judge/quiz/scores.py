"""A score with its error, which is all that growth and comparison know of a kind of quiz."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean, variance
from typing import Literal

Unit = Literal["points", "words"]
Direction = Literal["up", "down", "unclear"]
# So many standard errors each way hold 95% of a normal distribution.
Z = 1.96
RELIABILITY_FROM_PUPILS = 5


@dataclass(frozen=True)
class Scale:
    """Only scores with one `key` can be compared. `figure` turns a value into the `unit` that people read.

    It never falls as the value rises. `most` is full marks in that unit, if there are any.
    """

    key: str
    unit: Unit
    most: float | None
    figure: Callable[[float], float] = field(default=float, compare=False)


@dataclass(frozen=True)
class Level:
    """A score as people read it, with its 95% interval."""

    value: float
    """The best estimate."""
    low: float
    """The interval's lower end."""
    high: float
    """The interval's upper end."""
    unit: Unit
    """Whether the figures are points or words known."""
    out_of: float | None
    """Full marks in that unit; null if there are none."""


@dataclass(frozen=True)
class Score:
    """`error` is the standard error of `value`. Its `shared` part is the same for classmates, as when
    the words that they all had were easier than was thought.
    """

    scale: Scale
    value: float
    error: float
    shared: float = 0.0

    @property
    def level(self) -> Level:
        value, low, high = (
            round(self.scale.figure(self.value + errors * self.error), 2) for errors in (0, -Z, Z)
        )
        return Level(value, low, high, self.scale.unit, self.scale.most)


def points_error(points: float, lines: int | None) -> float:
    """Binomial over a form's lines, or Poisson with no form. It is above nought at either end too.

    >>> round(points_error(6, 12), 2), round(points_error(12, 12), 2), points_error(8, None)
    (1.73, 0.89, 3.0)
    """
    if not lines:
        return math.sqrt(points + 1)
    share = (min(points, lines) + 1) / (lines + 2)
    return math.sqrt(lines * share * (1 - share))


def direction(difference: float, margin: float) -> Direction:
    """A difference is called one only beyond its `margin` of error."""
    if abs(difference) <= margin:
        return "unclear"
    return "up" if difference > 0 else "down"


def reliability(scores: Sequence[Score]) -> float | None:
    """The share of the spread between pupils that is no error. None for few pupils, or several scales."""
    if len(scores) < RELIABILITY_FROM_PUPILS or len({each.scale.key for each in scores}) > 1:
        return None
    spread = variance(each.value for each in scores)
    noise = fmean(each.error**2 for each in scores)
    return round(1 - noise / spread, 2) if spread > noise else 0.0

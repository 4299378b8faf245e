"""Points, per cent and a grade."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from judge.errors import BadInputError
from judge.messages import Message

MAX_GRADES = 20
MAX_GRADE_LENGTH = 20


@dataclass(frozen=True)
class Grade:
    """A pupil's points and grade. Practice and level tests have no per cent and no grade."""

    points: float
    """One for each right word, and the `misspelling_credit` for each misspelt one."""
    out_of: int | None = None
    """The points that make 100%, or null."""
    percent: float | None = None
    """From 0 to 100, rounded down to a tenth; or null."""
    grade: str | None = None
    """The grade's name, or null."""


@dataclass(frozen=True)
class Grading:
    """How points become grades."""

    thresholds: tuple[float, ...] = (90, 75, 50, 30)
    """The lowest per cent of each grade but the last, best grade first."""
    grades: tuple[str, ...] = ()
    """The grades' names, best first. If it is empty, they are 1, 2, 3 and so on."""
    misspelling_credit: float = 0.5
    """The share of a point that a misspelt word earns."""
    out_of: int | None = None
    """The points that make 100%; null for the form's full marks."""

    def __post_init__(self) -> None:
        falling = all(high > low for high, low in pairwise((math.nextafter(100, 101), *self.thresholds, 0)))
        if not falling or not 0 < len(self.thresholds) < MAX_GRADES:
            raise BadInputError(Message("quiz.error_thresholds"), code="bad_grading")
        named = all(0 < len(name) <= MAX_GRADE_LENGTH and name.isprintable() for name in self.grades)
        if not named or len(self.grades) not in (0, len(self.thresholds) + 1):
            problem = Message("quiz.error_grades", wanted=len(self.thresholds) + 1)
            raise BadInputError(problem, code="bad_grading")
        if not 0 <= self.misspelling_credit <= 1 or (self.out_of is not None and self.out_of < 1):
            raise BadInputError(Message("quiz.error_credit"), code="bad_grading")

    @property
    def names(self) -> tuple[str, ...]:
        return self.grades or tuple(str(number) for number in range(1, len(self.thresholds) + 2))

    def grade(self, *, valid: int, known: int, lines: int | None) -> Grade:
        """Where nothing says how many points could be had, there are only points.

        >>> Grading().grade(valid=8, known=10, lines=12)
        Grade(points=9.0, out_of=12, percent=75.0, grade='2')
        """
        # As fractions, so that a pupil who is exactly on a threshold never falls below it.
        points = valid + (known - valid) * Fraction(str(self.misspelling_credit))
        out_of = self.out_of or lines
        if not out_of:
            return Grade(float(points))
        percent = min(Fraction(100), 100 * points / out_of)
        place = sum(percent < Fraction(str(lowest)) for lowest in self.thresholds)
        return Grade(float(points), out_of, math.floor(10 * percent) / 10, self.names[place])

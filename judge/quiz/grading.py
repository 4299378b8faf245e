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
    """Where nothing says how many points could be had, there are only `points`."""

    points: float
    out_of: int | None = None
    percent: float | None = None
    grade: str | None = None


@dataclass(frozen=True)
class Grading:
    """`thresholds` are the lowest per cent of each grade but the last, best grade first.

    The `grades` are 1, 2, 3 and so on, unless they are named. `out_of` is the points that make 100%,
    by default one for each line of the form.

    >>> Grading().grade(valid=8, known=10, lines=12)
    Grade(points=9.0, out_of=12, percent=75.0, grade='2')
    """

    thresholds: tuple[float, ...] = (90, 75, 50, 30)
    grades: tuple[str, ...] = ()
    misspelling_credit: float = 0.5
    out_of: int | None = None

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
        # As fractions, so that a pupil who is exactly on a threshold never falls below it.
        points = valid + (known - valid) * Fraction(str(self.misspelling_credit))
        out_of = self.out_of or lines
        if not out_of:
            return Grade(float(points))
        percent = min(Fraction(100), 100 * points / out_of)
        place = sum(percent < Fraction(str(lowest)) for lowest in self.thresholds)
        return Grade(float(points), out_of, math.floor(10 * percent) / 10, self.names[place])

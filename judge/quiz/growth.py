"""Change and comparison, alike for every kind of quiz. Only scores on one scale are ever set side by side."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, stdev

from judge.quiz.history import Result, Sitting, when
from judge.quiz.scores import Direction, Level, Z, direction
from judge.quiz.view import Change


@dataclass(frozen=True)
class Standing:
    """A result's `Score` as plain data, and when it was had. It names nobody."""

    sitting: Sitting
    kind: str
    scale: str
    value: float
    error: float
    shared: float
    level: Level

    @classmethod
    def of(cls, result: Result) -> "Standing | None":
        score = result.score
        if score is None:
            return None
        return cls(
            result.sitting, result.kind, score.scale.key, score.value, score.error, score.shared, score.level
        )


def baseline(standings: Iterable[Standing], now: Standing) -> Standing | None:
    """Of a pupil's standings, the last one before `now` on its scale, or else of its kind and language."""
    earlier = [
        each
        for each in standings
        if (each.kind, each.sitting.language) == (now.kind, now.sitting.language)
        if each.sitting.id != now.sitting.id and when(each.sitting) < when(now.sitting)
    ]
    return max(earlier, key=lambda each: (each.scale == now.scale, when(each.sitting)), default=None)


def change_between(before: Result | None, after: Result) -> Change | None:
    now = Standing.of(after)
    then = Standing.of(before) if before else None
    return change_of([(then, now)]) if then and now else None


def change_of(pairs: Sequence[tuple[Standing, Standing]]) -> Change | None:
    """One pupil's change or a class's, from each pupil's earlier and later standing."""
    if not pairs:
        return None
    alike = [(then, now) for then, now in pairs if then.scale == now.scale]
    since = max((then.sitting for then, _ in alike or pairs), key=when)
    unlike = Change(since.name, since.date, "unclear", None, pairs[0][1].level.unit)
    if not alike:
        return unlike
    gains = [now.value - then.value for then, now in alike]
    errors = [math.hypot(then.error, now.error) for then, now in alike]
    shared = [math.hypot(then.shared, now.shared) for then, now in alike]
    amount = fmean(now.level.value - then.level.value for then, now in alike)
    called = direction(fmean(gains), _margin(gains, errors, shared))
    return replace(unlike, direction=called, amount=round(amount, 2))


def mean_level(standings: Sequence[Standing]) -> Level:
    """A class's, on one scale."""
    levels = [each.level for each in standings]
    if len(levels) == 1:
        return levels[0]
    values = [level.value for level in levels]
    # In the unit that is shown. The interval may be cut short at one end of the scale.
    errors = [max(level.high - level.value, level.value - level.low) / Z for level in levels]
    shared = [error * each.shared / each.error for error, each in zip(errors, standings, strict=True)]
    mean = fmean(values)
    margin = _margin(values, errors, shared)
    low = max(mean - margin, min(level.low for level in levels))
    high = min(mean + margin, max(level.high for level in levels))
    return replace(levels[0], value=round(mean, 2), low=round(low, 2), high=round(high, 2))


def lead_of(one: Level, other: Level) -> Direction:
    """Whether one class's mean is above another's on the same scale, beyond the error of both."""
    lower, upper = sorted((one, other), key=lambda level: level.value)
    return direction(one.value - other.value, math.hypot(lower.high - lower.value, upper.value - upper.low))


def _margin(values: Sequence[float], errors: Sequence[float], shared: Sequence[float]) -> float:
    """Half the 95% interval of a mean: Student's, but never less than the pupils' own errors give.

    The `shared` part of each error is the same for classmates, so it does not shrink with their number.
    """
    count = len(values)
    if count == 1:
        return Z * errors[0]
    from scipy.special import stdtrit

    own = math.sqrt(sum(max(0, error**2 - part**2) for error, part in zip(errors, shared, strict=True)))
    by_spread = float(stdtrit(count - 1, 0.975)) * stdev(values) / math.sqrt(count)
    return math.hypot(max(by_spread, Z * own / count), Z * fmean(shared))

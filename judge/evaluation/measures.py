"""How well probabilities agree with labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from judge.protocol import Strictness
from judge.scoring.calibration import THRESHOLDS

_LET_THROUGH = 0.05
_RESAMPLES = 300


@dataclass(frozen=True)
class Measures:
    """All in per cent. `score` is the related pairs above the threshold that passes 5% of the unrelated."""

    score: float
    interval: tuple[float, float]
    unrelated_accepted: float
    related_rejected: float
    unsure: float


def measure(
    probabilities: Sequence[float], related: Sequence[bool], pictures: Sequence[str], strictness: Strictness
) -> Measures:
    """The 95% interval resamples pictures, since the rows of one picture are not independent."""
    found, truth = np.array(probabilities), np.array(related)
    _, picture_of = np.unique(pictures, return_inverse=True)
    count = picture_of.max() + 1
    chance = np.random.default_rng(0)
    scores = []
    for _ in range(_RESAMPLES):
        times = np.bincount(chance.integers(count, size=count), minlength=count)[picture_of]
        scores.append(_score(found.repeat(times), truth.repeat(times)))
    low, high = np.quantile([score for score in scores if not np.isnan(score)] or [np.nan], [0.025, 0.975])
    reject_below, accept_from = THRESHOLDS[strictness]
    return Measures(
        score=_score(found, truth),
        interval=(float(low), float(high)),
        unrelated_accepted=_percent(found[~truth] >= accept_from),
        related_rejected=_percent(found[truth] < reject_below),
        unsure=_percent((found >= reject_below) & (found < accept_from)),
    )


def _score(found: NDArray[np.float64], truth: NDArray[np.bool_]) -> float:
    if truth.all():
        return float("nan")
    return _percent(found[truth] > np.quantile(found[~truth], 1 - _LET_THROUGH))


def _percent(hits: NDArray[np.bool_]) -> float:
    return 100 * float(hits.mean()) if len(hits) else float("nan")

"""Fitting the coefficients to labelled pairs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from embeddings.encoder import Vectors
from judge.errors import BadInputError
from judge.evaluation.pairs import Pair
from judge.scoring.calibration import Calibration
from judge.scoring.forms import forms_to_weigh
from judge.scoring.scorer import Scorer

FEWEST_OF_EACH = 100


def signals_of(scorer: Scorer, pairs: Sequence[Pair]) -> tuple[Vectors, NDArray[np.intp]]:
    """The signals of those pairs that are single words, and their places among `pairs`."""
    scorer.learn_words((pair.word, pair.language) for pair in pairs)
    rows, places = [], []
    for place, pair in enumerate(pairs):
        forms, *other_parts = forms_to_weigh(pair.word, pair.language)
        if not other_parts:
            found = [scorer.evidence(pair.card, form, pair.language).signals for form in forms]
            rows.append(max(found, key=lambda signals: signals[0]))
            places.append(place)
    return np.array(rows), np.array(places, np.intp)


def check_enough(related: NDArray[np.bool_]) -> None:
    if min(related.sum(), (~related).sum()) < FEWEST_OF_EACH:
        raise BadInputError(
            f"There are {related.sum()} related and {(~related).sum()} unrelated single words; "
            f"calibrating needs at least {FEWEST_OF_EACH} of each."
        )


def fit(model_key: str, signals: Vectors, related: NDArray[np.bool_]) -> Calibration:
    """Related and unrelated pairs weigh the same in all, so that a file's mix does not shift the verdicts."""
    from sklearn.linear_model import LogisticRegression

    check_enough(related)
    mean, spread = signals.mean(axis=0), np.maximum(signals.std(axis=0), 1e-2)
    model = LogisticRegression(C=0.3, class_weight="balanced", solver="newton-cholesky")
    model.fit(((signals - mean) / spread).astype(np.float64), related)
    weights = (model.coef_[0] / spread).astype(np.float32)
    return Calibration(
        model_key, weights, float(model.intercept_[0] - mean @ weights), signals[~related].mean(axis=0)
    )

"""Fitting the coefficients to labelled pairs."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from embeddings import Vectors
from judge.errors import BadInputError
from judge.scoring.calibration import Calibration
from judge.scoring.forms import forms_to_weigh
from judge.scoring.pairs import Pair
from judge.scoring.scorer import Scorer

FEWEST_OF_EACH = 100
_NETWORKS, _UNITS = 4, 16
_UPDATES, _BATCH = 4000, 200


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


def fit(
    model_key: str, signals: Vectors, related: NDArray[np.bool_], weights: NDArray[np.float64] | None = None
) -> Calibration:
    """Related and unrelated pairs weigh the same in all, so that a file's mix does not shift the verdicts."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    check_enough(related)
    weights = np.ones(len(related)) if weights is None else weights
    weights = weights * len(weights) / 2 / np.where(related, weights[related].sum(), weights[~related].sum())
    mean, spread = signals.mean(axis=0), np.maximum(signals.std(axis=0), 1e-2)
    # Several small networks, averaged, are steadier than one; together they are one wider network.
    networks = [
        MLPClassifier(
            (_UNITS,),
            alpha=max(0.05, 500 / len(related)),
            batch_size=_BATCH,
            learning_rate_init=0.002,
            max_iter=_UPDATES * _BATCH // len(related) + 1,
            random_state=seed,
        )
        for seed in range(_NETWORKS)
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for network in networks:
            network.fit((signals - mean) / spread, related, sample_weight=weights)
    hidden_weights = np.hstack([network.coefs_[0] for network in networks]) / spread[:, None]
    return Calibration(
        model=model_key,
        unrelated=signals[~related].mean(axis=0),
        hidden_weights=hidden_weights,
        hidden_bias=np.hstack([network.intercepts_[0] for network in networks]) - mean @ hidden_weights,
        weights=np.hstack([network.coefs_[1][:, 0] for network in networks]) / _NETWORKS,
        bias=float(np.mean([network.intercepts_[1] for network in networks])),
    )

"""Fitting the coefficients to labelled pairs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from judge.errors import BadInputError
from judge.evaluation.pairs import Pair
from judge.messages import Message
from judge.scoring.calibration import Calibration, Coefficient, Logistic
from judge.scoring.evidence import SIGNALS, Signals
from judge.scoring.forms import forms_to_weigh
from judge.scoring.scorer import Scorer
from judge.scoring.styles import find_styles

FEWEST_OF_EACH = 100


def single_words(pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs that are weighed whole: words, and the phrases that the table knows."""
    return [pair for pair in pairs if len(forms_to_weigh(pair.word, pair.language)) == 1]


def check_enough(related: Sequence[bool]) -> None:
    counts = {"related": sum(related), "unrelated": len(related) - sum(related)}
    if min(counts.values()) < FEWEST_OF_EACH:
        raise BadInputError(Message("measuring.too_few_pairs", fewest=FEWEST_OF_EACH, **counts))


def with_styles_of(scorer: Scorer, pairs: Sequence[Pair]) -> Calibration:
    """A calibration with no weights yet, and the styles of these pairs' pictures."""
    styles = find_styles([scorer.vectors.views(card) for card in dict.fromkeys(p.card for p in pairs)])
    return Calibration(0, {}, scorer.vectors.spec.key, styles.astype(float).round(4).tolist())


def signals_of(scorer: Scorer, pairs: Sequence[Pair]) -> list[Signals]:
    """For each single word, the signals of its best-linked form."""
    scorer.learn_words((pair.word, pair.language) for pair in pairs)
    found = {}
    for place in by_picture(pairs):
        pair = pairs[place]
        (forms,) = forms_to_weigh(pair.word, pair.language)
        each = (scorer.evidence(pair.card, form, pair.language).signals for form in forms)
        found[place] = max(each, key=lambda signals: signals["linked_share"])
    return [found[place] for place in range(len(pairs))]


def by_picture(pairs: Sequence[Pair]) -> list[int]:
    """The pairs' places, in an order in which each picture is looked at once."""
    return sorted(range(len(pairs)), key=lambda place: pairs[place].card.fingerprint)


def fit(
    names: Sequence[str], signals: Sequence[Signals], related: ArrayLike, weights: ArrayLike | None = None
) -> Logistic:
    """Related and unrelated pairs weigh the same in all, so that a file's mix does not shift the verdicts."""
    from sklearn.linear_model import LogisticRegression

    rows = np.array([[each[name] for name in names] for each in signals])
    truth = np.asarray(related, bool)
    shares = np.ones(len(truth)) if weights is None else np.array(weights, float)
    for side in (truth, ~truth):
        shares[side] *= len(truth) / 2 / shares[side].sum()
    mean = rows.mean(axis=0)
    spread = np.maximum(rows.std(axis=0), 1e-2)
    model = LogisticRegression(C=0.3, solver="newton-cholesky").fit((rows - mean) / spread, truth, shares)
    slopes = model.coef_[0] / spread
    coefficients = map(Coefficient, slopes.round(5).tolist(), rows[~truth].mean(axis=0).round(5).tolist())
    bias = round(float(model.intercept_[0] - mean @ slopes), 5)
    return Logistic(bias, dict(zip(names, coefficients, strict=True)))


def calibrate(scorer: Scorer, pairs: Sequence[Pair]) -> Calibration:
    """Fit to these pairs. The scorer is left with their styles, and no weights."""
    words = single_words(pairs)
    related = [pair.related for pair in words]
    check_enough(related)
    styled = with_styles_of(scorer, words)
    scorer.use(styled)
    fitted = fit(SIGNALS, signals_of(scorer, words), related)
    return Calibration(fitted.bias, fitted.signals, styled.model, styled.styles)

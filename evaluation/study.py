"""The labelled pairs, split so that no figure comes from a picture that was fitted on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cards import builtin_deck
from evaluation.guessing import guessed_pairs
from judge.evaluation.fitting import fit, signals_of
from judge.evaluation.pairs import Pair, read_pairs
from judge.evaluation.runs import probabilities
from judge.scoring.calibration import Calibration
from judge.scoring.scorer import Scorer

FOLDS = 4
# These files count a look-alike (`cat` for a dog) as related, so they cannot teach what a near miss is.
_BY_ASSOCIATION = ("associations-en", "rated-en")
# The fit weighs near misses and fitting words alike; in play they are nearer one to three.
_NEAR_MISS_PRIOR = math.log(3)
Fitted = tuple[Calibration, Calibration]


def things_in(pair: Pair) -> list[str]:
    return Path(pair.cells["picture"]).stem.split("+")


@dataclass
class Study:
    scorer: Scorer
    public: dict[str, list[Pair]]
    sets: dict[str, list[Pair]]

    @classmethod
    def read(cls, scorer: Scorer, public: Path, sets: Path) -> "Study":
        return cls(
            scorer,
            {file.stem: read_pairs(file) for file in sorted(public.glob("*.csv"))},
            {file.stem: list(map(_as_built_in, read_pairs(file))) for file in sorted(sets.glob("*.csv"))},
        )

    def __post_init__(self) -> None:
        public = [pair for pairs in self.public.values() for pair in pairs]
        # A scene's things share a fold, with all their rows in every file.
        groups = sorted({tuple(things_in(pair)) for pair in public}, key=lambda things: (len(things), things))
        self._folds = {thing: number % FOLDS for number, things in enumerate(groups) for thing in things}
        rows = [(name, pair, self.fold_of(pair)) for name, pairs in self.public.items() for pair in pairs] + [
            (name, pair, -1)
            for name in ("imagination", "near-misses", "unrelated")
            for pair in self.sets[name]
            if pair.cells["split"] == "fit" and pair.cells["kind"] != "colour"
        ]
        rows += [("guesses", pair, self.fold_of(pair)) for pair in guessed_pairs(self.public["scenes-en"])]
        self._signals, places = signals_of(self.scorer, [pair for _, pair, _ in rows])
        self._files = np.array([name for name, _, _ in rows])[places]
        self._related = np.array([pair.related for _, pair, _ in rows])[places]
        self._row_folds = np.array([fold for _, _, fold in rows])[places]
        self._without = [self.fit(leaving_out=fold) for fold in range(FOLDS)]

    def fold_of(self, pair: Pair) -> int:
        return self._folds[things_in(pair)[0]]

    def fit(self, leaving_out: int = FOLDS) -> Fitted:
        """The model of relatedness, and that of near misses."""

        def on(rows: NDArray[np.bool_]) -> Calibration:
            rows = rows & (self._row_folds != leaving_out)
            return fit(self.scorer.vectors.spec.key, self._signals[rows], self._related[rows])

        near = self._files == "near-misses"
        near_misses = on(near | (self._related & ~np.isin(self._files, _BY_ASSOCIATION)))
        return on(~near), replace(near_misses, bias=near_misses.bias + _NEAR_MISS_PRIOR)

    def held_out(self, pairs: Sequence[Pair]) -> list[float]:
        """Each pair's probability from coefficients that never saw its things."""
        scorer = self.scorer
        found, in_use = np.zeros(len(pairs)), (scorer.calibration, scorer.near_misses)
        for fold, fitted in enumerate(self._without):
            places = [place for place, pair in enumerate(pairs) if self.fold_of(pair) == fold]
            scorer.calibration, scorer.near_misses = fitted
            found[places] = probabilities(scorer, [pairs[place] for place in places])
        scorer.calibration, scorer.near_misses = in_use
        return list(found.tolist())


def _as_built_in(pair: Pair) -> Pair:
    """In play the judge knows what a built-in card holds, so it does here too."""
    source, _, card_id = Path(pair.cells["picture"]).stem.partition("-")
    return replace(pair, card=builtin_deck().card(card_id)) if source == "card" else pair

"""The labelled pairs, split so that no figure comes from a picture that was fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from cards import builtin_deck
from cards.builtin.scene import load_scenes
from judge.scoring.calibration import Calibration
from judge.scoring.evaluation import probabilities
from judge.scoring.fitting import fit, signals_of
from judge.scoring.pairs import Pair, read_pairs
from judge.scoring.scorer import Scorer

FOLDS = 4
# The public pairs have no near misses, so the few model-labelled ones must count for more.
SET_WEIGHTS = {"imagination": 1.5, "near-misses": 5.0, "unrelated": 2.0}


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
        rows = [(pair, 1.0, self.fold_of(pair)) for pair in public] + [
            (pair, weight, -1)
            for name, weight in SET_WEIGHTS.items()
            for pair in self.sets[name]
            if pair.cells["split"] == "fit" and pair.cells["kind"] != "colour"
        ]
        self._signals, places = signals_of(self.scorer, [pair for pair, _, _ in rows])
        self._related = np.array([pair.related for pair, _, _ in rows])[places]
        self._weights = np.array([weight for _, weight, _ in rows])[places]
        self._row_folds = np.array([fold for _, _, fold in rows])[places]
        self._without = [self.fit(leaving_out=fold) for fold in range(FOLDS)]

    def fold_of(self, pair: Pair) -> int:
        return self._folds[things_in(pair)[0]]

    def fit(self, leaving_out: int = FOLDS) -> Calibration:
        rows = self._row_folds != leaving_out
        return fit(
            self.scorer.vectors.spec.key, self._signals[rows], self._related[rows], self._weights[rows]
        )

    def held_out(self, pairs: Sequence[Pair]) -> list[float]:
        """Each pair's probability from coefficients that never saw its things."""
        found, in_use = np.zeros(len(pairs)), self.scorer.calibration
        for fold, calibration in enumerate(self._without):
            places = [place for place, pair in enumerate(pairs) if self.fold_of(pair) == fold]
            self.scorer.calibration = calibration
            found[places] = probabilities(self.scorer, [pairs[place] for place in places])
        self.scorer.calibration = in_use
        return list(found.tolist())

    def deck_pairs(self, language: str) -> list[Pair]:
        """The keyword rows of each built-in card's things, asked of the card."""
        by_thing: dict[str, list[Pair]] = {}
        for pair in self.public[f"keywords-{language}"]:
            by_thing.setdefault(things_in(pair)[0], []).append(pair)
        pairs: list[Pair] = []
        for scene in load_scenes():
            # Sprites joined from several characters are other things than their first.
            things = [thing for thing in scene.things if len(thing.sprite.rstrip("\ufe0f")) == 1]
            rows = [pair for thing in things for pair in by_thing.get(f"{ord(thing.sprite[0]):04X}", [])]
            # A word that is related to one thing is related to the card.
            by_word = {pair.word.text: pair for pair in sorted(rows, key=lambda pair: pair.related)}
            pairs += [replace(pair, card=builtin_deck().card(scene.id)) for pair in by_word.values()]
        return pairs


def _as_built_in(pair: Pair) -> Pair:
    """In play the judge knows what a built-in card holds, so it does here too."""
    source, _, card_id = Path(pair.cells["picture"]).stem.partition("-")
    return replace(pair, card=builtin_deck().card(card_id)) if source == "card" else pair

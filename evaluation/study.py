"""The labelled pairs, split so that no figure comes from a picture that was fitted on."""

import csv
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from cards import builtin_deck
from evaluation import made_pairs
from judge.decks import load_picture
from judge.evaluation.fitting import by_picture, fit, signals_of, single_words, with_styles_of
from judge.evaluation.pairs import Pair, pair_of, read_pairs
from judge.scoring.calibration import THRESHOLDS, Calibration, Checks, Logistic
from judge.scoring.colours import colour_named
from judge.scoring.evidence import NEAR_MISS_SIGNALS, SIGNALS, Signals
from judge.scoring.scorer import Scorer

FOLDS = 4
# What each file weighs in the fit, whatever its length. Real pictures and real play have half the say.
WEIGHTS = {
    **{"photos-en": 2, "photos-sk": 1, "clues-en": 3, "drawn-things": 2.5},
    **{"table-words": 1, "card-words": 2, "hard-words": 1.8, "other cards' words": 0.7},
    **{"keywords-en": 1, "keywords-sk": 1, "scenes-en": 4, "scenes-sk": 4},
    **{"first-words-en": 0.6, "associations-en": 0.6, "rated-en": 0.1, "own names": 0.4},
    **{"imagination": 1.2, "unrelated": 1.2, "guesses": 0.8, "rare guesses": 0.4, "play-words": 3},
    **{"described drawn-things": 0.7, "described pointed-things": 1, "described clues-en": 1.5},
    **{"built-in deck, en": 1, "built-in deck, sk": 0.7},
    **{"labelled drawn-things": 0.3, "labelled clues-en": 0.3},
}
# These files count a look-alike (`cat` for a dog) as related, so they cannot teach what a near miss is.
_BY_ASSOCIATION = ("associations-en", "rated-en", "clues-en", "described clues-en", "labelled clues-en")
# A fit weighs both sides alike; in play near misses are fewer than fitting words.
_NEAR_MISS_PRIOR = math.log(1.8)
# A weak word before the right noun would buy any letter, so such a phrase has to be plainly good.
# An appeal is tried mostly by those who were rightly refused.
_PRIORS = {"phrase": -0.5, "pointed": -1.1}
# Neither coefficients nor checks are fitted on these.
UNFITTED_FILES = ("blind-words", "letter-words")
POINTED = ("pointed-things", "misplaced words", "points-en")
_UNFITTED = Logistic(0, {})
Fitted = tuple[Calibration, Checks]


@dataclass(frozen=True)
class Row:
    file: str
    fold: int
    signals: Signals
    related: bool


@dataclass
class Study:
    scorer: Scorer
    files: dict[str, list[Pair]]

    @classmethod
    def read(cls, scorer: Scorer, *folders: Path) -> "Study":
        files = {file.stem: read_file(file) for folder in folders for file in sorted(folder.glob("*.csv"))}
        return cls(scorer, files | made_pairs.from_files(files))

    def __post_init__(self) -> None:
        # A scene's things share a fold, with all their rows in every file.
        emoji = self.files["keywords-en"] + self.files["scenes-en"]
        groups = sorted({made_pairs.things_in(pair) for pair in emoji}, key=lambda each: (len(each), each))
        self._folds = {thing: number % FOLDS for number, things in enumerate(groups) for thing in things}
        self._everything = [
            pair for name, pairs in self.files.items() if name not in UNFITTED_FILES for pair in pairs
        ]
        self._styled = with_styles_of(self.scorer, self._everything)
        self.scorer.use(self._styled)
        named = [
            (name, pair)
            for name in (*WEIGHTS, "near-misses")
            for pair in single_words(self.files[name])
            if not colour_named(pair.word.lemma)
        ]
        signals = signals_of(self.scorer, [pair for _, pair in named])
        self._rows = [
            Row(name, self.fold_of(pair), each, pair.related)
            for (name, pair), each in zip(named, signals, strict=True)
        ]
        # The signals of each check come from the models before it.
        plain = [
            pair
            for name, pairs in self.files.items()
            if name not in (*UNFITTED_FILES, *POINTED) and not name.startswith(("described", "labelled"))
            for pair in pairs
        ]
        colours = [pair for pair in plain if colour_named(pair.word.parts[0])]
        phrases = [pair for pair in plain if len(pair.word.parts) > 1]
        pointed = single_words([pair for name in POINTED for pair in self.files.get(name, ())])
        self._checked: dict[str, list[Row]] = {}
        self.fit()
        checked = {
            "colour": single_words(colours),
            "colour_of": colours,
            "phrase": phrases,
            "pointed": pointed,
        }
        for check, pairs in checked.items():
            self._checked[check] = list(self._rows_checked_by(check, pairs))
            self.scorer.checks = replace(self.scorer.checks, **{check: _fit_all(self._checked[check])})

    def fold_of(self, pair: Pair) -> int:
        by_content = int(pair.card.fingerprint[:4], 16) % FOLDS
        return by_content if pair.card.things else self._folds.get(made_pairs.things_in(pair)[0], by_content)

    def fit(self, leaving_out: int | None = None) -> Fitted:
        """Every model, fitted without a fold. The scorer is left using them."""
        rows = [row for row in self._rows if row.fold != leaving_out]
        related = _fit_related([row for row in rows if row.file in WEIGHTS])
        styled = self._styled
        if leaving_out is not None:
            styled = with_styles_of(
                self.scorer, [p for p in self._everything if self.fold_of(p) != leaving_out]
            )
        self.scorer.use(replace(styled, bias=related.bias, signals=related.signals))
        checks = {
            check: _fit_all([row for row in checked if row.fold != leaving_out])
            for check, checked in self._checked.items()
        }
        unfitted = Checks(_fit_near_misses(rows, related), _UNFITTED, _UNFITTED, _UNFITTED, _UNFITTED)
        self.scorer.checks = replace(unfitted, **checks)
        return self.scorer.calibration, self.scorer.checks

    def folds(self) -> Iterator[dict[str, list[Pair]]]:
        """Each fold's part of the files. Meanwhile the scorer is fitted without that fold."""
        for fold in range(FOLDS):
            self.fit(leaving_out=fold)
            yield {name: [p for p in pairs if self.fold_of(p) == fold] for name, pairs in self.files.items()}

    def _rows_checked_by(self, check: str, pairs: Sequence[Pair]) -> Iterator[Row]:
        for pair in (pairs[place] for place in by_picture(pairs)):
            found = self.scorer.assess(pair.card, pair.word, pair.language)
            if (
                check == "pointed"
                and (point := point_of(pair))
                and found.probability < THRESHOLDS["normal"][1]
            ):
                found = self.scorer.assess_at(pair.card, point, found, pair.language)
            if signals := found.checked.get(check):
                yield Row(check, self.fold_of(pair), signals, pair.related)


def point_of(pair: Pair) -> tuple[float, float] | None:
    return (float(pair.cells["x"]), float(pair.cells["y"])) if "x" in pair.cells else None


def _fit_related(rows: Sequence[Row]) -> Logistic:
    sizes = Counter((row.file, row.related) for row in rows)
    weights = [WEIGHTS[row.file] / sizes[row.file, row.related] for row in rows]
    return fit(SIGNALS, [row.signals for row in rows], [row.related for row in rows], weights)


def _fit_near_misses(rows: Sequence[Row], related: Logistic) -> Logistic:
    """Among the words that would otherwise stand a chance."""
    chosen = [
        row
        for row in rows
        if row.file == "near-misses" or (row.related and row.file not in _BY_ASSOCIATION)
        if related.probability(row.signals) > 0.4
    ]
    fitted = fit(NEAR_MISS_SIGNALS, [row.signals for row in chosen], [row.related for row in chosen])
    return replace(fitted, bias=round(fitted.bias + _NEAR_MISS_PRIOR, 5))


def _fit_all(rows: Sequence[Row]) -> Logistic:
    fitted = fit(list(rows[0].signals), [row.signals for row in rows], [row.related for row in rows])
    return replace(fitted, bias=round(fitted.bias + _PRIORS.get(rows[0].file, 0), 5))


def read_file(file: Path) -> list[Pair]:
    """In play the judge knows what a built-in card holds, so it does here too."""
    rows = list(csv.DictReader(file.read_text("utf-8").splitlines()))
    if "related" not in rows[0]:  # A file of points has no bluffs.
        picture = cache(lambda name: load_picture(file.parent / name))
        return [pair_of(picture(row["picture"]), row, related=True) for row in rows]
    names = [row.get("card") or Path(row["picture"]).stem.partition("card-")[2] for row in rows]
    if all(names):
        cards = map(builtin_deck().card, names)
        return [
            pair_of(card, row, related=row["related"] == "1") for card, row in zip(cards, rows, strict=True)
        ]
    return [
        replace(pair, card=builtin_deck().card(name)) if name else pair
        for name, pair in zip(names, read_pairs(file), strict=True)
    ]

"""Print the figures of docs/judge.md: `python -m evaluation.report PUBLIC_PAIRS SETS [--fit] [--plot PNG]`.

SETS is the folder that `python -m evaluation.pictures` fills. `--fit` rewrites the shipped coefficients.
Every figure comes from coefficients that were fitted without the picture.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evaluation.plot import save_plot
from evaluation.study import UNFITTED_FILES, Study, point_of
from judge import Question
from judge.evaluation.fitting import by_picture
from judge.evaluation.pairs import Pair
from judge.evaluation.runs import measure_pairs, probabilities
from judge.language import LANGUAGES
from judge.protocol import Strictness
from judge.referee.hearing import Hearing
from judge.scoring.calibration import CHECKS, SHIPPED, THRESHOLDS, as_text, outcome_of
from judge.scoring.scorer import Scorer

BY_PEOPLE = ("photos", "clues", "first-words", "rated", "keywords", "associations", "scenes")
# These are put to the whole referee, spelling check included.
PLAYED = ("table-words", "card-words", "hard-words", "phrases", "false phrases", "imagination")
PLAYED += ("near-misses", "unplayable", "unrelated", "languages", "play-words", *UNFITTED_FILES)
PLAYED += (
    "drawn-things",
    "pointed-things",
    "described drawn-things",
    "described pointed-things",
    "points-en",
)
RATES = ["Unrelated accepted", "Related rejected", "Unsure"]


@dataclass(frozen=True)
class Judged:
    pair: Pair
    probability: float


def held_out(study: Study) -> tuple[dict[str, list[Judged]], dict[str, list[Judged]]]:
    """Each file's pairs by relatedness alone, and as they fare in play."""
    scored = defaultdict(list)
    played = defaultdict(list)
    for files in study.folds():
        named = [(name, pair) for name, pairs in files.items() for pair in pairs]
        pairs = [pair for _, pair in named]
        for (name, pair), found in zip(named, probabilities(study.scorer, pairs), strict=True):
            scored[name].append(Judged(pair, found))
        for name, pair in (named[place] for place in by_picture(pairs) if named[place][0] in PLAYED):
            question = Question(pair.card, pair.cells["word"], pair.language)
            played[name].append(Judged(pair, Hearing(question, study.scorer, None).verdict().probability))
            if point_of(pair) and not pair.card.labels:
                appeal = Hearing(replace(question, point=point_of(pair)), study.scorer, None).verdict()
                played[f"{name}, after an appeal"].append(Judged(pair, appeal.probability))
    return scored, played


def print_table(heads: list[str], rows: Iterable[list[str]]) -> None:
    lines = (f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))
    print("", *lines, sep="\n", flush=True)


def measured(rows: Sequence[Judged], strictness: Strictness = "normal") -> list[str]:
    found = measure_pairs([row.pair for row in rows], [row.probability for row in rows], strictness)
    rates = (found.unrelated_accepted, found.related_rejected, found.unsure)
    return ["{:.1f} ({:.1f}–{:.1f})".format(found.score, *found.interval), *(f"{r:.1f}%" for r in rates)]


def shares(rows: Sequence[Judged], strictness: Strictness = "normal") -> str:
    outcomes = [outcome_of(row.probability, strictness) for row in rows]
    if not outcomes:
        return "–"
    accepted, unsure = (100 * outcomes.count(each) / len(outcomes) for each in ("accept", "unsure"))
    return f"{accepted:.1f}% ({unsure:.1f}%) of {len(outcomes)}"


def in_language(rows: Sequence[Judged], code: str) -> list[Judged]:
    return [row for row in rows if row.pair.language == code]


def _is_agreed(pair: Pair) -> bool:
    """Whether a blind second opinion, if the file has one, agrees with the label."""
    return pair.cells.get("opinion", pair.cells["related"]) == pair.cells["related"]


def print_scores(scored: dict[str, list[Judged]]) -> None:
    parts = {
        f"{name}, {code}": in_language(rows, code) for name, rows in scored.items() for code in LANGUAGES
    }
    for name in ("clues-en", "described clues-en"):
        parts[f"{name}, agreed"] = [row for row in scored[name] if _is_agreed(row.pair)]
    both_sides = {name: rows for name, rows in parts.items() if len({row.pair.related for row in rows}) == 2}
    print_table(
        ["Pairs", "Score (95% interval)", *RATES],
        ([name, *measured(rows)] for name, rows in both_sides.items()),
    )


def print_play(played: dict[str, list[Judged]]) -> None:
    groups = defaultdict(list)
    for name, rows in played.items():
        for row in rows:
            for kind in {"all", row.pair.cells.get("kind") or "all"}:
                groups[name, "related" if row.pair.related else "unrelated", kind].append(row)
    print_table(
        ["Set", "Label", "Kind", *(f"{code}: accepted (unsure)" for code in LANGUAGES), "Both"],
        (
            [*key, *(shares(in_language(rows, code)) for code in LANGUAGES), shares(rows)]
            for key, rows in sorted(groups.items())
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    study = Study.read(Scorer(None, print), arguments.public, arguments.sets)
    if arguments.fit:
        for path, fitted in zip((SHIPPED, CHECKS), study.fit(), strict=True):
            path.write_text(as_text(fitted), "utf-8")
    scored, played = held_out(study)
    print_scores(scored)
    print_play(played)
    people = [row for name, rows in scored.items() if name.startswith(BY_PEOPLE) for row in rows]
    print_table(
        ["Strictness", *RATES, "Imagination", "Near misses"],
        (
            [level, *measured(people, level)[1:]]
            + [shares(played[name], level) for name in ("imagination", "near-misses")]
            for level in THRESHOLDS
        ),
    )
    if arguments.plot:
        curves = {code: in_language(people, code) for code in LANGUAGES}
        save_plot(
            {c: [(r.probability, r.pair.related) for r in rows] for c, rows in curves.items()}, arguments.plot
        )


if __name__ == "__main__":
    main()

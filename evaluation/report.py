"""Print the figures of docs/judge.md: `python -m evaluation.report PUBLIC_PAIRS SETS [--fit] [--plot PNG]`.

SETS is the folder that `python -m evaluation.pictures` fills. `--fit` rewrites the shipped coefficients.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from evaluation.deck_pairs import deck_pairs
from evaluation.guessing import share_of_tasks_guessed
from evaluation.plot import save_plot
from evaluation.study import Study
from judge import LocalJudge, Question
from judge.evaluation.measures import Measures, measure
from judge.evaluation.pairs import Pair
from judge.evaluation.runs import probabilities
from judge.language import LANGUAGES
from judge.protocol import Strictness
from judge.scoring.calibration import NEAR_MISSES, SHIPPED, THRESHOLDS
from judge.scoring.scorer import Scorer

Scored = tuple[list[Pair], list[float]]
GUESSED_TASKS = 2000


def print_table(heads: list[str], rows: Iterable[list[str]]) -> None:
    print(
        "", *(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows)), sep="\n", flush=True
    )


def measured(scored: Scored, strictness: Strictness = "normal") -> Measures:
    pairs, found = scored
    return measure(found, [p.related for p in pairs], [p.card.fingerprint for p in pairs], strictness)


def rates(found: Measures) -> list[str]:
    return [f"{rate:.1f}%" for rate in (found.unrelated_accepted, found.related_rejected, found.unsure)]


def joined(parts: Iterable[Scored]) -> Scored:
    listed = list(parts)
    return [pair for pairs, _ in listed for pair in pairs], [each for _, found in listed for each in found]


def fairness(
    study: Study, judge: LocalJudge, strictness: Strictness
) -> dict[tuple[str, str], list[list[str]]]:
    """For each kind of word in the test split, its verdicts in each language, spelling check included."""
    verdicts: dict[tuple[str, str], list[list[str]]] = defaultdict(lambda: [[] for _ in LANGUAGES])
    for name, pairs in study.sets.items():
        for pair in (pair for pair in pairs if pair.cells["split"] == "test"):
            question = Question(pair.card, pair.cells["word"], pair.language, strictness=strictness)
            verdict, kind = judge.judge(question).verdict, pair.cells["kind"]
            kinds = (
                [f"{kind}, {'related' if pair.related else 'unrelated'}"]
                if name == "languages"
                else ["all", kind]
            )
            for each in dict.fromkeys("all" if each == name else each for each in kinds):
                verdicts[name, each][LANGUAGES.index(pair.language)].append(verdict)
    return verdicts


def shares(verdicts: list[str]) -> str:
    if not verdicts:
        return "–"
    accepted, unsure = (100 * verdicts.count(each) / len(verdicts) for each in ("accept", "unsure"))
    return f"{accepted:.0f}% ({unsure:.0f}%) of {len(verdicts)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("public", type=Path)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    study = Study.read(Scorer(None, print), arguments.public, arguments.sets)
    if arguments.fit:
        for path, fitted in zip((SHIPPED, NEAR_MISSES), study.fit(), strict=True):
            path.write_text(fitted.to_json(), "utf-8")

    public = {name: (pairs, study.held_out(pairs)) for name, pairs in study.public.items()}
    scored = dict(public)
    for code in LANGUAGES:
        pairs = deck_pairs(study.public[f"keywords-{code}"])
        scored[f"built-in deck, {code}"] = (pairs, study.held_out(pairs))
    tested = [
        p for name in ("imagination", "unrelated") for p in study.sets[name] if p.cells["split"] == "test"
    ]
    for code in LANGUAGES:
        pairs = [p for p in tested if p.language == code and p.card.id.startswith("photo-")]
        scored[f"photographs, {code}"] = (pairs, probabilities(study.scorer, pairs))
    rate_heads = ["Unrelated accepted", "Related rejected", "Unsure"]
    print_table(
        ["Pairs", "Score (95% interval)", *rate_heads],
        (
            [name, "{:.1f} ({:.1f}–{:.1f})".format(found.score, *found.interval), *rates(found)]
            for name, found in ((name, measured(each)) for name, each in scored.items())
        ),
    )

    judge = LocalJudge()
    fair = {level: fairness(study, judge, level) for level in THRESHOLDS}
    print_table(
        ["Strictness", *rate_heads, "Imagination accepted", "Near misses accepted"],
        (
            [level, *rates(measured(joined(public.values()), level))]
            + [
                shares([*chain(*fair[level][name, "all"])]).split()[0]
                for name in ("imagination", "near-misses")
            ]
            for level in THRESHOLDS
        ),
    )
    print_table(
        ["Set", "Kind", *(f"{code}: accepted (unsure)" for code in LANGUAGES)],
        ([*key, *map(shares, verdicts)] for key, verdicts in fair["normal"].items()),
    )
    for code in LANGUAGES:
        print(
            f"Tasks completed by guessing, {code}: {share_of_tasks_guessed(judge, code, GUESSED_TASKS):.1%}"
        )
    if arguments.plot:
        curves = {
            code: joined(each for name, each in public.items() if name.endswith(code)) for code in LANGUAGES
        }
        save_plot(
            {c: (found, [p.related for p in pairs]) for c, (pairs, found) in curves.items()}, arguments.plot
        )


if __name__ == "__main__":
    main()

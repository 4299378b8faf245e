"""What is counted for one pupil. The report's `formula_*` messages state each measure."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from judge.language import get_language
from judge.quiz.findings import HALF
from judge.quiz.marking import Mark, Marking
from judge.referee.local import LocalJudge
from judge.scoring.kinship import categories

# Each band's lowest Zipf frequency.
BANDS = {"band_everyday": 5.0, "band_common": 4.0, "band_less_common": 3.0, "band_rare": 0.0}
OUTCOMES = ("valid", "unsure", "unrelated", "repeats", "wrong_letters", "misspellings")
MEASURES = (
    "answers", *OUTCOMES, "missing_diacritics", "distinct_lemmas", *BANDS, "mean_zipf",
    "clusters", "mean_cluster_size", "switches",
)  # fmt: skip
FOR_RESEARCHERS = (
    "distinct_lemmas", *BANDS, "mean_zipf", "clusters", "mean_cluster_size", "switches",
)  # fmt: skip
# Added after the first release, so in tables they follow all of its columns.
ADDED_MEASURES = ("known", "other_language", "related", "wrong")
LINKED_FROM = 0.3
_UNCHAINED = ("too_general", "vulgar")

Linked = Callable[[str, str], bool]


def outcome(mark: Mark) -> str | None:
    """Each answer has exactly one of `OUTCOMES`; a blank line has none."""
    if mark.verdict is None or mark.place is None:
        return None
    if mark.verdict.verdict != "reject":
        return "valid" if mark.verdict.verdict == "accept" else "unsure"
    if mark.verdict.code == HALF:
        return "misspellings"
    return mark.place.kind.outcome_of_code.get(mark.verdict.code, "unrelated")


def finer_outcome(mark: Mark) -> str | None:
    """The outcome, or the answer's code where its kind of quiz tells that apart."""
    if mark.place and mark.verdict and mark.verdict.code in mark.place.kind.named_codes:
        return mark.verdict.code
    return outcome(mark)


def is_known(mark: Mark) -> bool:
    """Whether it scores, or would if it were spelt right."""
    return bool(mark.verdict and (mark.verdict.verdict == "accept" or mark.verdict.meant_counts))


def links_in(judge: LocalJudge, marking: Marking) -> Linked:
    """Whether two of the class's words are close in meaning."""
    words = sorted({word for own in marking.pupils.values() for run in _runs(own) if run[1:] for word in run})
    vectors = dict(zip(words, judge.meanings(words, marking.marker.language), strict=True)) if words else {}
    kinds = {word: categories(word, marking.marker.language) for word in words}
    return lambda one, other: bool(kinds[one] & kinds[other] or vectors[one] @ vectors[other] >= LINKED_FROM)


def chains(marks: Sequence[Mark], linked: Linked) -> list[list[list[str]]]:
    """Each run of words, cut wherever a word is not close in meaning to the one before."""
    found = []
    for run in _runs(marks):
        pieces = [[run[0]]]
        for before, word in pairwise(run):
            if not linked(before, word):
                pieces.append([])
            pieces[-1].append(word)
        found.append(pieces)
    return found


def measure(marks: Sequence[Mark], language: str, linked: Linked) -> dict[str, Any]:
    """A value for each measure; None where there is nothing to measure."""
    runs = chains(marks, linked)
    sizes = [len(chain) - 1 for run in runs for chain in run]
    return counted(marks, language) | {
        "clusters": sum(size > 0 for size in sizes),
        "mean_cluster_size": mean(sizes),
        "switches": len(sizes) - len(runs),
    }


def counted(marks: Sequence[Mark], language: str) -> dict[str, Any]:
    """The measures that need no model."""
    outcomes = Counter(filter(None, map(outcome, marks)))
    words = [each.verdict for each in marks if each.verdict and _is_a_word(each)]
    zipfs = [get_language(language).zipf(word.lemma) for word in words if word.verdict == "accept"]
    bands = Counter(next(band for band, lowest in BANDS.items() if zipf >= lowest) for zipf in zipfs)
    kinds = Counter(map(finer_outcome, marks))
    return {
        "answers": outcomes.total(),
        **{name: outcomes[name] for name in OUTCOMES},
        "missing_diacritics": sum(bool(each.spelling) for each in marks if _is_a_word(each)),
        "distinct_lemmas": len({word.lemma for word in words}),
        **{band: bands[band] for band in BANDS},
        "mean_zipf": mean(zipfs),
        "known": sum(map(is_known, marks)),
        "other_language": sum(m.verdict.code == "other_language" for m in marks if m.verdict),
        "related": kinds["related"],
        "wrong": kinds["wrong"] + kinds["unrelated"],
    }


def mean(values: Sequence[float]) -> float | None:
    return round(sum(values) / len(values), 2) if values else None


def _is_a_word(mark: Mark) -> bool:
    return outcome(mark) not in (None, "wrong_letters", "misspellings")


def _runs(marks: Sequence[Mark]) -> list[list[str]]:
    """A new task forces a change of subject, which is no switch of the pupil's own."""
    runs: dict[tuple[str | None, str], list[str]] = {}
    for each in marks:
        if each.place and each.verdict and _is_a_word(each) and each.verdict.code not in _UNCHAINED:
            task = (each.place.letter, each.place.card.id if each.place.form else "")
            runs.setdefault(task, []).append(each.verdict.word)
    return list(runs.values())

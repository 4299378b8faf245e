"""Results over time: which quiz a set of answers belongs to, and which came before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from judge.quiz.forms import quiz_format

# Corrected answers still share this much with the originals; the same form taken again shares less.
SAME_FROM, SAME_IN_ONE_SOURCE_FROM = 0.95, 0.8


@dataclass(frozen=True)
class Sitting:
    """One occasion on which a class took a quiz. `order` tells apart those of one date."""

    id: str
    name: str
    date: str
    order: int
    language: str


@dataclass(frozen=True)
class Result:
    """One pupil's part in a sitting.

    `answers` are `card/letter/word`. `conditions` is equal for results that can fairly be compared.
    `files` are those outside the database that are known to hold the pupil's name.
    `sources` tell where the answers came from, such as the path of a file.
    """

    FORMAT: ClassVar = quiz_format("result")

    sitting: Sitting
    pupil: str
    answers: Sequence[str]
    measures: Mapping[str, Any]
    conditions: str
    files: Sequence[str] = ()
    sources: Sequence[str] = ()


def same_sitting(
    stored: Iterable[Result], new: Sequence[Result], name: str | None, date: str | None
) -> Sitting | None:
    """The stored sitting that these answers are, perhaps corrected or added to.

    A new `name` or `date` makes it a new one, unless the answers are the very same.
    """
    answers = {result.pupil.casefold(): Counter(result.answers or [""]) for result in new}
    shared: Counter[Sitting] = Counter()
    compared: Counter[Sitting] = Counter()
    same_source = set()
    for old in stored:
        if old.sitting.language != new[0].sitting.language:
            continue
        if name and old.sitting.name.casefold() == name.casefold():
            return old.sitting
        if own := answers.get(old.pupil.casefold()):
            shared[old.sitting] += (own & Counter(old.answers or [""])).total()
            compared[old.sitting] += max(own.total(), len(old.answers))
            if set(old.sources) & set(new[0].sources):
                same_source.add(old.sitting)
    best = max(
        compared, key=lambda sitting: (shared[sitting] / compared[sitting], sitting.order), default=None
    )
    if best is None:
        return None
    needed = SAME_IN_ONE_SOURCE_FROM if best in same_source else SAME_FROM
    if name or date not in (None, best.date):
        needed = 1
    return best if shared[best] / compared[best] >= needed else None


def previous_results(stored: Iterable[Result], sitting: Sitting) -> dict[str, Result]:
    """Each pupil's last result before this sitting in the same language, by `pupil_key`."""
    earlier = [
        result
        for result in stored
        if result.sitting.language == sitting.language
        and result.sitting.id != sitting.id
        and when(result.sitting) < when(sitting)
    ]
    return {result.pupil.casefold(): result for result in sorted(earlier, key=lambda r: when(r.sitting))}


def when(sitting: Sitting) -> tuple[str, int]:
    return sitting.date, sitting.order

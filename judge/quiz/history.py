"""Results over time: which quiz a set of answers belongs to, and which came before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from judge.messages import DEFAULT_LANGUAGE
from judge.quiz.classes import Pupil
from judge.quiz.findings import Finding, Rulings
from judge.quiz.forms import DEFAULT_KIND, Task, kind_named, quiz_format, with_kind
from judge.quiz.grading import Grade, Grading
from judge.quiz.marking import Mark, under_rulings
from judge.quiz.pictures import StandIn
from judge.quiz.placing import Place
from judge.quiz.reports.measures import counted
from judge.quiz.scores import Score
from judge.quiz.sheets.answers import Answer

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
    A result from the first release has no `tasks` or `findings`, and so its measures are fixed. One that is
    not `matched` waits for the teacher to say whose it is, and is in nobody's history.
    It is stored with no name: `pupil` is today's label of the one with `pupil_id`.
    """

    FORMAT: ClassVar = quiz_format("result", with_kind)

    sitting: Sitting
    pupil: str
    answers: Sequence[str]
    measures: Mapping[str, Any]
    conditions: str
    files: Sequence[str] = ()
    sources: Sequence[str] = ()
    tasks: tuple[Task, ...] = ()
    findings: tuple[Finding, ...] = ()
    forms: tuple[str, ...] = ()
    deck: str = ""
    lines: int | None = None
    kind: str = DEFAULT_KIND
    grading: Grading = field(default_factory=Grading)
    matched: bool = True
    full_marks: int | None = None
    practice: bool = False
    pupil_id: str = ""

    def of(self, pupil: Pupil) -> Result:
        return replace(self, pupil_id=pupil.id, pupil=pupil.name, matched=not pupil.waiting)

    @property
    def known(self) -> int:
        return int(self.measures.get("known", self.measures["valid"]))

    @property
    def grade(self) -> Grade:
        out_of = self.full_marks or self.lines
        grade = self.grading.grade(valid=self.measures["valid"], known=self.known, lines=out_of)
        is_graded = kind_named(self.kind).graded and not self.practice
        return grade if is_graded else Grade(grade.points, grade.out_of)

    @property
    def score(self) -> Score | None:
        """Practice has none, so it is never a baseline."""
        return None if self.practice else kind_named(self.kind).score(self)

    def marks(self, rulings: Rulings) -> list[Mark]:
        cards = {task.card: StandIn.of(task, self.deck) for task in self.tasks}
        marks = [
            Mark(
                Answer(0, self.pupil, found.card, found.letter, found.text),
                Place(self.pupil, cards[found.card], found.letter or None, "", kind_named(self.kind)),
                found,
            )
            for found in self.findings
        ]
        return under_rulings(marks, rulings, self.sitting.language, DEFAULT_LANGUAGE)

    def under(self, rulings: Rulings) -> Result:
        """With the measures that it has under today's rulings."""
        if not self.tasks:
            return self
        marks = self.marks(rulings)
        own = kind_named(self.kind).measures(self.tasks, [each.verdict for each in marks if each.verdict])
        return replace(self, measures={**self.measures, **counted(marks, self.sitting.language), **own})


def same_sitting(
    stored: Iterable[Result], new: Sequence[Result], name: str | None, date: str | None
) -> Sitting | None:
    """The stored sitting that these answers are, perhaps corrected or added to.

    In doubt it is a new one, since a second result can be deleted and an erased one cannot be had back.
    """
    answers = {result.pupil_id: Counter(result.answers or [""]) for result in new}
    shared: Counter[Sitting] = Counter()
    compared: Counter[Sitting] = Counter()
    same_source = set()
    named = set()
    for old in stored:
        if (old.sitting.language, old.kind) != (new[0].sitting.language, new[0].kind):
            continue
        if old.practice != new[0].practice:
            continue
        if name and old.sitting.name.casefold() == name.casefold():
            named.add(old.sitting)
        elif name and (old.sitting.name or date not in (None, old.sitting.date)):
            continue
        if own := answers.get(old.pupil_id):
            shared[old.sitting] += (own & Counter(old.answers or [""])).total()
            compared[old.sitting] += max(own.total(), len(old.answers))
            if set(old.sources) & set(new[0].sources):
                same_source.add(old.sitting)
    if on_the_day := [sitting for sitting in named if date in (None, sitting.date)]:
        return max(on_the_day, key=when)
    best = max(
        compared, key=lambda sitting: (shared[sitting] / compared[sitting], sitting.order), default=None
    )
    if best is None:
        return None
    needed = SAME_IN_ONE_SOURCE_FROM if best in same_source else SAME_FROM
    if name or date not in (None, best.date):
        needed = 1
    return best if shared[best] / compared[best] >= needed else None


def by_pupil(results: Iterable[Result]) -> dict[str, list[Result]]:
    """By the pupil's id, each pupil's in the order given."""
    found: dict[str, list[Result]] = {}
    for result in results:
        found.setdefault(result.pupil_id, []).append(result)
    return found


def when(sitting: Sitting) -> tuple[str, int]:
    return sitting.date, sitting.order

"""What is kept of quizzes. Forms belong to an owner; papers and results, to one of the owner's classes."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cards import Deck
from cards.spreadsheet import fold
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message
from judge.quiz.answers import AnswerSet
from judge.quiz.forms import Form, Recipe
from judge.quiz.history import Result, Sitting, previous_results, same_sitting, when
from judge.quiz.papers import Paper, as_answers
from judge.quiz.pupils import pupil_key, pupil_name
from judge.store import HOUSEHOLD, class_owner, quizzes
from judge.store.database import Database


@dataclass(frozen=True)
class Comparison:
    """A sitting's results, and each pupil's result before it by `pupil_key`."""

    results: Sequence[Result]
    previous: Mapping[str, Result] = field(default_factory=dict)
    marked_before: bool = False


@dataclass
class Pupil:
    """`results` are oldest first; an empty `class_name` stands for no class."""

    name: str
    class_name: str
    results: list[Result] = field(default_factory=list)
    papers: int = 0


@dataclass(frozen=True)
class Erased:
    """`files` may still name the pupil. Unless `wiped`, so may the database's unused space."""

    results: int
    papers: int
    files: tuple[str, ...]
    wiped: bool


class Gradebook:
    def __init__(
        self,
        database: Database,
        owner: str = HOUSEHOLD,
        class_name: str | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.database = database
        self.owner = owner
        self.clock = clock
        self.class_name = "" if class_name is None else class_owner(class_name).removeprefix("class:")

    def forms(self) -> list[Form]:
        with quizzes.reading(self.database, self.owner) as records:
            return records.find(quizzes.forms, Form)

    def find_forms(self, code: str) -> list[Form]:
        """The form with this code, or all the parallel forms of a family's code. Raises `NotFoundError`."""
        found = [form for form in self.forms() if fold(code) in (fold(form.code), fold(form.family))]
        if not found:
            raise NotFoundError(Message("quiz.error_unknown_form", form=code[:40]), code="unknown_form")
        return found

    def forms_named_in(self, answers: AnswerSet) -> list[Form]:
        named = set(map(fold, {answer.form for answer in answers.answers}))
        return [form for form in self.forms() if fold(form.code) in named]

    def made_before(self, recipe: Recipe, deck: Deck) -> list[Form]:
        """The forms that this very request gave before, if any; the judge may since have learnt more."""
        with quizzes.reading(self.database, self.owner) as records:
            return records.find(quizzes.forms, Form, recipe=recipe.key(deck))

    def keep_forms(self, forms: Sequence[Form], deck: Deck | None = None) -> None:
        """With the `deck` that they were just composed from, `made_before` will find them."""
        with quizzes.writing(self.database, self.owner) as records:
            for form in forms:
                held = records.find(quizzes.forms, Form, code=form.code)
                if held and [(t.card, t.letter) for t in held[0].tasks] != [
                    (t.card, t.letter) for t in form.tasks
                ]:
                    raise BadInputError(Message("quiz.error_code_taken", form=form.code), code="bad_quiz")
                if deck or not held:
                    recipe = form.recipe.key(deck) if deck else ""
                    records.put(quizzes.forms, form, code=form.code, recipe=recipe)

    def answers(self, forms: Sequence[Form]) -> AnswerSet:
        """What the class wrote on these forms in a terminal. Raises `NotFoundError` if nobody did."""
        with quizzes.reading(self.database, self.owner) as records:
            papers = records.find(quizzes.papers, Paper, class_name=self.class_name)
        codes = [form.code for form in forms]
        papers = [paper for paper in papers if paper.form in codes]
        if not papers:
            raise NotFoundError(Message("quiz.no_papers", form=", ".join(codes)))
        return as_answers(forms, papers)

    def find_paper(self, form: Form, pupil: str) -> Paper | None:
        with quizzes.reading(self.database, self.owner) as records:
            return next(iter(records.find(quizzes.papers, Paper, **self._paper_key(form, pupil))), None)

    def open_paper(self, form: Form, pupil: str, *, again: bool = False) -> Paper:
        """The pupil's paper as they left it, or a new one whose clock starts now."""
        key = self._paper_key(form, pupil)
        with quizzes.writing(self.database, self.owner) as records:
            if not again and (held := records.find(quizzes.papers, Paper, **key)):
                return held[0]
            paper = Paper.blank(form, pupil_name(pupil), self.clock())
            records.put(quizzes.papers, paper, **key)
        return paper

    def write(self, form: Form, pupil: str, task: int, words: Sequence[str]) -> Paper:
        return self._change(form, pupil, lambda paper: paper.written(form, task, words, self.clock()))

    def hand_in(self, form: Form, pupil: str) -> Paper:
        return self._change(form, pupil, lambda paper: replace(paper, handed_in=True))

    def compare(self, results: Sequence[Result]) -> Comparison:
        """Set a sitting's results beside the earlier ones, and keep nothing."""
        with quizzes.reading(self.database, self.owner) as records:
            stored = records.find(quizzes.results, Result, class_name=self.class_name)
        sitting = _placed(stored, results, results[0].sitting.name, dated=True)
        return Comparison(
            [replace(each, sitting=sitting) for each in results], previous_results(stored, sitting)
        )

    def record(self, new: Sequence[Result], *, dated: bool = False) -> Comparison:
        """Keep one sitting's results. If they were marked before, they replace the old ones, whose name and
        date stay unless the new ones have a name or are `dated` on purpose.
        """
        with quizzes.writing(self.database, self.owner) as records:
            stored = records.find(quizzes.results, Result, class_name=self.class_name)
            sitting = _placed(stored, new, new[0].sitting.name, dated=dated)
            old = {pupil_key(each.pupil): each for each in stored if each.sitting.id == sitting.id}
            # The same answers under another name: the name was corrected.
            renamed = {tuple(each.answers) for each in new if pupil_key(each.pupil) not in old}
            corrected = any(pupil_key(each.pupil) in old for each in new)
            kept = {
                key: each for key, each in old.items() if not (corrected and tuple(each.answers) in renamed)
            }
            for each in new:
                key = pupil_key(each.pupil)
                kept[key] = replace(
                    each, files=sorted({*each.files, *(old[key].files if key in old else ())})
                )
            records.remove(quizzes.results, class_name=self.class_name, sitting=sitting.id)
            for key, each in kept.items():
                place = {"class_name": self.class_name, "sitting": sitting.id, "pupil": key}
                records.put(quizzes.results, replace(each, sitting=sitting), **place)
        results = [replace(each, sitting=sitting) for each in new]
        return Comparison(results, previous_results(stored, sitting), bool(old) and not new[0].sitting.id)

    def pupils(self) -> list[Pupil]:
        """Everybody of whom something is kept, in all of the owner's classes."""
        found: dict[tuple[str, str], Pupil] = {}

        def pupil(class_name: str, name: str) -> Pupil:
            return found.setdefault((class_name, pupil_key(name)), Pupil(name, class_name))

        with quizzes.reading(self.database, self.owner) as records:
            for name in records.values(quizzes.results, "class_name"):
                results = records.find(quizzes.results, Result, class_name=name)
                for result in sorted(results, key=lambda result: when(result.sitting)):
                    pupil(name, result.pupil).results.append(result)
            for table in (quizzes.papers, quizzes.online_papers):
                for name in records.values(table, "class_name"):
                    for paper in records.find(table, Paper, class_name=name):
                        pupil(name, paper.pupil).papers += 1
        return [found[key] for key in sorted(found)]

    def delete_pupil(self, pupil: str, *, every_class: bool = False) -> Erased:
        key = {"pupil": pupil_key(pupil)} | ({} if every_class else {"class_name": self.class_name})
        with quizzes.writing(self.database, self.owner) as records:
            files = {file for each in records.find(quizzes.results, Result, **key) for file in each.files}
            results, papers = records.remove(quizzes.results, **key), records.remove(quizzes.papers, **key)
            papers += records.remove(quizzes.online_papers, **key)
        return Erased(results, papers, tuple(sorted(files)), quizzes.scrub(self.database))

    def _change(self, form: Form, pupil: str, change: Callable[[Paper], Paper]) -> Paper:
        key = self._paper_key(form, pupil)
        with quizzes.writing(self.database, self.owner) as records:
            held = records.find(quizzes.papers, Paper, **key)
            if not held:
                raise NotFoundError(Message("quiz.error_not_begun"), code="unknown_pupil")
            paper = change(held[0])
            records.put(quizzes.papers, paper, **key)
        return paper

    def _paper_key(self, form: Form, pupil: str) -> dict[str, str]:
        return {"class_name": self.class_name, "form": form.code, "pupil": pupil_key(pupil)}


def _placed(stored: Sequence[Result], new: Sequence[Result], name: str, *, dated: bool) -> Sitting:
    """The sitting under which `new` belongs. One that comes with an id is known by that alone."""
    fresh = new[0].sitting
    if fresh.id:
        same = next((each.sitting for each in stored if each.sitting.id == fresh.id), None)
    else:
        same = same_sitting(stored, new, name, fresh.date if dated else None)
    if same:
        return replace(same, name=name or same.name, date=fresh.date if dated else same.date)
    order = 1 + max((result.sitting.order for result in stored), default=0)
    return replace(fresh, id=fresh.id or secrets.token_hex(8), order=order)

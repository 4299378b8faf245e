"""What is kept of quizzes. Forms belong to an owner; papers, results and rulings, to one of its classes."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cards import Deck
from cards.spreadsheet import fold
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message
from judge.quiz.classes import SchoolClass, class_key
from judge.quiz.findings import Rulings, ruling_key
from judge.quiz.forms import Form, Recipe
from judge.quiz.history import Result, Sitting, previous_results, same_sitting, when
from judge.quiz.papers import Paper, as_answers
from judge.quiz.pupil_names import pupil_key, pupil_name
from judge.quiz.settling import Decision
from judge.quiz.sheets.answers import AnswerSet
from judge.rulings.book import Ruling, StoredRulings
from judge.store import HOUSEHOLD, class_owner, quizzes
from judge.store.database import Database
from judge.store.quizzes import Records


@dataclass(frozen=True)
class Comparison:
    """A sitting's results, and each pupil's result before it by `pupil_key`."""

    results: Sequence[Result]
    previous: Mapping[str, Result] = field(default_factory=dict)
    marked_before: bool = False


class Gradebook:
    """`class_name` is the key of the class that was named, and empty for none."""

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
        self.class_name = "" if class_name is None else class_key(class_name or " ")
        self._title = " ".join((class_name or "").split())

    @property
    def rulings_owner(self) -> str:
        """The household's classes are those of `wordjudge mark --class`; each key has its own."""
        if not self.class_name:
            return self.owner
        # No class's name holds a tab.
        return class_owner(self.class_name) + ("" if self.owner == HOUSEHOLD else f"\t{self.owner}")

    def rulings(self) -> Rulings:
        stored = StoredRulings(self.database, self.rulings_owner).all()
        return {(each.fingerprint, each.language, each.lemma): each.accept for each in stored}

    def settle(self, decisions: Iterable[Decision], language: str, *, naming: bool) -> None:
        """A decision that neither accepts nor refuses takes an earlier one back."""
        book = StoredRulings(self.database, self.rulings_owner)
        for each in decisions:
            picture, lemma = ruling_key(each.card, each.word, language, naming=naming)
            if each.accept is None:
                book.remove(picture, language, lemma)
            else:
                book.save([Ruling(picture, language, lemma, each.accept, each.card.deck, each.card.id)])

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
                if held and _content(held[0]) != _content(form):
                    raise BadInputError(Message("quiz.error_code_taken", form=form.code), code="bad_quiz")
                if deck or not held:
                    records.put(
                        quizzes.forms, form, code=form.code, recipe=form.recipe.key(deck) if deck else ""
                    )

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

    def school_class(self, records: Records | None = None) -> SchoolClass:
        """The class's list; an empty one if none is stored."""
        if records is None:
            with quizzes.reading(self.database, self.owner) as opened:
                return self.school_class(opened)
        stored = records.find(quizzes.classes, SchoolClass, class_name=self.class_name)
        return stored[0] if stored else SchoolClass(self._title)

    def keep_class(self, records: Records, school_class: SchoolClass) -> None:
        records.put(quizzes.classes, school_class, class_name=self.class_name)

    def results(self, **key: str) -> list[Result]:
        """The class's results as they were stored, oldest first; of one `pupil` or `sitting`, if named."""
        with quizzes.reading(self.database, self.owner) as records:
            found = records.find(quizzes.results, Result, class_name=self.class_name, **key)
        return sorted(found, key=lambda result: when(result.sitting))

    def forms_had(self, records: Records, pupil: str) -> set[str]:
        key = {"class_name": self.class_name, "pupil": pupil_key(pupil)}
        papers = [
            p for table in (quizzes.papers, quizzes.online_papers) for p in records.find(table, Paper, **key)
        ]
        results = records.find(quizzes.results, Result, **key)
        return {paper.form for paper in papers if paper.count} | {code for r in results for code in r.forms}

    def compare(self, results: Sequence[Result], *, dated: bool = True) -> Comparison:
        """Set a sitting's results beside the earlier ones, and keep nothing."""
        stored = self.results()
        sitting = _placed(stored, results, dated=dated)
        return self._compared(stored, [replace(each, sitting=sitting) for each in results])

    def record(self, new: Sequence[Result], *, dated: bool = False) -> Comparison:
        """Keep one sitting's results. If they were marked before, they replace the old ones, whose name and
        date stay unless the new ones have a name or are `dated` on purpose.
        """
        with quizzes.writing(self.database, self.owner) as records:
            stored = records.find(quizzes.results, Result, class_name=self.class_name)
            sitting = _placed(stored, new, dated=dated)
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
            self.replace_sitting(
                records, sitting.id, [replace(each, sitting=sitting) for each in kept.values()]
            )
        comparison = self._compared(stored, [replace(each, sitting=sitting) for each in new])
        return replace(comparison, marked_before=bool(old))

    def replace_sitting(self, records: Records, sitting_id: str, results: Sequence[Result]) -> None:
        """New pupils join the class's list. Unless it is the teacher's own, those left with no result go."""
        key = {"class_name": self.class_name}
        before = set(records.values(quizzes.results, "pupil", sitting=sitting_id, **key))
        records.remove(quizzes.results, sitting=sitting_id, **key)
        for each in results:
            records.put(quizzes.results, each, sitting=sitting_id, pupil=pupil_key(each.pupil), **key)
        school_class = self.school_class(records).with_pupils(each.pupil for each in results if each.matched)
        if not school_class.listed:
            gone = before.difference(records.values(quizzes.results, "pupil", **key))
            school_class = school_class.holding(
                p for p in school_class.pupils if p.name.casefold() not in gone
            )
        self.keep_class(records, school_class)

    def _compared(self, stored: Sequence[Result], results: Sequence[Result]) -> Comparison:
        rulings = self.rulings()
        previous = previous_results(stored, results)
        return Comparison(results, {key: result.under(rulings) for key, result in previous.items()})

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


def _content(form: Form) -> list[object]:
    return [(task.card, task.letter, task.targets) for task in form.tasks]


def _placed(stored: Sequence[Result], new: Sequence[Result], *, dated: bool) -> Sitting:
    """The sitting under which `new` belongs. One that comes with an id is known by that alone."""
    fresh = new[0].sitting
    if fresh.id:
        same = next((each.sitting for each in stored if each.sitting.id == fresh.id), None)
    else:
        same = same_sitting(stored, new, fresh.name, fresh.date if dated else None)
    if same:
        return replace(same, name=fresh.name or same.name, date=fresh.date if dated else same.date)
    order = 1 + max((result.sitting.order for result in stored), default=0)
    return replace(fresh, id=fresh.id or secrets.token_hex(8), order=order)

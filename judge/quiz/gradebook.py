"""What is kept of quizzes. Forms belong to an owner; papers and results, to one of the owner's classes."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from cards import Deck
from cards.spreadsheet import fold
from judge.errors import BadInputError, NotFoundError
from judge.quiz.answers import AnswerSet
from judge.quiz.forms import Form, Recipe
from judge.quiz.history import Result, previous_results, same_sitting, when
from judge.quiz.online.records import Seat
from judge.quiz.papers import Paper
from judge.quiz.pupils import pupil_key, pupil_name
from judge.store import HOUSEHOLD, class_owner, quizzes
from judge.store.database import Database


@dataclass(frozen=True)
class Recorded:
    results: list[Result]
    previous: dict[str, Result]
    marked_before: bool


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
        self.database, self.owner, self.clock = database, owner, clock
        self.class_name = "" if class_name is None else class_owner(class_name).removeprefix("class:")

    def forms(self) -> list[Form]:
        with quizzes.reading(self.database, self.owner) as shelf:
            return [Form.from_dict(each) for each in shelf.find(quizzes.forms)]

    def find_forms(self, code: str) -> list[Form]:
        """The form with this code, or all the parallel forms of a family's code. Raises `NotFoundError`."""
        found = [form for form in self.forms() if fold(code) in (fold(form.code), fold(form.family))]
        if not found:
            raise NotFoundError(
                f"There is no quiz form {code[:40]!r} here; see 'wordjudge quiz list', or give its file.",
                code="unknown_form",
            )
        return found

    def forms_named_in(self, answers: AnswerSet) -> list[Form]:
        named = set(map(fold, {answer.form for answer in answers.answers}))
        return [form for form in self.forms() if fold(form.code) in named]

    def made_before(self, recipe: Recipe, deck: Deck) -> list[Form]:
        """The forms that this very request gave before, if any; the judge may since have learnt more."""
        with quizzes.reading(self.database, self.owner) as shelf:
            return [Form.from_dict(each) for each in shelf.find(quizzes.forms, recipe=recipe.key(deck))]

    def keep_forms(self, forms: Sequence[Form], deck: Deck | None = None) -> None:
        """With the `deck` that they were just composed from, `made_before` will find them."""
        with quizzes.writing(self.database, self.owner) as shelf:
            for form in forms:
                held = [Form.from_dict(each) for each in shelf.find(quizzes.forms, code=form.code)]
                if held and [(t.card, t.letter) for t in held[0].tasks] != [
                    (t.card, t.letter) for t in form.tasks
                ]:
                    raise BadInputError(f"Another form is called {form.code} already.", code="bad_quiz")
                if deck or not held:
                    recipe = form.recipe.key(deck) if deck else ""
                    shelf.put(quizzes.forms, form.to_dict(), code=form.code, recipe=recipe)

    def papers(self, form: Form) -> list[Paper]:
        with quizzes.reading(self.database, self.owner) as shelf:
            found = shelf.find(quizzes.papers, class_name=self.class_name, form=form.code)
        return [Paper.from_dict(each) for each in found]

    def find_paper(self, form: Form, pupil: str) -> Paper | None:
        with quizzes.reading(self.database, self.owner) as shelf:
            return next(
                map(Paper.from_dict, shelf.find(quizzes.papers, **self._paper_key(form, pupil))), None
            )

    def open_paper(self, form: Form, pupil: str, *, again: bool = False) -> Paper:
        """The pupil's paper as they left it, or a new one whose clock starts now."""
        key = self._paper_key(form, pupil)
        with quizzes.writing(self.database, self.owner) as shelf:
            if not again and (held := shelf.find(quizzes.papers, **key)):
                return Paper.from_dict(held[0])
            paper = Paper(form.code, pupil_name(pupil), self.clock(), ((),) * len(form.tasks))
            shelf.put(quizzes.papers, paper.to_dict(), **key)
        return paper

    def write(self, form: Form, pupil: str, task: int, words: Sequence[str]) -> Paper:
        return self._change(form, pupil, lambda paper: paper.written(form, task, words, self.clock()))

    def hand_in(self, form: Form, pupil: str) -> Paper:
        return self._change(form, pupil, lambda paper: replace(paper, handed_in=True))

    def record(self, new: Sequence[Result], *, name: str | None = None, dated: bool = False) -> Recorded:
        """Keep one sitting's results. If they were marked before, they replace the old ones, whose name and
        date stay unless a `name` is given or the new ones are `dated` on purpose. A sitting that comes with
        an id is the same as a stored one by that alone.
        """
        with quizzes.writing(self.database, self.owner) as shelf:
            stored = [
                Result.from_dict(each) for each in shelf.find(quizzes.results, class_name=self.class_name)
            ]
            fresh = new[0].sitting
            if fresh.id:
                same = next((each.sitting for each in stored if each.sitting.id == fresh.id), None)
            else:
                same = same_sitting(stored, new, name, fresh.date if dated else None)
            if same:
                sitting = replace(same, name=name or same.name, date=fresh.date if dated else same.date)
            else:
                order = 1 + max((result.sitting.order for result in stored), default=0)
                sitting = replace(fresh, id=fresh.id or secrets.token_hex(8), order=order)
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
            shelf.remove(quizzes.results, class_name=self.class_name, sitting=sitting.id)
            for key, each in kept.items():
                document = replace(each, sitting=sitting).to_dict()
                shelf.put(
                    quizzes.results, document, class_name=self.class_name, sitting=sitting.id, pupil=key
                )
        results = [replace(each, sitting=sitting) for each in new]
        return Recorded(results, previous_results(stored, sitting), same is not None)

    def pupils(self) -> list[Pupil]:
        """Everybody of whom something is kept, in all of the owner's classes."""
        found: dict[tuple[str, str], Pupil] = {}

        def pupil(class_name: str, name: str) -> Pupil:
            return found.setdefault((class_name, pupil_key(name)), Pupil(name, class_name))

        with quizzes.reading(self.database, self.owner) as shelf:
            for name in shelf.values(quizzes.results, "class_name"):
                results = map(Result.from_dict, shelf.find(quizzes.results, class_name=name))
                for result in sorted(results, key=lambda result: when(result.sitting)):
                    pupil(name, result.pupil).results.append(result)
            for name in shelf.values(quizzes.papers, "class_name"):
                for paper in map(Paper.from_dict, shelf.find(quizzes.papers, class_name=name)):
                    pupil(name, paper.pupil).papers += 1
            for name in shelf.values(quizzes.online_papers, "class_name"):
                for seat in map(Seat.from_dict, shelf.find(quizzes.online_papers, class_name=name)):
                    pupil(name, seat.paper.pupil).papers += 1
        return [found[key] for key in sorted(found)]

    def delete_pupil(self, pupil: str, *, every_class: bool = False) -> Erased:
        key = {"pupil": pupil_key(pupil)} | ({} if every_class else {"class_name": self.class_name})
        with quizzes.writing(self.database, self.owner) as shelf:
            files = {file for each in shelf.find(quizzes.results, **key) for file in each.get("files", ())}
            results, papers = shelf.remove(quizzes.results, **key), shelf.remove(quizzes.papers, **key)
            papers += shelf.remove(quizzes.online_papers, **key)
        return Erased(results, papers, tuple(sorted(files)), quizzes.scrub(self.database))

    def _change(self, form: Form, pupil: str, change: Callable[[Paper], Paper]) -> Paper:
        key = self._paper_key(form, pupil)
        with quizzes.writing(self.database, self.owner) as shelf:
            held = shelf.find(quizzes.papers, **key)
            if not held:
                raise NotFoundError(
                    "This pupil has not begun the quiz, or was deleted.", code="unknown_pupil"
                )
            paper = change(Paper.from_dict(held[0]))
            shelf.put(quizzes.papers, paper.to_dict(), **key)
        return paper

    def _paper_key(self, form: Form, pupil: str) -> dict[str, str]:
        return {"class_name": self.class_name, "form": form.code, "pupil": pupil_key(pupil)}

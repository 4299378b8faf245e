"""Whose each paper of one quiz is: who gets which on joining, and what the teacher then says.

A paper that was opened with a pupil's code is written only by those who gave that code, or one from the
teacher. Whatever else claims the pupil's name waits for the teacher.
"""

import hmac
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from judge.quiz.classes import Pupil
from judge.quiz.follow_up import next_form
from judge.quiz.forms import Form
from judge.quiz.papers import Paper
from judge.quiz.pupil_names import pupil_name
from judge.quiz.quizzes import Quiz, checked_id, load_quiz, refusal, unknown
from judge.store import quizzes
from judge.store.database import Database
from judge.store.quizzes import Records
from judge.store.tokens import hashed

MAX_PUPILS = 200


class Roll:
    """It changes the class too, so the `records` hold the locks of both the owner and the quiz."""

    def __init__(self, database: Database, records: Records, quiz: Quiz) -> None:
        self.quiz = quiz
        self._records = records
        self._gradebook = quiz.gradebook(database)
        self._class = self._gradebook.school_class(records)
        self._papers = {paper.id: paper for paper in quiz.papers(records)}

    def save(self, paper: Paper) -> None:
        self.quiz.save_paper(self._records, paper)
        self._papers[paper.id] = paper

    def held_with(self, token: str) -> Paper | None:
        token_hash = hashed(token)
        return next((paper for paper in self._papers.values() if paper.token_hash == token_hash), None)

    def by_code(self, code: str, start: float) -> Paper:
        """A new paper's clock starts at `start`."""
        code_hash = hashed(code)
        for paper in self._papers.values():
            if hmac.compare_digest(paper.rejoin_hash, code_hash):
                return paper
        pupil = self._class.with_code(code)
        if pupil is None:
            raise unknown("code")
        held = self._paper_of(pupil)
        if held and held.by_code:
            return held
        return self.begin(self._form_for([pupil]), pupil, "", start)

    def by_name(self, name: str, start: float) -> Paper:
        """A name alone never opens a paper that somebody has begun."""
        begun = [each for each in self._papers.values() if each.typed.casefold() == name.casefold()]
        if sum(not paper.by_code for paper in begun) >= max(1, len(self._class.namesakes(name))):
            raise refusal("name_taken")
        known = self._class.without(self._newcomers())
        alike = known.alike(name)
        pupil = known.match(name)
        if pupil is None and not (alike or known.listed or self._class.namesakes(name)):
            pupil = Pupil(name)
        elif pupil is None or self._paper_of(pupil):
            pupil = Pupil.stand_in(name)
        return self.begin(self._form_for(alike), pupil, name, start)

    def for_typing_in(self, form: Form, pupil: Pupil, written: str, besides: Sequence[str]) -> Paper:
        """The paper that was typed in for this pupil or name before, `besides` those ids, or else a new one.

        It never takes the place of what a pupil wrote on a device, but waits for the teacher.
        """
        earlier = [each for each in self._papers.values() if each.typed_in and each.id not in besides]
        own = [each for each in earlier if each.pupil_id == pupil.id]
        if same := own or [each for each in earlier if each.typed == written]:
            return same[0]
        return self.begin(
            form, Pupil.stand_in(written) if self._paper_of(pupil) else pupil, written, time.time()
        )

    def dealt(self, paper: Paper) -> Paper:
        """For a phone, with its own tasks if the quiz adapts and nothing is written yet."""
        form = self.quiz.form_named(paper.form)
        if paper.tasks or not paper.is_blank:
            return paper
        return form.kind.dealt(
            form,
            paper,
            lambda kind: self._gradebook.results_in(self._records, pupil=paper.pupil_id, kind=kind),
        )

    def begin(self, form: Form, pupil: Pupil, typed: str, start: float) -> Paper:
        """By code, unless a name was `typed`. A paper that the pupil had by name is set aside."""
        if len(self._papers) >= MAX_PUPILS:
            raise refusal("quiz_full", most=MAX_PUPILS)
        if held := self._paper_of(pupil):
            self._set_aside(held)
        return self._file(replace(Paper.blank(form, start), by_code=not typed), pupil, typed)

    def assign(self, paper_id: str, pupil_id: str | None, name: str | None, *, join: bool) -> None:
        """Give a paper to a pupil, by id or else by name; a new name joins the list.

        With `join`, it becomes one with the paper that the pupil has. Otherwise that one becomes nobody's.
        """
        paper = self._paper(paper_id)
        pupil = self._meant(pupil_id, name)
        held = self._paper_of(pupil)
        if held and held.id == paper.id:
            return
        if held and join:
            self._join(held, paper)
            return
        if held and held.by_code:
            raise refusal("pupil_has_paper", pupil=pupil.name)
        if held:
            self._set_aside(held)
        # Another pupil's code must not go on opening it, and this pupil's has not.
        self._file(replace(paper, by_code=False), pupil, paper.typed)
        self._gradebook.drop_idle(self._records, [paper.pupil_id])

    def remove(self, paper_id: str) -> None:
        """With its result."""
        paper = self._paper(paper_id)
        for table, column in ((quizzes.papers, "quiz"), (quizzes.results, "sitting")):
            self._records.remove(table, pupil=paper.pupil_id, **{column: self.quiz.id})
        del self._papers[paper.id]
        self._gradebook.drop_idle(self._records, [paper.pupil_id])
        self._class = self._gradebook.school_class(self._records)

    def _meant(self, pupil_id: str | None, name: str | None) -> Pupil:
        if name is None:
            found = [pupil for pupil in self._class.pupils if pupil.id == pupil_id]
        else:
            found = self._class.called(name) or [Pupil(pupil_name(name))]
        if len(found) > 1:
            raise refusal("which_namesake", pupils=", ".join(pupil.name for pupil in found))
        if not found or found[0].waiting:
            raise unknown("pupil")
        return found[0]

    def _join(self, held: Paper, paper: Paper) -> None:
        kept, other = (paper, held) if paper.by_code and not held.by_code else (held, paper)
        if kept.tasks or other.tasks:
            kept = kept.with_tasks(self.quiz.form_of(kept), self.quiz.form_of(other).tasks)
        places = _places(self.quiz.form_of(other), self.quiz.form_of(kept))
        if places is None and other.is_blank:
            places = []
        elif places is None and kept.is_blank:
            kept = replace(kept, form=other.form, words=((),) * len(other.words))
            places = list(range(len(other.words)))
        elif places is None:
            raise refusal("other_tasks")
        pupil = self._class.everybody[held.pupil_id]
        self.remove(other.id)
        joined = kept.joined(self.quiz.form_of(kept), other, places)
        self._file(joined, pupil, "" if kept is held and kept.by_code else kept.typed)
        self._gradebook.drop_idle(self._records, [paper.pupil_id])

    def _set_aside(self, paper: Paper) -> None:
        self._file(paper, Pupil.stand_in(paper.typed), paper.typed)

    def _file(self, paper: Paper, pupil: Pupil, typed: str) -> Paper:
        """Put the paper and its result under a pupil who has no other in this quiz."""
        pupil, alias = pupil.with_alias(typed) if typed else (pupil, "")
        if self._class.everybody.get(pupil.id) != pupil:
            self._class = self._class.with_pupils(pupil)
            self._gradebook.keep_class(self._records, self._class)
        if paper.pupil_id not in ("", pupil.id):
            self._records.remove(quizzes.results, sitting=self.quiz.id, pupil=pupil.id)
            self._records.move(quizzes.results, "pupil", paper.pupil_id, pupil.id, sitting=self.quiz.id)
            self._records.move(quizzes.papers, "pupil", paper.pupil_id, pupil.id, quiz=self.quiz.id)
        paper = replace(paper, alias=alias).of(self._class.everybody[pupil.id])
        self.save(paper)
        return paper

    def _paper(self, paper_id: str) -> Paper:
        if paper_id not in self._papers:
            raise unknown("paper")
        return self._papers[paper_id]

    def _paper_of(self, pupil: Pupil) -> Paper | None:
        return next((paper for paper in self._papers.values() if paper.pupil_id == pupil.id), None)

    def _newcomers(self) -> set[str]:
        """Those whom a class with no list knows from this quiz alone. They cast no doubt on a name."""
        if self._class.listed:
            return set()
        marked = self._records.values(quizzes.results, "pupil", class_name=self._gradebook.class_name)
        return {paper.pupil_id for paper in self._papers.values()}.difference(marked)

    def _form_for(self, may_be: Sequence[Pupil]) -> Form:
        """That of a paper which the same child may have begun, so that the two can be joined."""
        papers = self._papers.values()
        if len(may_be) == 1:
            waiting = {each.id for each in self._class.doubtful(may_be[0])}
            own = self._paper_of(may_be[0]) or next((p for p in papers if p.pupil_id in waiting), None)
            if own:
                return self.quiz.form_named(own.form)
        pupils = may_be if self.quiz.repeats else ()
        had = {code for pupil in pupils for code in self._gradebook.forms_had(self._records, pupil.id)}
        return next_form(self.quiz.forms, had, (paper.form for paper in papers))


@contextmanager
def calling_roll(database: Database, owner: str, quiz_id: str) -> Iterator[Roll]:
    with quizzes.writing(database, owner) as records:
        records.lock_quizzes([checked_id(quiz_id)])
        yield Roll(database, records, load_quiz(records, quiz_id))


def _places(source: Form, target: Form) -> list[int] | None:
    """Where each task of one form stands on the other; None unless all do."""
    if source.tasks == target.tasks:
        return list(range(len(source.tasks)))
    places = {(task.card, task.letter): place for place, task in enumerate(target.tasks)}
    asked = [(task.card, task.letter) for task in source.tasks]
    return [places[task] for task in asked] if set(asked) <= places.keys() else None

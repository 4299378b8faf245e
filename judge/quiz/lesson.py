"""Running one quiz: watching the class, helping a pupil, closing, and what comes next."""

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from cards import Card, Deck
from cards.spreadsheet import fold
from judge.decks import deck_label
from judge.errors import NotFoundError, RefusedError
from judge.language import clean, get_language
from judge.messages import Message
from judge.quiz import view
from judge.quiz.answer_files import identify
from judge.quiz.classes import SchoolClass, new_code
from judge.quiz.findings import Ruled
from judge.quiz.forms import Form
from judge.quiz.grading import Grading
from judge.quiz.marking import mark
from judge.quiz.next_unit import make_next_unit
from judge.quiz.papers import Edit, Paper, as_asked
from judge.quiz.pictures import drawable
from judge.quiz.quizzes import Quiz, changing, load_quiz, new_token, refusal, unknown
from judge.quiz.reports.exports import report_file
from judge.quiz.results import Results, Taken, Terms
from judge.quiz.roll import calling_roll
from judge.quiz.settling import Decision
from judge.quiz.sheets.answer_sheet import answer_sheet
from judge.quiz.sheets.answers import read_answers
from judge.quiz.sheets.printing import quiz_pdf
from judge.quiz.teacher import Opened, Teacher
from judge.quiz.typing_in import enter_papers, without_rows_of_present
from judge.quiz.units import Unit
from judge.store import quizzes
from judge.store.quizzes import Records
from judge.store.tokens import hashed

# A browser gives a sign of life several times within this.
OFFLINE_AFTER_SECONDS = 20


class Lesson:
    """Whatever changes a closed quiz's marks also brings its results in the gradebook up to date."""

    def __init__(self, teacher: Teacher, quiz_id: str) -> None:
        self._teacher = teacher
        self._database = teacher.database
        self._id = quiz_id

    def progress(self) -> view.QuizProgress:
        quiz, papers = self._read()
        school_class = quiz.gradebook(self._database).school_class()
        present = {paper.pupil_id: paper.id for paper in papers}
        return view.QuizProgress(
            quiz=quiz.info,
            deck=deck_label(quiz.deck),
            forms=[form.code for form in quiz.forms],
            revision=hashed(repr([(paper.id, paper.words) for paper in papers]))[:16],
            pupils=[_progress(quiz, paper, school_class) for paper in papers],
            missing=[pupil.name for pupil in school_class.pupils if pupil.id not in present],
            listed=[view.OnTheList(each.id, each.name, present.get(each.id)) for each in school_class.pupils],
            grading=quiz.grading,
        )

    def card(self, card_id: str) -> Card:
        quiz, papers = self._read()
        quiz = replace(quiz, forms=tuple(as_asked(quiz.forms, papers)))
        card = quiz.cards(quiz.open_deck(self._teacher.find_deck)).get(card_id)
        if card is None:
            raise NotFoundError(Message("quiz.error_card_id", card=card_id[:60]), code="unknown_card")
        return card

    def marks(self, ui_language: str | None) -> view.QuizMarks:
        return self._results(self._read(), ui_language).scores()

    def decide(
        self, card_id: str, word: str, ui_language: str | None, *, accept: Ruled | None
    ) -> view.QuizMarks:
        """With None for `accept`, the decision on the word is taken back."""
        results = self._results(self._read(), ui_language)
        results.decide([Decision(self.card(card_id), clean(word), accept)])
        self._record()
        return results.scores()

    def file(self, name: str, ui_language: str | None) -> bytes:
        """One of the report's files."""
        taken = self._read()
        if not taken.quiz.closed:
            raise refusal("quiz_open")
        results = self._results(taken, ui_language)
        marking = results.mark()
        comparison = replace(results.compare(marking), marked_before=False)
        return report_file(name, marking, results.report(marking, comparison))

    def sheet(self, name: str, ui_language: str | None) -> bytes:
        """A form's code with `.pdf`, to print, or with `.xlsx`, to type the class's answers into."""
        quiz, _ = self._read()
        code, _, ending = name.rpartition(".")
        if code not in (form.code for form in quiz.forms) or ending not in ("pdf", "xlsx"):
            raise NotFoundError(Message("quiz.error_unknown_form", form=name[:40]), code="unknown_form")
        form = quiz.form_named(code)
        language = get_language(ui_language or form.recipe.language).code
        if ending == "pdf":
            return quiz_pdf(form, self._whole_deck(quiz), language)
        pupils = quiz.gradebook(self._database).school_class().pupils
        return answer_sheet(form, language, [pupil.name for pupil in pupils])

    def type_in(self, file: bytes, ui_language: str | None) -> view.TypedIn:
        """A corrected file takes the place of what was typed in for its pupils before."""
        quiz, papers = self._read()
        gradebook = quiz.gradebook(self._database)
        whose = identify(gradebook, read_answers([file]), ())
        answers = without_rows_of_present(whose, gradebook.school_class(), papers)
        deck = quiz.open_deck(self._teacher.find_deck)
        marker = Terms(ui_language=ui_language).marker(deck, quiz.forms, quiz.grading)
        marking = mark(self._teacher.judge(), marker, answers)
        with calling_roll(self._database, self._teacher.owner, self._id) as roll:
            enter_papers(roll, marking, whose)
        self._record()
        return view.TypedIn(len(marking.pupils), list(marking.notes))

    def repeat(self) -> Opened:
        quiz, _ = self._read()
        shared = self._teacher.repeat(quiz.gradebook(self._database), quiz.forms, self._whole_deck(quiz))
        return self._teacher.open(replace(self._like(quiz, [form for form, _ in shared]), repeats=True))

    def practise(self) -> Opened:
        """A quiz of the tasks that anybody missed in this one."""
        quiz, _ = taken = self._read()
        self._whole_deck(quiz)
        results = self._results(taken)
        tried = results.of_pupils(results.mark())
        form = self._teacher.practise(quiz.gradebook(self._database), tried, like=quiz.recipe)
        return self._teacher.open(
            replace(self._like(quiz, [form]), grading=replace(quiz.grading, out_of=None))
        )

    def next_unit(self) -> Unit:
        quiz, _ = self._read()
        return make_next_unit(self._teacher.units, quiz.gradebook(self._database), sitting=quiz.id)[0]

    def renew_link(self) -> Opened:
        token = new_token()
        with self._changing() as (records, quiz):
            replace(quiz, join_hash=hashed(token)).save(records)
        return quiz.id, token

    def configure(self, grading: Grading | None, practice: bool | None) -> view.QuizProgress:
        """What is None stays as it is."""
        with self._changing() as (records, quiz):
            if practice and not quiz.forms[0].kind.taught:
                raise RefusedError(Message("level.error_no_practice"), code="no_practice")
            allowed = quiz.practice if practice is None else practice
            replace(quiz, grading=grading or quiz.grading, practice=allowed).save(records)
        self._record()
        return self.progress()

    def close(self) -> view.QuizProgress:
        """Asking again is harmless, and records the results if the judge failed the first time."""
        with self._changing() as (records, quiz):
            if not quiz.closed:
                replace(quiz, closed=True, closed_at=time.time()).save(records)
        self._record()
        return self.progress()

    def reopen(self) -> view.QuizProgress:
        """The results stay as they are until it is closed again."""
        with self._changing() as (records, quiz):
            replace(quiz, closed=False, practice=False).save(records)
        return self.progress()

    def delete(self, *, results: bool) -> None:
        with self._teacher.gradebook().writing() as records:
            quiz = load_quiz(records, self._id)
            records.lock_quizzes([quiz.id])
            gradebook = quiz.gradebook(self._database)
            pupils = records.values(quizzes.papers, "pupil", quiz=quiz.id)
            records.remove(quizzes.quizzes, id=quiz.id)
            if results:
                gradebook.replace_sitting(records, quiz.id, [])
            gradebook.drop_idle(records, pupils)

    def rejoin_code(self, paper_id: str) -> view.RejoinCode:
        """It also undoes a hand-in. The paper stays on its device until the code is used."""
        code = new_code()
        self._help(paper_id, lambda _, paper: replace(paper, rejoin_hash=hashed(code), handed_in=False))
        return view.RejoinCode(code)

    def give_time(self, paper_id: str | None, seconds: int) -> None:
        """To one pupil, or to all who have not handed in."""

        def longer(quiz: Quiz, paper: Paper) -> Paper:
            if paper.handed_in and paper_id is None:
                return paper
            return replace(paper.with_time(quiz.form_of(paper), seconds, time.time()), handed_in=False)

        self._help(paper_id, longer)

    def settle_late(
        self, paper_id: str, *, take: bool, shown: Sequence[Edit] | None, instead_of: Sequence[Edit] = ()
    ) -> None:
        """Only those `shown`, if named, so that none that came meanwhile is decided unseen."""
        with self._changing() as (records, quiz):
            paper = _paper(quiz.papers(records), paper_id)
            edits = paper.late if shown is None else [e for e in (*paper.left, *paper.late) if e in shown]
            settled = paper.settled(quiz.form_of(paper), edits, take=take, instead_of=instead_of)
            quiz.save_paper(records, settled)
        self._record()

    def match(self, paper_id: str, pupil_id: str | None, name: str | None, *, join: bool = False) -> None:
        """Say whose paper it is; see `Roll.assign`."""
        with calling_roll(self._database, self._teacher.owner, self._id) as roll:
            roll.assign(paper_id, pupil_id, name, join=join)
        self._record()

    def remove_paper(self, paper_id: str) -> None:
        with calling_roll(self._database, self._teacher.owner, self._id) as roll:
            roll.remove(paper_id)
        self._record()

    def _read(self) -> Taken:
        with self._teacher.gradebook().reading() as records:
            quiz = load_quiz(records, self._id)
            return Taken(
                quiz, sorted(quiz.papers(records), key=lambda paper: (fold(paper.pupil), paper.pupil))
            )

    def _changing(self) -> AbstractContextManager[tuple[Records, Quiz]]:
        return changing(self._database, self._teacher.owner, self._id)

    def _help(self, paper_id: str | None, change: Callable[[Quiz, Paper], Paper]) -> None:
        """Change one paper of an open quiz, or all."""
        with self._changing() as (records, quiz):
            papers = quiz.papers(records)
            chosen = papers if paper_id is None else [_paper(papers, paper_id)]
            if quiz.closed:
                raise refusal("quiz_closed")
            for paper in chosen:
                quiz.save_paper(records, change(quiz, paper))

    def _results(self, taken: Taken, ui_language: str | None = None) -> Results:
        quiz = taken.quiz
        terms = Terms(ui_language=ui_language, strictness=quiz.strictness, exact_spelling=quiz.exact_spelling)
        return self._teacher.mark_papers([taken], terms)

    def _record(self) -> None:
        while (taken := self._read()).quiz.closed:
            results = self._results(taken)
            try:
                results.record(results.compare(results.mark()))
                break
            except RefusedError as error:
                if error.code != "quiz_changed":
                    raise

    def _whole_deck(self, quiz: Quiz) -> Deck:
        deck = quiz.open_deck(self._teacher.find_deck)
        drawable(list(quiz.cards(deck).values()))
        return deck

    def _like(self, quiz: Quiz, forms: Sequence[Form]) -> Quiz:
        """A new quiz for the same class, which is marked in the same way."""
        return replace(
            Quiz.new(quiz.gradebook(self._database), forms, quiz.deck),
            name=quiz.name,
            grading=quiz.grading,
            strictness=quiz.strictness,
            exact_spelling=quiz.exact_spelling,
        )


def _progress(quiz: Quiz, paper: Paper, school_class: SchoolClass) -> view.PupilProgress:
    def shown(edits: Sequence[Edit]) -> list[view.LateWord]:
        return [view.LateWord(edit.task + 1, edit.word, edit.remove) for edit in edits]

    now = time.time()
    status, left = quiz.standing(paper, now)
    # A device that was heard from after the end has sent all that it had.
    heard_by = min(now - OFFLINE_AFTER_SECONDS, quiz.end_of(paper) or now)
    return view.PupilProgress(
        paper=paper.id,
        name=paper.pupil,
        form=paper.form,
        status=status,
        written=paper.written(quiz.form_of(paper)),
        time_left=left,
        released=bool(paper.rejoin_hash),
        offline=not paper.handed_in and paper.seen is not None and paper.seen < heard_by,
        pupil_id=paper.pupil_id if paper.matched else None,
        typed=paper.typed,
        by_code=paper.by_code,
        matched=paper.matched,
        candidates=[] if paper.matched else [pupil.name for pupil in school_class.alike(paper.typed)],
        late=shown(paper.late),
        left=shown(paper.left),
        late_cards=[
            view.LateCard(task + 1, list(paper.words[task]))
            for task in sorted({edit.task for edit in (*paper.late, *paper.left)})
        ],
    )


def _paper(papers: Sequence[Paper], paper_id: str) -> Paper:
    for paper in papers:
        if paper.id == paper_id:
            return paper
    raise unknown("paper")

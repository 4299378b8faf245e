"""What one owner does with quizzes: opening them, watching the class, helping a pupil, and closing."""

import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cards import Deck
from judge.errors import BadInputError
from judge.messages import Message
from judge.quiz import view
from judge.quiz.classes import SchoolClass, class_key, new_code
from judge.quiz.follow_up import forms_to_repeat, practice_form
from judge.quiz.forms import Form, Recipe
from judge.quiz.gradebook import Gradebook
from judge.quiz.grading import Grading
from judge.quiz.kinds.dealing import compose, compose_naming, naming_tasks
from judge.quiz.papers import Edit, Paper
from judge.quiz.pictures import deck_name, drawable, pictures_of
from judge.quiz.pupil_names import pupil_key, pupil_name
from judge.quiz.quizzes import (
    FindDeck,
    Quiz,
    checked_id,
    load_quiz,
    new_token,
    refusal,
    unknown,
    unmatched,
)
from judge.quiz.reports.progress import attempts
from judge.quiz.results import Results
from judge.quiz.units import Units
from judge.referee.local import LocalJudge
from judge.store import quizzes
from judge.store.database import Database
from judge.store.quizzes import Records
from judge.store.tokens import hashed

MAX_QUIZZES = 500
MAX_STORED_FORMS = 2000
# A browser gives a sign of life several times within this.
OFFLINE_AFTER_SECONDS = 20


@dataclass(frozen=True)
class Order:
    """A quiz as the teacher asks for it. `tasks` is a recipe, or the code of a stored form or family."""

    tasks: Recipe | str
    deck: str | None
    unit: str | None
    name: str
    class_name: str
    grading: Grading


class Teacher:
    """Methods that open a quiz give its id and its join token."""

    def __init__(self, database: Database, owner: str, find_deck: FindDeck, judge: LocalJudge) -> None:
        self.results = Results(database, owner, find_deck, judge)
        self._database = database
        self._owner = owner
        self._find_deck = find_deck
        self._judge = judge
        self._gradebook = Gradebook(database, owner)

    def forms(self) -> list[view.FormSummary]:
        return [
            view.FormSummary(
                form.code, r.language, deck_name(form.deck), r.tasks, r.words, r.seconds, r.naming
            )
            for form in self._gradebook.forms()
            for r in [form.recipe]
        ]

    def quizzes(self) -> list[view.QuizInfo]:
        with quizzes.reading(self._database, self._owner) as records:
            return sorted((quiz.info for quiz in _class_quizzes(records)), key=lambda quiz: -quiz.created)

    def create(self, order: Order) -> tuple[str, str]:
        name, class_name = _one_line(order.name), _one_line(order.class_name)
        class_key(class_name)
        with quizzes.reading(self._database, self._owner) as records:
            _check_room(records)
        if isinstance(order.tasks, Recipe):
            deck = order.deck or "default"
            forms = self._composed(order.tasks, deck, order.unit)
        else:
            forms = self._gradebook.find_forms(order.tasks)
            deck = order.deck or deck_name(forms[0].deck)
            own_decks = any(task.deck for task in forms[0].tasks)
            pictures = pictures_of(forms, deck, self._deck) if own_decks else self._deck(deck)
            for form in forms:
                drawable(form.cards(pictures))
        return self._open(
            Quiz("", self._owner, name, class_name, deck, tuple(forms), 0, "", grading=order.grading)
        )

    def repeat(self, quiz_id: str) -> tuple[str, str]:
        quiz, _ = self.results.read(quiz_id)
        deck = self._whole_deck(quiz)
        forms = forms_to_repeat(self._judge, quiz.gradebook(self._database), quiz.forms, deck)
        self._keep(forms)
        return self._open(replace(quiz, forms=tuple(forms), repeats=True))

    def practise(self, quiz_id: str) -> tuple[str, str]:
        """A quiz of the tasks that anybody missed in this one."""
        quiz, papers = self.results.read(quiz_id)
        self._whole_deck(quiz)
        rulings = quiz.gradebook(self._database).rulings()
        tried = [each for result in self.results.of(quiz, papers) for each in attempts([result], rulings)]
        form = practice_form(tried, like=quiz.recipe)
        return self._open(
            replace(quiz, forms=(form,), repeats=False, grading=replace(quiz.grading, out_of=None))
        )

    def renew_link(self, quiz_id: str) -> str:
        token = new_token()
        self._change(quiz_id, lambda quiz: replace(quiz, join_hash=hashed(token)))
        return token

    def configure(self, quiz_id: str, grading: Grading | None, practice: bool | None) -> view.QuizProgress:
        """What is None stays as it is."""

        def configured(quiz: Quiz) -> Quiz:
            allowed = quiz.practice if practice is None else practice
            return replace(quiz, grading=grading or quiz.grading, practice=allowed)

        self._change(quiz_id, configured)
        self.results.record(quiz_id)
        return self.progress(quiz_id)

    def close(self, quiz_id: str) -> view.QuizProgress:
        """Asking again is harmless, and records the results if the judge failed the first time."""
        self._change(
            quiz_id, lambda quiz: quiz if quiz.closed else replace(quiz, closed=True, closed_at=time.time())
        )
        self.results.record(quiz_id)
        return self.progress(quiz_id)

    def reopen(self, quiz_id: str) -> view.QuizProgress:
        """The results stay as they are until it is closed again."""
        self._change(quiz_id, lambda quiz: replace(quiz, closed=False, practice=False))
        return self.progress(quiz_id)

    def delete(self, quiz_id: str, *, results: bool) -> None:
        with quizzes.writing(self._database, self._owner) as records:
            quiz = load_quiz(records, quiz_id)
            records.lock_quizzes([quiz.id])
            records.remove(quizzes.online_quizzes, id=quiz.id)
            if results:
                quiz.gradebook(self._database).replace_sitting(records, quiz.id, [])

    def progress(self, quiz_id: str) -> view.QuizProgress:
        quiz, papers = self.results.read(quiz_id)
        school_class = quiz.gradebook(self._database).school_class()
        present = {paper.pupil.casefold() for paper in papers}
        return view.QuizProgress(
            quiz=quiz.info,
            deck=quiz.deck,
            forms=[form.code for form in quiz.forms],
            revision=hashed(repr([(paper.id, paper.words) for paper in papers]))[:16],
            pupils=[_progress(quiz, paper, school_class) for paper in papers],
            missing=[pupil.name for pupil in school_class.pupils if pupil.name.casefold() not in present],
            grading=quiz.grading,
        )

    def release(self, quiz_id: str, paper_id: str) -> None:
        """End the paper's token. It also undoes a hand-in; the clock goes on as it was."""
        self._help(quiz_id, paper_id, lambda _, paper: replace(paper.held_by(""), handed_in=False))

    def rejoin_code(self, quiz_id: str, paper_id: str) -> view.RejoinCode:
        """It also undoes a hand-in. The paper stays on its device until the code is used."""
        code = new_code()
        self._help(
            quiz_id, paper_id, lambda _, paper: replace(paper, rejoin_hash=hashed(code), handed_in=False)
        )
        return view.RejoinCode(code)

    def give_time(self, quiz_id: str, paper_id: str | None, seconds: int) -> None:
        """To one pupil, or to all who have not handed in."""

        def longer(quiz: Quiz, paper: Paper) -> Paper:
            if paper.handed_in and paper_id is None:
                return paper
            return replace(paper.with_time(quiz.form_of(paper), seconds, time.time()), handed_in=False)

        self._help(quiz_id, paper_id, longer)

    def settle_late(self, quiz_id: str, paper_id: str, *, take: bool, shown: Sequence[Edit] | None) -> None:
        """Only those `shown`, if named, so that none that came meanwhile is decided unseen."""
        with quizzes.writing(self._database, self._owner, checked_id(quiz_id)) as records:
            quiz = load_quiz(records, quiz_id)
            paper = _paper(quiz.papers(records), paper_id)
            edits = paper.late if shown is None else [e for e in (*paper.left, *paper.late) if e in shown]
            quiz.save_paper(records, paper.settled(quiz.form_of(paper), edits, take=take))
        self.results.record(quiz_id)

    def match(self, quiz_id: str, paper_id: str, name: str) -> None:
        """Say whose paper it is. A new name joins the list; a paper that had the name becomes nobody's."""
        with quizzes.writing(self._database, self._owner) as records:
            records.lock_quizzes([load_quiz(records, quiz_id).id])
            quiz = load_quiz(records, quiz_id)
            papers = quiz.papers(records)
            paper = _paper(papers, paper_id)
            gradebook = quiz.gradebook(self._database)
            school_class = gradebook.school_class(records)
            listed = school_class.named(name)
            name = listed.name if listed else pupil_name(name)
            if school_class.listed:
                gradebook.keep_class(records, school_class.with_pupils([name]))
            quiz.remove_paper(records, paper)
            for other in papers:
                if other.id != paper.id and other.pupil.casefold() == name.casefold():
                    if other.by_code:
                        raise refusal("pupil_has_paper", pupil=name)
                    quiz.save_paper(records, unmatched(other, papers))
            quiz.save_paper(
                records, replace(paper, pupil=name, typed=paper.typed or paper.pupil, matched=True)
            )
        self.results.record(quiz_id)

    def remove_paper(self, quiz_id: str, paper_id: str) -> None:
        with quizzes.writing(self._database, self._owner, checked_id(quiz_id)) as records:
            quiz = load_quiz(records, quiz_id)
            paper = _paper(quiz.papers(records), paper_id)
            quiz.remove_paper(records, paper)
            if not quiz.closed:
                records.remove(quizzes.results, sitting=quiz.id, pupil=pupil_key(paper.pupil))
        self.results.record(quiz_id)

    def _open(self, like: Quiz) -> tuple[str, str]:
        token = new_token()
        quiz = replace(
            like,
            id=secrets.token_hex(8),
            created=time.time(),
            join_hash=hashed(token),
            closed=False,
            practice=False,
        )
        with quizzes.writing(self._database, self._owner) as records:
            _check_room(records)
            quiz.save(records)
        return quiz.id, token

    def _change(self, quiz_id: str, change: Callable[[Quiz], Quiz]) -> None:
        with quizzes.writing(self._database, self._owner, checked_id(quiz_id)) as records:
            change(load_quiz(records, quiz_id)).save(records)

    def _help(self, quiz_id: str, paper_id: str | None, change: Callable[[Quiz, Paper], Paper]) -> None:
        """Change one paper of an open quiz, or all."""
        with quizzes.writing(self._database, self._owner, checked_id(quiz_id)) as records:
            quiz = load_quiz(records, quiz_id)
            papers = quiz.papers(records)
            chosen = papers if paper_id is None else [_paper(papers, paper_id)]
            if quiz.closed:
                raise refusal("quiz_closed")
            for paper in chosen:
                quiz.save_paper(records, change(quiz, paper))

    def _deck(self, name: str) -> Deck:
        return self._find_deck(self._owner, deck_name(name))

    def _whole_deck(self, quiz: Quiz) -> Deck:
        deck = quiz.open_deck(self._find_deck)
        drawable(list(quiz.cards(deck).values()))
        return deck

    def _composed(self, recipe: Recipe, name: str, unit: str | None) -> list[Form]:
        deck = self._find_deck(self._owner, name)
        if recipe.naming:
            if unit is None:
                tasks = naming_tasks(deck, recipe.language)
            else:
                tasks = Units(self._database, self._owner).find(unit).tasks(recipe.language, self._deck)
            return self._keep(compose_naming(tasks, recipe, name))
        return self._gradebook.made_before(recipe, deck) or self._keep(
            compose(self._judge, deck, recipe), deck
        )

    def _keep(self, forms: list[Form], deck: Deck | None = None) -> list[Form]:
        with quizzes.reading(self._database, self._owner) as records:
            has_room = len(records.values(quizzes.forms, "code")) < MAX_STORED_FORMS
        if has_room:
            self._gradebook.keep_forms(forms, deck)
        return forms


def _progress(quiz: Quiz, paper: Paper, school_class: SchoolClass) -> view.PupilProgress:
    def shown(edits: Sequence[Edit]) -> list[view.LateWord]:
        return [view.LateWord(edit.task + 1, edit.word, edit.remove) for edit in edits]

    now = time.time()
    status, left = quiz.standing(paper, now)
    listed = school_class.named(paper.pupil)
    # A device that was heard from after the end has sent all that it had.
    heard_by = min(now - OFFLINE_AFTER_SECONDS, quiz.end_of(paper) or now)
    return view.PupilProgress(
        paper=paper.id,
        name=paper.pupil,
        form=paper.form,
        status=status,
        written=list(map(len, paper.words)),
        time_left=left,
        released=not paper.token_hash or bool(paper.rejoin_hash),
        offline=not paper.handed_in and paper.seen is not None and paper.seen < heard_by,
        pupil_id=listed.id if listed else None,
        typed=paper.typed or paper.pupil,
        by_code=paper.by_code,
        matched=paper.matched,
        candidates=[] if paper.matched else [pupil.name for pupil in school_class.alike(paper.typed)],
        late=shown(paper.late),
        left=shown(paper.left),
    )


def _class_quizzes(records: Records) -> list[Quiz]:
    return [quiz for quiz in records.find(quizzes.online_quizzes, Quiz) if not quiz.exercise]


def _check_room(records: Records) -> None:
    if len(_class_quizzes(records)) >= MAX_QUIZZES:
        raise refusal("too_many_quizzes", most=MAX_QUIZZES)


def _paper(papers: Sequence[Paper], paper_id: str) -> Paper:
    for paper in papers:
        if paper.id == paper_id:
            return paper
    raise unknown("paper")


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if not line.isprintable():
        raise BadInputError(Message("quiz.error_bad_title"), code="bad_quiz")
    return line

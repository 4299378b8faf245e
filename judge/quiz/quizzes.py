"""A quiz that a class takes, in browsers or at a terminal, as it is stored. Of a token, only its hash is."""

from __future__ import annotations

import hmac
import re
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import ClassVar

from cards import Card, Deck
from judge.documents import Data
from judge.errors import NotFoundError, RefusedError
from judge.messages import Message
from judge.protocol import Strictness
from judge.quiz.classes import SchoolClass, class_key
from judge.quiz.forms import Form, Recipe, form_with_kind, quiz_format
from judge.quiz.gradebook import Gradebook
from judge.quiz.grading import Grading
from judge.quiz.papers import GRACE_SECONDS, Paper
from judge.quiz.pictures import drawable, pictures_of
from judge.quiz.view import PaperStatus, PaperTask, QuizInfo
from judge.store import quizzes
from judge.store.database import Database
from judge.store.quizzes import Records
from judge.store.tokens import hashed

TOKEN_PREFIX = "wjq_"
OF_A_CLASS = quizzes.quizzes.c.state != "exercise"
# An owner's deck by its name, or by the folder that a form from the command line gives.
FindDeck = Callable[[str, str], Deck]


def _with_kinds(old: Data) -> Data:
    return old | {"forms": [form_with_kind(form) for form in old["forms"]]}


@dataclass(frozen=True)
class Quiz:
    """`class_name` is as the teacher wrote it, or empty. The `forms` are parallel ones.

    One that `repeats` an earlier quiz gives each pupil a form that they have not had. With `practice`, pupils
    may go over what they missed once it is closed. An `exercise` is one pupil's practice, has that pupil's
    id, and takes no papers. `strictness` and `exact_spelling` are the teacher's, in place of the forms' own.
    Its results are the sitting of the same `id`.
    """

    FORMAT: ClassVar = quiz_format("online-quiz", _with_kinds)

    id: str
    owner: str
    name: str
    class_name: str
    deck: str
    forms: tuple[Form, ...]
    created: float
    join_hash: str
    closed: bool = False
    closed_at: float | None = None
    grading: Grading = field(default_factory=Grading)
    repeats: bool = False
    practice: bool = False
    exercise: bool = False
    strictness: Strictness | None = None
    exact_spelling: bool = False

    @classmethod
    def new(cls, gradebook: Gradebook, forms: Sequence[Form], deck: str) -> Quiz:
        """Open, but with no link to join it by."""
        return cls(
            id=secrets.token_hex(8),
            owner=gradebook.owner,
            name="",
            class_name=gradebook.title,
            deck=deck,
            forms=tuple(forms),
            created=time.time(),
            join_hash="",
        )

    @property
    def recipe(self) -> Recipe:
        return self.forms[0].recipe

    @property
    def class_key(self) -> str:
        return class_key(self.class_name)

    def gradebook(self, database: Database) -> Gradebook:
        return Gradebook(database, self.owner, self.class_name or None)

    def admits(self, token: str) -> bool:
        return hmac.compare_digest(self.join_hash, hashed(token))

    def form_named(self, code: str) -> Form:
        return next(form for form in self.forms if form.code == code)

    def form_of(self, paper: Paper) -> Form:
        return paper.on(self.form_named(paper.form))

    def open_deck(self, find_deck: FindDeck) -> Deck:
        """A picture that is gone has a stand-in."""
        return pictures_of(self.forms, self.deck, lambda name: find_deck(self.owner, name))

    def cards(self, deck: Deck) -> dict[str, Card]:
        return {card.id: card for form in self.forms for card in form.cards(deck)}

    @property
    def info(self) -> QuizInfo:
        return QuizInfo(
            id=self.id,
            name=self.name,
            class_name=self.class_name,
            status="closed" if self.closed else "open",
            language=self.recipe.language,
            cards=self.recipe.tasks,
            words=self.recipe.words,
            time_limit=self.recipe.seconds,
            exact_spelling=self.recipe.exact_spelling,
            created=self.created,
            kind=self.recipe.kind,
            practice=self.practice and self.closed,
            for_practice=self.recipe.practice,
            voice=self.recipe.voice,
            full_marks=self.recipe.out_of,
        )

    def standing(self, paper: Paper, now: float) -> tuple[PaperStatus, float | None]:
        """A paper's status, and its seconds left while its clock runs."""
        left = paper.seconds_left(self.form_of(paper), now)
        if paper.handed_in:
            return "handed_in", None
        if self.closed:
            return "closed", None
        return ("time_up", None) if left == 0 else ("writing", left)

    def in_time(self, paper: Paper, now: float) -> bool:
        """Whether a word that arrives now goes on the paper, and need not wait for the teacher."""
        return not self.closed and paper.is_open(self.form_of(paper), now - GRACE_SECONDS)

    def handed_in(self, paper: Paper, now: float) -> Paper:
        return replace(paper, handed_in=True) if self.standing(paper, now)[0] == "writing" else paper

    def end_of(self, paper: Paper) -> float | None:
        """When the paper takes, or took, its last word, if that is known."""
        ends = (paper.deadline(self.form_of(paper)), self.closed_at if self.closed else None)
        return min((end for end in ends if end is not None), default=None)

    def save(self, records: Records) -> None:
        state = "exercise" if self.exercise else "closed" if self.closed else "open"
        listing = {"created": self.created, "class_name": self.class_key, "state": state}
        records.put(quizzes.quizzes, self, id=self.id, **listing)

    def papers(self, records: Records, **key: str) -> list[Paper]:
        for _ in range(2):
            filed = records.filed(quizzes.papers, Paper, quiz=self.id, **key)
            stored = records.find(quizzes.classes, SchoolClass, class_name=self.class_key)
            everybody = stored[0].everybody if stored else {}
            # A reader takes no lock, so a paper may have changed hands between the two queries.
            if all(pupil in everybody for pupil, _ in filed):
                break
        return [paper.of(everybody[pupil]) for pupil, paper in filed if pupil in everybody]

    def save_paper(self, records: Records, paper: Paper) -> None:
        key = {"quiz": self.id, "pupil": paper.pupil_id}
        records.put(quizzes.papers, paper.nameless, token_hash=paper.token_hash, **key)


def shown_tasks(form: Form, deck: Deck, words: Sequence[Sequence[str]]) -> list[PaperTask]:
    return [
        PaperTask(str(number), {}, task.letter, list(own), form.kind.caption(task), task.clue)
        if form.kind.hides_cards
        else PaperTask(card.id, dict(card.title), task.letter, list(own))
        for number, (card, task, own) in enumerate(zip(form.cards(deck), form.tasks, words, strict=True), 1)
    ]


def shown_card(form: Form, deck: Deck, shown_id: str) -> Card:
    for number, card in enumerate(form.cards(deck), 1):
        if shown_id == (str(number) if form.kind.hides_cards else card.id):
            return drawable([card])[0]
    raise unknown("card")


def new_token() -> str:
    return TOKEN_PREFIX + secrets.token_urlsafe(18)


def refusal(code: str, **values: object) -> RefusedError:
    return RefusedError(Message(f"quiz.error_{code}", **values), code=code)


def unknown(what: str) -> NotFoundError:
    """An unknown quiz and a wrong token get the same answer, so that a stranger learns nothing."""
    return NotFoundError(Message(f"quiz.error_unknown_{what}"), code=f"unknown_{what}")


def checked_id(quiz_id: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{1,32}", quiz_id):
        raise unknown("quiz")
    return quiz_id


def any_quiz(database: Database, quiz_id: str) -> Quiz:
    """Whoever owns it: a token must then be checked."""
    quiz: Quiz | None = quizzes.find_quiz(database, checked_id(quiz_id), Quiz)
    if quiz is None:
        raise unknown("quiz")
    return quiz


def load_quiz(records: Records, quiz_id: str) -> Quiz:
    for quiz in records.find(quizzes.quizzes, Quiz, id=checked_id(quiz_id)):
        return quiz
    raise unknown("quiz")


def class_quizzes(records: Records, limit: int | None = None, before: float | None = None) -> list[Quiz]:
    """Newest first, and without pupils' own exercises."""
    older = [] if before is None else [quizzes.quizzes.c.created < before]
    return records.newest(quizzes.quizzes, Quiz, OF_A_CLASS, *older, limit=limit)


def open_quizzes(records: Records) -> list[Quiz]:
    return records.newest(quizzes.quizzes, Quiz, quizzes.quizzes.c.state == "open")


def quizzes_on(records: Records, gradebook: Gradebook, form: Form) -> list[Quiz]:
    """The class's quizzes that hand out this form, newest first."""
    own = records.newest(
        quizzes.quizzes, Quiz, OF_A_CLASS, quizzes.quizzes.c.class_name == gradebook.class_name
    )
    return [quiz for quiz in own if any(each.code == form.code for each in quiz.forms)]


@contextmanager
def changing(database: Database, owner: str, quiz_id: str) -> Iterator[tuple[Records, Quiz]]:
    """The quiz as it is now, while nobody else writes in it."""
    with quizzes.writing(database, owner, checked_id(quiz_id)) as records:
        yield records, load_quiz(records, quiz_id)

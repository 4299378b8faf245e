"""A quiz that a class takes through the service, as it is stored. Of a token, only its hash is."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from cards import Card, Deck
from judge.errors import NotFoundError, RefusedError
from judge.messages import Message
from judge.quiz.forms import Form, Recipe, quiz_format
from judge.quiz.online.view import PaperStatus, QuizInfo
from judge.quiz.papers import Paper
from judge.quiz.pupils import pupil_key
from judge.store import class_owner
from judge.store.quizzes import Records, online_papers, online_quizzes

TOKEN_PREFIX = "wjq_"
FindDeck = Callable[[str, str], Deck]


@dataclass(frozen=True)
class Quiz:
    """`class_name` is as the teacher wrote it, or empty. The `forms` are parallel ones."""

    FORMAT: ClassVar = quiz_format("online-quiz")

    id: str
    owner: str
    name: str
    class_name: str
    deck: str
    forms: tuple[Form, ...]
    created: float
    join_hash: str
    closed: bool = False

    @property
    def recipe(self) -> Recipe:
        return self.forms[0].recipe

    @property
    def class_key(self) -> str:
        return class_owner(self.class_name).removeprefix("class:") if self.class_name else ""

    def form_of(self, paper: Paper) -> Form:
        return next(form for form in self.forms if form.code == paper.form)

    def open_deck(self, find_deck: FindDeck) -> Deck:
        try:
            deck = find_deck(self.owner, self.deck)
            for form in self.forms:
                form.cards(deck)
        except NotFoundError:
            raise refusal("deck_changed") from None
        return deck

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
        )

    def standing(self, paper: Paper, now: float) -> tuple[PaperStatus, float | None]:
        """A paper's status, and its seconds left while its clock runs."""
        left = paper.seconds_left(self.form_of(paper), now)
        if paper.handed_in:
            return "handed_in", None
        if self.closed:
            return "closed", None
        return ("time_up", None) if left == 0 else ("writing", left)

    def save(self, records: Records) -> None:
        records.put(online_quizzes, self, id=self.id)

    def papers(self, records: Records, **key: str) -> list[Paper]:
        return records.find(online_papers, Paper, quiz=self.id, **key)

    def save_paper(self, records: Records, paper: Paper) -> None:
        key = {"quiz": self.id, "pupil": pupil_key(paper.pupil)}
        records.put(online_papers, paper, class_name=self.class_key, token_hash=paper.token_hash, **key)


def refusal(code: str, **values: object) -> RefusedError:
    return RefusedError(Message(f"quiz.error_{code}", **values), code=code)


def unknown(what: str) -> NotFoundError:
    """An unknown quiz and a wrong token get the same answer, so that a stranger learns nothing."""
    return NotFoundError(Message(f"quiz.error_unknown_{what}"), code=f"unknown_{what}")


def checked_id(quiz_id: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{1,32}", quiz_id):
        raise unknown("quiz")
    return quiz_id


def load_quiz(records: Records, quiz_id: str) -> Quiz:
    for quiz in records.find(online_quizzes, Quiz, id=checked_id(quiz_id)):
        return quiz
    raise unknown("quiz")

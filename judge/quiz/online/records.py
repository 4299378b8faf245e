"""What is stored of a quiz and of each pupil's part in it. Of a token, only its hash is."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cards import Card, Deck
from judge.errors import NotFoundError
from judge.quiz.documents import stamped, unstamped
from judge.quiz.forms import Form, Recipe
from judge.quiz.online.refusals import QuizRefusedError, unknown_quiz
from judge.quiz.papers import Paper
from judge.quiz.pupils import pupil_key
from judge.store import class_owner
from judge.store.quizzes import Shelf, online_papers, online_quizzes

TOKEN_PREFIX = "wjq_"
FindDeck = Callable[[str, str], Deck]


@dataclass(frozen=True)
class Quiz:
    """`class_name` is as the teacher wrote it, or empty. The `forms` are parallel ones."""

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
            raise QuizRefusedError("deck_changed") from None
        return deck

    def cards(self, deck: Deck) -> dict[str, Card]:
        return {card.id: card for form in self.forms for card in form.cards(deck)}

    def save(self, shelf: Shelf) -> None:
        values = vars(self) | {"forms": [form.to_dict() for form in self.forms]}
        shelf.put(online_quizzes, stamped("online-quiz", values), id=self.id)

    @classmethod
    def from_dict(cls, document: object) -> Quiz:
        values = unstamped("online-quiz", document)
        return cls(forms=tuple(map(Form.from_dict, values.pop("forms"))), **values)


@dataclass(frozen=True)
class Seat:
    """With no `token_hash` the paper is released: the next to join under its name goes on with it."""

    id: str
    token_hash: str
    paper: Paper

    def save(self, shelf: Shelf, quiz: Quiz) -> None:
        document = stamped("online-paper", vars(self) | {"paper": self.paper.to_dict()})
        key = {"quiz": quiz.id, "pupil": pupil_key(self.paper.pupil)}
        shelf.put(online_papers, document, class_name=quiz.class_key, token_hash=self.token_hash, **key)

    @classmethod
    def from_dict(cls, document: object) -> Seat:
        values: dict[str, Any] = unstamped("online-paper", document)
        return cls(paper=Paper.from_dict(values.pop("paper")), **values)


def checked_id(quiz_id: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{1,32}", quiz_id):
        raise unknown_quiz()
    return quiz_id


def load_quiz(shelf: Shelf, quiz_id: str) -> Quiz:
    for document in shelf.find(online_quizzes, id=checked_id(quiz_id)):
        return Quiz.from_dict(document)
    raise unknown_quiz()


def load_seats(shelf: Shelf, quiz: Quiz, **key: str) -> list[Seat]:
    return [Seat.from_dict(each) for each in shelf.find(online_papers, quiz=quiz.id, **key)]

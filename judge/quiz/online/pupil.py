"""What a quiz's tokens allow: the join token begins a paper, and a paper's token writes on that one."""

import base64
import hmac
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from cards import Card, Deck
from judge.errors import NotFoundError
from judge.quiz.online.records import (
    TOKEN_PREFIX,
    FindDeck,
    Quiz,
    Seat,
    checked_id,
    load_quiz,
    load_seats,
)
from judge.quiz.online.refusals import MAX_PUPILS, QuizRefusedError, unknown_quiz
from judge.quiz.online.view import NewPaper, PaperTask, PupilPaper, QuizInfo, info_of, standing
from judge.quiz.papers import GRACE_SECONDS, Paper
from judge.quiz.pupils import pupil_key, pupil_name
from judge.store import quizzes
from judge.store.database import Database
from judge.store.quizzes import Shelf
from judge.store.tokens import hashed


class Pupils:
    def __init__(self, database: Database, find_deck: FindDeck, clock: Callable[[], float] = time.time):
        self._database, self._find_deck, self.clock = database, find_deck, clock

    def invitation(self, quiz_id: str, join_token: str) -> QuizInfo:
        """It shows no card, for the clock has not started."""
        with self._opened(quiz_id) as (_, quiz):
            _check_invited(quiz, join_token)
        return info_of(quiz)

    def join(self, quiz_id: str, join_token: str, name: str, request_id: str | None) -> NewPaper:
        with self._opened(quiz_id) as (_, quiz):
            _check_invited(quiz, join_token)
        name, deck = pupil_name(name), quiz.open_deck(self._find_deck)
        token = _paper_token(join_token, name, request_id)
        with quizzes.writing(self._database, quiz.owner) as shelf:
            quiz = load_quiz(shelf, quiz_id)
            if quiz.closed:
                raise QuizRefusedError("quiz_closed")
            seats = load_seats(shelf, quiz)
            held = next((each for each in seats if pupil_key(each.paper.pupil) == pupil_key(name)), None)
            if held and held.token_hash not in ("", hashed(token)):
                raise QuizRefusedError("name_taken")
            seat = replace(held or self._new_seat(quiz, seats, name), token_hash=hashed(token))
            seat.save(shelf, quiz)
        return NewPaper(token, self._shown(quiz, seat.paper, deck))

    def paper(self, quiz_id: str, token: str) -> PupilPaper:
        quiz, paper, deck = self._find(quiz_id, token)
        return self._shown(quiz, paper, deck)

    def card(self, quiz_id: str, token: str, card_id: str) -> Card:
        quiz, paper, deck = self._find(quiz_id, token)
        for card in quiz.form_of(paper).cards(deck):
            if card.id == card_id:
                return card
        raise NotFoundError("That card is not on this paper.", code="unknown_card")

    def write(self, quiz_id: str, token: str, number: int, words: Sequence[str]) -> PupilPaper:
        def written(quiz: Quiz, paper: Paper) -> Paper:
            form, now = quiz.form_of(paper), self.clock()
            if quiz.closed:
                raise QuizRefusedError("quiz_closed")
            if not paper.is_open(form, now - GRACE_SECONDS):
                raise QuizRefusedError("paper_closed")
            return paper.written(form, number - 1, words, now)

        return self._change(quiz_id, token, written)

    def hand_in(self, quiz_id: str, token: str) -> PupilPaper:
        def handed_in(quiz: Quiz, paper: Paper) -> Paper:
            writing = standing(quiz, paper, self.clock())[0] == "writing"
            return replace(paper, handed_in=True) if writing else paper

        return self._change(quiz_id, token, handed_in)

    def _new_seat(self, quiz: Quiz, seats: Sequence[Seat], name: str) -> Seat:
        if len(seats) >= MAX_PUPILS:
            raise QuizRefusedError("quiz_full")
        uses = Counter(seat.paper.form for seat in seats)
        form = min(quiz.forms, key=lambda form: uses[form.code])
        return Seat(secrets.token_hex(6), "", Paper(form.code, name, self.clock(), ((),) * len(form.tasks)))

    def _change(self, quiz_id: str, token: str, change: Callable[[Quiz, Paper], Paper]) -> PupilPaper:
        # The deck is opened first, as it may be slow to unpack and the whole class waits for the lock.
        quiz, _, deck = self._find(quiz_id, token)
        with quizzes.writing(self._database, quiz.owner) as shelf:
            quiz = load_quiz(shelf, quiz_id)
            seat = _seat_of(shelf, quiz, token)
            paper = change(quiz, seat.paper)
            replace(seat, paper=paper).save(shelf, quiz)
        return self._shown(quiz, paper, deck)

    def _find(self, quiz_id: str, token: str) -> tuple[Quiz, Paper, Deck]:
        with self._opened(quiz_id) as (shelf, quiz):
            paper = _seat_of(shelf, quiz, token).paper
        return quiz, paper, quiz.open_deck(self._find_deck)

    @contextmanager
    def _opened(self, quiz_id: str) -> Iterator[tuple[Shelf, Quiz]]:
        owner = quizzes.owner_of_quiz(self._database, checked_id(quiz_id))
        if owner is None:
            raise unknown_quiz()
        with quizzes.reading(self._database, owner) as shelf:
            yield shelf, load_quiz(shelf, quiz_id)

    def _shown(self, quiz: Quiz, paper: Paper, deck: Deck) -> PupilPaper:
        form = quiz.form_of(paper)
        tasks = [
            PaperTask(card.id, dict(card.title), task.letter, list(words))
            for card, task, words in zip(form.cards(deck), form.tasks, paper.words, strict=True)
        ]
        status, left = standing(quiz, paper, self.clock())
        return PupilPaper(info_of(quiz), paper.pupil, status, left, tasks, deck.credit)


def _check_invited(quiz: Quiz, join_token: str) -> None:
    if not hmac.compare_digest(quiz.join_hash, hashed(join_token)):
        raise unknown_quiz()


def _seat_of(shelf: Shelf, quiz: Quiz, token: str) -> Seat:
    for seat in load_seats(shelf, quiz, token_hash=hashed(token)):
        return seat
    raise unknown_quiz()


def _paper_token(join_token: str, name: str, request_id: str | None) -> str:
    """The same for a retried request, whose first answer was lost."""
    purpose = f"{pupil_key(name)}\n{request_id or secrets.token_hex(16)}"
    digest = hmac.digest(join_token.encode(), purpose.encode(errors="backslashreplace"), "sha256")
    return TOKEN_PREFIX + base64.urlsafe_b64encode(digest[:18]).decode()

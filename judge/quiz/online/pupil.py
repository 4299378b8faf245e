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
from judge.quiz.online.quizzes import TOKEN_PREFIX, FindDeck, Quiz, checked_id, load_quiz, refusal, unknown
from judge.quiz.online.view import NewPaper, PaperTask, PupilPaper, QuizInfo
from judge.quiz.papers import Paper
from judge.quiz.pupils import pupil_key, pupil_name
from judge.store import quizzes
from judge.store.database import Database
from judge.store.quizzes import Records
from judge.store.tokens import hashed

MAX_PUPILS = 200


class Pupils:
    def __init__(self, database: Database, find_deck: FindDeck, clock: Callable[[], float] = time.time):
        self._database, self._find_deck, self.clock = database, find_deck, clock

    def invitation(self, quiz_id: str, join_token: str) -> QuizInfo:
        """It shows no card, for the clock has not started."""
        with self._opened(quiz_id) as (_, quiz):
            _check_invited(quiz, join_token)
        return quiz.info

    def join(self, quiz_id: str, join_token: str, name: str, request_id: str | None) -> NewPaper:
        with self._opened(quiz_id) as (_, quiz):
            _check_invited(quiz, join_token)
        name, deck = pupil_name(name), quiz.open_deck(self._find_deck)
        token = _paper_token(join_token, name, request_id)
        with quizzes.writing(self._database, quiz.owner, quiz.id) as records:
            quiz = load_quiz(records, quiz_id)
            if quiz.closed:
                raise refusal("quiz_closed")
            papers = quiz.papers(records)
            held = next((each for each in papers if pupil_key(each.pupil) == pupil_key(name)), None)
            if held and held.token_hash not in ("", hashed(token)):
                raise refusal("name_taken")
            paper = replace(held or self._new_paper(quiz, papers, name), token_hash=hashed(token))
            quiz.save_paper(records, paper)
        return NewPaper(token, self._shown(quiz, paper, deck))

    def paper(self, quiz_id: str, token: str) -> PupilPaper:
        quiz, paper, deck = self._find(quiz_id, token)
        return self._shown(quiz, paper, deck)

    def card(self, quiz_id: str, token: str, card_id: str) -> Card:
        quiz, paper, deck = self._find(quiz_id, token)
        for card in quiz.form_of(paper).cards(deck):
            if card.id == card_id:
                return card
        raise unknown("card")

    def write(self, quiz_id: str, token: str, number: int, words: Sequence[str]) -> PupilPaper:
        def written(quiz: Quiz, paper: Paper) -> Paper:
            if quiz.closed:
                raise refusal("quiz_closed")
            return paper.written(quiz.form_of(paper), number - 1, words, self.clock())

        return self._change(quiz_id, token, written)

    def hand_in(self, quiz_id: str, token: str) -> PupilPaper:
        def handed_in(quiz: Quiz, paper: Paper) -> Paper:
            writing = quiz.standing(paper, self.clock())[0] == "writing"
            return replace(paper, handed_in=True) if writing else paper

        return self._change(quiz_id, token, handed_in)

    def _new_paper(self, quiz: Quiz, papers: Sequence[Paper], name: str) -> Paper:
        if len(papers) >= MAX_PUPILS:
            raise refusal("quiz_full", most=MAX_PUPILS)
        uses = Counter(paper.form for paper in papers)
        form = min(quiz.forms, key=lambda form: uses[form.code])
        return replace(Paper.blank(form, name, self.clock()), id=secrets.token_hex(6))

    def _change(self, quiz_id: str, token: str, change: Callable[[Quiz, Paper], Paper]) -> PupilPaper:
        # The deck is opened first, as it may be slow to unpack and the whole class waits for the lock.
        quiz, _, deck = self._find(quiz_id, token)
        with quizzes.writing(self._database, quiz.owner, quiz.id) as records:
            quiz = load_quiz(records, quiz_id)
            paper = change(quiz, _paper_of(records, quiz, token))
            quiz.save_paper(records, paper)
        return self._shown(quiz, paper, deck)

    def _find(self, quiz_id: str, token: str) -> tuple[Quiz, Paper, Deck]:
        with self._opened(quiz_id) as (records, quiz):
            paper = _paper_of(records, quiz, token)
        return quiz, paper, quiz.open_deck(self._find_deck)

    @contextmanager
    def _opened(self, quiz_id: str) -> Iterator[tuple[Records, Quiz]]:
        owner = quizzes.owner_of_quiz(self._database, checked_id(quiz_id))
        if owner is None:
            raise unknown("quiz")
        with quizzes.reading(self._database, owner) as records:
            yield records, load_quiz(records, quiz_id)

    def _shown(self, quiz: Quiz, paper: Paper, deck: Deck) -> PupilPaper:
        form = quiz.form_of(paper)
        tasks = [
            PaperTask(card.id, dict(card.title), task.letter, list(words))
            for card, task, words in zip(form.cards(deck), form.tasks, paper.words, strict=True)
        ]
        status, left = quiz.standing(paper, self.clock())
        return PupilPaper(quiz.info, paper.pupil, status, left, tasks, deck.credit)


def _check_invited(quiz: Quiz, join_token: str) -> None:
    if not hmac.compare_digest(quiz.join_hash, hashed(join_token)):
        raise unknown("quiz")


def _paper_of(records: Records, quiz: Quiz, token: str) -> Paper:
    for paper in quiz.papers(records, token_hash=hashed(token)):
        return paper
    raise unknown("quiz")


def _paper_token(join_token: str, name: str, request_id: str | None) -> str:
    """The same for a retried request, whose first answer was lost."""
    purpose = f"{pupil_key(name)}\n{request_id or secrets.token_hex(16)}"
    digest = hmac.digest(join_token.encode(), purpose.encode(errors="backslashreplace"), "sha256")
    return TOKEN_PREFIX + base64.urlsafe_b64encode(digest[:18]).decode()

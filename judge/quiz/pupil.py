"""Writing a paper. A join token begins one, and a paper's token writes on it; a `Seat` needs neither."""

import base64
import hmac
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cards import Card
from judge.errors import BadInputError, NotFoundError
from judge.language import get_language
from judge.messages import Message
from judge.quiz.classes import plain_code
from judge.quiz.follow_up import next_form
from judge.quiz.forms import Form
from judge.quiz.gradebook import Gradebook
from judge.quiz.papers import Edit, Paper
from judge.quiz.pictures import drawable
from judge.quiz.pupil_names import pupil_key, pupil_name
from judge.quiz.quizzes import (
    TOKEN_PREFIX,
    FindDeck,
    Quiz,
    any_quiz,
    changing,
    quizzes_on,
    refusal,
    shown_card,
    shown_tasks,
    unknown,
    unmatched,
)
from judge.quiz.sheets.word_lists import split_answers
from judge.quiz.view import Delivery, NewPaper, PaperStatus, PupilPaper, QuizInfo
from judge.store import quizzes
from judge.store.database import Database
from judge.store.quizzes import Records
from judge.store.tokens import hashed

MAX_PUPILS = 200
# A clock that waits for the pictures starts by itself after this long, since the tasks can be read meanwhile.
LOADING_SECONDS = 60
_SEEN_EVERY_SECONDS = 6
_HANDOVER_SECONDS = 20


@dataclass(frozen=True)
class Device:
    """Whoever holds a `token` for a quiz: its join token, a paper's or an exercise's."""

    database: Database
    find_deck: FindDeck
    quiz_id: str
    token: str
    clock: Callable[[], float] = time.time

    def invitation(self) -> QuizInfo:
        """It shows no card, for the clock has not started, and nobody's name."""
        return self._invited().info

    def join(self, name: str, code: str, request_id: str | None, *, wait: bool) -> NewPaper:
        """By a personal or rejoining `code`, or else by `name`. With `wait`, `start` starts the clock."""
        quiz = self._invited()
        code = plain_code(code)
        name = "" if code else pupil_name(name)
        deck = quiz.open_deck(self.find_deck)
        for form in quiz.forms:
            drawable(form.cards(deck))
        token = _paper_token(self.token, code or name.casefold(), request_id)
        with changing(self.database, quiz.owner, quiz.id) as (records, quiz):
            if quiz.closed:
                raise refusal("quiz_closed")
            door = _Door(self.database, records, quiz, self.clock() + LOADING_SECONDS * wait)
            paper = door.retried(token) or (door.by_code(code) if code else door.by_name(name))
            paper = replace(paper.held_by(hashed(token)), seen=self.clock())
            quiz.save_paper(records, paper)
        return NewPaper(token, self._shown(quiz, paper))

    def read(self) -> tuple[Quiz, Paper]:
        """The quiz, and the paper that the token holds in it."""
        quiz = any_quiz(self.database, self.quiz_id)
        with quizzes.reading(self.database, quiz.owner) as records:
            return quiz, _paper_of(records, quiz, hashed(self.token))

    def paper(self) -> PupilPaper:
        return self._shown(*self.read())

    def card(self, card_id: str) -> Card:
        quiz, paper = self.read()
        return shown_card(quiz.form_of(paper), quiz.open_deck(self.find_deck), card_id)

    def start(self) -> PupilPaper:
        return self._change(lambda _, paper: paper)

    def hand_in(self) -> PupilPaper:
        return self._change(lambda quiz, paper: quiz.handed_in(paper, self.clock()))

    def edit(self, edits: Sequence[Edit]) -> Delivery:
        """Taken at any time, and from a device that the paper has left. With no edits, a sign of life."""
        quiz = any_quiz(self.database, self.quiz_id)
        token_hash = hashed(self.token)
        with quizzes.reading(self.database, quiz.owner) as records:
            paper = _paper_once_held(records, quiz, token_hash)
        # Splitting may load a dictionary, which the class must not wait for.
        edits = [single for edit in edits for single in _one_by_one(edit, quiz.form_of(paper))]
        if edits or (paper.token_hash == token_hash and self._is_news(quiz, paper)):
            with changing(self.database, quiz.owner, quiz.id) as (records, quiz):
                paper = self._edited(quiz, _paper_once_held(records, quiz, token_hash), token_hash, edits)
                quiz.save_paper(records, paper)
        return Delivery(self._shown(quiz, paper) if paper.token_hash == token_hash else None)

    def _edited(self, quiz: Quiz, paper: Paper, token_hash: str, edits: Sequence[Edit]) -> Paper:
        form = quiz.form_of(paper)
        now = self.clock()
        in_time = quiz.in_time(paper, now)
        if paper.token_hash == token_hash:
            paper = replace(paper, seen=now, started=min(paper.started, now) if edits else paper.started)
            return paper.edited(form, edits, in_time=in_time)
        # What the earlier device still held is merged; whatever it sends later is for the teacher to see.
        came_back = paper.former_tokens[token_hash] or now
        paper = paper.edited(form, edits, in_time=in_time and now - came_back < _HANDOVER_SECONDS)
        return replace(paper, former_tokens={**paper.former_tokens, token_hash: came_back})

    def _is_news(self, quiz: Quiz, paper: Paper) -> bool:
        """Whether the teacher would learn anything from a sign of life."""
        now, seen, end = self.clock(), paper.seen or 0, quiz.end_of(paper)
        return seen < end if end is not None and end <= now else now - seen > _SEEN_EVERY_SECONDS

    def _change(self, change: Callable[[Quiz, Paper], Paper]) -> PupilPaper:
        owner = any_quiz(self.database, self.quiz_id).owner
        with changing(self.database, owner, self.quiz_id) as (records, quiz):
            paper = _paper_of(records, quiz, hashed(self.token))
            now = self.clock()
            paper = change(quiz, replace(paper, started=min(paper.started, now), seen=now))
            quiz.save_paper(records, paper)
        return self._shown(quiz, paper)

    def _invited(self) -> Quiz:
        quiz = any_quiz(self.database, self.quiz_id)
        if quiz.exercise or not quiz.admits(self.token):
            raise unknown("quiz")
        return quiz

    def _shown(self, quiz: Quiz, paper: Paper) -> PupilPaper:
        """Under the name that the pupil gave: the one on the list may be somebody else's."""
        deck = quiz.open_deck(self.find_deck)
        tasks = shown_tasks(quiz.form_of(paper), deck, paper.words)
        status, left = quiz.standing(paper, self.clock())
        late = sum(not edit.remove for edit in paper.late)
        return PupilPaper(quiz.info, paper.typed or paper.pupil, status, left, tasks, deck.credit, late)


class Seat:
    """A pupil at the teacher's own computer, who writes in the class's latest quiz on the form.

    `deck` is where its pictures are, for a quiz that has to be opened first. With `again`, they start afresh.
    """

    def __init__(
        self,
        gradebook: Gradebook,
        form: Form,
        deck: str,
        name: str,
        *,
        again: bool = False,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.form = form
        self.name = pupil_name(name)
        self.paper: Paper | None = None
        self._gradebook = gradebook
        self._deck = deck
        self._again = again
        self._clock = clock
        with gradebook.reading() as records:
            self._quiz, held = self._find(records)
        if held and not held.is_open(form, clock()):
            raise BadInputError(Message("quiz.taken_already", pupil=held.pupil, form=form.code))

    @property
    def seconds_left(self) -> float | None:
        return self.paper.seconds_left(self.form, self._clock()) if self.paper else None

    @property
    def status(self) -> PaperStatus | None:
        """None before the paper is begun."""
        if self.paper and self.seconds_left == 0:
            with self._gradebook.reading() as records:  # The teacher may have given more time.
                self.paper = self._own(records)
        return self._quiz.standing(self.paper, self._clock())[0] if self.paper else None

    def begin(self) -> Paper:
        """The paper as it was left, or a new one whose clock starts now."""
        with self._gradebook.writing() as records:
            records.lock_quizzes(quiz.id for quiz in quizzes_on(records, self._gradebook, self.form)[:1])
            self._quiz, held = self._find(records)
            paper = held or Paper.blank(self.form, self.name, self._clock())
            self._quiz.save(records)
            self._quiz.save_paper(records, paper)
        self.paper = paper
        return paper

    def edit(self, edits: Sequence[Edit]) -> None:
        now = self._clock()
        self._change(lambda quiz, paper: paper.edited(self.form, edits, in_time=quiz.in_time(paper, now)))

    def hand_in(self) -> None:
        self._change(lambda quiz, paper: quiz.handed_in(paper, self._clock()))

    def _find(self, records: Records) -> tuple[Quiz, Paper | None]:
        """The quiz to write in, and the paper to go on with. Work that has been marked is never replaced."""
        fresh = Quiz.new(self._gradebook, [self.form], self._deck)
        quiz = next(iter(quizzes_on(records, self._gradebook, self.form)), fresh)
        papers = {paper.pupil.casefold(): paper for paper in quiz.papers(records)}
        listed = self._gradebook.school_class(records).match(self.name)
        if listed and self.name.casefold() not in papers:
            self.name = listed.name
        held = papers.get(self.name.casefold())
        if quiz.closed or (held and held.form != self.form.code):
            return fresh, None
        if not self._again:
            return quiz, held
        marked = records.values(quizzes.results, "pupil", sitting=quiz.id)
        return fresh if self.name.casefold() in marked else quiz, None

    def _change(self, change: Callable[[Quiz, Paper], Paper]) -> None:
        with changing(self._gradebook.database, self._quiz.owner, self._quiz.id) as (records, quiz):
            paper = change(quiz, self._own(records))
            quiz.save_paper(records, paper)
        self._quiz = quiz
        self.paper = paper

    def _own(self, records: Records) -> Paper:
        for paper in self._quiz.papers(records):
            if self.paper and paper.id == self.paper.id:
                return paper
        raise NotFoundError(Message("quiz.error_not_begun"), code="unknown_pupil")


class _Door:
    """Which paper somebody who joins gets. A new paper's clock starts at `start`."""

    def __init__(self, database: Database, records: Records, quiz: Quiz, start: float) -> None:
        self._records = records
        self._quiz = quiz
        self._start = start
        self._gradebook = quiz.gradebook(database)
        self._class = self._gradebook.school_class(records)
        self._papers = quiz.papers(records)

    def retried(self, token: str) -> Paper | None:
        return next((paper for paper in self._papers if paper.token_hash == hashed(token)), None)

    def by_code(self, code: str) -> Paper:
        for paper in self._papers:
            if hmac.compare_digest(paper.rejoin_hash, hashed(code)):
                return paper
        pupil = self._class.with_code(code)
        if pupil is None:
            raise unknown("code")
        paper = self._filed_under(pupil.name) or self._new(pupil.name, [pupil.name])
        return replace(paper, typed=pupil.name, by_code=True)

    def by_name(self, name: str) -> Paper:
        """A name alone never opens a paper that somebody has begun."""
        taken = {(paper.typed or paper.pupil).casefold() for paper in self._papers if not paper.by_code}
        if name.casefold() in taken:
            raise refusal("name_taken")
        alike = self._class.alike(name)
        pupil = self._class.match(name)
        paper = replace(self._new(pupil.name if pupil else name, [each.name for each in alike]), typed=name)
        in_doubt = pupil is None and (alike or self._class.listed)
        return unmatched(paper, self._papers) if in_doubt or self._filed_under(paper.pupil) else paper

    def _filed_under(self, name: str) -> Paper | None:
        return next((paper for paper in self._papers if paper.pupil.casefold() == pupil_key(name)), None)

    def _new(self, name: str, may_be: Sequence[str]) -> Paper:
        if len(self._papers) >= MAX_PUPILS:
            raise refusal("quiz_full", most=MAX_PUPILS)
        pupils = may_be if self._quiz.repeats else ()
        had = {code for each in pupils for code in self._gradebook.forms_had(self._records, each)}
        form = next_form(self._quiz.forms, had, (paper.form for paper in self._papers))
        return Paper.blank(form, name, self._start)


def _paper_of(records: Records, quiz: Quiz, token_hash: str) -> Paper:
    for paper in quiz.papers(records, token_hash=token_hash):
        return paper
    raise unknown("quiz")


def _paper_once_held(records: Records, quiz: Quiz, token_hash: str) -> Paper:
    for paper in quiz.papers(records, token_hash=token_hash) or quiz.papers(records):
        if token_hash == paper.token_hash or token_hash in paper.former_tokens:
            return paper
    raise unknown("quiz")


def _one_by_one(edit: Edit, form: Form) -> list[Edit]:
    """`cow calf` is two words, as in a file of answers. A picture's name is never split."""
    if not form.kind.letter_binds or edit.task >= len(form.tasks):
        return [edit]
    words = split_answers(edit.word, get_language(form.recipe.language), form.tasks[edit.task].letter).words
    if len(words) < 2:
        return [edit]
    # An earlier release may have stored it whole.
    whole = [edit] * edit.remove
    return whole + [replace(edit, word=word) for word in words]


def _paper_token(join_token: str, who: str, request_id: str | None) -> str:
    """The same for a retried request, whose first answer was lost."""
    purpose = f"{who}\n{request_id or secrets.token_hex(16)}"
    digest = hmac.digest(join_token.encode(), purpose.encode(errors="backslashreplace"), "sha256")
    return TOKEN_PREFIX + base64.urlsafe_b64encode(digest[:18]).decode()

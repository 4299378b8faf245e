"""Writing a paper. A join token begins one, and a paper's token writes on it; a `Seat` needs neither."""

import base64
import hmac
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from cards import Card
from judge.errors import BadInputError, NotFoundError
from judge.language import get_language
from judge.messages import Message
from judge.quiz.classes import Pupil, SchoolClass, plain_code
from judge.quiz.forms import Form
from judge.quiz.gradebook import Gradebook
from judge.quiz.papers import Edit, Paper
from judge.quiz.pictures import drawable
from judge.quiz.pupil_names import pupil_name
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
)
from judge.quiz.roll import Roll, calling_roll
from judge.quiz.sheets.word_lists import split_answers
from judge.quiz.view import Delivery, NewPaper, PaperStatus, PupilPaper, QuizInfo
from judge.store import quizzes
from judge.store.database import Database
from judge.store.quizzes import Records
from judge.store.tokens import hashed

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
        with calling_roll(self.database, quiz.owner, quiz.id) as roll:
            quiz = roll.quiz
            if quiz.closed:
                raise refusal("quiz_closed")
            start = self.clock() + LOADING_SECONDS * wait
            paper = roll.held_with(token) or (
                roll.by_code(code, start) if code else roll.by_name(name, start)
            )
            paper = replace(roll.dealt(paper).held_by(hashed(token)), seen=self.clock())
            roll.save(paper)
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
        if edits:
            paper = self._adapted(quiz, paper)
        return Delivery(self._shown(quiz, paper) if paper.token_hash == token_hash else None)

    def _edited(self, quiz: Quiz, paper: Paper, token_hash: str, edits: Sequence[Edit]) -> Paper:
        form = quiz.form_of(paper)
        now = self.clock()
        in_time = quiz.in_time(paper, now)
        if paper.token_hash == token_hash:
            paper = replace(paper, seen=now, started=min(paper.started, now) if edits else paper.started)
            return paper.edited(form, edits, in_time=in_time)
        if token_hash in paper.outside_tokens:
            return paper.offered(form, edits)
        # What the earlier device still held is merged; whatever it sends later is for the teacher to see.
        came_back = paper.former_tokens[token_hash] or now
        paper = paper.edited(form, edits, in_time=in_time and now - came_back < _HANDOVER_SECONDS)
        return replace(paper, former_tokens={**paper.former_tokens, token_hash: came_back})

    def _adapted(self, quiz: Quiz, paper: Paper) -> Paper:
        """It is worked out while the class writes on, and dropped if another answer has come meanwhile."""
        adapted = quiz.forms[0].kind.adapted(quiz.form_of(paper), paper)
        if adapted is paper:
            return paper
        with changing(self.database, quiz.owner, quiz.id) as (records, quiz):
            now = _paper_once_held(records, quiz, hashed(self.token))
            if now.words == paper.words:
                now = replace(now, tasks=adapted.tasks, words=adapted.words, queue=adapted.queue)
                quiz.save_paper(records, now)
        return now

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
        form = quiz.form_of(paper)
        tasks = shown_tasks(form, deck, paper.words)
        status, left = quiz.standing(paper, self.clock())
        late = sum(not edit.remove for edit in paper.late)
        waiting = [place + 1 for place in paper.queue or range(len(tasks)) if not paper.words[place]]
        return PupilPaper(quiz.info, paper.typed, status, left, tasks, form.credit(deck), late, waiting)


class Seat:
    """A pupil at the teacher's own computer, who writes in the class's latest quiz on the form.

    `deck` is where its pictures are, for a quiz that has to be opened first. With `again`, they start afresh.
    The `name` may be the pupil's code.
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
        self._given = self.name
        self._gradebook = gradebook
        self._deck = deck
        self._again = again
        self._clock = clock
        with gradebook.reading() as records:
            self._quiz, pupil, held = self._find(records)
        self.name = self.name if pupil.waiting else pupil.name
        if held and not again and not held.is_open(form, clock()):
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
            self._quiz, pupil, paper = self._find(records)
            self._quiz.save(records)
            if paper and self._again:
                records.remove(quizzes.papers, quiz=self._quiz.id, pupil=pupil.id)
            if paper is None or self._again:
                typed = "" if pupil.code == plain_code(self._given) else self._given
                roll = Roll(self._gradebook.database, records, self._quiz)
                paper = roll.begin(self.form, pupil, typed, self._clock())
        self.paper = paper
        return paper

    def edit(self, edits: Sequence[Edit]) -> None:
        now = self._clock()
        self._change(lambda quiz, paper: paper.edited(self.form, edits, in_time=quiz.in_time(paper, now)))

    def hand_in(self) -> None:
        self._change(lambda quiz, paper: quiz.handed_in(paper, self._clock()))

    def _find(self, records: Records) -> tuple[Quiz, Pupil, Paper | None]:
        """The quiz to write in, the pupil, and their paper in it. Marked work is never replaced."""
        fresh = Quiz.new(self._gradebook, [self.form], self._deck)
        quiz = next(iter(quizzes_on(records, self._gradebook, self.form)), fresh)
        quiz = fresh if quiz.closed else quiz
        papers = {paper.pupil_id: paper for paper in quiz.papers(records)}
        pupil, held = self._whose(self._gradebook.school_class(records), papers)
        is_marked = records.count(quizzes.results, sitting=quiz.id, pupil=pupil.id)
        if (held and held.form != self.form.code) or (self._again and is_marked):
            return fresh, self._whose(self._gradebook.school_class(records), {})[0], None
        return quiz, pupil, held

    def _whose(self, school_class: SchoolClass, papers: Mapping[str, Paper]) -> tuple[Pupil, Paper | None]:
        """A paper by name is not the code's to go on with, nor one by code the name's."""
        name = self._given
        if pupil := school_class.with_code(name):
            held = papers.get(pupil.id)
            return pupil, held if held and held.by_code else None
        if len(namesakes := school_class.called(name)) > 1:
            raise refusal("which_namesake", pupils=", ".join(each.name for each in namesakes))
        for paper in papers.values():
            if not paper.token_hash and not paper.by_code and paper.typed.casefold() == name.casefold():
                return school_class.everybody[paper.pupil_id], paper
        pupil = school_class.named(name) or school_class.match(name)
        held = papers.get(pupil.id) if pupil else None
        if pupil and not (held and held.by_code):
            return pupil, held
        in_doubt = pupil or school_class.listed or len(school_class.alike(name)) > 1
        return Pupil.stand_in(name) if in_doubt else Pupil(name), None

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


def _paper_of(records: Records, quiz: Quiz, token_hash: str) -> Paper:
    for paper in quiz.papers(records, token_hash=token_hash):
        return paper
    raise unknown("quiz")


def _paper_once_held(records: Records, quiz: Quiz, token_hash: str) -> Paper:
    for paper in quiz.papers(records, token_hash=token_hash) or quiz.papers(records):
        if token_hash in (paper.token_hash, *paper.former_tokens, *paper.outside_tokens):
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

"""What one owner does with quizzes: opening, watching, settling, closing and reporting."""

import datetime
import secrets
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PureWindowsPath

from cards import Card
from cards.spreadsheet import fold
from judge.errors import BadInputError, NotFoundError
from judge.language import clean, get_language
from judge.protocol import Judge
from judge.quiz.composing import compose
from judge.quiz.forms import Form, Recipe
from judge.quiz.gradebook import Gradebook
from judge.quiz.marking import Marking, mark
from judge.quiz.measures import outcome
from judge.quiz.online import view
from judge.quiz.online.records import TOKEN_PREFIX, FindDeck, Quiz, Seat, load_quiz, load_seats
from judge.quiz.online.refusals import MAX_QUIZZES, QuizRefusedError
from judge.quiz.papers import as_answers
from judge.quiz.placing import Marker
from judge.quiz.pupils import pupil_key
from judge.quiz.report import Occasion, Report, build_report
from judge.store import HOUSEHOLD, class_owner, quizzes
from judge.store.database import Database
from judge.store.tokens import hashed

MAX_STORED_FORMS = 2000


class Teacher:
    """`judge_for` gives a judge that holds the rulings of an owner."""

    def __init__(
        self, database: Database, owner: str, find_deck: FindDeck, judge_for: Callable[[str], Judge]
    ) -> None:
        self._database, self._owner = database, owner
        self._find_deck, self._judge_for = find_deck, judge_for
        self._gradebook = Gradebook(database, owner)

    def forms(self) -> list[view.FormSummary]:
        return [
            view.FormSummary(form.code, made.language, _deck_name(form), made.tasks, made.words, made.seconds)
            for form in self._gradebook.forms()
            for made in [form.recipe]
        ]

    def quizzes(self) -> list[view.QuizInfo]:
        with quizzes.reading(self._database, self._owner) as shelf:
            found = [view.info_of(Quiz.from_dict(each)) for each in shelf.find(quizzes.online_quizzes)]
        return sorted(found, key=lambda quiz: -quiz.created)

    def create(
        self, tasks: Recipe | str, deck_name: str | None, name: str, class_name: str
    ) -> tuple[str, str]:
        """From a recipe, or the code of a stored form or family. Gives the quiz's id and its join token."""
        name, class_name = _one_line(name), _one_line(class_name)
        if class_name:
            class_owner(class_name)
        with quizzes.reading(self._database, self._owner) as shelf:
            _check_room(shelf)
        if isinstance(tasks, Recipe):
            deck_name = deck_name or "default"
            forms = self._composed(tasks, deck_name, self._judge(class_name))
        else:
            forms = self._gradebook.find_forms(tasks)
            deck_name = deck_name or _deck_name(forms[0])
            for form in forms:
                form.cards(self._find_deck(self._owner, deck_name))
        quiz_id, token = secrets.token_hex(8), _new_token()
        quiz = Quiz(
            quiz_id, self._owner, name, class_name, deck_name, tuple(forms), time.time(), hashed(token)
        )
        with quizzes.writing(self._database, self._owner) as shelf:
            _check_room(shelf)
            quiz.save(shelf)
        return quiz_id, token

    def renew_link(self, quiz_id: str) -> str:
        token = _new_token()
        with quizzes.writing(self._database, self._owner) as shelf:
            replace(load_quiz(shelf, quiz_id), join_hash=hashed(token)).save(shelf)
        return token

    def progress(self, quiz_id: str) -> view.QuizProgress:
        quiz, seats = self._read(quiz_id)
        pupils = []
        for seat in seats:
            paper = seat.paper
            status, left = view.standing(quiz, paper, time.time())
            written, released = list(map(len, paper.words)), not seat.token_hash
            pupils.append(
                view.PupilProgress(seat.id, paper.pupil, paper.form, status, written, left, released)
            )
        revision = hashed(repr([(seat.id, seat.paper.words) for seat in seats]))[:16]
        return view.QuizProgress(
            view.info_of(quiz), quiz.deck, [f.code for f in quiz.forms], revision, pupils
        )

    def card(self, quiz_id: str, card_id: str) -> Card:
        with quizzes.reading(self._database, self._owner) as shelf:
            quiz = load_quiz(shelf, quiz_id)
        return self._card(quiz, card_id)

    def release(self, quiz_id: str, paper_id: str) -> None:
        """Also undoes a hand-in. The clock goes on as it was."""
        with quizzes.writing(self._database, self._owner) as shelf:
            quiz = load_quiz(shelf, quiz_id)
            seat = _seat(load_seats(shelf, quiz), paper_id)
            if quiz.closed:
                raise QuizRefusedError("quiz_closed")
            Seat(seat.id, "", replace(seat.paper, handed_in=False)).save(shelf, quiz)

    def remove_paper(self, quiz_id: str, paper_id: str) -> None:
        with quizzes.writing(self._database, self._owner) as shelf:
            quiz = load_quiz(shelf, quiz_id)
            pupil = pupil_key(_seat(load_seats(shelf, quiz), paper_id).paper.pupil)
            shelf.remove(quizzes.online_papers, quiz=quiz.id, pupil=pupil)
            shelf.remove(quizzes.results, class_name=quiz.class_key, sitting=quiz.id, pupil=pupil)

    def delete(self, quiz_id: str, *, results: bool) -> None:
        with quizzes.writing(self._database, self._owner) as shelf:
            quiz = load_quiz(shelf, quiz_id)
            shelf.remove(quizzes.online_quizzes, id=quiz.id)
            if results:
                shelf.remove(quizzes.results, class_name=quiz.class_key, sitting=quiz.id)

    def marks(self, quiz_id: str, ui_language: str | None) -> view.QuizMarks:
        return _marks(self._marking(*self._read(quiz_id), ui_language))

    def decide(
        self, quiz_id: str, card_id: str, word: str, ui_language: str | None, *, accept: bool
    ) -> view.QuizMarks:
        quiz, seats = self._read(quiz_id)
        ui_language = get_language(ui_language or quiz.recipe.language).code
        card = self._card(quiz, card_id)
        self._judge(quiz.class_name).remember(card, clean(word), quiz.recipe.language, accept=accept)
        marking = self._marking(quiz, seats, ui_language)
        if quiz.closed and seats:
            self._record(quiz, marking)
        return _marks(marking)

    def close(self, quiz_id: str) -> view.QuizProgress:
        """Asking again is harmless, and records the results if the judge failed the first time."""
        with quizzes.writing(self._database, self._owner) as shelf:
            replace(load_quiz(shelf, quiz_id), closed=True).save(shelf)
        quiz, seats = self._read(quiz_id)
        if seats:
            self._record(quiz, self._marking(quiz, seats, None))
        return self.progress(quiz_id)

    def report(self, quiz_id: str, ui_language: str | None) -> tuple[Marking, Report]:
        quiz, seats = self._read(quiz_id)
        if not quiz.closed or not seats:
            raise QuizRefusedError("no_papers" if quiz.closed else "quiz_open")
        marking = self._marking(quiz, seats, ui_language)
        return marking, self._record(quiz, marking)

    def _composed(self, recipe: Recipe, deck_name: str, judge: Judge) -> list[Form]:
        deck = self._find_deck(self._owner, deck_name)
        if forms := self._gradebook.made_before(recipe, deck):
            return forms
        forms = compose(judge, deck, recipe)
        with quizzes.reading(self._database, self._owner) as shelf:
            has_room = len(shelf.values(quizzes.forms, "code")) < MAX_STORED_FORMS
        if has_room:
            self._gradebook.keep_forms(forms, deck)
        return forms

    def _read(self, quiz_id: str) -> tuple[Quiz, list[Seat]]:
        with quizzes.reading(self._database, self._owner) as shelf:
            quiz = load_quiz(shelf, quiz_id)
            return quiz, sorted(load_seats(shelf, quiz), key=lambda seat: fold(seat.paper.pupil))

    def _card(self, quiz: Quiz, card_id: str) -> Card:
        card = quiz.cards(quiz.open_deck(self._find_deck)).get(card_id)
        if card is None:
            raise NotFoundError("That card is not in this quiz.", code="unknown_card")
        return card

    def _judge(self, class_name: str) -> Judge:
        """The household's classes are those of `wordjudge mark --class`; each key has its own."""
        if not class_name:
            return self._judge_for(self._owner)
        # No class's name holds a tab.
        suffix = "" if self._owner == HOUSEHOLD else f"\t{self._owner}"
        return self._judge_for(class_owner(class_name) + suffix)

    def _marking(self, quiz: Quiz, seats: Sequence[Seat], ui_language: str | None) -> Marking:
        recipe, deck = quiz.recipe, quiz.open_deck(self._find_deck)
        ui_language = get_language(ui_language or recipe.language).code
        marker = Marker(
            deck, recipe.language, ui_language, recipe.strictness, recipe.exact_spelling, quiz.forms
        )
        answers = as_answers(quiz.forms, [seat.paper for seat in seats])
        return mark(self._judge(quiz.class_name), marker, answers)

    def _record(self, quiz: Quiz, marking: Marking) -> Report:
        date = datetime.date.fromtimestamp(quiz.created)
        occasion = Occasion(quiz.class_name or None, quiz.name or None, date, sitting=quiz.id)
        gradebook = Gradebook(self._database, self._owner, occasion.class_name)
        report = build_report(self._judge(quiz.class_name), marking, occasion, gradebook)
        # A pupil who was deleted while the class was being marked must not come back.
        with quizzes.writing(self._database, self._owner) as shelf:
            present = shelf.values(quizzes.online_papers, "pupil", quiz=quiz.id)
            for pupil in set(map(pupil_key, marking.pupils)).difference(present):
                shelf.remove(quizzes.results, class_name=quiz.class_key, sitting=quiz.id, pupil=pupil)
        return report


def _marks(marking: Marking) -> view.QuizMarks:
    scores = []
    words: dict[tuple[str, str], view.MarkedWord] = {}
    for name, own in marking.pupils.items():
        counts = Counter(filter(None, map(outcome, own)))
        scores.append(view.PupilScore(name, counts["valid"], counts["unsure"], counts.total()))
        # No decision changes a repeat or a wrong letter.
        open_to_decision = {
            (each.place.card.id, each.verdict.lemma): (each.place.card, each.verdict)
            for each in own
            if each.place and each.verdict and outcome(each) not in ("repeats", "wrong_letters")
        }
        for key, (card, said) in open_to_decision.items():
            title, decided = card.title.get(marking.marker.ui_language, card.id), said.source == "human"
            first = view.MarkedWord(card.id, title, said.word, said.verdict, decided, 0, said.reason)
            word = words.get(key, first)
            words[key] = replace(word, pupils=word.pupils + 1)
    return view.QuizMarks(scores, [words[key] for key in sorted(words)])


def _check_room(shelf: quizzes.Shelf) -> None:
    if len(shelf.values(quizzes.online_quizzes, "id")) >= MAX_QUIZZES:
        raise QuizRefusedError("too_many_quizzes")


def _seat(seats: Sequence[Seat], paper_id: str) -> Seat:
    for seat in seats:
        if seat.id == paper_id:
            return seat
    raise NotFoundError("This quiz has no such paper.", code="unknown_paper")


def _deck_name(form: Form) -> str:
    """A form from the command line names a folder, which the service knows by its last part alone."""
    return PureWindowsPath(form.deck).name


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if not line.isprintable():
        raise BadInputError("The name of a quiz or a class may hold no control characters.", code="bad_quiz")
    return line


def _new_token() -> str:
    return TOKEN_PREFIX + secrets.token_urlsafe(18)

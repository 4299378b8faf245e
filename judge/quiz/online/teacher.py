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
from judge.errors import BadInputError
from judge.language import clean, get_language
from judge.messages import Message
from judge.quiz.composing import compose
from judge.quiz.forms import Form, Recipe
from judge.quiz.gradebook import Gradebook
from judge.quiz.history import Result
from judge.quiz.marking import Marking, mark
from judge.quiz.measures import links_in, outcome
from judge.quiz.online import view
from judge.quiz.online.quizzes import TOKEN_PREFIX, FindDeck, Quiz, load_quiz, refusal, unknown
from judge.quiz.papers import Paper, as_answers
from judge.quiz.placing import Marker
from judge.quiz.pupils import pupil_key
from judge.quiz.report import Report, build_report, results_of
from judge.referee.local import LocalJudge
from judge.store import HOUSEHOLD, class_owner, quizzes
from judge.store.database import Database
from judge.store.tokens import hashed

MAX_QUIZZES = 500
MAX_STORED_FORMS = 2000


class Teacher:
    """`judge_for` gives a judge that holds the rulings of an owner."""

    def __init__(
        self, database: Database, owner: str, find_deck: FindDeck, judge_for: Callable[[str], LocalJudge]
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
        with quizzes.reading(self._database, self._owner) as records:
            found = [quiz.info for quiz in records.find(quizzes.online_quizzes, Quiz)]
        return sorted(found, key=lambda quiz: -quiz.created)

    def create(
        self, tasks: Recipe | str, deck_name: str | None, name: str, class_name: str
    ) -> tuple[str, str]:
        """From a recipe, or the code of a stored form or family. Gives the quiz's id and its join token."""
        name, class_name = _one_line(name), _one_line(class_name)
        if class_name:
            class_owner(class_name)
        with quizzes.reading(self._database, self._owner) as records:
            _check_room(records)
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
        with quizzes.writing(self._database, self._owner) as records:
            _check_room(records)
            quiz.save(records)
        return quiz_id, token

    def renew_link(self, quiz_id: str) -> str:
        token = _new_token()
        with quizzes.writing(self._database, self._owner, quiz_id) as records:
            replace(load_quiz(records, quiz_id), join_hash=hashed(token)).save(records)
        return token

    def progress(self, quiz_id: str) -> view.QuizProgress:
        quiz, papers = self._read(quiz_id)
        pupils = []
        for paper in papers:
            status, left = quiz.standing(paper, time.time())
            written, released = list(map(len, paper.words)), not paper.token_hash
            pupils.append(
                view.PupilProgress(paper.id, paper.pupil, paper.form, status, written, left, released)
            )
        revision = hashed(repr([(paper.id, paper.words) for paper in papers]))[:16]
        return view.QuizProgress(quiz.info, quiz.deck, [f.code for f in quiz.forms], revision, pupils)

    def card(self, quiz_id: str, card_id: str) -> Card:
        with quizzes.reading(self._database, self._owner) as records:
            quiz = load_quiz(records, quiz_id)
        return self._card(quiz, card_id)

    def release(self, quiz_id: str, paper_id: str) -> None:
        """Also undoes a hand-in. The clock goes on as it was."""
        with quizzes.writing(self._database, self._owner, quiz_id) as records:
            quiz = load_quiz(records, quiz_id)
            paper = _paper(quiz.papers(records), paper_id)
            if quiz.closed:
                raise refusal("quiz_closed")
            quiz.save_paper(records, replace(paper, token_hash="", handed_in=False))

    def remove_paper(self, quiz_id: str, paper_id: str) -> None:
        with quizzes.writing(self._database, self._owner, quiz_id) as records:
            quiz = load_quiz(records, quiz_id)
            pupil = pupil_key(_paper(quiz.papers(records), paper_id).pupil)
            records.remove(quizzes.online_papers, quiz=quiz.id, pupil=pupil)
            records.remove(quizzes.results, class_name=quiz.class_key, sitting=quiz.id, pupil=pupil)

    def delete(self, quiz_id: str, *, results: bool) -> None:
        with quizzes.writing(self._database, self._owner, quiz_id) as records:
            quiz = load_quiz(records, quiz_id)
            records.remove(quizzes.online_quizzes, id=quiz.id)
            if results:
                records.remove(quizzes.results, class_name=quiz.class_key, sitting=quiz.id)

    def marks(self, quiz_id: str, ui_language: str | None) -> view.QuizMarks:
        return _marks(self._marking(*self._read(quiz_id), ui_language))

    def decide(
        self, quiz_id: str, card_id: str, word: str, ui_language: str | None, *, accept: bool
    ) -> view.QuizMarks:
        quiz, papers = self._read(quiz_id)
        ui_language = get_language(ui_language or quiz.recipe.language).code
        card = self._card(quiz, card_id)
        self._judge(quiz.class_name).remember(card, clean(word), quiz.recipe.language, accept=accept)
        marking = self._marking(quiz, papers, ui_language)
        if quiz.closed and papers:
            self._record(quiz, marking)
        return _marks(marking)

    def close(self, quiz_id: str) -> view.QuizProgress:
        """Asking again is harmless, and records the results if the judge failed the first time."""
        with quizzes.writing(self._database, self._owner, quiz_id) as records:
            replace(load_quiz(records, quiz_id), closed=True).save(records)
        quiz, papers = self._read(quiz_id)
        if papers:
            self._record(quiz, self._marking(quiz, papers, None))
        return self.progress(quiz_id)

    def report(self, quiz_id: str, ui_language: str | None) -> tuple[Marking, Report]:
        quiz, papers = self._read(quiz_id)
        if not quiz.closed or not papers:
            raise refusal("no_papers" if quiz.closed else "quiz_open")
        marking = self._marking(quiz, papers, ui_language)
        linked = links_in(self._judge(quiz.class_name), marking)
        comparison = self._gradebook_of(quiz).compare(self._results(quiz, marking))
        return marking, build_report(marking, linked, comparison, quiz.class_name)

    def _composed(self, recipe: Recipe, deck_name: str, judge: LocalJudge) -> list[Form]:
        deck = self._find_deck(self._owner, deck_name)
        if forms := self._gradebook.made_before(recipe, deck):
            return forms
        forms = compose(judge, deck, recipe)
        with quizzes.reading(self._database, self._owner) as records:
            has_room = len(records.values(quizzes.forms, "code")) < MAX_STORED_FORMS
        if has_room:
            self._gradebook.keep_forms(forms, deck)
        return forms

    def _read(self, quiz_id: str) -> tuple[Quiz, list[Paper]]:
        with quizzes.reading(self._database, self._owner) as records:
            quiz = load_quiz(records, quiz_id)
            return quiz, sorted(quiz.papers(records), key=lambda paper: fold(paper.pupil))

    def _card(self, quiz: Quiz, card_id: str) -> Card:
        card = quiz.cards(quiz.open_deck(self._find_deck)).get(card_id)
        if card is None:
            raise unknown("card")
        return card

    def _judge(self, class_name: str) -> LocalJudge:
        """The household's classes are those of `wordjudge mark --class`; each key has its own."""
        if not class_name:
            return self._judge_for(self._owner)
        # No class's name holds a tab.
        suffix = "" if self._owner == HOUSEHOLD else f"\t{self._owner}"
        return self._judge_for(class_owner(class_name) + suffix)

    def _marking(self, quiz: Quiz, papers: Sequence[Paper], ui_language: str | None) -> Marking:
        marker = Marker.of(quiz.open_deck(self._find_deck), quiz.forms, ui_language=ui_language)
        return mark(self._judge(quiz.class_name), marker, as_answers(quiz.forms, papers))

    def _gradebook_of(self, quiz: Quiz) -> Gradebook:
        return Gradebook(self._database, self._owner, quiz.class_name or None)

    def _results(self, quiz: Quiz, marking: Marking) -> list[Result]:
        date = datetime.date.fromtimestamp(quiz.created)
        linked = links_in(self._judge(quiz.class_name), marking)
        return results_of(marking, linked, name=quiz.name, date=date, sitting_id=quiz.id)

    def _record(self, quiz: Quiz, marking: Marking) -> None:
        self._gradebook_of(quiz).record(self._results(quiz, marking), dated=True)
        # A pupil who was deleted while the class was being marked must not come back.
        with quizzes.writing(self._database, self._owner) as records:
            present = records.values(quizzes.online_papers, "pupil", quiz=quiz.id)
            for pupil in set(map(pupil_key, marking.pupils)).difference(present):
                records.remove(quizzes.results, class_name=quiz.class_key, sitting=quiz.id, pupil=pupil)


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


def _check_room(records: quizzes.Records) -> None:
    if len(records.values(quizzes.online_quizzes, "id")) >= MAX_QUIZZES:
        raise refusal("too_many_quizzes", most=MAX_QUIZZES)


def _paper(papers: Sequence[Paper], paper_id: str) -> Paper:
    for paper in papers:
        if paper.id == paper_id:
            return paper
    raise unknown("paper")


def _deck_name(form: Form) -> str:
    """A form from the command line names a folder, which the service knows by its last part alone."""
    return PureWindowsPath(form.deck).name


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    if not line.isprintable():
        raise BadInputError(Message("quiz.error_bad_title"), code="bad_quiz")
    return line


def _new_token() -> str:
    return TOKEN_PREFIX + secrets.token_urlsafe(18)

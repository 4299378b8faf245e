"""A pupil's own exercise: the tasks that they missed, with instant feedback. No answer is kept."""

import hmac

from cards import Card
from judge.errors import BadInputError
from judge.language import clean
from judge.messages import Message
from judge.quiz import view
from judge.quiz.follow_up import practice_form
from judge.quiz.forms import Form
from judge.quiz.marking import mark
from judge.quiz.pictures import drawable
from judge.quiz.placing import Marker
from judge.quiz.pupil_names import pupil_key
from judge.quiz.quizzes import (
    FindDeck,
    Quiz,
    any_quiz,
    refusal,
    shown_card,
    shown_tasks,
    unknown,
)
from judge.quiz.reports.progress import state_of
from judge.quiz.sheets.answers import Answer, AnswerSet
from judge.referee.local import LocalJudge
from judge.store import quizzes
from judge.store.database import Database
from judge.store.tokens import hashed


class Exercises:
    """A token is an exercise's own, or that of a paper in a quiz that is open for practice."""

    def __init__(self, database: Database, find_deck: FindDeck, judge: LocalJudge) -> None:
        self._database = database
        self._find_deck = find_deck
        self._judge = judge

    def read(self, quiz_id: str, token: str) -> view.Exercise:
        quiz, form = self._find(quiz_id, token)
        deck = quiz.open_deck(self._find_deck)
        tasks = shown_tasks(form, deck, [()] * len(form.tasks))
        return view.Exercise(form.recipe.language, tasks, deck.credit, kind=form.recipe.kind)

    def card(self, quiz_id: str, token: str, card_id: str) -> Card:
        quiz, form = self._find(quiz_id, token)
        return shown_card(form, quiz.open_deck(self._find_deck), card_id)

    def check(
        self, quiz_id: str, token: str, number: int, word: str, ui_language: str | None
    ) -> view.Feedback:
        """An empty word only asks for the answer."""
        quiz, form = self._find(quiz_id, token)
        if number > len(form.tasks):
            raise BadInputError(Message("quiz.error_bad_task", most=len(form.tasks)), code="bad_task")
        deck = quiz.open_deck(self._find_deck)
        (card,) = drawable([form.cards(deck)[number - 1]])
        task = form.tasks[number - 1]
        marker = Marker.of(deck, [form], ui_language=ui_language)
        row = Answer(0, "pupil", card.id, task.letter, clean(word) if word else "")
        (marked,) = mark(
            self._judge, marker, AnswerSet([row]), quiz.gradebook(self._database).rulings()
        ).marks
        reason = marked.verdict.explained(marker.ui_language) if marked.verdict else marked.problem
        return view.Feedback(
            state_of([marked]), reason, form.kind.example(self._judge, card, task, form.recipe)
        )

    def _find(self, quiz_id: str, token: str) -> tuple[Quiz, Form]:
        quiz = any_quiz(self._database, quiz_id)
        if quiz.exercise and hmac.compare_digest(quiz.join_hash, hashed(token)):
            return quiz, quiz.forms[0]
        with quizzes.reading(self._database, quiz.owner) as records:
            papers = quiz.papers(records, token_hash=hashed(token))
        if not papers:
            raise unknown("quiz")
        if not quiz.info.practice:
            raise refusal("no_practice")
        gradebook = quiz.gradebook(self._database)
        results = gradebook.results(sitting=quiz.id, pupil=pupil_key(papers[0].pupil))
        return quiz, practice_form(results, gradebook.rulings(), like=quiz.recipe)

"""A pupil's own exercise: the tasks that they missed, with instant feedback. No answer is kept."""

from functools import partial

from cards import Card, Deck
from judge.errors import BadInputError
from judge.language import clean
from judge.messages import Message
from judge.protocol import Judge
from judge.quiz import view
from judge.quiz.corrections import Corrections
from judge.quiz.findings import state_of
from judge.quiz.follow_up import practice_form
from judge.quiz.forms import Form
from judge.quiz.gradebook import Gradebook
from judge.quiz.grading import Grading
from judge.quiz.marking import mark
from judge.quiz.open_tasks import OpenTasks
from judge.quiz.pictures import drawable
from judge.quiz.pupil import Device
from judge.quiz.quizzes import any_quiz, refusal, shown_card, shown_tasks
from judge.quiz.results import Terms
from judge.quiz.sheets.answers import Answer, AnswerSet
from judge.quiz.units import Units


def read(device: Device) -> view.Exercise:
    gradebook, form, deck = _find(device)
    asked = _open_tasks(gradebook)
    withheld = [number for number, task in enumerate(form.tasks, 1) if asked.asks(task)]
    if len(withheld) == len(form.tasks):
        raise refusal("words_in_open_quiz")
    tasks = shown_tasks(form, deck, [()] * len(form.tasks))
    for number in withheld:
        tasks[number - 1] = view.PaperTask("", {}, "", [])
    return view.Exercise(form.recipe.language, tasks, form.credit(deck), withheld, kind=form.recipe.kind)


def picture(device: Device, card_id: str) -> Card:
    _, form, deck = _find(device)
    return shown_card(form, deck, card_id)


def check(device: Device, judge: Judge, number: int, word: str, ui_language: str | None) -> view.Feedback:
    """An empty word only asks for the answer."""
    gradebook, form, deck = _find(device)
    if number > len(form.tasks):
        raise BadInputError(Message("quiz.error_bad_task", most=len(form.tasks)), code="bad_task")
    (card,) = drawable([form.cards(deck)[number - 1]])
    task = form.tasks[number - 1]
    asked = _open_tasks(gradebook)
    if asked.asks(task):
        raise refusal("words_in_open_quiz")
    marker = Terms(ui_language=ui_language).marker(deck, [form], Grading())
    row = Answer(0, "pupil", card.id, task.letter, clean(word) if word else "")
    (marked,) = mark(judge, marker, AnswerSet([row]), gradebook.rulings()).marks
    reason = (
        marked.verdict.explained(marker.language, marker.ui_language) if marked.verdict else marked.problem
    )
    state = state_of([marked.verdict] if marked.verdict else [])
    example = form.kind.example(judge, card, task, form.recipe)
    return view.Feedback(state, reason, "" if asked.is_answer(example, marker.language) else example)


def _open_tasks(gradebook: Gradebook) -> OpenTasks:
    with gradebook.reading() as records:
        return OpenTasks(records)


def _find(device: Device) -> tuple[Gradebook, Form, Deck]:
    """The token is an exercise's own, or that of a paper in a quiz that is open for practice."""
    quiz = any_quiz(device.database, device.quiz_id)
    gradebook = quiz.gradebook(device.database)
    if quiz.exercise and quiz.admits(device.token):
        return gradebook, quiz.forms[0], quiz.open_deck(device.find_deck)
    _, paper = device.read()
    if not quiz.info.practice:
        raise refusal("no_practice")
    results = gradebook.results(sitting=quiz.id, pupil=paper.pupil_id)
    deck_named = partial(device.find_deck, quiz.owner)
    corrections = Corrections(Units(device.database, quiz.owner, deck_named), deck_named)
    form = practice_form(results, gradebook.rulings(), corrections, like=quiz.recipe)
    return gradebook, form, quiz.open_deck(device.find_deck)

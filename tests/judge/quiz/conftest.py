import pytest

from judge import load_deck
from judge.quiz.forms import Form, Recipe, Task
from judge.quiz.gradebook import Gradebook
from judge.quiz.marking import mark
from judge.quiz.placing import Marker
from judge.quiz.sheets.answers import read_answers
from judge.quiz.teacher import Teacher
from judge.store import open_database
from tests.judge.service.classes import ClassFake


@pytest.fixture
def deck():
    return load_deck()


@pytest.fixture
def gradebook(tmp_path):
    database = open_database(f"sqlite:///{tmp_path / 'school.sqlite3'}")
    yield Gradebook(database, class_name="4.B")
    database.close()


@pytest.fixture
def teacher(gradebook):
    return Teacher(gradebook.database, gradebook.owner, lambda _owner, name: load_deck(name), ClassFake)


@pytest.fixture
def form(deck):
    tasks = tuple(
        Task(card, deck.card(card).fingerprint, letter, 1.5)
        for card, letter in (("farmyard", "C"), ("safari", "Z"))
    )
    return Form("K7QM2", "A", Recipe("en", 1, tasks=2, words=2, seconds=60), tasks, "default", "")


@pytest.fixture
def marked(real_judge, deck):
    def marked(
        rows, language="en", judge=real_judge, header="pupil,card,letter,word\n", rulings=None, **options
    ):
        content = rows if isinstance(rows, bytes) else (header + rows.strip()).encode()
        return mark(judge, Marker(deck, language, "en", **options), read_answers([content]), rulings)

    return marked

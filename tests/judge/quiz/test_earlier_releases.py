"""The papers and results that earlier releases stored join today's classes and quizzes."""

import json
import re
from contextlib import closing

import pytest
import sqlalchemy as sa

from judge import load_deck
from judge.quiz.lesson import Lesson
from judge.quiz.papers import Edit
from judge.quiz.pupil import Device
from judge.quiz.register import Register
from judge.quiz.teacher import Teacher
from judge.service.client import Client
from judge.store import HOUSEHOLD, migrations, open_database
from judge.store.tokens import hashed
from tests.judge.service.conftest import running
from tests.released.test_stored import HOMES, restore


@pytest.fixture
def released(request, database_url):
    """Runs a statement on a release's database, before it is upgraded."""
    restore(next(home for home in HOMES if home.name == getattr(request, "param", "93b3611")), database_url)
    engine = sa.create_engine(
        database_url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool
    )

    def run(statement):
        with engine.begin() as connection:
            assert connection.execute(sa.text(statement)).rowcount

    return run


def test_a_class_that_was_split_by_a_space_becomes_one_list(released, database_url):
    released("UPDATE quiz_results SET class_name = '4. b' WHERE pupil = 'ján'")
    released("INSERT INTO quiz_papers SELECT owner, '4. b', form, pupil, content FROM quiz_papers")
    copy = "INSERT INTO rulings SELECT 'class:4. b', fingerprint, language, {}, NOT accept, deck, card"
    for lemma in ("lemma", "'koza'"):
        released(copy.format(lemma) + " FROM rulings WHERE owner = 'class:4.b'")
    with closing(open_database(database_url)) as database:
        register = Register(database)
        classes = {each.name: each.pupils for each in register.classes()}
        assert {name: [pupil.name[:5] for pupil in own] for name, own in classes.items()} == {
            "4.B": ["Ema", "Ema (", "Ján"],  # Each half of the class has a paper of an Ema on one form.
            "5.A": ["Ema", "Oto"],
        }
        assert len({pupil.code for own in classes.values() for pupil in own}) == 5
        gradebook = register.gradebook("4. B")
        assert [result.pupil for result in gradebook.results()] == ["Ema", "Ema", "Ján"]
        assert {key[2]: accept for key, accept in gradebook.rulings().items()} == {
            "krava": False,
            "koza": True,
        }
        assert sum(each.papers for each in register.entries() if each.class_name == "4.b") == 2


@pytest.mark.parametrize("released", [home.name for home in HOMES], indirect=True)
def test_a_result_from_before_the_stock_limit_keeps_its_grade_and_is_not_comparable(
    released, database_url, real_judge
):
    with running(real_judge, database_url) as http, Client(http.url, http.key) as client:
        (school_class,) = (
            each for each in http.get("/v1/classes").json()["classes"] if each["name"] == "5.A"
        )
        ema = school_class["pupils"][0]
        before = http.get(f"/v1/pupils/{ema['id']}").json()["results"]
        closed = (each for each in client.quizzes() if (each.status, each.class_name) == ("closed", "5.A"))
        old = next(client.quiz(each.id) for each in closed if each.kind == "letters")
        link = client.create_quiz(form=old.progress().forms[0], class_name="5. A")
        quiz = client.quiz(link.id)
        quiz.join(link.join_token, code=ema["code"]).add(1, "cow")
        quiz.close()
        (pupil,) = json.loads(quiz.file("report.json"))["pupils"]
        assert [pupil["change"][name] for name in ("comparable", "direction", "amount")] == [
            False,
            "unclear",
            None,
        ]
        after = http.get(f"/v1/pupils/{ema['id']}").json()["results"]
        assert [each for each in after if not each["change"]] == before
        growth = http.get("/v1/growth", params={"classes": school_class["id"]}).json()
        assert {len(series["results"]) for series in growth["series"]} == {1}


def papers_in(database_url, table):
    engine = sa.create_engine(
        database_url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool
    )
    with engine.connect() as connection:
        found = [json.loads(text) for text in connection.scalars(sa.text(f"SELECT content FROM {table}"))]
    return [(paper["form"], paper["words"]) for paper in (each.get("paper", each) for each in found)]


@pytest.mark.parametrize("released", [home.name for home in HOMES], indirect=True)
def test_every_paper_is_in_a_quiz_and_closing_it_counts_nothing_twice(released, database_url, real_judge):
    before = papers_in(database_url, "quiz_papers") + papers_in(database_url, "online_papers")
    with closing(open_database(database_url)) as database:
        assert sorted(papers_in(database_url, "quiz_papers")) == sorted(before)
        teacher = Teacher(database, HOUSEHOLD, lambda _owner, name: load_deck(name), lambda: real_judge)
        gradebook = teacher.gradebook("4.B")
        marked = [(each.sitting, each.pupil, each.measures["valid"]) for each in gradebook.results()]
        (taken,) = teacher.taken_on(gradebook, gradebook.find_forms(before[0][0]))
        assert Lesson(teacher, taken.quiz.id).close().pupils[0].name == "Ema"
        assert [(each.sitting, each.pupil, each.measures["valid"]) for each in gradebook.results()] == marked


def test_a_paper_takes_the_name_that_it_was_marked_under_and_outlives_its_form(released, database_url):
    released("""UPDATE quiz_papers SET pupil = 'emka', content = replace(content, '"Ema"', '"Emka"')""")
    lost = "replace(content, 'H6B9Q', 'XXXXX')"
    released(f"INSERT INTO quiz_papers SELECT owner, '6.c', 'XXXXX-A', pupil, {lost} FROM quiz_papers")
    with closing(open_database(database_url)) as database:
        teacher = Teacher(database, HOUSEHOLD, lambda _owner, name: load_deck(name), None)
        shown = [
            Lesson(teacher, quiz.id).progress() for quiz in teacher.quizzes() if quiz.class_name != "5.A"
        ]
        assert {each.quiz.class_name: (each.pupils[0].name, each.pupils[0].written) for each in shown} == {
            "4.B": ("Ema", [1, 1]),
            "6.c": ("Emka", [1, 1]),
        }


@pytest.mark.parametrize("released", ["6394ff9"], indirect=True)
def test_names_leave_the_papers_and_results_of_revision_0014(released, database_url):
    url = database_url.replace("postgresql:", "postgresql+psycopg:")
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    with engine.begin() as connection:
        migrations.upgrade(connection, "0014")
    by_code = f'"former_tokens": {{"{hashed("first phone")}": null}}, "by_code": true'
    released(
        f"""UPDATE quiz_papers SET content = replace(content, '"by_code": false', '{by_code}')
        WHERE pupil = 'ema malá' AND quiz = '1551ada4d00d4396'"""
    )
    with closing(open_database(database_url)) as database:
        with engine.connect() as connection:
            rows = [
                connection.execute(sa.text(f"SELECT * FROM {name}")).all()
                for name in ("quiz_papers", "quiz_results")
            ]
        assert not re.search(r"\b(Ema|ema|Oto|oto)\b", str(rows))

        teacher = Teacher(database, HOUSEHOLD, lambda _owner, name: load_deck(name), None)
        phone = Device(database, teacher.find_deck, "1551ada4d00d4396", "first phone")
        phone.edit([Edit(1, "calf")])
        pupils = Lesson(teacher, phone.quiz_id).progress().pupils
        assert [(each.name, each.typed, each.matched) for each in pupils] == [
            ("Ema (?)", "Ema", False),
            ("Ema Malá", "Ema Malá", True),
            ("Oto Kráľ", "Oto", True),
        ]
        assert (pupils[1].written, [each.word for each in pupils[1].late]) == ([1, 1], ["calf"])

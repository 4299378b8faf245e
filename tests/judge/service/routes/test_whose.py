"""A pupil is known by an id: codes, namesakes, joined papers, deleting, and practice beside an open quiz."""

import random
import time
from dataclasses import replace
from functools import partial

import pytest

from judge.quiz.papers import Edit
from judge.quiz.pupil import Device
from judge.quiz.register import Register
from judge.service.routes.quizzes import decks_of
from judge.store import database
from tests.judge.service.conftest import problem
from tests.judge.service.routes.test_classes import (  # noqa: F401
    act,
    following,
    listed,
    naming,
    school,
    targets,
)
from tests.judge.service.routes.test_quizzes import kept_scores, opened, refusal
from tests.judge.service.tables import bearer, ok

# ruff: noqa: F811
on_both = pytest.mark.parametrize("school", ["sqlite", "postgresql"], indirect=True)


def written(quiz):
    return {each.name: sum(each.written) for each in quiz.progress().pupils}


def on_disk(school):
    file = school.app.state.service.database.file
    return b"".join(each.read_bytes() for each in file.parent.glob(file.name + "*")).lower()


@on_both
def test_a_codes_paper_is_written_only_by_devices_that_gave_the_code(school, client):
    _, pupils = listed(school, "Ema Malá", "Oto")
    quiz, join = opened(client, words=2)
    early = join("Ema")
    early.add(1, "early")
    ema = join(code=pupils["Ema Malá"]["code"])
    ema.add(1, "one", "two")
    early.remove(1, "one", "two")
    early.hand_in()
    join("Ema Malá").add(2, "later")
    assert (ema.read().status, ema.read().tasks[0].words) == ("writing", ["one", "two"])
    assert written(quiz) == {"Ema (?)": 1, "Ema Malá": 2, "Ema Malá (?)": 1}

    paper = quiz.progress().pupils[0].paper
    match = partial(school.post, f"/v1/quizzes/{quiz.id}/papers/{paper}/pupil")
    assert problem(match(json={"pupil": pupils["Ema Malá"]["id"]})) == (409, "pupil_has_paper")
    assert problem(match(json={"pupil": "0" * 12})) == (404, "unknown_pupil")
    assert match(json={"pupil": pupils["Ema Malá"]["id"], "join": True}).is_success
    assert early.add(2, "after").paper is early.remove(1, "one").paper is None
    assert refusal(early.hand_in) == "unknown_quiz"
    assert [task.words for task in ema.read().tasks] == [["one", "two"], []]
    assert [each.word for each in quiz.progress().pupils[0].late] == ["early", "after"]
    assert [each.name for each in client.pupils()] == ["Ema Malá", "Ema Malá (?)", "Oto"]


def test_the_second_paper_is_on_the_same_form_and_a_closed_quiz_is_marked_anew_after_joining(school, client):
    _, pupils = listed(school, "Ema Malá", "Ema Veľká")
    quiz, join = opened(client, forms=2)
    join("Ema").add(1, "one")
    join(code=pupils["Ema Malá"]["code"]).add(2, "two")
    quiz.close()
    act(school, quiz, "/pupil", "Ema (?)", name="ema malá", join=True)
    assert kept_scores(school) == {"Ema Malá": [2], "Ema Veľká": []}


def test_papers_on_two_forms_are_joined_by_their_tasks_or_not_at_all(school, client):
    _, pupils = listed(school, "Ema")
    quiz, join = naming(client, cards=6, forms=2)
    first, *_ = targets(school, quiz)
    join("Slniečko").add(1, first)
    join(code=pupils["Ema"]["code"])
    act(school, quiz, "/pupil", "Slniečko", name="Ema", join=True)
    assert [(each.name, each.valid) for each in quiz.marks().pupils] == [("Ema", 1)]

    quiz, join = opened(client, forms=2)
    join("Slniečko").add(1, "one")
    join(code=pupils["Ema"]["code"]).add(1, "two")
    path = f"/v1/quizzes/{quiz.id}/papers/{quiz.progress().pupils[1].paper}/pupil"
    assert problem(school.post(path, json={"name": "Ema", "join": True})) == (409, "other_tasks")
    assert written(quiz) == {"Ema": 1, "Slniečko (?)": 1}


def test_a_list_may_hold_namesakes_and_be_given_again(school, client):
    _, pupils = listed(school, "Ján Novák", "Oto")
    _, more = listed(school, "Ján Novák", "Oto", "Ján Novák")
    assert list(more) == ["Ján Novák (1)", "Ján Novák (2)", "Oto"]
    assert more["Ján Novák (1)"]["id"] == pupils["Ján Novák"]["id"]
    assert listed(school, "Ján Novák", "Ján Novák")[1] == listed(school, "Ján Novák")[1] == more

    quiz, join = opened(client)
    for name in ("Ján Novák", "ján novák", "Jan Novak 2"):
        join(name)
    assert sorted(written(quiz)) == ["Ján Novák (2)", "Ján Novák (?)", "ján novák (?2)"]
    path = f"/v1/quizzes/{quiz.id}/papers/{quiz.progress().pupils[0].paper}/pupil"
    assert problem(school.post(path, json={"name": "Ján Novák"})) == (409, "which_namesake")

    rename = partial(school.post, f"/v1/pupils/{more['Oto']['id']}/name")
    assert problem(rename(json={"name": "Ján Novák"})) == (409, "pupil_exists")
    assert ok(rename(json={"name": "Ján Novák", "namesake": True}))["name"] == "Ján Novák (3)"


@on_both
def test_deleting_takes_the_name_off_work_that_stays(school, client):
    _, pupils = listed(school, "Xénia Zriedkavá", "Oto")
    quiz, join = opened(client)
    join("Zriedkavá").add(1, "one")
    act(school, quiz, "/pupil", "Zriedkavá", name="Oto")
    join(code=pupils["Xénia Zriedkavá"]["code"]).add(1, "two")
    join("Xénia Zriedkavá").add(1, "three")
    quiz.close()
    mistyped = school.delete(f"/v1/pupils/{pupils['Oto']['id']}", params={"also": "no\0body"})
    assert problem(mistyped) == (404, "unknown_pupil")
    erased = client.delete_pupil(pupils["Xénia Zriedkavá"]["id"])
    assert [(each.name, each.papers, each.waiting) for each in erased.doubtful] == [("… (?)", 1, True)]
    shown = [school.get(f"/v1/{path}").text for path in ("pupils", "classes", f"quizzes/{quiz.id}")]
    assert "Zriedkav" not in "".join(shown) + quiz.file("report.json").decode()
    assert kept_scores(school) == {"Oto": [1], "… (?)": [1]}


@pytest.mark.parametrize("is_large", [False, True])
def test_no_byte_of_a_deleted_name_or_code_stays_in_a_file_of_any_size(school, client, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(database, "_REWRITTEN_WHOLE_BYTES", 0)
    chance = random.Random(1)
    pupils = {}
    for number in range(120):  # Lists that grow by turns move between pages.
        pupils |= listed(school, f"Meno{number:03} Rod{number:03}", name=f"{chance.randrange(25)}.B")[1]
    quiz, join = opened(client)
    pupils |= listed(school, "Xénia Zriedkavá")[1]
    join("zriedkava xenia").add(1, "one")
    quiz.close()
    assert b"zriedkav" in on_disk(school)
    for name in [*chance.sample(sorted(pupils)[:-1], 20), "Xénia Zriedkavá"]:
        assert client.delete_pupil(pupils[name]["id"]).wiped
        traces = (name.split()[1][:8], pupils[name]["code"])
        assert [trace for trace in traces if trace.lower().encode() in on_disk(school)] == []


@pytest.mark.parametrize(("answer", "is_rewritten"), [("som xenia", True), ("cow", False)])
def test_a_large_file_is_rewritten_whole_for_a_name_that_was_typed_as_an_answer(
    school, client, monkeypatch, answer, is_rewritten
):
    monkeypatch.setattr(database, "_REWRITTEN_WHOLE_BYTES", 0)
    _, pupils = listed(school, "Xénia Zriedkavá")
    _, join = naming(client)
    join(code=pupils["Xénia Zriedkavá"]["code"]).add(1, answer)
    with school.app.state.service.database.write() as connection:
        # A stale copy, such as a row leaves when it moves between pages.
        connection.exec_driver_sql("PRAGMA secure_delete = OFF")
        connection.exec_driver_sql("CREATE TABLE scrap AS SELECT hex(zeroblob(99999)) || 'stale copy'")
        connection.exec_driver_sql("DROP TABLE scrap")
        connection.exec_driver_sql("PRAGMA secure_delete = ON")
    assert client.delete_pupil(pupils["Xénia Zriedkavá"]["id"]).wiped
    assert (b"stale copy" not in on_disk(school)) == is_rewritten


def test_a_second_paper_gains_no_time_once_the_two_are_joined(school, client):
    _, pupils = listed(school, "Ema Malá")
    quiz, _ = opened(client, time_limit=600)
    service = school.app.state.service
    token = ok(school.post(f"/v1/quizzes/{quiz.id}/link"))["join_token"]
    phone = partial(Device, service.database, decks_of(service), quiz.id, token)
    phone(lambda: time.time() - 500).join("Ema", "", None, wait=False)
    # The first may be a classmate's, so it costs Ema no time until the teacher says that it is hers.
    assert phone().join("", pupils["Ema Malá"]["code"], None, wait=False).paper.time_left > 500
    act(school, quiz, "/pupil", "Ema (?)", name="Ema Malá", join=True)
    assert [each.time_left <= 100 for each in quiz.progress().pupils] == [True]


def test_a_name_from_canvas_is_the_same_in_spoken_order(school, client):
    # As earlier releases stored them.
    before = Register(school.app.state.service.database).add_pupils("4.B", ["Malá, Ema", "Veľká, Ema"])
    quiz, join = opened(client)
    join("Ema Malá")
    join("Slniečko")
    act(school, quiz, "/pupil", "Slniečko", name="ema veľká")
    assert written(quiz) == {"Malá, Ema": 0, "Veľká, Ema": 0}
    _, again = listed(school, "Student,ID", "Points Possible,", '"Malá, Ema",1', '"Veľká, Ema",2')
    assert list(again) == ["Ema Malá", "Ema Veľká"]
    assert [each["id"] for each in again.values()] == [each.id for each in before.pupils]


def test_no_practice_answers_what_an_open_quiz_of_any_class_or_language_asks(school, client):
    _, pupils = listed(school, "Ema")
    quiz, join = naming(client, hints=True)
    words = targets(school, quiz)
    ema = join("Ema")
    ema.add(1, "xxx")
    quiz.close()
    act(school, quiz, "/settings", practice=True)
    own = ok(school.post(f"/v1/pupils/{pupils['Ema']['id']}/exercise"))
    ways = [(quiz.id, ema.token), (own["id"], own["join_token"])]

    def answers():
        found = [
            school.post(
                f"/v1/quizzes/{each}/exercise/answers", json={"task": task, "word": ""}, headers=bearer(token)
            )
            for each, token in ways
            for task in range(1, len(words) + 1)
        ]
        return {response.json()["answer"] for response in found if response.is_success}

    assert answers() == set(words)
    repeat, _ = following(school, client, quiz, "/repeat")
    assert answers() == set()
    read = partial(school.get, f"/v1/quizzes/{quiz.id}/exercise", headers=bearer(ema.token))
    assert problem(read()) == (409, "words_in_open_quiz")
    repeat.close()
    client.create_quiz(unit="farm-animals", class_name="5.A", language="sk", cards=3)
    assert len(answers()) == len(words) - 3
    exercise = ok(read())
    assert [exercise["tasks"][number - 1]["letter"] for number in exercise["withheld"]] == [""] * 3


def test_no_practice_answers_what_a_level_test_has_dealt(school, client):
    _, pupils = listed(school, "Ema")
    order = {"level": "name", "language": "en", "class_name": "4.B", "seed": 1, "cards": 10}
    test = ok(school.post("/v1/quizzes", json=order))
    service = school.app.state.service
    door = Device(service.database, decks_of(service), test["id"], test["join_token"], lambda: 0)
    phone = replace(door, token=door.join("Ema", "", None, wait=False).token)
    for _ in range(5):
        phone.edit([Edit(phone.paper().next[0] - 1, "xxx")])
    level_test, paper = phone.read()
    on_the_sheet = {task.card for task in level_test.forms[0].tasks}
    dealt = next(task for task in paper.tasks if task.card not in on_the_sheet and task.art)
    words = [{"art": dealt.art, "targets": {"en": list(dealt.targets["en"])}}]
    unit = ok(school.put("/v1/units/0123abcd", json={"title": "Unit 1", "words": words}))
    quiz, join = opened(client, unit=unit["id"], cards=1)
    join("Ema").add(1, "xxx")
    quiz.close()
    own = ok(school.post(f"/v1/pupils/{pupils['Ema']['id']}/exercise"))
    read = partial(school.get, f"/v1/quizzes/{own['id']}/exercise", headers=bearer(own["join_token"]))
    assert problem(read()) == (409, "words_in_open_quiz")
    client.quiz(test["id"]).close()
    assert read().is_success


def test_a_deleted_pupil_leaves_the_growth_and_the_parents_pages(school, client):
    class_id, pupils = listed(school, "Xénia", "Oto")
    quiz, join = naming(client)
    for name in pupils:
        join(name).add(1, targets(school, quiz)[0])
    quiz.close()

    def shown():
        (series,) = ok(school.get("/v1/growth", params={"classes": class_id}))["series"]
        pages = school.get(f"/v1/classes/{class_id}/parents.html").text
        return series["results"][0]["pupils"], [name for name in pupils if name in pages]

    assert shown() == (2, ["Oto", "Xénia"])
    client.delete_pupil(pupils["Xénia"]["id"])
    assert shown() == (1, ["Oto"])
    assert problem(school.get(f"/v1/pupils/{pupils['Xénia']['id']}/parents.html")) == (404, "unknown_pupil")


def test_quizzes_and_forms_are_listed_a_few_at_a_time(school, client):
    made = [opened(client, seed=seed)[0] for seed in range(3)]
    newest = ok(school.get("/v1/quizzes?limit=2"))["quizzes"]
    older = ok(school.get("/v1/quizzes", params={"limit": 2, "before": newest[-1]["created"]}))["quizzes"]
    assert [each["id"] for each in newest + older] == [quiz.id for quiz in reversed(made)]
    assert [form["code"] for form in ok(school.get("/v1/quiz-forms?limit=1"))["forms"]] == made[
        -1
    ].progress().forms

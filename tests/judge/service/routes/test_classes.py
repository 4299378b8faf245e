"""Whose paper is whose, what comes late, and what a teacher does next."""

import base64
import io
import json
import time
from functools import partial

import pypdf
import pytest

from judge.quiz import pupil
from judge.quiz.quizzes import any_quiz
from judge.service.client import Client
from judge.service.routes import papers
from tests.judge.service.classes import ClassFake
from tests.judge.service.conftest import drawing, problem
from tests.judge.service.routes.test_quizzes import kept_scores, opened, refusal
from tests.judge.service.tables import bearer, ok


@pytest.fixture(params=["sqlite"])
def school(request, serve):
    shared = {"database_url": request.getfixturevalue("postgres_url")} if request.param != "sqlite" else {}
    return serve(ClassFake(), **shared)


def listed(school, *names, name="4.B"):
    made = ok(school.post("/v1/classes", json={"name": name, "pupils": "\n".join(names)}))
    return made["id"], {each["name"]: each for each in made["pupils"]}


def act(school, quiz, route, name=None, /, **body):
    paper = name and next(each.paper for each in quiz.progress().pupils if name in (each.name, each.typed))
    response = school.post(f"/v1/quizzes/{quiz.id}" + (f"/papers/{paper}" if name else "") + route, json=body)
    assert response.is_success, response.text
    return response.content and response.json()


def following(school, client, quiz, route):
    link = act(school, quiz, route)
    return client.quiz(link["id"]), partial(client.quiz(link["id"]).join, link["join_token"])


def naming(client, **options):
    link = client.create_quiz(unit="farm-animals", class_name="4.B", seed=1, **options)
    return client.quiz(link.id), partial(client.quiz(link.id).join, link.join_token)


def targets(school, quiz):
    """In the order of the first form."""
    return [task.card for task in any_quiz(school.app.state.service.database, quiz.id).forms[0].tasks]


def test_a_name_is_matched_only_if_it_can_be_nobody_else_and_the_list_is_never_shown(school, client):
    listed(school, "Ema Malá", "Ema Veľká", "Ján Novák", "Oto Suchý", "Eva Biela")
    quiz, join = opened(client, class_name="4. b")
    for typed in ("Ema", "velka ema", "Jan", "Oto S.", "Ján Novák", "Zuzana"):
        assert join(typed).read().name == typed
    progress = quiz.progress()
    assert {each.typed: each.name for each in progress.pupils} == {
        "Ema": "Ema (?)", "velka ema": "Ema Veľká", "Jan": "Ján Novák", "Oto S.": "Oto Suchý",
        "Ján Novák": "Ján Novák (?)", "Zuzana": "Zuzana (?)",
    }  # fmt: skip
    assert progress.pupils[0].candidates == ["Ema Malá", "Ema Veľká"]
    assert progress.missing == ["Ema Malá", "Eva Biela"]
    assert (
        "Eva"
        not in school.get(f"/v1/quizzes/{quiz.id}/invitation", headers=bearer(quiz.link.join_token)).text
    )


@pytest.mark.parametrize("school", ["sqlite", "postgresql"], indirect=True)
def test_two_emas_with_no_list_wait_for_the_teacher_who_can_also_mend_a_mix_up(school, client):
    for words in ({"Ema": "a", "Ema K": "abc"}, {"Ema": "abcd", "Ema K": "ab"}):
        quiz, join = opened(client)
        for name, written in words.items():
            join(name).add(1, *written)
        quiz.close()
    assert [each["change"] for each in json.loads(quiz.file("report.json"))["pupils"]] == [None, None]
    first, second = (each.paper for each in quiz.progress().pupils)
    for paper, name in ((first, "Ema"), (second, "ema"), (first, "Ema K")):
        assert school.post(f"/v1/quizzes/{quiz.id}/papers/{paper}/pupil", json={"name": name}).is_success
    assert {each.paper: each.name for each in quiz.progress().pupils} == {first: "Ema K", second: "Ema"}
    assert kept_scores(school) == {"Ema": [1, 2], "Ema K": [3, 4]}


def test_a_begun_paper_needs_a_code_and_the_first_device_still_delivers(school, client, monkeypatch):
    _, pupils = listed(school, "Ema Malá")
    quiz, join = opened(client)
    first = join("Ema")
    first.add(1, "one")
    assert (refusal(join, "Ema"), refusal(join, code="222222")) == ("name_taken", "unknown_code")
    code = act(school, quiz, "/rejoin-code", "Ema")["code"]
    second = join(code=code.lower())
    assert refusal(join, code=code) == "unknown_code"
    assert first.add(1, "two").paper is None
    second.add(1, "three")
    monkeypatch.setattr(papers, "Device", partial(pupil.Device, clock=lambda: time.time() + 100))
    first.add(1, "four")
    assert second.read().tasks[0].words == ["one", "two", "three"]
    assert [each.word for each in quiz.progress().pupils[0].late] == ["four"]
    assert (
        ok(school.post(f"/v1/pupils/{pupils['Ema Malá']['id']}/code"))["code"] != pupils["Ema Malá"]["code"]
    )
    assert refusal(join, code=pupils["Ema Malá"]["code"]) == "unknown_code"


def test_a_retried_edit_is_applied_once_and_a_list_is_split(school, client):
    quiz, join = opened(client, letters=["C"])
    ema = join("Ema")
    send = partial(school.post, f"/v1/quizzes/{quiz.id}/paper/edits", headers=bearer(ema.token))
    body = {"edits": [{"task": 1, "word": "cow calf", "id": "a1"}]}
    ok(send(json=body))
    ema.remove(1, "cow")
    assert ok(send(json=body))["paper"]["tasks"][0]["words"] == ["calf"]
    assert problem(send(json={"edits": [{"task": 3, "word": "cow"}]})) == (422, "bad_task")
    flood = [{"task": 1, "word": f"w{number}"} for number in range(99)]
    assert problem(send(json={"edits": flood})) == (422, "too_many_words")


def test_late_words_wait_and_may_be_left_and_still_taken(school, client, monkeypatch):
    quiz, join = opened(client, time_limit=60, words=2)
    ema = join("Ema")
    ema.add(1, "one", "two")
    monkeypatch.setattr(papers, "Device", partial(pupil.Device, clock=lambda: time.time() + 100))
    ema.remove(1, "two")
    ema.add(1, "three")
    assert ema.add(2, "four").paper.late == 2
    quiz.close()
    act(school, quiz, "/late", "Ema", take=False)
    (progress,) = quiz.progress().pupils
    assert (progress.late, len(progress.left), kept_scores(school)) == ([], 3, {"Ema": [2]})
    act(school, quiz, "/late", "Ema", take=True, words=[vars(each) for each in progress.left])
    assert [task.words for task in ema.read().tasks] == [["one", "three"], ["four"]]
    assert kept_scores(school) == {"Ema": [3]}
    act(school, quiz, "/reopen")
    act(school, quiz, "/time", seconds=300)
    assert ema.add(2, "five").paper.tasks[1].words == ["four", "five"]


def test_a_clock_waits_for_the_pictures_but_not_for_ever(school, client, monkeypatch):
    quiz, _ = opened(client, time_limit=100)
    path = f"/v1/quizzes/{quiz.id}"
    join = partial(school.post, f"{path}/papers", headers=bearer(quiz.link.join_token))
    slow, never = (bearer(ok(join(json={"name": name, "wait": True}))["token"]) for name in "AB")
    later = time.time() + 30
    monkeypatch.setattr(papers, "Device", partial(pupil.Device, clock=lambda: later))
    assert ok(school.post(f"{path}/paper/start", headers=slow))["time_left"] == 100
    later += 110
    assert [ok(school.get(f"{path}/paper", headers=own))["status"] for own in (slow, never)] == [
        "time_up",
        "writing",
    ]
    later += 60
    assert ok(school.get(f"{path}/paper", headers=never))["status"] == "time_up"


@pytest.mark.parametrize("school", ["sqlite", "postgresql"], indirect=True)
def test_pupils_and_classes_are_renamed_and_merged_with_all_that_is_theirs(school, client):
    for class_name, names in (("4.B", ["Janko", "Ema"]), ("4B", ["Ján", "Ema"])):
        quiz, join = opened(client, class_name=class_name)
        for name in names:
            paper = join(name)
            card = paper.add(1, "maybe").paper.tasks[0].card
        quiz.close()
    quiz.decide(card, "maybe", accept=True)
    rename = partial(school.post, f"/v1/classes/{ok(school.get('/v1/classes'))['classes'][1]['id']}/name")
    assert problem(rename(json={"name": "4. B"})) == (409, "class_exists")
    ids = {each["name"]: each["id"] for each in ok(rename(json={"name": "4. B", "merge": True}))["pupils"]}
    assert kept_scores(school) == {"Ema (4.B)": [1], "Ema (4B)": [1], "Janko": [1], "Ján": [1]}

    def call(old, new, **more):
        return school.post(f"/v1/pupils/{ids[old]}/name", json={"name": new, **more})

    merged = ok(call("Ema (4B)", "Ema (4.B)", merge=True))
    assert (merged["name"], merged["id"]) == ("Ema", ids["Ema (4.B)"])
    ids["Ema"] = merged["id"]
    assert problem(call("Janko", "ján")) == (409, "pupil_exists")
    assert problem(call("Janko", "Ema", merge=True)) == (409, "both_took_part")
    assert ok(call("Janko", "ján", merge=True))["id"] == ids["Ján"]
    assert ok(call("Ema", "Ema Malá"))["id"] == ids["Ema"]
    assert kept_scores(school) == {"Ema Malá": [1, 1], "Ján": [1, 1]}
    assert paper.read().tasks[0].words == ["maybe"]
    assert [
        each["change"]["measures"]["valid"] for each in json.loads(quiz.file("report.json"))["pupils"]
    ] == [0, 0]


def test_a_class_list_comes_from_a_file_and_its_codes_are_printed(school, client):
    file = base64.b64encode("Priezvisko;Meno\nMalá;Ema\nNovák;Ján\n".encode("cp1250")).decode()
    made = ok(school.post("/v1/classes", json={"name": "4.B", "file": file}))
    assert [each["name"] for each in made["pupils"]] == ["Ema Malá", "Ján Novák"]
    assert listed(school, "Ema Malá", "Oto")[1]["Ema Malá"] == made["pupils"][0]
    slips = pypdf.PdfReader(io.BytesIO(school.get(f"/v1/classes/{made['id']}/codes.pdf").content))
    assert made["pupils"][1]["code"] in slips.pages[0].extract_text()
    assert problem(school.delete(f"/v1/classes/{made['id']}")) == (409, "class_not_empty")
    for each in client.pupils():
        client.delete_pupil(each.id)
    assert school.delete(f"/v1/classes/{made['id']}").is_success
    assert ok(school.get("/v1/classes")) == {"classes": []}


@pytest.mark.parametrize("forms", [1, 2])
def test_a_repeat_gives_each_pupil_a_form_that_they_have_not_had(school, client, forms):
    quiz, join = opened(client, forms=forms)
    had = {"Ann": [], "Bob": []}
    for week, names in enumerate((["Ann", "Bob"], ["Bob", "Ann"], ["Ann", "Bob"])):
        if week:
            quiz, join = following(school, client, quiz, "/repeat")
        for name in names:
            had[name].append(join(name).add(1, "word").paper.tasks)
        quiz.close()
    for tasks in had.values():
        assert len({task.card for form in tasks for task in form}) == 6
        assert len({tuple(task.letter for task in form) for form in tasks}) == 1
    assert all(each["change"]["comparable"] for each in json.loads(quiz.file("report.json"))["pupils"])


def test_a_naming_quiz_gives_no_name_away_and_leads_to_grades_practice_and_a_pupils_page(school, client):
    class_id, pupils = listed(school, "Ema", "Oto")
    quiz, join = naming(client, cards=3, hints=True, grading={"misspelling_credit": 1})
    one, two, three = words = targets(school, quiz)
    ema = join("Ema")
    seen = school.get(f"/v1/quizzes/{quiz.id}/paper", headers=bearer(ema.token))
    assert not any(word in json.dumps(seen.json()["tasks"]) for word in words)
    assert [task.letter for task in ema.read().tasks] == [word[0].upper() for word in words]
    ema.add(1, one)
    ema.add(2, two + two[-1])
    quiz.close()
    assert vars(quiz.marks().pupils[0].grade) == {"points": 2, "out_of": 3, "percent": 66.6, "grade": "3"}
    assert three in quiz.file("report.html").decode() and quiz.file("report.xlsx", ui_language="sk")
    exercise = partial(school.request, headers=bearer(ema.token))
    path = f"/v1/quizzes/{quiz.id}/exercise"
    assert problem(exercise("GET", path)) == (409, "no_practice")
    act(school, quiz, "/settings", practice=True, grading={"thresholds": [50], "grades": ["yes", "no"]})
    assert len(ok(exercise("GET", path))["tasks"]) == 2
    feedback = [ok(exercise("POST", f"{path}/answers", json={"task": 1, "word": w})) for w in (two, "")]
    assert [(each["state"], each["answer"]) for each in feedback] == [("known", two), ("missed", two)]

    page = ok(school.get(f"/v1/pupils/{pupils['Ema']['id']}"))
    assert [each["grade"]["grade"] for each in page["results"]] == ["yes"]
    assert {each["word"]: each["state"] for each in page["words"]} == {
        one: "known",
        two: "misspelt",
        three: "missed",
    }
    assert f"{three};nevie" in school.get(f"/v1/pupils/{page['id']}/results.csv?ui_language=sk").text
    link = ok(school.post(f"/v1/pupils/{page['id']}/exercise"))
    own = partial(school.get, headers=bearer(link["join_token"]))
    assert own(f"/v1/quizzes/{link['id']}/exercise/cards/2/image?size=16").content[:4] == b"\x89PNG"
    assert problem(own(f"/v1/quizzes/{link['id']}/invitation")) == (404, "unknown_quiz")

    again, join = following(school, client, quiz, "/practise")
    assert targets(school, again) == [two, three] and len(client.quizzes()) == 2
    join("Ema").add(2, three)
    again.close()
    grid = ok(school.get(f"/v1/classes/{class_id}/words"))
    assert dict(zip(grid["words"], grid["pupils"][0]["states"], strict=True)) == {
        one: "known",
        two: "missed",
        three: "known",
    }
    assert grid["pupils"][1]["states"] == [None] * 3
    client.delete_pupil(pupils["Ema"]["id"])
    assert problem(own(f"/v1/quizzes/{link['id']}/exercise")) == (404, "unknown_quiz")


def test_words_for_a_letter_are_practised_with_the_real_judge(serve):
    school = serve()
    with Client(school.url, school.key) as client:
        quiz, join = opened(client, letters=["C"])
        ema = join("Ema")
        known, missed = ema.read().tasks
        ema.add(1, client.suggest(known.card, "en", letter="C", limit=1)[0].word)
        quiz.close()
        link = ok(school.post(f"/v1/pupils/{quiz.progress().pupils[0].pupil_id}/exercise"))
        practice, join = following(school, client, quiz, "/practise")
        assert join("Ema").read().tasks == [missed]
        practice.close()  # While it is open, no exercise answers its tasks.
    ask = partial(
        school.post, f"/v1/quizzes/{link['id']}/exercise/answers", headers=bearer(link["join_token"])
    )
    wrong = ok(ask(json={"task": 1, "word": "zebra"}))
    assert (wrong["state"], ok(ask(json={"task": 1, "word": wrong["answer"]}))["state"]) == (
        "missed",
        "known",
    )


def test_a_unit_mixes_built_in_art_and_own_pictures(school, client, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "IMG_1.png").write_bytes(drawing())
    client.upload_deck("own", tmp_path / "own")
    ((art, *_),) = ok(school.post("/v1/art/search", json={"words": ["pes"], "language": "sk"}))["pictures"]
    dog = {"targets": {"sk": ["Pes", "psík"]}, "art": art}
    disc = {"targets": {"sk": ["kruh"]}, "deck": "own", "card": "IMG_1"}
    save = partial(school.put, "/v1/units/abcdef01")
    assert problem(save(json={"title": "Moja", "words": [dog, dog]})) == (422, "bad_unit")
    assert problem(save(json={"title": "Moja", "words": [dog | {"art": "nothing"}]})) == (404, "unknown_card")
    ok(save(json={"title": "Moja", "words": [dog, disc]}))
    assert refusal(client.create_quiz, unit="moja", language="en") == "no_targets"
    link = client.create_quiz(unit="moja", language="sk")
    quiz = client.quiz(link.id)
    ema = quiz.join(link.join_token, "Ema")
    for number, word in enumerate(targets(school, quiz), 1):
        ema.add(number, word.replace("pes", "psík"))
    assert school.delete("/v1/units/abcdef01").is_success
    client.delete_deck("own")
    quiz.close()
    assert quiz.marks().pupils[0].valid == 2 and "kruh" in quiz.file("report.html").decode()

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from typer.testing import CliRunner

from cli.app import build_app
from judge.errors import BadInputError
from judge.quiz import pupil, roll, teacher
from judge.quiz.register import Register
from judge.rulings.book import StoredRulings
from judge.service.client import Client
from judge.service.routes import papers
from judge.store import HOUSEHOLD, class_owner
from tests.judge.service.classes import ClassFake
from tests.judge.service.conftest import drawing, problem
from tests.judge.service.http.test_openapi import fuzz
from tests.judge.service.tables import bearer, ok
from tests.released.household import wordjudge

KEYS = {"ours": HOUSEHOLD, "theirs": "named:other"}
TEACHER_ROUTES = [
    ("GET", ""), ("DELETE", ""), ("POST", "/link"), ("GET", "/marks"), ("POST", "/close"),
    ("POST", "/decisions"), ("GET", "/files/report.json"), ("GET", "/cards/{card}/image"),
    ("DELETE", "/decisions"), ("POST", "/reopen"), ("POST", "/settings"), ("POST", "/time"),
    ("POST", "/repeat"), ("POST", "/practise"), ("POST", "/papers/{paper}/rejoin-code"),
    ("POST", "/papers/{paper}/late"), ("POST", "/papers/{paper}/pupil"),
    ("DELETE", "/papers/{paper}"),
]  # fmt: skip


BODIES = {"settings": {}, "time": {"seconds": 1}, "late": {"take": True}, "pupil": {"name": "X"}}


@pytest.fixture
def school(serve):
    return serve(ClassFake(), keys=KEYS)


@pytest.fixture
def client(school):
    with Client(school.url, "ours") as client:
        yield client


def opened(client, **options):
    """A quiz, and a function that joins it."""
    link = client.create_quiz(**{"cards": 2, "seed": 1, "class_name": "4.B", **options})
    quiz = client.quiz(link.id)
    quiz.link = link
    return quiz, partial(quiz.join, link.join_token)


def refusal(action, *args, **options):
    with pytest.raises(BadInputError) as caught:
        action(*args, **options)
    return caught.value.code


def kept_scores(http):
    register = Register(http.app.state.service.database)
    scores = {}
    for each in register.entries():
        gradebook = register.gradebook(each.class_name)
        results = gradebook.results(pupil=each.id)
        scores[each.name] = [result.under(gradebook.rulings()).measures["valid"] for result in results]
    return scores


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_thirty_pupils_at_once_from_one_address_on_two_replicas(request, serve, monkeypatch, database):
    # A school's address gets the ordinary allowance, not that of loopback.
    monkeypatch.setattr("judge.service.http.guard.is_loopback", lambda _address: False)
    shared = {"database_url": request.getfixturevalue("postgres_url")} if database == "postgresql" else {}
    replicas = [serve(ClassFake(), keys=KEYS, **shared) for _ in range(2)]
    with Client(replicas[0].url, "ours") as client:
        quiz, _ = opened(client, cards=3)
        path = f"/v1/quizzes/{quiz.id}"

        def sit(number):
            name = {"name": f"Žiak {number:02}"}
            new = ok(
                replicas[number % 2].post(f"{path}/papers", json=name, headers=bearer(quiz.link.join_token))
            )
            own = bearer(new["token"])
            for task, words in enumerate((["maybe", "bad"], [f"w{n}" for n in range(number % 5)], ["x"]), 1):
                edits = [{"task": task, "word": word} for word in words]
                ok(replicas[task % 2].post(f"{path}/paper/edits", json={"edits": edits}, headers=own))
            return ok(replicas[1].post(f"{path}/paper/hand-in", headers=own))["status"]

        with ThreadPoolExecutor(30) as pool:
            assert list(pool.map(sit, range(30))) == ["handed_in"] * 30
        assert [each.written for each in quiz.progress().pupils] == [[2, n % 5, 1] for n in range(30)]
        (case,) = [word for word in quiz.marks().words if word.verdict == "unsure"]
        assert (case.word, case.pupils) == ("maybe", 30)
        quiz.decide(case.card, case.word, accept=True)
        quiz.close()
    assert kept_scores(replicas[1]) == {f"Žiak {n:02}": [2 + n % 5] for n in range(30)}


def test_of_many_who_want_one_name_exactly_one_gets_it(school, client):
    quiz, _ = opened(client)
    post = partial(school.post, f"/v1/quizzes/{quiz.id}/papers", headers=bearer(quiz.link.join_token))
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda name: post(json={"name": name}), ["Ema", " ema", "EMA", "Ema"] * 2))
    assert sorted(each.status_code for each in answers) == [201] + [409] * 7
    retried = [ok(post(json={"name": "Jan", "id": "r" * 16}))["token"] for _ in range(2)]
    assert retried[0] == retried[1]
    assert problem(post(json={"name": "Jan", "id": "s" * 16})) == (409, "name_taken")
    assert ok(post(json={"name": "Eva", "id": "r" * 16}))["token"] != retried[0]


@pytest.mark.parametrize("keys", [KEYS, {}])
def test_a_token_admits_to_its_own_part_of_one_quiz(serve, keys):
    http = serve(ClassFake(), keys=keys)
    with Client(http.url, "ours" if keys else http.key) as client:
        (quiz, join), (other, _) = opened(client), opened(client)
        ema, jan = join("Ema"), join("Jan")
        card = ema.add(1, "secret").paper.tasks[0].card
        paper = quiz.progress().pupils[0].paper
    path, invited = f"/v1/quizzes/{quiz.id}", bearer(quiz.link.join_token)
    seen = http.get(f"{path}/paper", headers=bearer(jan.token))
    assert seen.headers["cache-control"] == "no-store"
    assert not any(text in seen.text for text in ("secret", "Ema", "verdict"))
    assert http.get(f"{path}/paper/cards/{card}/image?size=16&token={jan.token}").content[:4] == b"\x89PNG"
    assert b"<svg" in http.get(f"{path}/qr", headers=invited).content
    assert card not in http.get(f"{path}/invitation", headers=invited).text
    for refused in (
        http.get(f"{path}/paper", headers=invited),
        http.get(f"{path}/paper"),
        http.get(f"{path}/paper/cards/{card}/image", headers=invited),
        http.get(f"{path}/qr", headers=bearer(jan.token)),
        http.post(f"{path}/papers", json={"name": "X"}, headers=bearer(jan.token)),
        http.post(f"/v1/quizzes/{other.id}/papers", json={"name": "X"}, headers=invited),
        http.get(f"/v1/quizzes/{other.id}/paper", headers=bearer(jan.token)),
    ):
        assert problem(refused) == (404, "unknown_quiz")
    body = {"card": card, "word": "bad", "accept": True}
    for method, route in TEACHER_ROUTES:
        address = path + route.format(card=card, paper=paper)
        ask = partial(
            http.request, method, address, json=BODIES.get(route.rpartition("/")[2], body), params=body
        )
        assert problem(ask(headers=bearer(jan.token))) == (403, "teacher_only")
        if keys:
            assert problem(ask()) == (401, "unauthorized")
            assert problem(ask(headers=bearer("theirs"))) == (404, "unknown_quiz")


def test_another_key_sees_no_quiz_result_or_ruling_of_a_class_of_the_same_name(school, client):
    quiz, join = opened(client)
    card = join("Ema").add(1, "maybe").paper.tasks[0].card
    quiz.decide(card, "maybe", accept=True)
    code = quiz.close().forms[0]
    with Client(school.url, "theirs") as other:
        assert (other.quizzes(), other.pupils(), other.quiz_forms()) == ([], [], [])
        assert refusal(other.create_quiz, form=code) == "unknown_form"
        assert refusal(other.delete_pupil, client.pupils()[0].id) == "unknown_pupil"
        theirs, join = opened(other)
        assert join("Ema").add(1, "maybe").paper.tasks[0].card == card
        assert theirs.marks().pupils[0].unsure == 1
    rulings = StoredRulings(school.app.state.service.database, class_owner("4.b")).all()
    assert [ruling.lemma for ruling in rulings] == ["maybe"]


def test_the_service_holds_each_pupils_clock(client, monkeypatch):
    quiz, join = opened(client, time_limit=600)
    ema = join("Ema")
    ema.add(1, "early")
    monkeypatch.setattr(papers, "Device", partial(pupil.Device, clock=lambda: time.time() + 700))
    assert ema.add(1, "late").paper.late == 1
    assert (ema.hand_in().status, ema.read().tasks[0].words) == ("time_up", ["early"])
    assert 0 < join("Jan").add(1, "fine").paper.time_left <= 600
    assert join(code=quiz.rejoin_code(quiz.progress().pupils[0].paper)).read().status == "time_up"


def test_a_rejoined_paper_goes_on_under_a_new_token_and_a_new_link_ends_the_old(client):
    quiz, join = opened(client)
    old = join("Ema")
    old.add(2, "kept")
    old.hand_in()
    code = quiz.rejoin_code(quiz.progress().pupils[0].paper)
    assert refusal(join, "ema") == "name_taken"
    new = join(code=code)
    assert refusal(old.read) == "unknown_quiz"
    link = quiz.renew_link()
    assert refusal(join, "Jan") == "unknown_quiz"
    assert [task.words for task in new.write(1, "more").tasks] == [["more"], ["kept"]]
    assert new.write(1, "other", "words").tasks[0].words == ["other", "words"]
    assert quiz.join(link.join_token, "Jan").read().name == "Jan"


def test_each_quiz_is_one_sitting_of_the_gradebook_however_often_it_is_marked(school, client):
    for _ in range(2):
        quiz, join = opened(client)
        ema = join("<b>Ema")
        card = ema.add(1, "one", "maybe", "=1+1").paper.tasks[0].card
        assert refusal(quiz.file, "report.html") == "quiz_open"
        quiz.close()
    assert (ema.add(2, "late").paper.tasks[1].words, refusal(join, "Jan")) == ([], "quiz_closed")
    first = kept_scores(school)["<b>Ema"][0]
    quiz.decide(card, "maybe", accept=True)
    assert kept_scores(school) == {"<b>Ema": [first + 1, first + 1]}
    assert json.loads(quiz.file("report.json"))["pupils"][0]["change"]["measures"]["valid"] == 0
    page = quiz.file("report.html", ui_language="sk").decode()
    assert '<html lang="sk">' in page
    assert "&lt;b&gt;Ema" in page
    assert "<b>Ema" in quiz.file("report.csv").decode()
    assert ",'=1+1," in quiz.file("answers.csv").decode()
    assert quiz.file("report.xlsx").startswith(b"PK")
    quiz.delete(results=True)
    client.quiz(client.quizzes()[0].id).delete()
    assert (client.quizzes(), kept_scores(school)) == ([], {"<b>Ema": [first + 1]})
    assert client.pupils()[0].papers == 0


@pytest.mark.parametrize("way", ["api", "command"])
def test_a_deleted_pupil_leaves_no_trace_and_no_token_is_ever_stored(client, tmp_path, monkeypatch, way):
    def stored():
        return b"".join(file.read_bytes() for file in tmp_path.glob("service.sqlite3*")).lower()

    quiz, join = opened(client)
    zora, jan = join("Zorabela"), join("Jan")
    zora.add(1, "xylophone")
    jan.add(1, "drum")
    quiz.close()
    assert b"zorabela" in stored()
    assert not any(token.lower().encode() in stored() for token in (jan.token, quiz.link.join_token))
    if way == "api":
        erased = client.delete_pupil(client.pupils()[1].id)
        assert (erased.results, erased.papers) == (1, 1)
    else:
        monkeypatch.setenv("WORDJUDGE_DATABASE_URL", f"sqlite:///{tmp_path}/service.sqlite3")
        assert CliRunner().invoke(build_app("pupils"), ["pupils", "delete", "Zorabela"]).exit_code == 0
    assert refusal(zora.read) == "unknown_quiz"
    assert [each["name"] for each in json.loads(quiz.file("report.json"))["pupils"]] == ["Jan"]
    assert b"zorabela" not in stored()
    assert b"xylophone" not in stored()


def test_the_real_judge_marks_as_the_command_does_and_into_the_same_gradebook(serve, tmp_path, monkeypatch):
    http = serve()
    with Client(http.url, http.key) as client:
        quiz, join = opened(client, language="sk", cards=1, letters=["K"])
        ema = join("Ema")
        card = ema.read().tasks[0].card
        good = client.suggest(card, "sk", letter="K", limit=1)[0].word
        ema.add(1, good, good.upper(), "pes", "kxqzv")
        assert {each.word: each.verdict for each in quiz.marks().words} == {good: "accept", "kxqzv": "reject"}
        quiz.decide(card, "kxqzv", accept=True)
        quiz.close()
        (tmp_path / "typed.csv").write_bytes(quiz.file("answers.csv"))
        served = json.loads(quiz.file("report.json"))["pupils"][0]["measures"]
    assert (served["valid"], served["repeats"], served["wrong_letters"]) == (2, 1, 1)
    monkeypatch.setenv("WORDJUDGE_DATABASE_URL", f"sqlite:///{tmp_path}/service.sqlite3")
    command = ["mark", str(tmp_path / "typed.csv"), "--class", "4.B", "--out", str(tmp_path / "out")]
    assert CliRunner().invoke(build_app("mark"), command).exit_code == 0
    assert json.loads((tmp_path / "out/report.json").read_bytes())["pupils"][0]["measures"] == served
    assert kept_scores(http) == {"Ema": [2]}


def test_a_quiz_on_uploaded_pictures_is_printed_and_taken_by_command(client, tmp_path, monkeypatch):
    (tmp_path / "discs").mkdir()
    for colour in ("red", "blue"):
        (tmp_path / "discs" / f"{colour}.png").write_bytes(drawing(colour))
    client.upload_deck("discs", tmp_path / "discs")
    quiz, _ = opened(client, deck="discs")
    (code,) = quiz.progress().forms
    monkeypatch.setenv("WORDJUDGE_DATABASE_URL", f"sqlite:///{tmp_path}/service.sqlite3")
    wordjudge("quiz", "print", code, "--out", tmp_path / "out")
    wordjudge("quiz", "take", code, "--class", "4.b", "--pupil", "Ema", typed="disc\n")
    assert (tmp_path / "out" / f"{code}.pdf").exists()
    assert [(each.name, each.valid) for each in quiz.marks().pupils] == [("Ema", 1)]


def test_a_stored_family_is_shared_out_and_one_form_is_not(client):
    codes = opened(client, forms=2)[0].progress().forms
    assert [form.code for form in client.quiz_forms()] == codes
    for named, expected in ((codes[0][:-2], codes * 2), (codes[1].lower(), [codes[1]] * 4)):
        link = client.create_quiz(form=named)
        for name in "ABCD":
            client.quiz(link.id).join(link.join_token, name)
        assert [each.form for each in client.quiz(link.id).close().pupils] == expected
    assert refusal(client.create_quiz, form=codes[0], cards=5) == "invalid_request"


def test_once_its_pictures_are_erased_a_quiz_admits_nobody_but_loses_no_word(client, tmp_path):
    (tmp_path / "discs").mkdir()
    for colour in ("red", "blue"):
        (tmp_path / "discs" / f"{colour} č.png").write_bytes(drawing(colour))
    client.upload_deck("discs", tmp_path / "discs")
    quiz, join = opened(client, deck="discs")
    ema = join("Ema")
    ema.add(2, "disc")
    assert quiz.marks().pupils[0].valid == 1
    client.delete_deck("discs")
    assert quiz.marks().pupils[0].valid == 1
    for picture in client.request("GET", "/v1/pictures")["pictures"]:
        client.request("DELETE", f"/v1/pictures/{picture['id']}", force=True)
    assert refusal(join, "Jan") == "deck_changed"
    word = ema.add(1, ema.read().tasks[0].letter.lower() + "qzx").paper.tasks[0].words[0]
    quiz.decide(ema.read().tasks[0].card, word, accept=True)
    quiz.close()
    assert (quiz.marks().pupils[0].valid, quiz.marks().pupils[0].answers) == (1, 2)


def test_the_openapi_examples_work(serve):
    http = serve(ClassFake())
    schemas = http.get("/openapi.json").json()["components"]["schemas"]
    quiz, paper, edits, decision = (
        schemas[f"{name}Request"]["examples"][0] for name in ("Quiz", "Paper", "Edits", "Decision")
    )
    link = ok(http.post("/v1/quizzes", json=quiz))
    path = f"/v1/quizzes/{link['id']}"
    token = ok(http.post(f"{path}/papers", json=paper, headers=bearer(link["join_token"])))["token"]
    task = ok(http.post(f"{path}/paper/edits", json=edits, headers=bearer(token)))["paper"]["tasks"][0]
    assert task["words"] == ["cow"]
    ok(http.post(f"{path}/decisions", json=decision | {"card": task["card"]}))


def test_limits_and_bad_input(client, monkeypatch):
    monkeypatch.setattr(teacher, "MAX_QUIZZES", 1)
    monkeypatch.setattr(roll, "MAX_PUPILS", 1)
    assert refusal(client.create_quiz, name="a\x1b[2J") == "bad_quiz"
    quiz, join = opened(client)
    assert refusal(opened, client) == "too_many_quizzes"
    assert refusal(join, " ") == "bad_pupil"
    ema = join("Ema")
    assert refusal(join, "Jan") == "quiz_full"
    assert refusal(ema.add, 3, "a") == "bad_task"
    assert refusal(ema.add, 1, *map(str, range(99))) == "too_many_words"
    assert refusal(ema.add, 1, "a" * 81) == "word_too_long"
    assert refusal(quiz.decide, "no such card", "a", accept=True) == "unknown_card"
    quiz.remove(quiz.progress().pupils[0].paper)
    assert quiz.close().pupils == quiz.marks().pupils == []
    assert refusal(quiz.file, "report.html") == "no_papers"


@pytest.mark.parametrize("role", ["teacher", "invited", "pupil"])
def test_schemathesis_finds_no_server_error_past_the_token(postgres_url, serve, tmp_path, role):
    http = serve(ClassFake(), postgres_url, keys=KEYS)
    with closing(Client(http.url, "ours")) as client:
        quiz, join = opened(client)
        ema = join("Ema")
        card = ema.add(1, "maybe").paper.tasks[0].card
    token, paths, reached = {
        "teacher": (
            "ours",
            "^/v1/(quiz|pupils|classes|units|art)(?!.*/(paper/|paper$|qr|invit))",
            'marks",status="200"',
        ),
        "invited": (quiz.link.join_token, "^/v1/quizzes/.*/(papers|qr|invitation)$", 'papers",status="201"'),
        "pupil": (ema.token, "^/v1/quizzes/.*/paper(/|$)", 'edits",status="200"'),
    }[role]
    settings = f'[parameters]\n"path.quiz" = "{quiz.id}"\n"path.id" = "{card}"\n'
    (tmp_path / "schemathesis.toml").write_text(settings)
    routes = ["--include-path-regex", paths, "--exclude-operation-id", "delete_quiz"]
    fuzz(http, tmp_path, *routes, "--max-examples", "20", "--header", f"Authorization: Bearer {token}")
    assert reached in http.get("/metrics", headers=bearer("ours")).text

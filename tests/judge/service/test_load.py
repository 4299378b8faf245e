"""A held lock or a full disk, as the service's callers meet them. bench/classroom.py measures the waits."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from judge.service.client import Client
from tests.judge.service.classes import ClassFake
from tests.judge.service.conftest import problem, wait_until


def papers_of_a_class(client, pupils):
    link = client.create_quiz(language="en", cards=1)
    return link.id, [client.quiz(link.id).join(link.join_token, f"Pupil {n}") for n in range(pupils)]


def test_saves_queue_without_taking_the_other_requests_places(serve):
    http = serve(ClassFake(), queue=4)
    service = http.app.state.service
    wait_until(service.warm.is_set)
    with Client(http.url, http.key) as client, ThreadPoolExecutor(20) as pool:
        quiz, papers = papers_of_a_class(client, 20)
        with service.database.write():
            saves = [pool.submit(paper.write, 1, "cow") for paper in papers]
            wait_until(lambda: service.savers.busy == 20, 20)
            assert [http.get(path).status_code for path in ("/ready", f"/v1/quizzes/{quiz}")] == [200, 200]
        assert [save.result(60).tasks[0].words for save in saves] == [["cow"]] * 20


def test_a_lock_covers_one_quiz_or_game(serve, postgres_url, monkeypatch):
    # So that the locks stay held, and whoever waits for one fails.
    monkeypatch.setattr("judge.store.database._IDLE_SECONDS", 120)
    http = serve(ClassFake(), postgres_url)
    database = http.app.state.service.database
    with Client(http.url, http.key) as client, ThreadPoolExecutor() as pool:
        (held_quiz, [waiting]), (_, [free]) = (papers_of_a_class(client, 1) for _ in range(2))
        held_game, free_game = (client.create_game(players=["A"], lobby=True) for _ in range(2))
        with database.write(lock=f"quiz:{held_quiz}"), database.write(lock=f"game:{held_game.id}"):
            held = [pool.submit(waiting.write, 1, "cow"), pool.submit(client.game(held_game.id).start)]
            assert free.write(1, "cow").tasks[0].words == ["cow"]
            assert client.game(free_game.id).start().status == "playing"
            assert not any(each.done() for each in held)
        assert [each.exception(60) for each in held] == [None, None]


def test_a_full_disk_is_not_ready_and_still_judges(serve, monkeypatch):
    http = serve(ClassFake())
    wait_until(lambda: http.get("/ready").status_code == 200, 60)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _path: SimpleNamespace(free=0))
        assert problem(http.get("/ready")) == (503, "database_unavailable")
        assert http.post("/v1/judge", json={"card": 1, "word": "cow", "language": "en"}).is_success
    assert http.get("/ready").status_code == 200

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from judge.decks.describing import Describer
from tests.judge.service.conftest import drawing, problem, running, wait_until
from tests.judge.service.routes.test_own_cards import Blind, add
from tests.judge.vision import WORDS, endpoint

SECRET = "sk-0123456789"


@pytest.fixture
def model():
    with endpoint() as server:
        yield server


@pytest.fixture
def start(serve, model):
    def start(**options):
        describer = Describer.at(f"{model.address}/{SECRET}", "small", SECRET)
        http = serve(
            Blind(), keys={"ours": "named:us", "theirs": "named:them"}, describer=describer, **options
        )
        http.headers["Authorization"] = "Bearer ours"
        add(http, drawing("red"), "red")
        add(http, drawing("blue"), "blue")
        return http

    return start


def describe(http, model, card="red", deck="pets", **options):
    return http.post(f"/v1/decks/{deck}/cards/{card}/describe", json={"agreed": model.address}, **options)


def test_each_card_is_described_once_on_any_replica_and_people_have_the_last_word(start, model, database_url):
    one, two = (start(database_url=database_url) for _ in range(2))
    words = "/v1/decks/pets/cards/red/words"
    one.patch(words, json={"language": "en", "labels": ["ball"], "themes": ["ladder"], "refuse": ["pram"]})
    offer = one.get("/v1/decks/pets/describing").json()
    assert offer == {"address": model.address, "model": "small", "undescribed": ["blue", "red"]}
    version = one.get("/v1/decks/pets").json()["version"]

    model.replies.append(f"{WORDS}, shit")
    red = describe(one, model).json()
    assert (red["labels"], red["details"]) == ({"en": ["ball", "violin"]}, {"en": ["envelope"]})
    assert (red["themes"], red["dropped"]) == ({"en": ["ladder", "winter", "nostalgia"]}, 1)
    assert two.get("/v1/decks/pets/describing").json()["undescribed"] == ["blue"]
    assert two.get("/v1/decks/pets").json()["version"] != version

    two.patch(words, json={"language": "en", "details": [], "themes": ["winter"]})
    for card in ("blue", "red"):
        assert describe(two, model, card).is_success
    red = one.get(words).json()
    assert (red["labels"], red["details"]) == ({"en": ["ball", "violin"]}, {})
    assert red["themes"] == {"en": ["winter"]}
    assert (len(model.asked), one.get("/v1/decks/pets").json()["notes"]) == (2, [])


def test_a_picture_that_is_removed_and_added_again_starts_afresh(start, model):
    http = start()
    describe(http, model)
    http.delete("/v1/decks/pets/cards/red")
    assert add(http, drawing("red"), "red").json()["labels"] == {}
    assert describe(http, model).json()["labels"] == {"en": ["violin", "pram"]}


def test_a_double_tap_sends_one_picture_and_words_written_meanwhile_stay(start, model):
    http = start()
    may_answer = threading.Event()
    model.usual = lambda _: may_answer.wait(60) and WORDS
    with ThreadPoolExecutor() as pool:
        taps = [pool.submit(describe, http, model) for _ in range(2)]
        wait_until(lambda: model.asked)
        http.patch("/v1/decks/pets/cards/red/words", json={"language": "en", "labels": ["ball"]})
        may_answer.set()
    assert [tap.result().json()["labels"] for tap in taps] == [{"en": ["ball", "violin", "pram"]}] * 2
    assert len(model.asked) == 1


def test_nothing_is_sent_without_the_key_the_agreed_address_and_a_deck_of_ones_own(start, model):
    http = start()
    assert problem(describe(http, model, headers={"Authorization": ""})) == (401, "unauthorized")
    assert problem(describe(http, model, headers={"Authorization": "Bearer theirs"})) == (404, "unknown_deck")
    assert problem(describe(http, model, "farmyard", "default")) == (409, "deck_read_only")
    assert problem(describe(http, model, "green")) == (404, "unknown_card")
    with endpoint() as other:
        assert problem(describe(http, other)) == (409, "describer_changed")
    assert model.asked == other.asked == []


def test_this_computer_may_judge_without_a_key_but_not_describe(serve, model):
    http = serve(Blind(), describer=Describer.at(model.address, "small"))
    key = http.headers.pop("Authorization")
    add(http, drawing(), "red")
    assert problem(describe(http, model)) == (401, "unauthorized")
    assert model.asked == []
    assert describe(http, model, headers={"Authorization": key}).is_success


def test_it_is_off_by_default(serve, model):
    http = serve(Blind())
    add(http, drawing(), "red")
    assert http.get("/v1/decks/pets/describing").json()["address"] is None
    assert problem(describe(http, model)) == (409, "describing_off")


def test_a_fault_leaves_the_card_to_do_and_no_answer_or_log_shows_the_secret(start, model, caplog):
    http = start()
    model.replies += [401, "Sorry."]
    answers = [describe(http, model), describe(http, model), http.get("/v1/decks/pets/describing")]
    assert [problem(each) for each in answers[:2]] == [(424, "describer_failed"), (422, "no_description")]
    assert answers[2].json()["undescribed"] == ["blue", "red"]
    answers += [http.get("/openapi.json"), http.get("/metrics")]
    assert SECRET not in "".join(each.text for each in answers) + caplog.text


def test_a_full_queue_and_a_service_that_stops_say_to_ask_again(model, tmp_path):
    may_answer = threading.Event()
    model.usual = lambda _: may_answer.wait(60) and WORDS
    settings = {"keys": {"ours": "named:us"}, "describer": Describer.at(model.address, "small")}
    with ThreadPoolExecutor(17) as pool, httpx.Client(trust_env=False, timeout=60) as caller:
        with running(Blind(), f"sqlite:///{tmp_path}/service.sqlite3", **settings) as http:
            caller.base_url = http.url
            caller.headers["Authorization"] = "Bearer ours"
            add(caller, drawing(), "red")
            taps = [pool.submit(describe, caller, model) for _ in range(17)]
            wait_until(lambda: model.asked and any(tap.done() for tap in taps))
            assert sum(tap.done() for tap in taps) == 1
        assert {problem(tap.result()) for tap in taps} == {(503, "busy")}
    may_answer.set()
    assert len(model.asked) == 1

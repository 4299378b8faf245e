"""A quiz with no class shares the household's rulings, but a pupil cannot change her marks through them."""

import pytest

from cards import builtin_deck
from judge.quiz.gradebook import Gradebook
from tests.judge.service.classes import ClassFake
from tests.judge.service.conftest import running
from tests.judge.service.tables import create, move, ok

NO_KEY = {"Authorization": ""}


@pytest.fixture
def http(database_url):
    with running(ClassFake(), database_url) as client:
        yield client


def rule(http, word, accept, headers=None, card="farmyard"):
    body = {"card": card, "word": word, "language": "en", "accept": accept}
    return ok(http.post("/v1/rulings", json=body, headers=headers))


def forget(http, word, headers=None):
    named = {"fingerprint": builtin_deck().card("farmyard").fingerprint, "language": "en", "lemma": word}
    http.delete("/v1/rulings", params=named, headers=headers).raise_for_status()


def in_games(http):
    return {each["lemma"]: each["accept"] for each in ok(http.get("/v1/rulings"))["rulings"]}


def in_marks(http):
    return {key[2]: accept for key, accept in Gradebook(http.app.state.service.database).rulings().items()}


def test_only_the_keys_rulings_reach_marks(http):
    for word in ("cheese", "milk", "hay"):
        rule(http, word, False)
    for accept in (False, True):
        rule(http, "cheese", accept, NO_KEY)
        export = rule(http, "moon", accept, NO_KEY)
    forget(http, "milk", NO_KEY)
    export["rulings"] = [export["rulings"][0] | {"lemma": word} for word in ("hay", "star", "star")]
    ok(http.post("/v1/rulings/import", json=export, headers=NO_KEY))
    assert in_games(http) == {"cheese": True, "moon": True, "hay": True, "star": True}
    assert in_marks(http) == {"cheese": False, "milk": False, "hay": False}

    rule(http, "moon", True)
    rule(http, "milk", True)
    forget(http, "cheese")
    assert in_marks(http) == {"moon": True, "milk": True, "hay": False}


def test_nor_does_a_games_overrule(serve):
    http = serve()
    game = create(
        http, players=["A"], solo=True, language="en", seed=1, letters_out=list("ABCDEFGIJKLMNOPQRSTUVWYZ")
    )
    ok(move(http, game, game["token"], "claim", card=1, word="hypothesis"))
    ok(move(http, game, game["token"], "overrule", claim=1, accept=True))
    assert (in_games(http), in_marks(http)) == ({"hypothesis": True}, {})

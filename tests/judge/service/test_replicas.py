"""Real `wordjudge serve` processes on one PostgreSQL database."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest

from judge.service.client import Client
from tests.judge.play.online.replicas import seed_for
from tests.judge.service.conftest import drawing, problem, wait_until
from tests.judge.service.tables import bearer, create, following, join, move, ok, until

# The real command, but for one word that its judge never finishes, so that it can be killed mid-claim.
STALLING_SERVE = """
import sys, threading
from cli.app import main
from judge import LocalJudge

judge = LocalJudge.judge
LocalJudge.judge = lambda self, asked: threading.Event().wait() if asked.word == "zzz" else judge(self, asked)
sys.argv[1:] = ["serve", "--port", sys.argv[1]]
main()
"""


@pytest.fixture
def replica(postgres_url, tmp_path):
    with ExitStack() as stack:

        def start(stalling=False, port=0):
            program = ["-c", STALLING_SERVE] if stalling else ["-m", "cli", "serve", "--port"]
            # A killed replica cannot remove its copies of decks.
            settings = {
                "WORDJUDGE_DATABASE_URL": postgres_url,
                "WORDJUDGE_API_KEY": "key",
                "TMPDIR": tmp_path,
            }
            process = subprocess.Popen(
                [sys.executable, *program, str(port)],
                env=os.environ | settings,
                stderr=subprocess.PIPE,
                text=True,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
            http = stack.enter_context(httpx.Client(base_url=url, timeout=300, trust_env=False))
            http.url, http.process = url, process
            return http

        yield start


def good_move(http, state, pawn):
    """A word that the judge suggests for a free card, or else a pass."""
    table = state["table"]
    said = {claim["word"] for claim in table["claims"]}
    for card in table["cards"]:
        asked = {"card": card["id"], "language": "en", "letter": table["letter"], "limit": 1}
        if card["taken_by"] is None and not any(c["card"] == card["id"] for c in table["claims"]):
            for found in ok(http.post("/v1/suggestions", json=asked, headers=bearer("key")))["suggestions"]:
                if found["word"] not in said:
                    return {"kind": "claim", "card": card["id"], "word": found["word"], "pawn": pawn}
    return {"kind": "pass", "pawn": pawn}


def test_a_game_survives_the_death_of_a_replica(replica):
    doomed, survivor = replica(stalling=True), replica()
    game = create(doomed, "key", lobby=True, players=["A"], length=6, seed=seed_for("special"))
    tokens = [game["token"], join(survivor, game, "B")]
    state = ok(move(doomed, game, tokens[0], "start"))

    with following(doomed, game, tokens[1]) as states, ThreadPoolExecutor() as pool:
        seen = [next(states)]
        for http, pawn in ((doomed, 0), (survivor, 1)):
            last = {**good_move(survivor, state, pawn), "id": "first"}
            state = ok(move(http, game, tokens[pawn], **last))
        seen += until(states, lambda each: each["version"] == state["version"])
        acknowledged = state["table"]["claims"]
        assert [claim["status"] for claim in acknowledged] == ["accepted", "accepted"]

        free = next(card["id"] for card in state["table"]["cards"] if card["taken_by"] is None)
        in_flight = {"kind": "claim", "card": free, "word": "zzz", "id": "in flight"}
        unanswered = pool.submit(move, doomed, game, tokens[0], **in_flight)
        seen += until(states, lambda each: len(each["table"]["claims"]) == 3)
        doomed.process.kill()
        assert isinstance(unanswered.exception(), httpx.TransportError)

    with following(survivor, game, tokens[1], seen[-1]["version"]) as states:
        # Nobody asks: the survivor gives the verdict that the dead replica owed.
        seen += until(states, lambda each: each["table"]["claims"][2]["status"] != "judging")
        ok(move(survivor, game, tokens[1], **last))
        state = ok(move(survivor, game, tokens[0], **in_flight))
        assert state["table"]["claims"][:2] == acknowledged
        assert [claim["word"] for claim in state["table"]["claims"][2:]] == ["zzz"]
        while state["status"] == "playing":
            table = state["table"]
            if table["unsure"]:
                state = ok(move(survivor, game, tokens[0], "decide", claim=table["unsure"], accept=True))
            elif table["to_move"]:
                pawn = table["to_move"][0]
                state = ok(move(survivor, game, tokens[pawn], **good_move(survivor, state, pawn)))
            else:
                state = ok(move(survivor, game, tokens[0], "close"))
        seen += until(states, lambda each: each["status"] == "over")
    assert [line for each in seen for line in each["log"]] == state["log"]


def test_no_acknowledged_move_is_lost_when_a_busy_replica_is_killed(replica):
    doomed, survivor = replica(), replica()
    games = [create(doomed, "key", players=["A", "B"], seed=seed_for(2)) for _ in range(4)]
    acknowledged = [[] for _ in games]

    def slip(http, game, number):
        """No word has these letters, so it costs nothing and the player may go on."""
        word = "xq" + "".join("bcdfghjklm"[int(digit)] for digit in str(number))
        return word, ok(move(http, game, game["token"], "claim", card=1, word=word, id=word))

    def play(game, words):
        with suppress(httpx.TransportError):
            while True:
                words.append(slip(doomed, game, len(words))[0])

    with ThreadPoolExecutor(len(games)) as pool:
        playing = [pool.submit(play, *each) for each in zip(games, acknowledged, strict=True)]
        try:
            wait_until(lambda: min(map(len, acknowledged)) >= 10 or any(each.done() for each in playing))
        finally:
            doomed.process.kill()
    for each, game, words in zip(playing, games, acknowledged, strict=True):
        each.result()
        retried, state = slip(survivor, game, len(words))
        assert [claim["word"] for claim in state["table"]["claims"]] == [*words, retried]


def test_replicas_share_decks_and_rulings(replica):
    one, other = replica(), replica()
    one.headers["Authorization"] = other.headers["Authorization"] = "Bearer key"
    colours = ["red", "green", "blue", "yellow", "black", "orange"]
    ok(one.put("/v1/decks/own", files=[("files", (f"{name}.png", drawing(name))) for name in colours]))
    game = create(other, "key", deck="own")
    assert {card["id"] for card in game["state"]["table"]["cards"]} == set(colours)
    question = {"card": "farmyard", "word": "violin", "language": "en"}
    assert ok(other.post("/v1/judge", json=question))["source"] == "model"
    ok(one.post("/v1/rulings", json={**question, "accept": True}))
    assert ok(other.post("/v1/judge", json=question))["source"] == "human"
    with following(other, game, game["token"]) as states:
        one.delete(f"/v1/games/{game['id']}")
        until(states, lambda state: state is None)
    one.delete("/v1/decks/own")
    assert problem(other.get("/v1/decks/own")) == (404, "unknown_deck")


def test_the_clients_stream_outlives_a_restart(replica):
    first = replica()
    with Client(first.url, "key") as client:
        new = client.create_game(players=["A", "B"], seed=seed_for(2))
        game = client.game(new.id, new.token)
        states = game.follow()
        before = next(states)
        first.process.kill()
        first.process.wait()
        replica(port=httpx.URL(first.url).port)
        whole = game.give_up().log
        assert before.log + next(states).log == whole

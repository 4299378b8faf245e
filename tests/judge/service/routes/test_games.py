import io
import json
import logging
from contextlib import ExitStack

import pytest
from PIL import Image

from judge.errors import BadInputError, NotFoundError
from judge.service.client import Client
from judge.service.http import limits, site
from judge.service.routes.answers import qr_code
from judge.service.settings import Settings
from tests.judge.play.online.replicas import seed_for
from tests.judge.service.conftest import drawing, problem, running, wait_until
from tests.judge.service.tables import ServedFake, bearer, create, following, join, move, ok, until

KEYS = {"key-a": "named:a", "key-b": "named:b"}


@pytest.fixture
def http(serve):
    return serve(ServedFake(), keys=KEYS)


def phones(http, **options):
    """The game, which A hosts and begins, and B's token."""
    game = create(http, "key-a", lobby=True, players=["A"], seed=seed_for(2), **options)
    guest = join(http, game, "B")
    ok(move(http, game, game["token"], "start"))
    return game, guest


def test_a_followed_game_gets_the_judge_ready_for_its_language(serve):
    judge = ServedFake()
    http = serve(judge)
    game = create(http, players=["A", "B"], language="sk")
    with following(http, game, game["token"]) as states:
        next(states)
    assert judge.ready_for == "sk"


def test_a_guest_needs_no_key_and_errors_have_their_status(http):
    game, guest = phones(http)
    host = game["token"]
    assert problem(move(http, game, guest, "pass")) == (409, "not_your_turn")
    assert problem(move(http, game, guest, "pass", pawn=0)) == (403, "not_your_seat")
    assert problem(move(http, game, host, "claim", card=1, word=" ")) == (422, "empty_word")
    assert problem(move(http, game, host, "claim", card=99, word="x")) == (409, "no_such_card")
    assert problem(move(http, game, host, "claim", card=1)) == (422, "invalid_request")
    ok(move(http, game, host, "claim", card=1, word="bad"))
    assert problem(move(http, game, guest, "overrule", claim=1, accept=True)) == (403, "host_only")
    ok(move(http, game, host, "pass"))
    state = ok(move(http, game, guest, "claim", card=2, word="good"))
    assert (state["table"]["pawns"][1]["square"], state["join_url"]) == (1, None)
    assert ok(http.get(f"/v1/games/{game['id']}/review", headers=bearer(guest)))["missed"]
    counted = 'wordjudge_verdicts_total{language="en",source="model",verdict="accept"} 1.0'
    assert counted in http.get("/metrics", headers=bearer("key-a")).text


def test_a_games_token_opens_nothing_else(http):
    (game, guest), (other, _) = phones(http), phones(http)
    for token in (game["token"], game["join_token"], guest):
        for path in ("/v1/games", "/v1/decks/default/cards/farmyard/image", "/v1/rulings", "/metrics"):
            assert problem(http.get(path, params={"token": token}, headers=bearer(token)))[0] == 401
        assert problem(http.post("/v1/games", json={}, headers=bearer(token)))[0] == 401
        for path in ("", "/events", "/qr", "/review", "/cards/farmyard/image"):
            answer = http.get(f"/v1/games/{other['id']}{path}", params={"token": token})
            assert problem(answer) == (404, "unknown_game")
    assert problem(http.get(f"/v1/games/{game['id']}"))[0] == 401
    # A link alone must not be able to change anything.
    assert problem(http.delete(f"/v1/games/{game['id']}", params={"token": game["token"]}))[0] == 401


def test_one_key_never_sees_anothers_games(http):
    game, _ = phones(http)
    path = f"/v1/games/{game['id']}"
    assert ok(http.get("/v1/games", headers=bearer("key-b"))) == {"games": []}
    for method, rest in (("GET", ""), ("GET", "/events"), ("GET", "/review"), ("DELETE", "")):
        assert problem(http.request(method, path + rest, headers=bearer("key-b"))) == (404, "unknown_game")
    assert problem(move(http, game, "key-b", "pause")) == (404, "unknown_game")
    assert ok(http.get("/v1/games", headers=bearer("key-a")))["games"][0]["players"] == ["A", "B"]
    assert http.delete(path, headers=bearer("key-a")).status_code == 204


def test_without_keys_a_token_still_acts_for_its_seat_only(serve):
    http = serve(ServedFake())
    game, guest = phones(http)
    assert problem(move(http, game, guest, "pause")) == (403, "host_only")
    assert problem(move(http, game, guest + "x", "pause")) == (404, "unknown_game")


def test_a_token_shows_the_cards_of_its_game_only(http):
    colours = ["red", "green", "blue", "yellow", "black", "orange", "purple"]

    def upload(names):
        files = [("files", (f"{name}.png", drawing(name))) for name in names]
        ok(http.put("/v1/decks/own", files=files, headers=bearer("key-a")))

    upload(colours[:6])
    game, guest = phones(http, deck="own")
    upload(colours)

    def image(card):
        return http.get(f"/v1/games/{game['id']}/cards/{card}/image", params={"token": guest, "size": 32})

    assert Image.open(io.BytesIO(image("red").content)).getpixel((16, 16)) == (255, 0, 0)
    assert problem(image("purple")) == problem(image("farmyard")) == (404, "unknown_card")
    assert problem(http.post("/v1/games", json={"deck": "own"}, headers=bearer("key-b")))[0] == 404


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"length": 0, "lobby": True}, "bad_settings"),
        ({"language": "de"}, "unknown_language"),
        ({"letters_out": ["7"]}, "bad_letter"),
        ({"players": ["A", "a"]}, "bad_settings"),
        ({"players": ["A\x07"]}, "bad_name"),
        ({"lenght": 5}, "invalid_request"),
    ],
)
def test_bad_options_make_no_game(http, options, code):
    assert problem(http.post("/v1/games", json=options, headers=bearer("key-a"))) == (422, code)
    assert ok(http.get("/v1/games", headers=bearer("key-a"))) == {"games": []}


def test_odd_text_and_numbers_in_moves_leave_the_game_readable(postgres_url, serve):
    http, other = serve(ServedFake(), postgres_url), serve(ServedFake(), postgres_url)
    texts = ["a\x00b", "\ud800", "a\u2028b\nevent: gone", "{name}", "x" * 5000, "'; --", ""]
    numbers = [-1, 0, 10**30]
    claim = {"type": "claim", "card": 1, "word": "bad"}
    bodies = [{**claim, field: text} for field in ("word", "card", "id") for text in texts]
    bodies += [{**claim, field: number} for field in ("card", "pawn") for number in numbers]
    bodies += [{"type": "overrule", "claim": number, "accept": True} for number in numbers]
    for body in bodies:
        game = create(http, players=["{count}", "B"], seed=seed_for(2))
        headers = {"Content-Type": "application/json", **bearer(game["token"])}
        answer = http.post(f"/v1/games/{game['id']}/moves", content=json.dumps(body), headers=headers)
        assert answer.status_code < 500, body
        with following(other, game, game["token"], 10**30) as states:
            assert next(states)["status"] == "playing"


def test_silent_seats_time_out_by_default_only_with_a_lobby(http):
    asked = [{}, {"lobby": True}, {"lobby": True, "silence_limit": None}]
    limits_given = [create(http, "key-a", **each)["state"]["options"]["silence_limit"] for each in asked]
    assert limits_given == [None, 90, None]


@pytest.mark.parametrize(
    ("settings", "host", "start"),
    [
        ({}, "games.example:8000", "http://games.example:8000"),
        ({}, "localhost:8000", "http://192.168.1.20:8000"),
        ({"public_url": "https://games.example/"}, "localhost:8000", "https://games.example"),
    ],
)
def test_the_join_link_and_its_code(serve, monkeypatch, settings, host, start):
    http = serve(ServedFake(), keys=KEYS, **settings)
    assert create(http, "key-a")["join_url"].startswith(start if settings else http.url)
    http.app.state.network.is_open = True
    monkeypatch.setattr(site, "network_address", lambda: "192.168.1.20")
    http.headers["Host"] = host
    game = create(http, "key-a", lobby=True)
    assert game["join_url"] == game["state"]["join_url"] == f"{start}/#join={game['id']}.{game['join_token']}"
    for token in (game["token"], game["join_token"]):
        assert http.get(f"/v1/games/{game['id']}/qr?token={token}").content == qr_code(game["join_url"])


@pytest.mark.parametrize("url", ["games.example", "https://games.example/#x", "https://a b"])
def test_a_public_url_is_checked(url):
    with pytest.raises(BadInputError, match="public URL"):
        Settings(public_url=url)


def test_a_stream_resumes_with_exactly_the_lines_it_missed(http):
    game, guest = phones(http)
    with following(http, game, guest) as states:
        seen = [next(states)]
        made = ok(move(http, game, game["token"], "claim", card=1, word="one"))
        seen += until(states, lambda state: state["version"] == made["version"])
    whole = ok(move(http, game, game["token"], "claim", card=2, word="two"))
    with following(http, game, guest, seen[-1]["version"]) as states:
        seen.append(next(states))
        assert [line for state in seen for line in state["log"]] == whole["log"]
        http.delete(f"/v1/games/{game['id']}", headers=bearer(game["token"]))
        assert list(states) == [None]


def test_the_server_moves_the_computer_and_passes_for_the_silent(http):
    game = create(http, "key-a", players=["A"], computer="hard", seed=seed_for(2), silence_limit=1)
    with following(http, game, game["token"]) as states:
        table = until(states, lambda state: state["table"]["phase"] == "review")[-1]["table"]
    assert table["pawns"][0]["passed"]
    assert [claim["pawn"] for claim in table["claims"]] == [1]


def test_streams_and_clocks_outlive_lost_database_connections(postgres_url, serve):
    http, other = serve(ServedFake(), postgres_url), serve(ServedFake(), postgres_url)
    game = create(http, players=["A", "B"], seed=seed_for(2), silence_limit=2)
    with following(other, game, game["token"]) as states:
        with http.app.state.service.database.read() as connection:
            others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            assert connection.exec_driver_sql(f"SELECT pg_terminate_backend(pid) {others}").all()
        assert until(states, lambda state: state["table"]["phase"] == "review")


def test_streams_are_limited_and_a_closed_one_frees_its_place(http, monkeypatch):
    monkeypatch.setattr(limits, "STREAMS_PER_TOKEN", 2)
    monkeypatch.setattr(limits, "STREAMS_PER_OWNER", 3)
    game, guest = phones(http)
    with ExitStack() as stack:
        for token, room in ((game["join_token"], 2), (guest, 1)):
            for _ in range(room):
                stack.enter_context(following(http, game, token))
            refused = http.get(f"/v1/games/{game['id']}/events?token={token}")
            assert problem(refused) == (429, "too_many_streams")
        assert "wordjudge_streams 3.0" in http.get("/metrics", headers=bearer("key-a")).text
    wait_until(lambda: len(http.app.state.service.streams) == 0)


def test_stopping_ends_streams_quietly_and_no_log_holds_a_token(tmp_path, caplog, capfd, monkeypatch):
    caplog.set_level(logging.DEBUG, "wordjudge")
    with ExitStack() as stack:
        with running(ServedFake(), f"sqlite:///{tmp_path}/db", keys=KEYS) as http:
            game, guest = phones(http)
            client = stack.enter_context(type(http)(base_url=http.url, timeout=60, trust_env=False))
            states = stack.enter_context(following(client, game, guest))
            next(states)
            metrics = http.get("/metrics", headers=bearer("key-a")).text
            # With thousands of streams, one last read for each would outlast the time to stop.
            monkeypatch.delattr(http.app.state.service, "games")
        assert list(states) == []
    assert "wjg_" not in metrics
    assert (caplog.text, capfd.readouterr().err) == ("", "")


def test_the_typed_client_plays_a_game(http):
    with Client(http.url, "key-a") as client, Client(http.url) as keyless:
        new = client.create_game(lobby=True, players=["A"], length=2, seed=seed_for(2))
        host, guest = client.game(new.id, new.token), keyless.game(new.id, new.join_token).join("B")
        states = guest.follow(ui_language="sk")
        assert next(states).status == "lobby"
        card = host.start().table.cards[0].id
        assert guest.image(card, size=16).startswith(b"\x89PNG")
        assert host.hint().log[-1].kind == "hint"
        host.decide(host.claim(card, "maybe").table.unsure, accept=True)
        claim = host.claim(2, "bad", moment=host.state().moment).table.claims[-1]
        with pytest.raises(BadInputError) as refused:
            guest.overrule(claim.id, accept=True)
        assert refused.value.code == "host_only"
        assert host.pause().table.paused and not host.resume().table.paused
        host.overrule(claim.id, accept=True)
        guest.give_up()
        assert guest.review().missed
        assert host.close_round().table.winners == (0,)
        assert "Koniec" in next(state for state in states if state.status == "over").table.prompt
        assert [(game.id, game.status) for game in client.games()] == [(new.id, "over")]
        assert host.rematch().match == 2
        client.game(new.id).delete()
        assert all(state.match == 2 for state in states)
        with pytest.raises(NotFoundError):
            guest.state()


def test_a_real_tables_cards_keep_their_places(http):
    made = create(http, "key-a", players=["Anna", "Ben"], referee=True)
    place = [[10, 10], [90, 12], [88, 130], [8, 128]]

    def lay(places):
        return move(http, made, made["token"], "lay", cards=["farmyard", "pond"], places=places)

    assert made["state"]["credit"] == ""
    assert lay([place]).status_code == 422
    assert lay([place[:3], None]).status_code == 422
    state = lay([place, None]).json()
    assert [card["place"] for card in state["table"]["cards"]] == [place, None]
    assert "OpenMoji" in state["credit"]

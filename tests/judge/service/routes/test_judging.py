import io
import json

import pytest
from PIL import Image

from cards import builtin_deck
from judge.service.client import Client
from judge.service.http import limits
from tests.judge.service.conftest import drawing, problem, wait_until

COW = {"card": "farmyard", "word": "cow", "language": "en"}
JSON = {"Content-Type": "application/json"}


def test_a_verdict_has_the_documented_fields(http):
    verdict = http.post("/v1/judge", json=COW).json()
    fields = "word typed lemma card language verdict probability code reason source strictness judge"
    assert list(verdict) == [*fields.split(), "likely_word", "stock"]
    assert (verdict["verdict"], verdict["card"]) == ("accept", "farmyard")


def test_every_judging_route_takes_a_point(http):
    card = builtin_deck().card("farmyard")
    asked = {"word": "violin", "language": "en", "point": [0.5, 0.5]}
    verdicts = [
        http.post("/v1/judge", json={"card": card.id, **asked}).json(),
        *http.post("/v1/judge/batch", json={"items": [{"card": card.id, **asked}]}).json()["results"],
        *http.post("/v1/judge/table", json={"cards": [card.id], **asked}).json()["results"],
        http.post("/v1/judge/picture", data=asked, files={"picture": card.png()}).json(),
    ]
    assert [verdict["reason"][:22] for verdict in verdicts] == ["I have looked closely "] * 4


@pytest.mark.parametrize("point", [[], [0.5], [0.5, 1.1], [-0.1, 0], [0, 0, 0], ["left", "top"]])
def test_a_point_outside_the_picture_is_refused(http, point):
    assert http.post("/v1/judge", json={**COW, "point": point}).status_code == 422


def test_a_request_points_at_few_spots(http):
    items = [{**COW, "point": [0.5, 0.5]}] * limits.BATCH_POINTS
    assert http.post("/v1/judge/batch", json={"items": [*items, COW]}).status_code == 200
    assert http.post("/v1/judge/batch", json={"items": items + items[:1]}).json()["code"] == "too_many_points"


def test_cards_and_their_pictures(http):
    cards = http.get("/v1/decks/default/cards").json()["cards"]
    assert [card["id"] for card in cards] == [card.id for card in builtin_deck().cards]
    path = "/v1/decks/default/cards/farmyard/image?size=64"
    image = http.get(path)
    assert max(Image.open(io.BytesIO(image.content), formats=["PNG"]).size) == 64
    assert http.get(path, headers={"If-None-Match": image.headers["etag"]}).status_code == 304


def test_a_batch_keeps_its_order_around_bad_items(http):
    items = [COW, {**COW, "card": "nope"}, {"word": 1}, None, {**COW, "word": ""}, {**COW, "word": "pig"}]
    results = http.post("/v1/judge/batch", json={"items": items}).json()["results"]
    assert [result.get("word") or result["error"]["code"] for result in results] == [
        *("cow", "unknown_card", "invalid_request", "invalid_request", "empty_word", "pig")
    ]


def test_a_word_against_a_table(http):
    others = [card.id for card in builtin_deck().cards if "tractor" not in card.things][-2:]
    table = {"cards": [*others, "farmyard"], "word": "tractor", "language": "en"}
    answer = http.post("/v1/judge/table", json=table).json()
    assert [verdict["card"] for verdict in answer["results"]] == table["cards"]
    assert answer["best"] == "farmyard"
    assert http.post("/v1/judge/table", json={**table, "letter": "B"}).json()["best"] is None


def test_a_word_against_a_picture_sent_with_it(http):
    def ask(content, **fields):
        form = {"word": "cow", "language": "en", **fields}
        return http.post("/v1/judge/picture", data=form, files={"picture": ("x.png", content)})

    assert ask(builtin_deck().card("farmyard").png()).json()["verdict"] == "accept"
    assert ask(drawing(), used=["pig", "cows"]).json()["code"] == "repeated"
    assert problem(ask(drawing(kind="JPEG")[:900])) == (422, "bad_picture")


@pytest.mark.parametrize(
    ("method", "path", "body", "expected"),
    [
        ("GET", "/v1/nothing", None, (404, "not_found")),
        ("GET", "/v1/judge", None, (405, "method_not_allowed")),
        ("GET", "/v1/decks/nope/cards", None, (404, "unknown_deck")),
        ("GET", "/v1/decks/%00/cards", None, (404, "unknown_deck")),
        ("GET", "/v1/decks/default/cards/nope/image", None, (404, "unknown_card")),
        ("GET", "/v1/decks/default/cards/farmyard/image?size=9999", None, (422, "invalid_request")),
        ("POST", "/v1/judge", {}, (422, "invalid_request")),
        ("POST", "/v1/judge", {**COW, "strictnes": "strict"}, (422, "invalid_request")),
        ("POST", "/v1/judge", {**COW, "word": "a" * 500}, (422, "word_too_long")),
        ("POST", "/v1/judge", {**COW, "card": "\ud800"}, (422, "invalid_request")),
        ("POST", "/v1/judge", {**COW, "used": ["a"] * (limits.USED_WORDS + 1)}, (422, "too_many_items")),
        ("POST", "/v1/judge", {**COW, "picture": {"id": "0" * 32}}, (404, "unknown_picture")),
        ("POST", "/v1/judge/batch", {"items": [COW] * (limits.BATCH_ITEMS + 1)}, (422, "too_many_items")),
        (
            "POST",
            "/v1/judge/table",
            {"cards": ["farmyard"], "word": "", "language": "en"},
            (422, "empty_word"),
        ),
        ("POST", "/v1/rulings/import", {"format": "wordjudge-rulings", "version": 2}, (422, "bad_rulings")),
        ("DELETE", "/v1/decks/default", None, (409, "deck_read_only")),
    ],
)
def test_errors_are_problems(http, method, path, body, expected):
    content = None if body is None else json.dumps(body)
    assert problem(http.request(method, path, content=content, headers=JSON)) == expected


@pytest.mark.parametrize("content", [b"{", b"\xff\xfe\xfd", b"[" * 100_000])
def test_broken_json(http, content):
    assert problem(http.post("/v1/judge", content=content, headers=JSON)) == (400, "malformed_request")


def test_json_without_its_content_type_says_so(http):
    assert problem(http.post("/v1/judge", data=COW)) == (415, "unsupported_media_type")


def test_405_names_every_allowed_method(http):
    assert http.post("/v1/decks/pets").headers["allow"] == "GET, PUT, PATCH, DELETE"


def test_a_fault_is_a_problem_that_gives_nothing_away(http, monkeypatch, caplog):
    monkeypatch.setattr(http.app.state.service.decks, "summaries", lambda owner: {}["a secret"])
    response = http.get("/v1/decks")
    assert problem(response) == (500, "internal_error")
    assert "a secret" in caplog.text
    assert "a secret" not in response.text


def test_rulings_are_listed_removed_and_imported(serve):
    with Client(serve().url) as client:
        [ruling] = client.add_ruling("farmyard", "Violins", "en", accept=True)
        assert client.rulings() == [ruling]
        assert (ruling.lemma, ruling.card, ruling.deck) == ("violin", "farmyard", "default")
        client.remove_ruling(ruling)
        assert client.judge("farmyard", "violin", "en").source == "model"
        client.import_rulings([ruling])
        assert client.judge_table(["farmyard"], "violin", "en")[0].source == "human"


def test_without_its_database_a_service_is_alive_but_not_ready(serve):
    http = serve()
    wait_until(http.app.state.service.warm.is_set)
    assert http.get("/ready").status_code == 200
    with http.app.state.service.database.write() as connection:
        connection.exec_driver_sql("DROP TABLE alembic_version")
    assert problem(http.get("/ready")) == (503, "database_unavailable")
    assert http.get("/health").json() == {"status": "ok"}


def test_metrics_count_by_route_and_hold_no_callers_text(serve):
    http = serve()
    http.post("/v1/judge", json=COW)
    http.get("/v1/decks/private-name/cards")
    text = http.get("/metrics").text
    assert 'wordjudge_requests_total{route="/v1/decks/{deck}/cards",status="404"} 1' in text
    assert 'wordjudge_verdicts_total{language="en",source="model",verdict="accept"} 1' in text
    assert "private-name" not in text

import json
import socket
import threading
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.errors import BadInputError
from judge.service.http import limits
from judge.service.http.rates import RateLimiter
from judge.service.settings import Settings
from tests.judge.service.conftest import drawing, problem, wait_until

COW = {"card": "farmyard", "word": "cow", "language": "en"}
KEYS = {"key-of-ann": "ann", "key-of-bob": "bob"}
ANN, BOB = ({"Authorization": f"Bearer {key}"} for key in KEYS)


def test_cors_is_by_setting_and_covers_errors(serve):
    origin = "http://localhost:5173"
    http = serve(cors_origins=(origin,))
    del http.headers["Authorization"]
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    for response in (
        http.options("/v1/judge", headers={"Origin": origin, **asking}),
        http.post("/v1/judge", json=COW, headers={"Origin": origin}),
        http.post("/v1/judge", json={}, headers={"Origin": origin}),
    ):
        assert response.headers["access-control-allow-origin"] == origin
    assert problem(http.get("/v1/decks", headers={"Origin": "https://other.example"}))[0] == 403
    refused = http.options("/v1/judge", headers={"Origin": "https://other.example", **asking})
    assert problem(refused) == (403, "forbidden_origin")
    assert "access-control-allow-origin" not in refused.headers
    odd = http.options("/v1/judge", headers={"Origin": origin, "Access-Control-Request-Method": "BREW"})
    assert problem(odd) == (400, "malformed_request")


@pytest.mark.parametrize("origin", ["localhost:5173", "http://localhost/page"])
def test_misspelt_origins_are_refused(origin):
    with pytest.raises(BadInputError):
        Settings(cors_origins=(origin,))


def test_with_keys_only_the_probes_are_open(serve):
    http = serve(keys=KEYS)
    assert http.get("/health").status_code == 200
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xff"}):
        for path in ("/v1/decks", "/v1/rulings", "/v1/decks/default/cards/farmyard/image", "/metrics"):
            assert problem(http.get(path, headers=headers)) == (401, "unauthorized")
        assert problem(http.post("/v1/judge", content=b"{", headers=headers)) == (401, "unauthorized")
    for headers in (ANN, {"X-API-Key": "key-of-bob"}):
        assert http.post("/v1/judge", json=COW, headers=headers).status_code == 200


def test_one_key_never_sees_anothers_things(serve):
    http = serve(keys=KEYS)
    assert http.put("/v1/decks/pets", files={"files": ("a.png", drawing())}, headers=ANN).is_success
    picture = http.post("/v1/pictures", content=drawing(), headers=ANN).json()
    [ruling] = http.post("/v1/rulings", json={**COW, "accept": False}, headers=ANN).json()["rulings"]

    assert [deck["name"] for deck in http.get("/v1/decks", headers=BOB).json()["decks"]] == ["default"]
    assert problem(http.get("/v1/decks/pets/cards/a/image", headers=BOB)) == (404, "unknown_deck")
    assert problem(http.delete("/v1/decks/pets", headers=BOB)) == (404, "unknown_deck")
    assert (
        problem(http.post("/v1/judge", json={**COW, "picture": picture}, headers=BOB))[1] == "unknown_picture"
    )
    assert http.get("/v1/rulings", headers=BOB).json()["rulings"] == []
    assert problem(http.delete("/v1/rulings", params=ruling, headers=BOB)) == (404, "unknown_ruling")
    sources = [http.post("/v1/judge", json=COW, headers=who).json()["source"] for who in (ANN, BOB)]
    assert sources == ["human", "model"]
    assert http.get("/v1/decks/pets/cards/a/image", headers=ANN).status_code == 200


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(http, chunked):
    body = b" " * (limits.BODY_BYTES + 1)
    response = http.post("/v1/judge", content=iter([body[:9], body[9:]]) if chunked else body)
    assert problem(response) == (413, "body_too_large")


def test_a_large_body_is_refused_before_it_is_sent(http):
    with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=60) as connection:
        size = limits.DECK_BYTES + 1
        head = f"PUT /v1/decks/big HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (b"hello\r\n\r\n", b"malformed_request"),
        (b"GET / HTTP/1.1\r\nA: ".ljust(65_537, b"a"), b"headers_too_large"),
    ],
    ids=["not HTTP", "endless header"],
)
def test_what_never_becomes_a_request_gets_a_problem_too(http, sent, code):
    with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=60) as connection:
        connection.sendall(sent)
        answer = connection.makefile("rb").read()
    assert b"application/problem+json" in answer
    assert code in answer


def test_the_rate_limit_is_for_each_key_and_spares_the_probes(serve):
    http = serve(keys=KEYS, rate_limit=1)
    assert http.get("/v1/decks", headers=ANN).status_code == 200
    refused = http.get("/v1/decks", headers=ANN)
    assert problem(refused) == (429, "rate_limited")
    assert 1 <= int(refused.headers["retry-after"]) <= 60
    assert http.get("/v1/decks", headers=BOB).status_code == 200
    assert http.get("/health", headers=ANN).status_code == 200


def test_the_allowance_comes_back_with_time():
    now = 0.0
    rates = RateLimiter(lambda: now)
    assert [rates.seconds_to_wait("ann", 2) for _ in range(4)] == [0, 0, 30, 30]
    now = 30.0
    assert [rates.seconds_to_wait("ann", 2) for _ in range(2)] == [0, 30]
    now = 3600.0
    assert [rates.seconds_to_wait("ann", 2) for _ in range(3)] == [0, 0, 30]


def test_quick_words_pass_slow_ones_until_the_queue_is_full(serve, real_judge, monkeypatch):
    release, judge = threading.Event(), type(real_judge).judge

    def slow_for_pigs(self, question):
        if question.word == "Pigs":
            release.wait(120)
        return judge(self, question)

    monkeypatch.setattr(type(real_judge), "judge", slow_for_pigs)
    http = serve(queue=50)
    workers = http.app.state.service.workers
    with ThreadPoolExecutor(50) as pool:
        try:
            slow = [pool.submit(http.post, "/v1/judge", json={**COW, "word": "Pigs"}) for _ in range(49)]
            wait_until(lambda: workers.busy == 49, 60)
            assert http.post("/v1/judge", json=COW).status_code == 200
            wait_until(lambda: workers.busy == 49, 60)
            slow.append(pool.submit(http.post, "/v1/judge", json={**COW, "word": "Pigs"}))
            wait_until(lambda: workers.busy == 50, 60)
            refused = http.post("/v1/suggestions", json={"card": "farmyard", "language": "en"})
            assert (problem(refused), refused.headers["retry-after"]) == ((503, "busy"), "1")
            assert http.get("/health").status_code == 200
        finally:
            release.set()
    assert {future.result().status_code for future in slow} == {200}


def from_urllib(http, path, body=None, headers=None):
    """urllib asks for the connection to be closed, and reads nothing until it has sent everything."""
    request = urllib.request.Request(http.url + path, body, headers or {})
    try:
        answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)
    except urllib.error.HTTPError as error:
        answer = error
    with answer:
        return answer.status, json.load(answer).get("code")


@pytest.mark.parametrize(
    ("path", "chunked", "expected"),
    [
        ("/v1/judge", False, (413, "body_too_large")),
        ("/v1/judge", True, (413, "body_too_large")),
        ("/v1/rulings/import", False, (413, "body_too_large")),
    ],
)
def test_urllib_can_read_the_refusal_of_a_large_body(http, path, chunked, expected):
    parts = [b" " * limits.MEGABYTE] * 30
    assert from_urllib(http, path, iter(parts) if chunked else b"".join(parts)) == expected


def test_urllib_can_read_any_early_refusal(serve):
    assert from_urllib(serve(keys=KEYS), "/v1/pictures", bytes(30 * limits.MEGABYTE)) == (401, "unauthorized")


def test_a_connection_that_is_to_close_closes_after_its_body(http):
    for size, status in ((2, b"422"), (limits.BODY_BYTES + 1, b"413")):
        with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=30) as connection:
            head = "POST /v1/judge HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
            head += f"Content-Type: application/json\r\nContent-Length: {size}\r\n\r\n"
            connection.sendall(head.encode() + b"{}".ljust(size))
            assert connection.makefile("rb").read().startswith(b"HTTP/1.1 " + status)


@pytest.mark.parametrize("size", [limits.HEADER_BYTES + 1, 2 * limits.HEADER_BYTES, 20 * limits.MEGABYTE])
def test_the_header_limit_holds_however_the_bytes_arrive(http, size):
    assert from_urllib(http, "/health", headers={"A": "a" * size}) == (431, "headers_too_large")
    assert from_urllib(http, "/health?" + "a" * size) == (431, "headers_too_large")
    assert from_urllib(http, "/health", headers={"A": "a" * (limits.HEADER_BYTES - 300)}) == (200, None)

"""Clients that offer HTTP/2 on a plain connection, as Java's does unless told not to."""

import json
import shutil
import socket
import subprocess
from http.client import HTTPResponse

import pytest

from tests.judge.service.conftest import drawing, running
from tests.judge.service.tables import ServedFake, create

OFFER = {
    "Connection": "Upgrade, HTTP2-Settings",
    "Upgrade": "h2c",
    "HTTP2-Settings": "AAMAAABkAAQCAAAAAAIAAAAA",
}
BODY = json.dumps({"players": ["Žofia"]}).encode()
SIZED = (f"Content-Length: {len(BODY)}", BODY)
CHUNKED = ("Transfer-Encoding: chunked", b"%x\r\n%b\r\n0\r\n\r\n" % (len(BODY), BODY))


@pytest.fixture(scope="module")
def http(tmp_path_factory):
    with running(ServedFake(), f"sqlite:///{tmp_path_factory.mktemp('service')}/service.sqlite3") as client:
        yield client


@pytest.fixture
def line(http):
    with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=120) as connection:
        yield connection


def head(*lines, start="POST /v1/games HTTP/1.1"):
    usual = ["Host: localhost", "Content-Type: application/json", *map(": ".join, OFFER.items())]
    return "\r\n".join([start, *usual, *lines, "", ""]).encode()


def status(line):
    answer = HTTPResponse(line)
    answer.begin()
    answer.read()
    return answer.status


@pytest.mark.parametrize(("framing", "body"), [SIZED, CHUNKED], ids=["sized", "chunked"])
def test_the_body_arrives_again_and_again_on_one_connection(line, framing, body):
    for _ in range(3):
        line.sendall(head(framing) + body)
        assert status(line) == 201


def test_so_does_a_body_that_waits_to_be_asked_for(line):
    line.sendall(head(SIZED[0], "Expect: 100-continue"))
    assert line.recv(100).startswith(b"HTTP/1.1 100 ")
    line.sendall(BODY)
    assert status(line) == 201


def test_requests_sent_together_are_each_answered_and_the_last_closes(line):
    line.sendall((head(SIZED[0]) + BODY) * 2 + head(SIZED[0], "Connection: close") + BODY)
    assert line.makefile("rb").read().count(b"HTTP/1.1 201 ") == 3


def test_a_body_is_never_read_as_a_request(line):
    inner = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
    line.sendall(head(f"Content-Length: {len(inner)}", "Connection: close") + inner)
    answers = line.makefile("rb").read()
    assert answers.startswith(b"HTTP/1.1 400 ")
    assert answers.count(b"HTTP/1.1 ") == 1


@pytest.mark.parametrize(
    ("sent", "refusal"),
    [
        (head(start="CONNECT localhost:80 HTTP/1.1"), 400),
        (head(SIZED[0], CHUNKED[0]) + BODY, 400),
        (head("Cookie: " + "x" * 200_000), 431),
    ],
    ids=["a tunnel", "two lengths", "endless headers"],
)
def test_what_is_refused_without_the_offer_is_refused_with_it(line, sent, refusal):
    line.sendall(sent)
    assert status(line) == refusal


def test_a_large_upload_and_a_stream(http):
    files = [("files", (f"{colour}.png", drawing(colour) + bytes(300_000))) for colour in ("red", "blue")]
    assert http.put("/v1/decks/discs", files=files, headers=OFFER).json()["cards"] == 2
    game = create(http, players=["Anna"])
    with http.stream("GET", f"/v1/games/{game['id']}/events", headers=OFFER) as stream:
        assert "event: state" in stream.iter_lines()


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_curl_itself(http):
    command = ["curl", "--http2", "--noproxy", "*", "--fail", "--data-binary", BODY, f"{http.url}/v1/games"]
    run = subprocess.run([*command, "-H", "Content-Type: application/json"], capture_output=True, timeout=120)
    assert json.loads(run.stdout)["state"]["seats"][0]["name"] == "Žofia"

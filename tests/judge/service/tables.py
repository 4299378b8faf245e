"""Games over HTTP, as a front end plays them."""

import json
from contextlib import contextmanager

from tests.judge.play.fakes import FakeJudge


class ServedFake(FakeJudge):
    def with_rulings(self, rulings):
        return self

    def judge_batch(self, questions):
        return [self.judge(question) for question in questions]

    def prepare(self, cards, progress=None):
        pass

    def get_ready(self, language):
        self.ready_for = language


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def ok(response):
    assert response.is_success, response.text
    return response.json()


def create(http, key=None, **options):
    return ok(http.post("/v1/games", json=options, headers=bearer(key)))


def join(http, game, name):
    path = f"/v1/games/{game['id']}/seats"
    return ok(http.post(path, json={"players": [name]}, headers=bearer(game["join_token"])))["token"]


def move(http, game, token, kind, **fields):
    return http.post(f"/v1/games/{game['id']}/moves", json={"type": kind, **fields}, headers=bearer(token))


@contextmanager
def following(http, game, token, last_id=None):
    """Yields the stream's states, and None for `gone`."""
    headers = {} if last_id is None else {"Last-Event-ID": str(last_id)}
    with http.stream("GET", f"/v1/games/{game['id']}/events?token={token}", headers=headers) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        yield _states(response.iter_lines())


def until(states, condition):
    """Every state up to the first that meets the condition."""
    seen = []
    for state in states:
        seen.append(state)
        if condition(state):
            return seen
    raise AssertionError("The stream ended.")


def _states(lines):
    fields, quiet = {}, 0
    for line in lines:
        name, _, value = line.partition(": ")
        if line:
            fields[name] = value
            continue
        quiet = 0 if "event" in fields else quiet + 1
        assert quiet < 8, "Only heartbeats came."
        if fields.get("event") == "state":
            state = json.loads(fields["data"])
            assert int(fields["id"]) == state["version"]
            yield state
        elif fields.get("event") == "gone":
            yield None
        fields = {}

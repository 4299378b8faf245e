"""Who may call what, tried on every route."""

import re

import httpx
import pytest
from fastapi import APIRouter

from judge.service import app as service_app
from judge.service.http.access import OPEN_ROUTES, Access, access_to, is_local
from judge.service.http.keys import Keyring
from tests.judge.service.classes import ClassFake
from tests.judge.service.conftest import problem, running
from tests.judge.service.tables import bearer, create, ok

COW = {"card": "farmyard", "word": "cow", "language": "en"}
FORWARDED = [
    {"Forwarded": "for=127.0.0.1"},
    {"X-Forwarded-For": "127.0.0.1"},
    {"X-Forwarded-For": ""},
    {"X-Forwarded-Host": "localhost"},
    {"X-Forwarded-Proto": "https"},
    {"X-Real-IP": "127.0.0.1"},
    {"CF-Connecting-IP": "127.0.0.1"},
    {"Via": "1.1 proxy"},
    {"Host": "school.example"},
    {"Host": "localhost.school.example:8000"},
    {"Host": "127.0.0.1.school.example"},
]


@pytest.fixture
def start(serve):
    """A service, with a client that sends no key unless it is told to."""

    def start(**settings):
        http = serve(ClassFake(), **settings)
        http.headers.pop("Authorization", None)
        return http

    return start


@pytest.fixture
def http(start):
    return start()


def routes(http):
    """Each route's method and template, with an address that leads to it."""
    described = http.app.openapi()["paths"]
    found = {(method.upper(), path) for path, methods in described.items() for method in methods}
    found |= {
        (method, route.path)
        for router in service_app.ROUTERS
        for route in router.routes
        for method in route.methods - {"HEAD"}
    }
    return [(method, path, re.sub(r"\{.*?\}", "x", path)) for method, path in sorted(found)]


def let_in(http, headers=None):
    """The routes that do not ask this caller for a key."""
    return {
        (method, path)
        for method, path, address in routes(http)
        if "{name:path}" not in path
        if http.request(method, address, headers=headers).status_code != 401
    }


def listed(*kinds):
    unlisted_by_routers = {("GET", "/web/{name:path}"), ("GET", "/openapi.json")}
    return {route for route, access in OPEN_ROUTES.items() if access in kinds} - unlisted_by_routers


def test_the_rule_lists_only_routes_and_opens_no_other_of_a_like_address(http):
    served = {(method, path) for method, path, _ in routes(http)} | {("GET", "/openapi.json")}
    assert set(OPEN_ROUTES) - served == set()
    for method, path, address in routes(http):
        assert access_to(method, address) is OPEN_ROUTES.get((method, path), Access.KEY), path


def test_nothing_of_a_teachers_is_open_to_this_computer():
    local = {path for _, path in listed(Access.LOCAL, Access.LOCAL_OR_TOKEN)}
    assert not [path for path in local if re.search("quiz|class|pupil|paper|unit|describe$", path)]


def test_without_a_key_this_computer_gets_only_what_is_listed(http):
    assert let_in(http) == let_in(http, bearer("wrong")) == listed(*Access)


def test_a_forwarded_request_gets_only_what_needs_a_token_or_nothing(http):
    assert let_in(http, {"Via": "1.1 proxy"}) == listed(Access.TOKEN, Access.ANYBODY)


def test_so_does_this_computer_once_the_operator_sets_a_key(start):
    assert let_in(start(keys={"secret": "ann"})) == listed(Access.TOKEN, Access.ANYBODY)


def test_a_route_for_tokens_gives_nothing_without_one(http):
    teacher = bearer(http.key)
    ok(http.post("/v1/classes", json={"name": "4.B", "pupils": "Ema"}, headers=teacher))
    quiz = ok(http.post("/v1/quizzes", json={"class_name": "4.B", "language": "en"}, headers=teacher))
    for method, path in listed(Access.TOKEN):
        address = re.sub(r"\{.*?\}", "x", path.replace("{quiz}", quiz["id"]))
        assert http.request(method, address).status_code in (404, 422), path


def test_a_key_reads_every_route_from_anywhere_and_none_hands_it_out(http):
    keys = (http.key, http.app.state.keyring.link_key)
    # Only reading: a route that acts may download something.
    for _, path, address in (route for route in routes(http) if route[0] == "GET"):
        answer = http.get(address, headers=bearer(http.key) | {"Via": "1.1 proxy"})
        assert answer.status_code not in (401, 403), path
        assert not any(key in f"{answer.text} {answer.headers}" for key in keys)


def test_a_new_route_is_closed_even_beside_open_ones(tmp_path, monkeypatch):
    router = APIRouter()
    paths = ["/new", "/v1/decks/x/new", "/v1/games/x/new", "/v1/quizzes/x/paper/new"]
    for path in paths:
        router.add_api_route(path, lambda: "secret")
    monkeypatch.setattr(service_app, "ROUTERS", [*service_app.ROUTERS, router])
    with running(ClassFake(), f"sqlite:///{tmp_path}/service.sqlite3") as http:
        for path in paths:
            assert http.get(path).json() == "secret"
            for method in ("GET", "HEAD"):
                assert httpx.request(method, http.url + path, trust_env=False).status_code == 401


def test_what_counts_as_forwarded(http):
    game = create(http, players=["Anna"])
    for headers in FORWARDED:
        assert problem(http.post("/v1/judge", json=COW, headers=headers)) == (401, "unauthorized"), headers
        assert problem(http.get(f"/v1/games/{game['id']}", headers=headers)) == (401, "unauthorized")
        assert http.get(f"/v1/games/{game['id']}", headers=headers | bearer(game["token"])).is_success
        assert http.get("/", headers=headers).is_success
    for host in ("localhost", "LOCALHOST:8000", "[::1]:8000", "[::1]"):
        assert http.post("/v1/judge", json=COW, headers={"Host": host}).is_success


@pytest.mark.parametrize(
    ("client", "local"),
    [(("127.0.0.1", 1), True), (("::1", 1), True), (("192.0.2.7", 1), False), (None, False)],
)
def test_another_computer_is_not_local_whatever_host_it_names(client, local):
    assert is_local({"client": client, "headers": [(b"host", b"localhost:8000")]}) is local


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
def test_a_page_from_another_origin_needs_the_key(http, origin):
    assert problem(http.post("/v1/judge", json=COW, headers={"Origin": origin})) == (403, "forbidden_origin")
    assert http.post("/v1/judge", json=COW, headers={"Origin": http.url}).is_success
    game = create(http, players=["Anna"])
    assert http.delete(f"/v1/games/{game['id']}", headers={"Origin": origin}).status_code == 401


def test_allowing_every_origin_lets_none_in_without_the_key(start):
    http = start(cors_origins=("*",))
    page = {"Origin": "https://other.example"}
    assert problem(http.post("/v1/judge", json=COW, headers=page)) == (401, "unauthorized")
    assert http.post("/v1/judge", json=COW, headers=page | bearer(http.key)).is_success


def test_a_mistyped_address_is_not_blamed_on_the_key(http):
    assert problem(http.get("/v1/judges")) == (404, "not_found")
    refused = http.get("/v1/judge")
    assert (problem(refused), refused.headers["allow"]) == ((405, "method_not_allowed"), "POST")


def test_both_keys_and_a_keyless_caller_are_one_household(http):
    game = create(http, players=["Anna"])
    for key in (http.key, http.app.state.keyring.link_key):
        assert [each["id"] for each in ok(http.get("/v1/games", headers=bearer(key)))["games"]] == [
            game["id"]
        ]


def test_ending_the_link_lasts_and_spares_the_api_key(http):
    keyring = http.app.state.keyring
    old = keyring.link_key
    assert [http.delete("/v1/key", headers=bearer(old)).status_code for _ in range(2)] == [204, 401]
    answers = [http.get("/v1/pupils", headers=bearer(key)) for key in (old, keyring.link_key, http.key)]
    assert [each.status_code for each in answers] == [401, 200, 200]
    restarted = Keyring({})
    assert (restarted.owner_of(old), restarted.link_key) == (None, keyring.link_key)


def test_a_key_that_the_operator_set_is_never_ended(start):
    http = start(keys={"secret": "ann"})
    assert [http.delete("/v1/key", headers=bearer("secret")).status_code for _ in range(2)] == [204, 204]


def test_only_this_computer_is_sent_to_the_address_of_the_link(http):
    port = http.base_url.port

    def site(**headers):
        return ok(http.get("/v1/own-site", headers={"Host": f"localhost:{port}", **headers}))["site"]

    assert site() is None
    http.app.state.network.is_open = True
    assert site() == http.url
    assert site(Via="1.1 proxy") is site(Host="school.example") is None

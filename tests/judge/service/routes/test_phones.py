"""Letting phones in. On Linux, 127.0.0.2 stands for the computer's address on the network."""

import asyncio
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from judge.service.http import access, keys, network, site
from judge.service.routes.answers import qr_code
from tests.judge.service import conftest
from tests.judge.service.conftest import problem, running, wait_until
from tests.judge.service.http.test_access import FORWARDED, listed, routes
from tests.judge.service.tables import ServedFake, bearer, create, ok

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")

ADDRESS = "127.0.0.2"
NO_KEY = {"Authorization": ""}


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.setattr(site, "network_address", lambda: ADDRESS)
    with ExitStack() as stack:
        url = f"sqlite:///{tmp_path}/service.sqlite3"
        yield lambda **settings: stack.enter_context(running(ServedFake(), url, **settings))


@pytest.fixture
def http(start):
    return start()


def outside(http):
    return f"http://{ADDRESS}:{http.base_url.port}"


def is_reached(http):
    try:
        return httpx.get(f"{outside(http)}/health", trust_env=False, timeout=120).is_success
    except httpx.ConnectError:
        return False


def test_the_port_and_the_join_links_follow_the_buttons(http):
    game = create(http, lobby=True)
    path = f"/v1/games/{game['id']}"
    for method, start in [("GET", http.url), *[("PUT", outside(http)), ("DELETE", http.url)] * 2]:
        for _ in range(2):
            state = ok(http.request(method, "/v1/network"))
            assert state == {"open": method == "PUT", "site": start, "may_change": True}
        assert is_reached(http) == state["open"]
        link = ok(http.get(path, headers=bearer(game["token"])))["join_url"]
        assert link.startswith(f"{start}/#join=")
        assert http.get(f"{path}/qr", params={"token": game["token"]}).content == qr_code(link)


def test_many_taps_at_once_open_one_port(http):
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda _: http.put("/v1/network").status_code, range(6))) == {200}
    ok(http.delete("/v1/network"))
    assert not is_reached(http)


def test_shutting_out_ends_the_phones_connections_and_spares_this_computers(http):
    events = f"/v1/games/{create(http, lobby=True)['id']}/events"
    streams = http.app.state.service.streams
    ok(http.put("/v1/network"))
    with (
        socket.create_connection((ADDRESS, http.base_url.port), timeout=120) as idle,
        http.stream("GET", events),
        http.stream("GET", outside(http) + events) as phones,
    ):
        assert len(streams) == 2
        ok(http.delete("/v1/network"))
        with pytest.raises(httpx.TransportError):
            phones.read()
        assert idle.recv(1) == b""
        wait_until(lambda: len(streams) < 2)
        assert len(streams) == 1


def test_it_ends_at_a_restart(start, tmp_path):
    with running(ServedFake(), f"sqlite:///{tmp_path}/service.sqlite3") as before:
        ok(before.put("/v1/network"))
        assert is_reached(before)
    after = start(port=before.base_url.port)
    assert not ok(after.get("/v1/network"))["open"]
    assert not is_reached(after)


def test_a_second_service_cannot_share_the_open_port(http):
    ok(http.put("/v1/network"))
    for host in ("127.0.0.1", "0.0.0.0"):
        with pytest.raises(Exception, match="already in use"):
            network.listen(host, http.base_url.port)


def test_another_computer_needs_a_key_or_a_token_whatever_it_sends(http):
    async def let_in(headers):
        transport = httpx.ASGITransport(http.app, client=("192.0.2.7", 5000))
        async with httpx.AsyncClient(transport=transport, base_url=http.url, headers=headers) as phone:
            return {
                (method, path)
                for method, path, address in routes(http)
                if "{name:path}" not in path and (await phone.request(method, address)).status_code != 401
            }

    async def open_as_a_phone():
        transport = httpx.ASGITransport(http.app, client=("192.0.2.7", 5000))
        async with httpx.AsyncClient(transport=transport, base_url=http.url) as phone:
            return await phone.put("/v1/network", headers=bearer(http.key))

    for headers in ({"Host": "localhost"}, {"X-Forwarded-For": "127.0.0.1"}):
        assert asyncio.run(let_in(headers)) == listed(access.Access.TOKEN, access.Access.ANYBODY)
    assert problem(asyncio.run(open_as_a_phone())) == (403, "household_only")


@pytest.mark.parametrize("method", ["PUT", "DELETE"])
def test_only_the_households_key_on_this_computer_may(http, method):
    game = create(http, lobby=True)
    for headers in (NO_KEY, NO_KEY | {"Origin": "https://other.example"}, bearer(game["token"])):
        assert problem(http.request(method, "/v1/network", headers=headers)) == (401, "unauthorized")
    for headers in FORWARDED:
        assert problem(http.request(method, "/v1/network", headers=headers)) == (403, "household_only")
    assert not ok(http.get("/v1/network", headers=NO_KEY))["may_change"]
    assert not is_reached(http)


def test_of_an_operators_keys_only_the_households_may(start):
    http = start(keys={"ours": "household", "theirs": "named:school"})
    assert problem(http.put("/v1/network", headers=bearer("theirs"))) == (403, "household_only")
    assert ok(http.put("/v1/network", headers=bearer("ours")))["open"]


@pytest.mark.parametrize("holder", [ADDRESS, "127.0.0.3"])
def test_a_taken_port_changes_nothing(http, holder):
    with socket.create_server((holder, http.base_url.port)):
        refused = http.put("/v1/network")
        assert problem(refused) == (409, "network_unchanged")
        assert f"port {http.base_url.port}" in refused.text
        assert not ok(http.get("/v1/network"))["open"]
    ok(http.put("/v1/network"))
    assert is_reached(http)


def test_no_network_and_then_a_new_address(http, monkeypatch):
    monkeypatch.setattr(site, "network_address", lambda: None)
    assert "on no network" in http.put("/v1/network").text
    assert not is_reached(http)
    monkeypatch.setattr(site, "network_address", lambda: "127.0.0.3")
    ok(http.put("/v1/network"))
    monkeypatch.setattr(site, "network_address", lambda: ADDRESS)
    assert ok(http.get("/v1/network"))["site"] == outside(http)
    assert is_reached(http)


def test_what_the_operator_set_stays(start, monkeypatch):
    proxied = start(public_url="https://games.example")
    assert problem(proxied.put("/v1/network")) == (409, "network_unchanged")
    monkeypatch.setattr(conftest, "listen", lambda _host, port: network.listen("0.0.0.0", port))
    http = start()
    http.base_url = http.url.replace("0.0.0.0", "127.0.0.1")
    assert ok(http.get("/v1/network")) == {"open": True, "site": outside(http), "may_change": False}
    assert problem(http.delete("/v1/network")) == (409, "network_unchanged")
    assert is_reached(http)


def test_the_code_for_ones_own_phone_holds_the_links_key(http):
    ok(http.put("/v1/network"))
    link = f"{outside(http)}/#key={http.app.state.keyring.link_key}"
    assert http.get("/v1/key/qr").content == qr_code(link)
    assert http.get("/v1/key/qr", headers=NO_KEY).status_code == 401


def redeem(http, ticket, headers=NO_KEY):
    return http.post("/v1/key", json={"ticket": ticket}, headers=headers)


def test_a_ticket_gives_the_links_key_once_and_only_here(http):
    keyring = http.app.state.keyring
    ticket = keyring.new_ticket()
    assert http.get("/v1/pupils", headers=bearer(ticket)).status_code == 401
    for refused in (redeem(http, "guess"), redeem(http, ticket, {"Via": "1.1 proxy"})):
        assert problem(refused) == (404, "unknown_ticket")
    assert ok(redeem(http, ticket)) == {"key": keyring.link_key}
    assert problem(redeem(http, ticket)) == (404, "unknown_ticket")


def test_a_ticket_ends_with_its_link_or_its_time(http, monkeypatch):
    keyring = http.app.state.keyring
    ended = keyring.new_ticket()
    keyring.end_link()
    monkeypatch.setattr(keys, "_TICKET_SECONDS", 0)
    assert [redeem(http, each).status_code for each in (ended, keyring.new_ticket())] == [404, 404]


@pytest.mark.parametrize(("account", "is_ours"), [(1000, True), (0, True), (1001, False)])
def test_another_account_of_this_computer_cannot_use_a_ticket(tmp_path, monkeypatch, account, is_ours):
    row = "0: 0100007F:{} 0100007F:{} 01 00000000:00000000 00:00000000 00000000 {} 0 1\n"
    rows = [
        row.format("1F40", "C350", 1000),
        row.format("C350", "1F40", account),
        row.format("C351", "1F40", 7),
    ]
    (tmp_path / "tcp").write_text("sl local_address rem_address st\n" + "".join(rows))
    monkeypatch.setattr(access, "_SOCKET_TABLES", tmp_path)
    monkeypatch.setattr("os.getuid", lambda: 1000)
    assert access.is_this_account({"client": ("127.0.0.1", 50000), "server": ("127.0.0.1", 8000)}) is is_ours

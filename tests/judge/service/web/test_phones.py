"""The host's side of letting phones in. test_network.py has a phone on a network."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from judge.service.http import site
from tests.judge.service.classes import ClassFake
from tests.judge.service.conftest import running
from tests.judge.service.tables import ok
from tests.judge.service.web.visitor import PHONE


@pytest.fixture
def wifi(monkeypatch):
    """Gives the computer an address, at which nothing calls."""

    def join(address):
        monkeypatch.setattr(site, "network_address", lambda: address)

    join("198.51.100.1")
    return join


@pytest.fixture
def restart(tmp_path, wifi):
    with ExitStack() as stack:

        def start(port=0):
            stack.close()
            return stack.enter_context(running(ClassFake(), f"sqlite:///{tmp_path}/service.sqlite3", port))

        yield start


def expect_link(host, address):
    expect(host(".invitation input")).to_have_value(re.compile(rf"http://{address}:\d+/#\w+=\S+\.\S+"))


def test_a_lobby_follows_the_buttons_and_the_wifi(visit, restart, wifi):
    http = restart()
    host = visit(f"{http.url}/#new=phones", key=http.key)
    host.button("Invite players").click()
    wifi(None)
    host.button("Let phones in").click()
    expect(host(".invitation .problem")).to_contain_text("on no network")
    host.check_screen()

    wifi("198.51.100.1")
    host.button("Let phones in").dblclick()
    expect_link(host, "198.51.100.1")
    host(".qr").evaluate("image => image.decode()")
    host.check_screen()
    first_code = host(".qr").get_attribute("src")

    wifi(None)
    expect(host(".invitation")).to_contain_text("on no network")
    wifi("198.51.100.2")
    expect_link(host, "198.51.100.2")
    expect(host(".qr")).not_to_have_attribute("src", first_code)
    expect(host(".phones-notice")).to_contain_text("has a new address")

    host.button("Shut phones out").click()
    host.button("Shut them out").click()
    expect_link(host, "127.0.0.1")
    expect(host.button("Let phones in")).to_have_count(1)
    expect(host(".phones-notice")).to_be_hidden()
    assert not ok(http.get("/v1/network"))["open"]


def test_after_a_restart_any_screen_offers_the_button(visit, restart):
    http = restart()
    host = visit(f"{http.url}/#new=table", key=http.key, locale="sk", device=PHONE)
    host.button("Mobily").click()
    host.button("Vpustiť mobily").click()
    host.button("Použiť vlastný mobil").click()
    host(".qr").evaluate("image => image.complete || image.decode()")
    host.check_screen()
    host.button("Zavrieť").click()

    http = restart(http.base_url.port)
    expect(host(".phones-notice")).to_contain_text("Mobily sú odpojené")
    host.page.reload()
    expect(host("h1")).to_be_visible()
    expect(host(".phones-notice")).to_contain_text("Mobily sú odpojené")
    host.check_screen()
    host.button("Vpustiť mobily").click()
    expect(host(".phones-notice")).to_be_hidden()
    assert ok(http.get("/v1/network"))["open"]


def test_a_tab_hears_of_phones_that_another_let_in(visit, restart):
    http = restart()
    host = visit(http.url, key=http.key)
    expect(host.button("Phones")).to_be_visible()
    other = host.context.new_page()
    other.goto(http.url)
    for name in ("Phones", "Let phones in"):
        other.get_by_role("button", name=name, exact=True).click()
    expect(host(".phones-notice")).to_be_attached()
    other.close()
    restart(http.base_url.port)
    expect(host(".phones-notice")).to_contain_text("Phones are cut off")


def test_the_second_tap_of_a_double_one_undoes_nothing(visit, restart):
    http = restart()
    host = visit(http.url, key=http.key)
    changes = []
    host.page.on("request", lambda request: request.method == "GET" or changes.append(request.method))
    for first, second, sent in [
        ("Phones", "Let phones in", []),
        ("Let phones in", "Shut phones out", ["PUT"]),
        ("Shut phones out", "Shut them out", ["PUT"]),
        ("Shut them out", "Let phones in", ["PUT", "DELETE"]),
    ]:
        host.button(first).click()
        host.button(second).evaluate(
            "button => button.dispatchEvent(new MouseEvent('click', {detail: 2, bubbles: true}))"
        )
        # Anything that the second tap had sent would have gone before this.
        host.page.evaluate("fetch('health').then(answer => answer.ok)")
        assert changes == sent
    assert not ok(http.get("/v1/network"))["open"]


def test_a_quiz_that_was_opened_before_gets_its_link_too(visit, restart):
    http = restart()
    quiz = ok(http.post("/v1/quizzes", json={"class_name": "4.B", "language": "en"}))
    teacher = visit(f"{http.url}/#class={quiz['id']}", key=http.key)
    teacher.button("Make a new link").click()
    teacher("dialog").get_by_role("button", name="Make a new link").click()
    expect_link(teacher, "127.0.0.1")
    teacher.button("Let phones in").click()
    expect_link(teacher, "198.51.100.1")
    teacher(".qr").evaluate("image => image.decode()")


def test_a_ticket_unlocks_one_browser_on_the_screen_that_it_names(visit, restart):
    http = restart()
    address = f"{http.url}/#ticket={http.app.state.keyring.new_ticket()}&teach="
    teacher = visit(address)
    expect(teacher.button("Open the quiz")).to_be_visible()
    assert teacher.page.url == f"{http.url}/#teach="
    expect(visit(address)("main")).to_contain_text("That link no longer unlocks anything.")

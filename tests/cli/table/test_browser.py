import threading
import webbrowser

import httpx
import pytest

from cli.table.browser import BrowserTable
from tests.judge.play.fakes import start


@pytest.fixture
def table():
    table = BrowserTable(start())
    yield table
    table.close()


def get(url, method="GET", **options):
    return httpx.request(method, url, trust_env=False, timeout=30, **options)


def test_the_page_shows_numbered_cards_and_follows_the_game(table):
    assert "default-src 'self'" in get(table.url).headers["content-security-policy"]
    cards = get(table.url + "state").json()["cards"]
    assert [card["number"] for card in cards] == list(range(1, 13))
    assert get(table.url + cards[2]["picture"]).content.startswith(b"\x89PNG")
    table.session.play(0, 3, "fox")
    assert get(table.url + "state").json()["cards"][2]["word"] == "fox"


def test_nothing_else_is_served(table):
    root = table.url.rsplit("/", 2)[0]
    assert root.startswith("http://127.0.0.1:")
    face_down = table.session.deck.card(table.session.game.state.pile[0])
    for url in (root, root + "/state", root + "/guess/state", f"{table.url}{face_down.fingerprint}.png"):
        assert get(url).status_code == 404
    assert get(table.url, headers={"Host": "elsewhere.test"}).status_code == 404
    assert get(table.url + "state", "POST").status_code == 501


def test_opening_starts_a_browser_and_says_where(table, monkeypatch):
    opened = threading.Event()
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(webbrowser, "open", lambda url: url == table.url and opened.set())
    assert table.url in table.open()
    assert opened.wait(30)

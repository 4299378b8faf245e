import httpx
import pytest

from cli.table.browser import BrowserTable
from judge.service.client import Client
from tests.judge.play.test_terminal import begun

# A fault of the server's thread would be printed over the game.
pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")


@pytest.fixture
def played(tmp_path, monkeypatch):
    (tmp_path / "home").write_text("With a file in the folder's place, nothing can be saved.")
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "home"))
    return [begun()]


@pytest.fixture
def table(played):
    table = BrowserTable(played)
    table.site, _, table.token = table.url.partition("/#watch=")
    yield table
    table.close()


def test_the_page_follows_the_game_and_the_next_one_without_a_disk(table, played):
    assert "<main" in httpx.get(table.site, trust_env=False, timeout=60).text
    with Client(table.site) as client:
        game = client.game("terminal", table.token)
        states = game.follow()
        cards = next(states).table.cards
        assert [card.number for card in cards] == list(range(1, 13))
        assert game.image(cards[2].id, size=16).startswith(b"\x89PNG")
        played[0].session.play(0, 3, "fox")
        last = next(state for state in states if state.table.cards[2].taken_by == 0)
        played.append(begun(3))
        again = next(states)
        assert (again.match, again.table.roll, again.version > last.version) == (2, 3, True)
        table.close()
        assert list(states) == []


def test_it_is_open_only_to_its_token_and_only_for_watching(table):
    assert table.site.startswith("http://127.0.0.1:")
    own = {"Authorization": f"Bearer {table.token}"}
    with httpx.Client(base_url=table.site, trust_env=False, timeout=60) as http:
        assert http.get("/v1/games/terminal", headers=own).status_code == 200
        assert http.get("/v1/games/terminal").status_code == 401
        assert http.get("/v1/games/terminal?token=wjg_guess").status_code == 404
        for path in ("/v1/games", "/v1/games/other", "/v1/decks", "/v1/pupils", "/v1/stats", "/metrics"):
            assert http.get(path, headers=own).status_code == 404
        assert http.post("/v1/games/terminal/moves", json={"type": "pass"}, headers=own).status_code == 404
        assert http.delete("/v1/games/terminal", headers=own).status_code == 405


def test_opening_starts_a_browser_and_says_where(table, monkeypatch):
    opened = []
    monkeypatch.setattr("cli.table.browser.show_page", opened.append)
    assert table.url in table.open()
    assert opened == [table.url]

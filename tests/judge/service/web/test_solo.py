"""The daily challenge, the statistics and the terminal's games, in a browser."""

import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from cli.table.browser import BrowserTable
from tests.judge.play.test_terminal import begun, resumed
from tests.judge.service.tables import ServedFake, ok
from tests.judge.service.web.visitor import PHONE


def test_a_challenge_from_the_home_page_to_the_statistics(serve, visit):
    http = serve(ServedFake())
    eva = visit(http.url, locale="sk-SK", device=PHONE)
    eva.page.get_by_role("link", name="Štatistiky").click()
    expect(eva("main")).to_contain_text("Zatiaľ nie je čo počítať")
    eva.page.get_by_role("link", name="Denná výzva").click()
    eva.field("Tvoje meno").fill("<b>Eva")
    eva.check_screen()
    eva("button.primary").dblclick()
    expect(eva(".card")).to_have_count(12)
    word = f"{eva.letter.lower()}dobré"
    eva.name_card(eva.free_cards[1], word)

    # Coming back goes on with the same attempt.
    eva.page.goto(f"{http.url}/#daily=")
    eva.button("Pokračovať").click()
    expect(eva(".card[data-state]")).to_have_count(1)
    [game] = ok(http.get("/v1/games"))["games"]
    token = eva.page.evaluate("JSON.parse(localStorage['wordjudge.v1.seats'])[0].token")
    for kind in ["pass", "close"] * 5:
        headers = {"Authorization": f"Bearer {token}"}
        ok(http.post(f"/v1/games/{game['id']}/moves", json={"type": kind}, headers=headers))

    expect(eva("h1")).to_have_text("Výzva sa skončila")
    eva.page.get_by_role("link", name="Ukázať výsledok").click()
    expect(eva(".result")).to_contain_text("🟨⬜")
    expect(eva("main")).to_contain_text("1 deň za sebou")
    expect(eva("button.primary")).to_be_hidden()
    eva.check_screen()
    eva.field("Tvoje meno").fill("Boris")
    expect(eva("button.primary")).to_be_visible()

    eva.page.get_by_role("link", name="Štatistiky").click()
    expect(eva(".vocabulary")).to_have_text(word)
    expect(eva("dl > div").filter(has_text="Denné výzvy").locator("dd")).to_have_text("1")
    eva.check_screen()


@pytest.fixture
def household(serve, tmp_path, monkeypatch):
    """A service that shares its database with the terminal."""
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    return serve(ServedFake(), None)


def test_a_terminals_game_is_watched_and_goes_on_in_the_browser_and_back(household, visit):
    game = begun(3, time.time)
    game.session.play(0, 1, "dog")
    with closing(BrowserTable([game])) as table:
        watcher = visit(table.url)
        expect(watcher(".card[data-state]")).to_have_count(1)
        game.session.play(0, 2, "duck")
        expect(watcher(".card[data-state]")).to_have_count(2)
        watcher.check_screen()
        watcher(".logo").click()
        watcher(".card:not([data-state])").first.click()
        expect(watcher("dialog img")).to_be_visible()
    expect(watcher("h1")).to_have_text("The game has been closed")

    eva = visit(household.url)
    expect(eva(".resumable")).to_contain_text("Game 1, in the terminal")
    eva(".resumable a").dblclick()
    expect(eva(".card[data-state]")).to_have_count(2)
    resumed(1, time.time).play(0, 3, "deer")
    expect(eva("h1")).to_have_text("This game is in the terminal now")
    eva.check_screen()
    eva.button("Go on here").click()
    expect(eva(".card[data-state]")).to_have_count(3)


def test_a_discarded_challenge_goes_on_until_it_is_erased(household, visit):
    for players in (["Ben"], ["Cyril"]):
        ok(household.post("/v1/games", json={"players": players}))
    eva = visit(f"{household.url}/#daily=", device=PHONE)
    eva.field("Your name").fill("Eva")
    eva("button.primary").click()
    eva.name_card(eva("[data-card]").first.get_attribute("data-card"), "word")
    eva(".logo").click()
    expect(eva(".resumable")).to_contain_text("Daily challenge")
    eva.button("Discard: Eva").click()
    eva("dialog button.no").click()
    expect(eva(".resumable")).to_be_hidden()

    eva.page.get_by_role("link", name="Statistics").click()
    eva("summary").click()
    eva.check_screen()
    eva.page.get_by_role("link", name="Continue: Game 3: Eva").click()
    expect(eva(".card[data-state]")).to_have_count(1)

    eva.page.goto(f"{household.url}/#stats=")
    eva.button("Erase: Game 3: Eva").click()
    eva("dialog button.no").click()
    expect(eva(".resumable li")).to_have_count(2)
    eva.field("Player").select_option("Ben")
    eva.button("Erase Ben").click()
    eva("dialog button.no").click()
    expect(eva("option")).to_have_text(["Everybody", "Cyril"])

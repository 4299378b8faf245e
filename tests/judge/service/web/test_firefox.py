"""One whole game in Firefox, through Marionette: Playwright drives only a build of its own."""

import socket
from contextlib import closing

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.judge.service.web.conftest import program

PATIENCE_SECONDS = 120
# Marionette's own preferences turn updates and telemetry off; with no DNS, nothing else can call out.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "intl.accept_languages": "sk"}


@pytest.fixture
def firefox(tmp_path):
    path = program("firefox-esr", "firefox")
    with closing(socket.create_server(("127.0.0.1", 0))) as probe:
        port = probe.getsockname()[1]
    browser = Marionette(
        bin=path,
        app="fxdesktop",
        port=port,
        headless=True,
        prefs=PREFERENCES,
        gecko_log=str(tmp_path / "firefox.log"),
        workspace=str(tmp_path),
        startup_timeout=PATIENCE_SECONDS,
    )
    try:
        browser.start_session()
        browser.set_window_rect(width=1366, height=860)
        yield browser
    finally:
        browser.instance.close(clean=True)


def test_a_whole_game_at_one_screen(firefox, http):
    def until(condition):
        passing = (NoSuchElementException, StaleElementException)
        return Wait(firefox, PATIENCE_SECONDS, ignored_exceptions=passing).until(lambda _: condition())

    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def press(selector):
        until(lambda: find(f"{selector}:not([aria-disabled=true])").click() or True)

    def game():
        return http.get("/v1/games/" + firefox.get_url().partition("#host=")[2]).json()

    def good_word(table):
        said = {claim["word"] for claim in table["claims"]}
        for card in table["cards"]:
            question = {"card": card["id"], "language": "sk", "letter": table["letter"], "limit": 3}
            found = [] if card["word"] else http.post("/v1/suggestions", json=question).json()["suggestions"]
            if words := [each["word"] for each in found if each["word"] not in said]:
                return card["id"], words[0]
        return None

    firefox.navigate(http.url)
    press('[data-mode="screen"]')
    press(".choice:nth-of-type(3) input")
    press(".submit button")
    until(lambda: find(".card img").get_property("naturalWidth"))
    assert game()["options"]["length"] == 10

    for _ in range(200):
        state = game()
        table = state["table"]
        if state["status"] == "over":
            break
        until(
            lambda table=table: (
                len(firefox.find_elements(By.CSS_SELECTOR, ".feed .verdict")) == len(table["claims"])
            )
        )
        if table["unsure"]:
            press(".dispute .yes")
        elif table["phase"] == "review":
            press(".next")
        elif found := good_word(table):
            until(lambda: find('[data-aim="pass"]:not([aria-disabled=true])'))
            if table["phase"] == "shared" and len(table["to_move"]) > 1:
                press(".buzzer")
            press(f'.card[data-card="{found[0]}"]')
            find(".entry input").send_keys(found[1], Keys.ENTER)
        else:
            press('[data-aim="pass"]')
        until(
            lambda state=state: (
                (now := game())["version"] > state["version"]
                and not any(claim["status"] == "judging" for claim in now["table"]["claims"])
            )
        )

    until(lambda: "Vyhráva" in find(".winner h1").text)
    assert max(pawn["square"] for pawn in game()["table"]["pawns"]) == 10

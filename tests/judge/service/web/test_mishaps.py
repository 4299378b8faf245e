"""Games in Chromium in which things go wrong. Nothing here depends on verdicts, so the judge is a fake."""

import json
import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from judge.play.online import repository
from tests.judge.play.online.replicas import seed_for
from tests.judge.service.conftest import drawing, running
from tests.judge.service.tables import ServedFake, create, join, move, ok
from tests.judge.service.web.visitor import DESKTOP, PHONE

SMALL_PHONE = {**PHONE, "viewport": {"width": 360, "height": 600}}
SIDEWAYS = {**PHONE, "viewport": {"width": 740, "height": 340}}


class Home:
    """A service that can be stopped, and started again at the same address."""

    def __init__(self, folder, visit):
        self.folder, self.visit, self.port = folder, visit, 0
        self._running = ExitStack()
        self.start()

    def start(self, **settings):
        database = f"sqlite:///{self.folder}/service.sqlite3"
        self.http = self._running.enter_context(running(ServedFake(), database, self.port, **settings))
        self.port = urlsplit(self.http.url).port

    def stop(self):
        self._running.close()

    def sit(self, game, token, role="seat", **options):
        """A browser that holds the token."""
        visitor = self.visit(f"{self.http.url}/web/owl.svg", **options)
        seats = json.dumps([{"role": role, "id": game["id"], "token": token}])
        visitor.page.evaluate("seats => localStorage.setItem('wordjudge.v1.seats', seats)", seats)
        visitor.page.goto(f"{self.http.url}/#{role}={game['id']}")
        return visitor

    def one_screen(self, roll=3, names="AB", device=DESKTOP, **options):
        self.game = create(self.http, players=list(names), seed=seed_for(roll, names), **options)
        return self.dealt(self.sit(self.game, self.game["token"], "host", device=device))

    def phones(self, roll=3, **options):
        """A hosts and has just rolled; B has joined. Nobody has a browser yet."""
        self.game = create(
            self.http, players=["A"], lobby=True, silence_limit=None, seed=seed_for(roll), **options
        )
        self.a, self.b = self.game["token"], join(self.http, self.game, "B")
        self.move(self.a, "start")

    def host(self, **options):
        return self.dealt(self.sit(self.game, self.a, "host", **options))

    def guest(self, device=PHONE):
        return self.dealt(self.sit(self.game, self.b, device=device))

    def dealt(self, visitor):
        expect(visitor(".card").first).to_be_attached()
        return visitor

    def move(self, token, kind, **fields):
        return ok(move(self.http, self.game, token, kind, **fields))

    @property
    def table(self):
        return ok(self.http.get(f"/v1/games/{self.game['id']}?peek=true"))["table"]

    @property
    def words(self):
        return [(claim["pawn"], claim["word"], claim["status"]) for claim in self.table["claims"]]


@pytest.fixture
def home(tmp_path, visit):
    home = Home(tmp_path, visit)
    yield home
    home.stop()


def tap_twice(visitor, button):
    """On the same spot, and slowly enough for the first tap's answer to be drawn in between."""
    expect(button).to_be_enabled()
    box = button.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    with visitor.page.expect_response("**/moves?*"):
        visitor.page.mouse.click(*spot)
    visitor.page.wait_for_timeout(100)
    visitor.page.mouse.click(*spot)
    visitor.page.wait_for_timeout(400)


def test_guests_are_told_that_the_host_is_away_and_resume_decide_and_take_over(home, monkeypatch):
    monkeypatch.setattr(repository, "HOST_AWAY_SECONDS", 3)
    home.phones()
    home.move(home.a, "claim", card=1, word="maybe")
    home.move(home.a, "pause")
    guest = home.guest()
    expect(guest(".absence")).to_contain_text("The host is away.")
    guest.check_screen()
    guest(".dock").get_by_role("button", name="Play on").click()
    guest.button("It counts").click()
    expect(guest(".card[data-state=taken]")).to_have_count(1)
    guest.button("Take over").click()
    guest.button("Is somebody not playing?").click()
    guest.button("Skip").click()
    expect(guest(".turn strong")).to_have_text("Your chance!")


def test_the_host_skips_removes_and_replaces_a_guest(home):
    home.phones()
    home.move(home.a, "pass")
    host = home.host()
    host.button("Players").click()
    host.check_screen()
    host.button("Skip").click()
    expect(host(".turn strong")).to_have_text("End of the round")
    host.button("Remove").click()
    newcomer = home.visit(host(".invitation input").input_value(), device=PHONE)
    expect(newcomer(".absence")).to_contain_text("B has left the game.")
    newcomer.button("Take the seat").click()
    expect(host.button("Remove")).to_be_visible()
    host.button("Close").click()
    host(".next").click()
    expect(newcomer(".entry")).to_be_visible()


def test_a_rematch_opens_the_lobby_to_a_latecomer_and_to_a_guest_who_went_home(home):
    home.phones(2, length=2)
    host, guest = home.host(), home.guest()
    latecomer = home.visit(home.game["join_url"])
    for token, kind, fields in [(home.a, "claim", {"card": n, "word": f"w{n}"}) for n in (1, 2)] + [
        (home.b, "pass", {})
    ]:
        home.move(token, kind, **fields)
    host(".next").click()
    expect(guest("h1")).to_have_text("A wins!")
    guest(".logo").click()
    expect(guest(".resumable")).to_contain_text("the host may deal again")
    host.button("Play again").click()
    expect(host(".invitation input")).to_have_value(home.game["join_url"])
    latecomer.field("Your name").fill("C")
    latecomer.button("Join the game").click()
    expect(guest(".resumable")).to_contain_text("Waiting to start")
    guest.page.get_by_role("link", name="Continue").click()
    expect(host(".seats strong")).to_have_count(3)
    host.button("Start the game").click()
    for player in (guest, latecomer):
        expect(player(".scores .name")).to_have_text(["A", "B", "C"])


def test_a_game_without_its_deck_says_so_and_goes_on_when_it_is_back(home):
    folder = home.folder / "discs"
    folder.mkdir()
    for colour in ("red", "green", "blue", "yellow", "black", "pink"):
        (folder / f"{colour}.png").write_bytes(drawing(colour))
    home.stop()
    home.start(decks=(folder,))
    family = home.one_screen(deck="discs")
    home.stop()
    home.start()
    expect(family("h1")).to_have_text("The deck is missing")
    family.page.reload()
    expect(family("h1")).to_have_text("The deck is missing")
    home.stop()
    home.start(decks=(folder,))
    expect(family(".card")).to_have_count(6)


def test_the_clock_stands_through_an_outage_and_a_word_sent_meanwhile_counts(home):
    family = home.one_screen(time_limit=60)
    home.stop()
    family.page.keyboard.type("1 word\n")
    expect(family(".unanswered")).to_have_text("“word” is waiting to be sent.")
    family.page.wait_for_timeout(6000)
    home.start()
    expect(family.verdict_on("word")).to_have_attribute("data-status", "accepted")
    games = home.http.app.state.service.games.repository
    state = games.session(games.find(home.game["id"])).game
    assert state.state.at - state.events[0].at - state.state.task_seconds > 6


def test_the_clock_stands_behind_the_help(home):
    family = home.one_screen(time_limit=60)
    family.button("How to play").click()
    expect(family(".table")).to_have_attribute("data-paused", "")
    family.button("Close").click()
    expect(family(".turn strong")).to_have_text("A plays")


def test_a_word_that_is_half_typed_or_sent_offline_survives_a_reload_and_another_language(home):
    family = home.one_screen(5)
    family(".card").nth(2).click()
    family.page.keyboard.type("half")
    family.page.reload()
    expect(family(".entry input")).to_have_value("half")
    expect(family(".card[aria-pressed=true] .number")).to_have_text("3")

    family.context.set_offline(True)
    family(".entry input").press("Enter")
    expect(family(".unanswered")).to_contain_text("“half” is waiting")
    family.button("SK, Slovenčina").click()
    expect(family(".unanswered")).to_contain_text("„half“ čaká")
    family.page.route("**/moves?*", lambda route: route.abort())
    family.context.set_offline(False)
    family.page.reload()
    expect(family(".unanswered")).to_contain_text("„half“ čaká")
    family.page.unroute("**/moves?*")
    expect(family.verdict_on("half")).to_have_attribute("data-status", "accepted")
    expect(family(".unanswered")).to_be_empty()
    assert home.words == [(0, "half", "accepted")]


def test_a_waiting_word_whose_time_ran_out_is_said_not_to_count(home):
    home.phones(time_limit=3600)
    host = home.host()
    host.context.set_offline(True)
    host.page.keyboard.type("1 slow\n")
    games = home.http.app.state.service.games.repository
    games.session(games.find(home.game["id"])).give_up(0, "time")
    host.context.set_offline(False)
    expect(host(".dock [role=alert]")).to_have_text("“slow” did not count. Too late: the time is up.")


def test_a_picture_that_fails_once_is_fetched_again_and_shows_no_words(home):
    family = home.one_screen()
    failed = []
    family.page.route("**/image?*", lambda route: (failed.append(route), route.abort()), times=12)
    family.page.reload()
    expect(family(".card img").first).to_have_css("color", "rgba(0, 0, 0, 0)")
    for picture in family(".card img").all():
        expect(picture).not_to_have_js_property("naturalWidth", 0)
    assert len(failed) == 12


@pytest.mark.parametrize("file", ["game/people.js", "css/cards.css"])
def test_a_page_that_lost_a_file_to_a_change_of_network_loads_again(home, file):
    family = home.one_screen()
    family.page.route(f"**/web/{file}", lambda route: route.abort(), times=1)
    with family.page.expect_response(lambda answer: file in answer.url and answer.request.method == "GET"):
        family.page.reload(wait_until="commit")
    expect(family(".card img")).to_have_count(12)


def test_a_double_tap_passes_for_one_player(home):
    family = home.one_screen(names="ABC")
    tap_twice(family, family.button("Pass"))
    assert [pawn["passed"] for pawn in home.table["pawns"]] == [True, False, False]


def test_a_double_tap_accepts_one_unsure_word(home):
    home.phones("special")
    for token, card in ((home.a, 1), (home.b, 2)):
        home.move(token, "claim", card=card, word="maybe")
    host = home.host()
    tap_twice(host, host.button("It doesn’t"))
    assert home.words == [(0, "maybe", "refused"), (1, "maybe", "unsure")]


def test_the_lobby_pairs_reorders_and_removes_one_guest_for_a_double_tap(home):
    home.game = create(home.http, lobby=True)
    host = home.sit(home.game, home.game["token"], "host", device=SMALL_PHONE)
    expect(host.button("Start the game")).to_be_disabled()
    join(home.http, home.game, "A")
    expect(host(".seats")).to_contain_text("If nobody else joins, the computer (easy) plays.")
    for name in "BCDEFGH":
        join(home.http, home.game, name)
    expect(host(".seats strong")).to_have_count(8)
    expect(host.button("Start the game")).to_be_in_viewport(ratio=1)
    host.button("Move C up").click()
    expect(host(".seats li").first).to_contain_text("One pawn with C")
    host.check_screen()
    host.button("Remove B").evaluate("button => button.scrollIntoView({block: 'center'})")
    tap_twice(host, host.button("Remove B"))
    expect(host(".seats strong")).to_have_text(list("ACDEFGH"))
    host.button("Start the game").click()
    expect(host(".card")).to_have_count(12)


def test_a_word_typed_in_the_last_second_is_not_the_next_players_try(home):
    family = home.one_screen(time_limit=3600)
    family(".card").first.click()
    games = home.http.app.state.service.games.repository
    family.page.keyboard.type("ca")
    games.session(games.find(home.game["id"])).give_up(0, "time")
    while family(".turn strong").inner_text() != "B answers":
        family.page.keyboard.type("a", delay=100)
    family.page.keyboard.type("t\n")
    expect(family(".dock [role=alert]")).to_contain_text(
        re.compile("The turn was over before “ca+t” was sent.")
    )
    assert (home.words, home.table["to_move"]) == ([], [1])
    expect(family.name_card(family.free_cards[2], "own")).to_have_attribute("data-pawn", "1")


def test_titles_wait_for_the_review_and_a_hint_stays_with_its_pawn(home):
    home.phones()
    host, guest = home.host(), home.guest()
    title = home.table["cards"][0]["title"]
    host(".card").first.click()
    host(".preview").click()
    expect(host("dialog h2")).to_have_text("Card 1")
    assert title not in host("body").inner_text()
    assert title in host(".card img").first.get_attribute("alt")
    host.button("Close").click()

    host.button("Hint").click()
    expect(host(".hint")).to_contain_text("look at card")
    expect(guest(".moves")).to_contain_text("A takes a hint.")
    expect(guest("[data-hinted]")).to_have_count(0)
    assert "look at card" not in guest("body").text_content()

    home.move(home.a, "pass"), home.move(home.b, "pass")
    expect(host(".next")).to_be_visible()
    host(".card").first.click()
    expect(host("dialog h2")).to_have_text(f"1 · {title}")


def test_set_up_keeps_letters_with_their_language_and_start_in_view(home):
    anna = home.visit(f"{home.http.url}/#new=screen", device=SMALL_PHONE)
    for _ in range(5):
        anna.button("Add a player").click()
    expect(anna.button("Start the game")).to_be_in_viewport(ratio=1)
    anna.choose("Language of the words", "Slovenčina")
    anna("summary").click()
    anna.field("Take letters out of the bag").fill("CH")
    anna.choose("Language of the words", "English")
    expect(anna.field("Take letters out of the bag")).to_have_value("")
    with anna.page.expect_request("**/v1/games") as request:
        anna.button("Start the game").click()
    assert (request.value.post_data_json["letters_out"], request.value.post_data_json["stock_words"]) == (
        [],
        False,
    )
    expect(anna(".card")).to_have_count(12)
    anna(".logo").click()
    expect(anna(".resumable small")).to_have_text(
        ["English · Built-in pictures", re.compile("^0 : 0 : 0 : 0 of 20")]
    )


@pytest.mark.parametrize("device", [SMALL_PHONE, SIDEWAYS, {"viewport": {"width": 1280, "height": 600}}])
def test_verdicts_and_questions_arrive_in_view_beside_two_rows_of_cards(home, device):
    home.phones(5)
    host = home.host(device=device)

    def scroll_away():
        host(".table, .feed").evaluate_all("boxes => boxes.forEach(box => box.scrollTo(0, 9999))")

    for card in range(1, 7):
        home.move(home.a, "claim", card=card, word="typo")
    expect(host(".feed .verdict")).to_have_count(6)
    expect(host(".card").nth(7)).to_be_in_viewport(ratio=0.99)
    host(".card").nth(7).click(trial=True, position={"x": 30, "y": 70})
    scroll_away()
    home.move(home.a, "claim", card=1, word="newest")
    expect(host(".verdict:visible").filter(has_text="newest").first).to_be_in_viewport(ratio=0.9)
    scroll_away()
    home.move(home.a, "claim", card=2, word="maybe")
    expect(host.button("It counts")).to_be_in_viewport(ratio=0.99)
    host.check_screen()


def test_pairs_get_plural_verbs_and_a_racer_who_has_passed_is_not_hurried(home):
    family = home.one_screen(2, "ABCDE", length=2)
    expect(family(".turn strong")).to_have_text("A & B play")
    for kind, fields in (
        [("claim", {"card": n, "word": f"w{n}"}) for n in (1, 2)] + [("pass", {})] * 2 + [("close", {})]
    ):
        home.move(home.game["token"], kind, **fields)
    expect(family("h1")).to_have_text("A & B win!")
    family.button("SK, Slovenčina").click()
    expect(family("h1")).to_have_text("Vyhrávajú A & B!")

    home.phones("special")
    guest = home.guest()
    guest.button("Pass").click()
    expect(guest(".prompt")).to_have_text("You are done for this round. Still searching: A.")


def test_one_tap_says_a_misspelt_word_as_it_was_meant(home):
    family = home.one_screen(device=PHONE)
    family.name_card(family.free_cards[4], "braed")
    family.button("Say “bread” instead").click()
    expect(family(".card[data-state=taken]")).to_contain_text("bread")
    expect(family(".meant")).to_be_hidden()

"""Games in Chromium, against a real service and the real judge."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from judge.service.web.pages import play_link
from tests.judge.service.conftest import drawing
from tests.judge.service.web.visitor import PHONE

MARKUP = "<img src=x>&amp;"
LABELS = {
    "en": {"locale": "en-GB", "name": "Your name", "invite": "Invite players", "start": "Start the game"}
    | {"length": "Length of the game", "quick": "Quick", "join": "Join the game", "again": "Play again"}
    | {"pass": "Pass", "deal": "Number of the deal", "wins": r"wins!|share the win!"},
    "sk": {"locale": "sk-SK", "name": "Tvoje meno", "invite": "Pozvať hráčov", "start": "Začať hru"}
    | {"length": "Dĺžka hry", "quick": "Rýchla", "join": "Pridať sa", "again": "Hrať znova"}
    | {"pass": "Vzdávam sa", "deal": "Číslo rozdania", "wins": r"Vyhráva"},
}


def seed_for(http, rolls, language="en", letters="BCPS", **options):
    """A deal in which the first player begins, with one of these rolls and an easy letter."""
    for seed in range(2000):
        body = {"language": language, "players": ["Anna", "Ben"], "seed": seed, **options}
        game = http.post("/v1/games", json=body).json()
        http.delete(f"/v1/games/{game['id']}")
        table = game["state"]["table"]
        if table["active"] == 0 and table["roll"] in rolls and table["letter"] in letters:
            return seed
    raise AssertionError("no such deal")


def deal(visitor, seed, language="en"):
    visitor("summary").click()
    visitor.field(LABELS[language]["deal"]).fill(str(seed))


def on_one_screen(visit, http, rolls, prepare=lambda visitor: None, **options):
    visitor = visit(f"{http.url}/#new=screen", **options)
    visitor.field("Player 1").fill("Anna")
    visitor.field("Player 2").fill("Ben")
    deal(visitor, seed_for(http, rolls))
    prepare(visitor)
    visitor.button("Start the game").click()
    expect(visitor(".card")).to_have_count(12)
    return visitor


def on_two_devices(visit, http, language, rolls):
    say = LABELS[language]
    host = visit(http.url, locale=say["locale"])
    host('[data-mode="phones"]').click()
    host.field(say["name"]).fill("Anna")
    host.choose(say["length"], say["quick"])
    deal(host, seed_for(http, rolls, language), language)
    host.button(say["invite"]).click()
    guest = visit(host(".invitation input").input_value(), locale=say["locale"], device=PHONE)
    guest.field(say["name"]).fill(MARKUP)
    guest.button(say["join"]).click()
    expect(host(".seats strong").nth(1)).to_have_text(MARKUP)
    expect(guest(".seats strong")).to_have_count(2)
    expect(guest.button(say["start"])).to_have_count(0)
    host.button(say["start"]).click()
    for player in (host, guest):
        expect(player(".card")).to_have_count(12)
    return host, guest


@pytest.mark.parametrize("language", ["en", "sk"])
def test_two_devices_play_a_whole_game_and_another(visit, http, language):
    say = LABELS[language]
    host, guest = players = on_two_devices(visit, http, language, rolls=[4, 5])
    game = "/v1/games/" + host.page.url.partition("#host=")[2]
    guest.check_screen()
    while (state := http.get(game).json())["status"] == "playing":
        table = state["table"]
        if table["phase"] == "review":
            host(".next").click()
            expect(host(".next")).to_be_hidden()
            continue
        player = players[table["to_move"][0]]
        expect(player(".status .tile")).to_have_text(table["letter"])
        expect(player(".feed .verdict")).to_have_count(len(table["claims"]))
        if found := player.good_word(http, language):
            _, card, word = found
            expect(player.name_card(card, word)).to_have_attribute("data-status", "accepted")
            for each in players:
                expect(each(f'.card[data-card="{card}"][data-state="taken"]')).to_contain_text(word)
        else:
            with player.page.expect_response("**/moves?*"):
                player.button(say["pass"]).click()

    winner = state["table"]["pawns"][state["table"]["winners"][0]]
    assert winner["square"] >= 10
    for player in players:
        expect(player("h1")).to_contain_text(winner["name"])
        expect(player("h1")).to_contain_text(re.compile(say["wins"]))
        expect(player(".standings")).to_contain_text(MARKUP)
        expect(player(".credit")).to_contain_text("OpenMoji")
    guest.check_screen()
    host.button(say["again"]).click()
    host.button(say["start"]).click()
    expect(guest(".scores b")).to_have_text(["0", "0"])


def test_the_slower_of_two_racers_is_told_and_only_the_host_overrules(visit, http):
    host, guest = on_two_devices(visit, http, "en", rolls=["special"])
    number, card, word = guest.good_word(http, "en")
    held = []
    host.page.route("**/moves?*", lambda route: held.append(route), times=1)
    host(".entry input").fill(f"{number} {word}s")
    host.page.keyboard.press("Enter")
    guest.name_card(card, word)
    expect(host(".card[data-state=taken]")).to_have_attribute("data-pawn", "1")
    held[0].continue_()
    expect(host(".dock [role=alert]")).to_contain_text("already taken")

    expect(guest(".verdict button")).to_have_count(0)
    host.button(f"Reject: {word}").click()
    expect(guest(".feed .verdict")).to_contain_text("Rejected (overruled)")
    assert len(guest.free_cards) == 12

    latecomer = visit(guest.first_address)
    expect(latecomer(".prompt")).to_contain_text("You are watching")
    expect(latecomer(".entry")).to_be_hidden()


def test_the_keyboard_alone_plays_the_computer_in_another_language_than_the_pages(visit, http):
    seed = seed_for(http, [2], "sk", letters="KMPS", players=["Anna"], computer="medium")
    anna = visit(http.url)
    keys = anna.page.keyboard

    def tab_to(target, key="Tab"):
        expect(target).to_be_attached()
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return
            keys.press(key)
        raise AssertionError("Tab never gets there")

    tab_to(anna('[data-mode="computer"]'))
    anna.check_screen()
    keys.press("Enter")
    tab_to(anna.field("Your name"))
    for step in ("Anna", "Tab", "Tab", "ArrowRight", "Tab", "ArrowLeft", "Tab", "Tab", "Enter"):
        keys.type(step) if step == "Anna" else keys.press(step)
    tab_to(anna.field("Number of the deal"))
    anna.check_screen()
    keys.type(f"{seed}\n")

    expect(anna(".prompt")).to_contain_text("Anna: name 2 cards")
    expect(anna(".entry input")).to_be_focused()
    expect(anna(".card img").first).to_have_attribute("alt", re.compile(r".+: .+ and .+"))
    number, _, word = anna.good_word(http, "sk")
    keys.type(f"{number} {word}\n")
    expect(anna.verdict_on(word)).to_have_attribute("data-status", "accepted")
    expect(anna("#announcer")).to_contain_text(f"“{word}”: accepted")

    tab_to(anna.button("Hint"))
    expect(anna.button("Hint")).to_be_enabled()
    keys.press("Enter")
    expect(anna(".hint")).to_contain_text("look at card " + anna(".card[data-hinted] .number").inner_text())
    expect(anna(".entry input")).to_be_focused()

    number, _, word = anna.good_word(http, "sk")
    tab_to(anna('.card[tabindex="0"]'), "Shift+Tab")
    for key in ["Home", *["ArrowRight"] * (number - 1), "Enter"]:
        keys.press(key)
    keys.type(f"{word}\n")
    expect(anna(".scores b").first).to_have_text("2")
    expect(anna(".next")).to_be_focused()
    expect(anna(".missed button").first).to_be_visible()
    expect(anna(".next")).to_be_enabled()
    anna.check_screen()
    keys.press("Enter")
    expect(anna(".turn small")).to_have_text("Turn 2")


def test_on_one_screen_the_first_buzzer_gets_the_floor(visit, http):
    family = on_one_screen(visit, http, rolls=["special"])
    number, card, word = family.good_word(http, "en")
    family.page.keyboard.type(f"{number} {word}\n")
    expect(family(".dock [role=alert]")).to_contain_text("buzzer")
    family.page.keyboard.press("F4")
    family.page.keyboard.press("F2")
    expect(family(".turn strong")).to_have_text("Ben speaks")
    family.page.keyboard.type(f"{number} {word}\n")
    expect(family(f'.card[data-card="{card}"][data-state=taken]')).to_have_attribute("data-pawn", "1")

    family.button("Anna").click()
    expect(family.name_card(*family.good_word(http, "en")[1:])).to_have_attribute("data-pawn", "0")
    family.check_screen()
    family.button("We all pass").click()
    expect(family(".next")).to_be_visible()
    expect(family(".scores b")).to_have_text(["1", "1"])


def test_the_table_hears_why_and_settles_what_the_judge_is_unsure_of(visit, http):
    family = on_one_screen(visit, http, rolls=[5])
    cards, letter = list(family.free_cards.values()), family.letter
    asked = ({"card": card, "language": "en", "letter": letter, "limit": 4} for card in cards)
    words = {
        s["word"] for each in asked for s in http.post("/v1/suggestions", json=each).json()["suggestions"]
    }
    items = [
        {"card": card, "word": word, "language": "en", "stock_words": False}
        for card, word in product(cards, sorted(words))
    ]
    results = http.post("/v1/judge/batch", json={"items": items[:500]}).json()["results"]
    unsure = next(each for each in results if each["verdict"] == "unsure")
    wrong = next(each for each in results if each["verdict"] == "reject" and each["word"] != unsure["word"])

    expect(family.name_card(wrong["card"], wrong["word"])).to_contain_text(wrong["reason"])
    expect(family(".progress")).to_have_attribute("aria-label", "Cards named: 0 of 5. Tries left: 2.")
    expect(family.name_card(cards[0], "zebra")).to_have_attribute("data-status", "slip")
    expect(family(".entry input")).to_have_value("zebra")

    verdict = family.name_card(unsure["card"], unsure["word"])
    expect(family(".dispute")).to_be_focused()
    family.check_screen()
    family.button("It counts").click()
    expect(verdict).to_have_attribute("data-status", "accepted")


def test_a_lost_answer_a_lost_connection_and_a_reload_lose_nothing(visit, http):
    host, guest = on_two_devices(visit, http, "en", rolls=[5])
    guest.context.set_offline(True)
    expect(guest("#connection")).to_contain_text("Reconnecting")

    sent = []
    host.page.on("request", lambda request: "/moves" in request.url and sent.append(request.post_data))
    host.page.route("**/moves?*", lambda route: (route.fetch(), route.abort()), times=1)
    _, card, word = host.good_word(http, "en")
    with host.page.expect_response("**/moves?*") as retried:
        host.name_card(card, word)
    assert (retried.value.status, len(sent), sent[0]) == (200, 2, sent[1])
    expect(host(".feed .verdict")).to_have_count(1)

    guest.context.set_offline(False)
    expect(guest(".ribbon").filter(has_text=word)).to_be_visible()
    expect(guest("#connection")).to_be_empty()
    guest.page.reload()
    guest.button("SK, Slovenčina").click()
    expect(guest(".turn strong")).to_have_text("Hrá Anna")
    expect(guest(".ribbon").filter(has_text=word)).to_be_visible()

    host(".logo").click()
    host.page.get_by_role("button", name="Discard: Anna").click()
    host.button("Discard").click()
    expect(guest("h1")).to_have_text("Táto hra tu nie je")


def test_a_phone_with_its_keyboard_open_still_shows_the_game_and_the_clock_pauses(visit, http):
    phone = on_one_screen(visit, http, [3], lambda it: it.choose("Time for a task", "120 s"), device=PHONE)
    _, card, word = phone.good_word(http, "en")
    expect(phone(".table")).to_have_attribute("data-more-cards", "")
    phone(f'.card[data-card="{card}"]').tap()
    phone.page.set_viewport_size({"width": 360, "height": 330})
    for part in (".tile", ".die", "[role=timer]", ".turn strong", ".path", ".preview", ".entry input"):
        expect(phone(part)).to_be_in_viewport(ratio=0.99)
    phone.check_screen()
    assert phone.page.evaluate("document.getAnimations().length") == 0
    phone.page.keyboard.type(word)
    expect(phone(".card[aria-pressed=true]")).to_be_in_viewport()
    phone.button("Say the word").tap()
    expect(phone.verdict_on(word)).to_have_attribute("data-status", "accepted")
    phone.page.set_viewport_size(PHONE["viewport"])
    expect(phone(".dock .verdict")).to_be_in_viewport(ratio=0.99)

    expect(phone("[role=timer]")).to_have_text(re.compile(r"^[01]:\d\d$"))
    phone.button("Pause").tap()
    expect(phone(".turn strong")).to_have_text("Paused")
    expect(phone(".card img").first).to_have_css("opacity", "0")
    phone(".dock").get_by_role("button", name="Play on").tap()
    expect(phone(".turn strong")).to_have_text("Anna plays")


def test_the_host_gives_the_key_once_and_a_guest_never(visit, serve):
    key = "s3+cr&t"
    http = serve(keys={key: "owner"}, public_url="https://games.example.org")
    stranger = visit(http.url)
    stranger.field("Key").fill("kľúč")
    stranger.button("Unlock").click()
    expect(stranger("[role=alert]")).to_contain_text("does not fit")
    stranger.field("Key").fill(key)
    stranger.button("Unlock").click()
    expect(stranger(".mode")).to_have_count(4)
    stranger.page.reload()
    expect(stranger(".mode")).to_have_count(4)

    host = visit(play_link(http.url, key))
    host('[data-mode="phones"]').click()
    assert "s3" not in host.page.url
    host.button("Invite players").click()
    host.page.get_by_alt_text("QR code").evaluate("image => image.decode()")
    host.check_screen()
    site, _, fragment = host(".invitation input").input_value().partition("#")
    assert site == "https://games.example.org/"

    guest = visit(f"{http.url.replace('127.0.0.1', 'games.test')}/#{fragment}", device=PHONE)
    assert not guest.page.evaluate("isSecureContext")
    guest.field("Your name").fill("Ben")
    guest.button("Join the game").click()
    expect(host(".seats strong")).to_have_text("Ben")
    host.button("Start the game").click()
    guest(".card img").first.evaluate("image => image.decode()")


def test_a_deck_of_ones_own_and_house_rules_reach_the_game(visit, http):
    colours = ["red", "green", "blue", "yellow", "black", "pink", "orange"]
    http.put("/v1/decks/discs", files=[("files", (f"{each} #1.png", drawing(each))) for each in colours])
    anna = visit(f"{http.url}/#new=computer")
    anna.choose("The computer’s level", "No opponent")
    anna.field("Deck").select_option("discs")
    anna("summary").click()
    anna.choose("Cards on the table", re.compile("^6$"))
    anna.field("Take letters out of the bag").fill("abcdefghijklmnopq, r s tuvwyz")
    anna.button("Start the game").click()
    expect(anna("[role=alert]")).to_contain_text("The bag is empty")
    anna.field("Put letters back").fill("x")
    anna.button("Start the game").click()
    expect(anna(".tile")).to_have_text("X")
    expect(anna(".card")).to_have_count(6)
    expect(anna(".scores li")).to_have_count(1)
    anna(".card img").first.evaluate("image => image.decode()")


def test_a_lobby_on_loopback_says_how_to_let_phones_in(visit, http):
    host = visit(f"{http.url}/#new=phones")
    host.button("Invite players").click()
    expect(host(".invitation")).to_contain_text("Only an unlocked browser can let them in.")
    expect(host(".qr")).to_have_count(0)
    link = host(".invitation input").input_value()

    host.page.goto(link[:-3])
    expect(host("h1")).to_have_text("This game is not here")
    host.page.goto(link)
    host.field("Your name").fill("Ben")
    host.button("Join the game").click()
    host.button("Remove Ben").click()
    expect(host(".resumable li")).to_have_count(1)

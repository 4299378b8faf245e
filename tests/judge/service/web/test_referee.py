"""A real table on one phone: photographs of simulated scenes, and the real judge."""

import pytest
from PIL import Image
from playwright.sync_api import expect
from skimage import data

from cards import builtin_deck
from evaluation.scenes import photograph
from tests.judge.service.web.visitor import PHONE

# Stands in for a phone's voices, which a test machine lacks.
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = function (text) { this.text = text; };
speechSynthesis.getVoices = () => [{ lang: "en-GB", localService: true }];
speechSynthesis.speak = ({ text }) => spoken.push(text);
"""


@pytest.fixture(scope="module")
def cards():
    names = {"cat": "chelsea", "coffee": "coffee", "rocket": "rocket", "astronaut": "astronaut"}
    own = {thing: Image.fromarray(getattr(data, name)()) for thing, name in names.items()}
    return own | {"farmyard": builtin_deck().card("farmyard").image()}


def shoot(person, pictures, seed, table="wood", where=".sources input"):
    tidy = {"shape": (70, 70), "border": True, "turned": False, "pieces": False, "width": 1400}
    scene = photograph(pictures, seed, table=table, **tidy)
    person(where).first.set_input_files({"name": "IMG_1.jpg", "mimeType": "image/jpeg", "buffer": scene.jpeg})
    return scene


def begin(phone, letter, roll):
    phone.button(letter).tap()
    phone.button(f"Die: {roll}").tap()
    expect(phone(".status .tile")).to_have_text(letter)


def touch_corners(phone, corners):
    photo = phone(".touched-photo")
    box = photo.bounding_box()
    for x, y in corners:
        photo.tap(position={"x": x * box["width"], "y": y * box["height"]})


def check(phone, number, action):
    phone.button(f"Check card {number}").last.tap()
    phone.button(action).tap()


def say(phone, text, card=None):
    before = phone(".feed .verdict").count()
    if card:
        phone(".card").nth(card - 1).tap()
    phone(".entry input").fill(text)
    phone.page.keyboard.press("Enter")
    expect(phone(".feed .verdict")).to_have_count(before + 1)
    verdict = phone(".feed .verdict").first
    expect(verdict).not_to_have_attribute("data-status", "judging")
    return verdict


def test_a_whole_game_with_new_photographs_an_overrule_and_a_reload(serve, visit, cards):
    phone = visit(serve().url, device=PHONE)
    phone.context.add_init_script(VOICES)
    phone.page.evaluate("localStorage.setItem('wordjudge.v1.setup', JSON.stringify({ length: 6 }))")
    phone.page.reload()
    phone('[data-mode="table"]').tap()
    phone.field("Player 1").fill("Anna")
    phone.field("Player 2").fill("Ema")
    phone(".players [data-key='handicaps 1']").tap()
    phone.page.get_by_label("No letter").check()
    phone.page.get_by_label("One card fewer").check()
    phone.button("Done").tap()
    phone.button("Start the game").tap()

    shoot(phone, [], 3)
    expect(phone(".laying .problem").first).to_contain_text("more light")
    scene = shoot(phone, [cards["cat"], cards["coffee"], cards["farmyard"], cards["rocket"]], 1)
    expect(phone(".found").first).to_have_text("4 cards. New: 3.")
    phone.check_screen()
    check(phone, 4, "Remove")
    expect(phone(".checked-cards li")).to_have_count(3)
    phone.button("Add").tap()
    phone.button("Mark a missed card").tap()
    touch_corners(phone, scene.corners[3])
    phone.button("Add the card").tap()
    expect(phone(".found").first).to_have_text("4 cards. New: 3.")
    phone.page.get_by_label("Read the verdicts aloud").check()
    phone.check_screen()
    begin(phone, "K", 5)
    phone.button("Change the cards or the roll").tap()
    begin(phone, "C", 3)
    expect(say(phone, "Cat.", card=1)).to_have_attribute("data-status", "accepted")
    expect(say(phone, "Two coffee.")).to_have_attribute("data-status", "accepted")
    refused = say(phone, "Cabbage.", card=4)
    expect(refused).to_have_attribute("data-status", "refused")
    assert any(text.startswith("Anna, card 2, “coffee”: accepted") for text in phone.page.evaluate("spoken"))
    phone(".latest").get_by_role("button", name="Allow").tap()
    expect(phone("#prompt")).to_contain_text("Ema: you have one try")
    phone.button("Pass").tap()
    phone(".next").tap()

    expect(phone("h1")).to_have_text("Turn 2: Ema")
    shoot(phone, [cards["astronaut"], cards["farmyard"].rotate(180)], 2, "dark cloth")
    expect(phone(".found").first).to_have_text("2 cards. New: 1.")
    phone.page.reload()
    begin(phone, "Z", 2)
    expect(say(phone, "Tractor", card=2)).to_have_attribute("data-status", "accepted")
    phone.page.reload()
    expect(phone("#prompt")).to_contain_text("Anna: you have one try")
    phone.button("Pass").tap()
    phone(".next").tap()

    expect(phone("h1")).to_have_text("Turn 3: Anna")
    again = [
        cards["rocket"].rotate(180),
        cards["cat"].rotate(-90, expand=True),
        cards["coffee"],
        cards["farmyard"],
    ]
    shoot(phone, [*again, cards["astronaut"]], 4, "pale cloth")
    expect(phone(".found").first).to_have_text("5 cards. New: 0.")
    begin(phone, "C", 2)
    expect(say(phone, "One cabbage")).to_have_attribute("data-status", "accepted")
    expect(say(phone, "Two cats")).to_have_attribute("data-status", "accepted")
    expect(phone("#prompt")).to_contain_text("Ema: you have one try")
    phone.button("Pass").tap()
    phone(".next").tap()

    expect(phone("h1")).to_have_text("Turn 4: Ema")
    phone.button("Put a card here").first.tap()
    phone.button("Pick from the deck").tap()
    pond = builtin_deck().card("pond")
    phone.button(f"{pond.number} {pond.title['en']}").tap()
    phone.button("Done: 2 cards").tap()
    begin(phone, "Z", 4)
    for claim in ("1 duck", "2 coffee", "3 tractor"):
        expect(say(phone, claim)).to_have_attribute("data-status", "accepted")
    expect(phone("#prompt")).to_contain_text("Anna: you have one try")
    phone.button("Pass").tap()
    phone(".next").tap()
    expect(phone(".winner h1")).to_have_text("Ema wins!")
    expect(phone(".winner")).to_contain_text("Handicap for Ema: one card fewer and no letter.")


def test_a_photograph_of_several_cards_becomes_a_deck(serve, visit, cards):
    phone = visit(serve().url + "/#decks=", device=PHONE)
    shoot(phone, [cards["cat"], cards["coffee"], cards["rocket"]], 1, where=".cutter input")
    phone.button("Add 3 cards").tap()
    expect(phone(".deck-cards li")).to_have_count(3)
    expect(phone(".upload progress")).to_have_count(0)
    shoot(phone, [cards["rocket"].rotate(180), cards["astronaut"]], 2, where=".cutter input")
    phone.button("Add 1 card").tap()
    expect(phone(".deck-cards li")).to_have_count(4)


def test_the_host_gives_a_guest_a_handicap_in_the_lobby(visit, http):
    host = visit(f"{http.url}/#new=phones", device=PHONE)
    host.field("Your name").fill("Dad")
    host.button("Invite players").tap()
    guest = visit(host(".invitation input").input_value(), device=PHONE)
    guest.field("Your name").fill("Ema")
    guest.button("Join the game").tap()
    host.button("Handicaps: Ema").tap()
    host.page.get_by_label("Forgiving spelling").check()
    host.check_screen()
    host.button("Done").tap()
    expect(guest(".seats li").nth(1)).to_contain_text("forgiving spelling")
    expect(guest.button("Handicaps: Ema")).to_have_count(0)
    host.check_screen()

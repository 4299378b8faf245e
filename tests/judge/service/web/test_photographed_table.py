"""The photograph as the table, on a phone: simulated scenes, the real cutter and the real judge."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect
from skimage import data

from cards import builtin_deck
from evaluation.scenes import photograph
from tests.judge.service.web.test_library import confirm
from tests.judge.service.web.test_referee import begin, check, say, shoot, touch_corners
from tests.judge.service.web.visitor import PHONE

# A finger on the page, or the keyboard's key that sends a word. Spelling the word is not counted.
COUNT_TAPS = """
window.taps = 0;
addEventListener("pointerdown", () => taps++, true);
addEventListener("keydown", ({ key }) => key === "Enter" && taps++, true);
"""
ON_THE_SHELF = """async () => {
  const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await answer(indexedDB.open("wordjudge.v1"));
  const kept = await answer(database.transaction("tables").objectStore("tables").getAll());
  const photos = kept.flatMap(({ value }) => [value.laid.photo, value.draft?.photo]).filter(Boolean);
  return Promise.all(photos.map(({ file }) => file.text()));
}"""
CAMERA = "Anna's own phone"


@pytest.fixture(scope="module")
def own():
    names = {"cat": "chelsea", "coffee": "coffee", "rocket": "rocket", "astronaut": "astronaut"}
    return {thing: Image.fromarray(getattr(data, name)()) for thing, name in names.items()}


def sit_down(visit, http, players=("Anna", "Ema"), length=20):
    phone = visit(http.url, device=PHONE)
    setup = {"length": length, "names": players}
    phone.page.evaluate("setup => localStorage.setItem('wordjudge.v1.setup', JSON.stringify(setup))", setup)
    phone('[data-mode="table"]').tap()
    phone.button("Start the game").tap()
    expect(phone(".laying")).to_be_visible()
    return phone


def from_a_camera(scene):
    notes = Image.Exif()
    notes[0x0110] = CAMERA
    file = io.BytesIO()
    Image.open(io.BytesIO(scene.jpeg)).save(file, "JPEG", quality=92, exif=notes)
    return {"name": "IMG_2.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}


def photograph_with(phone, button, scene):
    with phone.page.expect_file_chooser() as chooser:
        phone(f"{button} label").first.tap()
    assert chooser.value.element.get_attribute("capture") == "environment"
    chooser.value.set_files(from_a_camera(scene))


def touch(phone, corners):
    """Taps the screen where the photograph shows the card with these corners, with no scrolling."""
    expect(phone(".backdrop img")).to_have_js_property("complete", True)
    box = phone(".backdrop").bounding_box()
    x, y = corners.mean(axis=0)
    phone.page.touchscreen.tap(box["x"] + x * box["width"], box["y"] + y * box["height"])


def name(phone, corners, word):
    before = phone(".feed .verdict").count()
    touch(phone, corners)
    expect(phone(".entry input")).to_be_focused()
    phone.page.keyboard.insert_text(word)
    phone.page.keyboard.press("Enter")
    return phone.verdict_on(word, before)


def look(phone, path):
    phone.page.screenshot(path=path)
    phone.check_screen()
    named = phone("[aria-label], [alt], [title]").evaluate_all(
        "all => all.map(e => `${e.ariaLabel} ${e.alt} ${e.title}`)"
    )
    assert not re.search("[0-9a-f]{12}", " ".join([phone("body").inner_text(), *named]))


def test_from_sixteen_cards_round_a_board_to_a_winner_with_an_appeal(serve, visit, own, tmp_path):
    printed = [card.image() for card in builtin_deck().cards[1:16]]
    farm = builtin_deck().card("farmyard").image()
    board = {"board": True, "shape": (80, 120), "table": "wood", "border": True, "pieces": False}
    first = photograph([own["cat"], *printed[:5], own["coffee"], *printed[5:13], farm], 3, **board)
    second = photograph([own["rocket"], *printed[:5], own["astronaut"], *printed[5:14]], 4, **board)
    phone = sit_down(visit, serve(), players=["Anna", "Ema", "Ben"], length=5)
    photograph_with(phone, ".sources", first)
    expect(phone(".found")).to_contain_text("16 cards.")
    look(phone, tmp_path / "checking.png")

    # One whole turn: from a photographed table to the next photographed table.
    phone.page.evaluate(COUNT_TAPS)
    begin(phone, "C", 3)
    for place, word in ((0, "cat"), (6, "coffee"), (15, "cow")):
        expect(name(phone, first.corners[place], word)).to_have_attribute("data-status", "accepted")
    expect(phone('.card[data-state="taken"] .ribbon')).to_have_count(3)
    look(phone, tmp_path / "playing.png")
    photograph_with(phone, ".onward", second)
    expect(phone("h1")).to_have_text("Turn 2: Ema")
    expect(phone(".found")).to_contain_text("16 cards.")
    assert phone.page.evaluate("taps") == 9
    expect(phone(".moved")).to_contain_text("Anna moves 3 squares")
    photos = phone.page.evaluate(ON_THE_SHELF)
    assert len(photos) == 2
    assert not any(CAMERA in photo for photo in photos)

    begin(phone, "R", "star")
    phone(".buzzer").first.tap()
    refused = name(phone, second.corners[6], "rhinoceros")
    expect(refused).to_have_attribute("data-status", "refused")
    phone(".dock").get_by_role("button", name="Show where: rhinoceros").tap()
    phone("dialog .pointing").tap()
    look(phone, tmp_path / "appeal.png")
    phone.button("Look here").tap()
    expect(phone(".appeal")).to_contain_text("Appeal lost")
    phone(".buzzer").first.tap()
    expect(name(phone, second.corners[0], "rocket")).to_have_attribute("data-status", "accepted")
    phone.button("We all pass").tap()
    phone(".next").tap()

    begin(phone, "A", 2)
    phone.button("Pass").tap()
    expect(phone("#prompt")).to_contain_text("Ben: you have one try")
    phone.button("Pass").tap()
    expect(phone("#prompt")).to_contain_text("Anna: you have one try")
    expect(name(phone, second.corners[6], "astronaut")).to_have_attribute("data-status", "accepted")
    expect(phone(".onward")).to_be_hidden()
    phone.button("See who won").tap()
    expect(phone(".winner h1")).to_have_text("Anna wins!")
    look(phone, tmp_path / "winner.png")
    assert phone.page.evaluate(ON_THE_SHELF) == []


def test_checking_survives_a_reload_and_a_language_and_its_mistakes_can_be_mended(
    serve, visit, own, tmp_path
):
    phone = sit_down(visit, serve())
    expect(phone(".sources input[capture]")).to_have_count(1)
    expect(phone(".sources input:not([capture])")).to_have_count(1)
    scene = shoot(phone, list(own.values()), 1, where=".sources input:not([capture])")
    expect(phone(".found")).to_have_text("4 cards. New: 4.")
    check(phone, 4, "Remove")
    expect(phone(".found")).to_have_text("3 cards. New: 3.")
    phone.page.reload()
    phone.button("SK, Slovenčina").tap()
    expect(phone(".found")).to_have_text("3 karty. Nové: 3.")
    phone.button("EN, English").tap()

    phone.button("Add").tap()
    phone.button("Mark a missed card").tap()
    touch_corners(phone, scene.corners[0])
    expect(phone("dialog")).to_contain_text("That is card 1, which is on the table already.")
    for _ in range(4):
        phone.button("Undo").tap()
    touch_corners(phone, scene.corners[3])
    look(phone, tmp_path / "corners.png")
    phone.button("Add the card").tap()
    expect(phone(".found")).to_have_text("4 cards. New: 4.")

    phone.button("Add").tap()
    shoot(phone, [own["coffee"], own["rocket"]], 2, "dark cloth", where="dialog input")
    expect(phone(".laying .hint")).to_contain_text("Card 2 seems to be here twice, and counts once.")
    expect(phone(".found")).to_contain_text("4 cards.")
    phone.button("Check card 2").last.tap()
    expect(phone(".compared img")).to_have_count(2)
    look(phone, tmp_path / "twice.png")
    phone.button("That is not the same card").tap()
    expect(phone(".found")).to_have_text("5 cards. New: 1.")
    begin(phone, "C", 2)
    assert len(set(phone.free_cards.values())) == 5
    expect(phone(".credit")).to_be_empty()
    look(phone, tmp_path / "playing.png")

    # Even when the cut-out is gone, the photograph has the card.
    phone.button("Change the cards or the roll").tap()
    check(phone, 1, "That is not the same card")
    expect(phone(".found")).to_have_text("5 cards. New: 1.")
    phone.button("Keep the earlier cards").tap()
    expect(phone(".checked-cards [data-new]")).to_have_count(0)


def test_gaps_are_filled_without_a_photograph_and_only_its_own_device_has_that(serve, visit, own, tmp_path):
    http = serve()
    phone = sit_down(visit, http)
    scene = shoot(phone, [own["cat"], own["coffee"], own["rocket"]], 1)
    begin(phone, "C", 2)
    name(phone, scene.corners[0], "cat")
    name(phone, scene.corners[1], "coffee")
    phone.button("Pass").tap()
    phone.button("Go on without a photograph").tap()
    expect(phone.button("Put a card here")).to_have_count(2)
    phone.button("Put a card here").last.tap()
    phone.button("Pick from the deck").tap()
    farm = builtin_deck().card("farmyard")
    phone.button(f"{farm.number} {farm.title['en']}").tap()
    phone.button("Done: 1 card").tap()
    begin(phone, "T", 2)
    phone.page.reload()
    expect(phone(".gap")).to_have_count(1)
    expect(name(phone, scene.corners[1], "tractor")).to_have_attribute("data-status", "accepted")
    expect(phone(".credit")).to_contain_text("OpenMoji")
    look(phone, tmp_path / "filled.png")

    (seat,) = phone.page.evaluate("JSON.parse(localStorage['wordjudge.v1.seats'])")
    link = http.get(f"/v1/games/{seat['id']}", params={"token": seat["token"]}).json()["join_url"]
    guest = visit(link, device=PHONE)
    expect(guest("[data-placed] .card")).to_have_count(2)
    expect(guest(".backdrop img, [data-in-photo]")).to_have_count(0)
    look(guest, tmp_path / "guest.png")

    phone(".logo").tap()
    phone.button("Discard: Anna and Ema").tap()
    phone("dialog").get_by_role("button", name="Discard").tap()
    expect(phone(".resumable")).to_be_hidden()
    assert phone.page.evaluate(ON_THE_SHELF) == []


def test_the_photograph_goes_when_its_cards_are_erased_elsewhere_or_forgotten_here(serve, visit, own):
    http = serve()
    phone = sit_down(visit, http)
    shoot(phone, [own["cat"], own["coffee"]], 1)
    begin(phone, "C", 2)
    expect(phone("[data-in-photo]")).to_have_count(2)
    picture = http.get("/v1/pictures").json()["pictures"][0]["id"]
    http.delete(f"/v1/pictures/{picture}", params={"force": True}).raise_for_status()
    phone.page.reload()
    expect(phone('.card img[src$="blank.svg"]')).to_have_js_property("naturalWidth", 448)
    expect(phone(".backdrop img, [data-in-photo]")).to_have_count(0)
    assert phone.page.evaluate(ON_THE_SHELF) == []

    phone.button("Change the cards or the roll").tap()
    shoot(phone, [own["cat"], own["coffee"]], 1)
    expect(phone(".found")).to_have_text("2 cards. New: 1.")
    begin(phone, "C", 2)
    expect(phone("[data-in-photo]")).to_have_count(2)
    phone.page.goto(f"{http.url}/#pictures=")
    phone.button("Forget the photographed cards").tap()
    confirm(phone, "Erase for good")
    expect(phone("[data-picture]")).to_have_count(0)
    assert phone.page.evaluate(ON_THE_SHELF) == []


def test_after_a_slip_dictation_replaces_the_word_and_names_its_own_card(serve, visit, own):
    phone = sit_down(visit, serve())
    shoot(phone, [own["rocket"], own["astronaut"], own["cat"]], 1)
    begin(phone, "C", 2)
    expect(say(phone, "rocket", card=1)).to_have_attribute("data-status", "slip")
    expect(phone(".entry input")).to_have_value("rocket")
    phone(".entry input").tap()
    phone.page.keyboard.insert_text("Three cat.")
    phone.page.keyboard.press("Enter")
    expect(phone('.card[data-state="taken"] .number')).to_have_text("3")


def test_a_card_is_turned_while_checking_and_in_the_game_and_stays_the_same_card(serve, visit, own):
    def is_wide(picture, wanted):
        phone.page.wait_for_function(
            """([selector, wanted]) => {
              const { naturalWidth, naturalHeight, dataset } = document.querySelector(selector) ?? {};
              return naturalWidth && !("waiting" in dataset) && naturalWidth > naturalHeight === wanted;
            }""",
            arg=[picture, wanted],
        )

    phone = sit_down(visit, serve())
    tall = {"shape": (80, 120), "table": "wood", "border": True, "turned": False, "pieces": False}
    scene = photograph([own["astronaut"], own["cat"], own["rocket"]], 1, **tall)
    photograph_with(phone, ".sources", scene)
    is_wide(".checked-cards img", False)
    phone.button("Turn card 1").tap()
    is_wide(".checked-cards img", True)
    begin(phone, "A", 2)
    cards = phone.free_cards
    touch(phone, scene.corners[0])
    phone(".preview").tap()
    is_wide(".zoomed", True)
    for _ in range(3):
        phone.button("Turn").tap()
    is_wide(".zoomed", False)
    phone.page.wait_for_timeout(1000)
    is_wide(".preview img", False)
    phone.button("Close").tap()
    phone.page.keyboard.press("Escape")
    phone.button("Change the cards or the roll").tap()
    is_wide(".checked-cards img", False)
    phone.button("Turn card 1").tap()
    is_wide(".checked-cards img", True)
    begin(phone, "A", 2)
    assert phone.free_cards == cards


def test_a_photograph_that_did_not_arrive_need_not_be_taken_again(serve, visit, own):
    phone = sit_down(visit, serve())
    phone.context.set_offline(True)
    shoot(phone, [own["cat"], own["coffee"]], 1)
    expect(phone(".tools .problem")).to_contain_text("cannot be reached")
    phone.context.set_offline(False)
    phone.button("Try again").tap()
    expect(phone(".found")).to_have_text("2 cards. New: 2.")


def test_the_latest_verdict_shows_once(serve, visit, own, tmp_path):
    phone = sit_down(visit, serve())
    scene = shoot(phone, [own["cat"], own["coffee"]], 1)
    begin(phone, "C", 2)
    expect(name(phone, scene.corners[0], "cat")).to_have_attribute("data-status", "accepted")
    phone.page.screenshot(path=tmp_path / "verdict.png")
    expect(phone(".verdict:visible")).to_have_count(1)
    touch(phone, scene.corners[1])
    expect(phone(".feed .verdict")).to_be_visible()
    expect(phone(".verdict:visible")).to_have_count(1)

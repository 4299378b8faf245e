"""A picture is itself wherever it goes: in decks, games, units and rulings, and at a real table."""

import io

from PIL import Image
from playwright.sync_api import expect

from cards.deck import digest
from tests.judge.service.conftest import drawing
from tests.judge.service.routes.test_pictures import DISCS, holding, home, judged, put, rule, uses  # noqa: F401
from tests.judge.service.tables import ServedFake, bearer, ok
from tests.judge.service.web.conftest import look
from tests.judge.service.web.test_decks import file
from tests.judge.service.web.test_referee import cards, shoot  # noqa: F401
from tests.judge.service.web.visitor import PHONE

MIDDLE = """async (image) => {
  await image.decode();
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.drawImage(image, -image.naturalWidth / 2, -image.naturalHeight / 2);
  return [...pen.getImageData(0, 0, 1, 1).data];
}"""


def colour_of(image):
    """The strongest channel in the middle of a picture, once it is there."""
    image.scroll_into_view_if_needed()
    expect(image).not_to_have_attribute("data-waiting", "")
    expect(image).not_to_have_js_property("naturalWidth", 0)
    *channels, _opacity = image.evaluate(MIDDLE)
    return ("red", "green", "blue")[channels.index(max(channels))]


def remove_card(host, card):
    host(f'[data-card="{card}"]').click()
    host.button("Remove the picture").click()
    host.button("Remove").click()
    expect(host(f'[data-card="{card}"]')).to_have_count(0)


def confirm(host, label):
    """A dialog takes no tap in its first moment."""
    expect(host.button(label)).to_be_visible()
    host.page.wait_for_timeout(450)
    host.button(label).click()
    expect(host("dialog")).to_have_count(0)


def delete_deck(host, name):
    host.page.goto(f"{host.first_address.split('#')[0]}#deck={name}")
    host.button("Delete the deck").click()
    host.button("Delete for good").click()
    expect(host("h1")).to_have_text("Your own pictures")


def test_a_game_and_its_rulings_outlast_a_removed_card_and_a_new_name(serve, visit):
    http = serve()
    put(http)
    options = {"deck": "pets", "table_size": 6, "players": ["Ema", "Ben"], "seed": 2}  # Not a shared round.
    game = ok(http.post("/v1/games", json=options))
    table = {card["id"] for card in game["state"]["table"]["cards"]}
    off_table = next(name[:-4] for name in DISCS if name[:-4] not in table)
    rule(http, "violin", deck="pets", card=off_table)
    host = visit(f"{http.url}/#deck=pets")
    remove_card(host, off_table)
    host.button("Name the deck").click()
    host.field("Name").fill("Ema's pictures 2025/26")
    host.button("Save").click()
    expect(host("h1")).to_have_text("Ema's pictures 2025/26")
    expect(host("[data-card]")).to_have_count(7)

    guest = visit(game["join_url"])
    expect(guest(".card")).to_have_count(6)
    move = {"type": "pass", "pawn": game["state"]["table"]["to_move"][0]}
    ok(http.post(f"/v1/games/{game['id']}/moves", json=move, headers=bearer(game["token"])))
    expect(guest("#prompt")).to_contain_text("one try")
    host.page.goto(f"{http.url}/#rulings=")
    expect(host(".rulings li")).to_contain_text("Ema's pictures 2025/26")
    expect(host(".rulings img")).to_have_js_property("naturalWidth", 96)


def test_another_file_of_the_same_name_changes_no_game_and_no_unit(serve, visit):
    http = serve()
    put(http, {"image.jpg": drawing("red", "JPEG"), **dict(list(DISCS.items())[:5])})
    rule(http, "violin", deck="pets", card="image")
    unit = {"title": "Pets", "words": [{"targets": {"en": ["dog"]}, "deck": "pets", "card": "image"}]}
    ok(http.put("/v1/units/5e1f07c2", json=unit))
    options = {
        "deck": "pets",
        "language": "en",
        "players": ["Ema"],
        "solo": True,
        "handicaps": {"Ema": ["no_letter"]},
    }
    game = ok(http.post("/v1/games", json=options))
    host = visit(f"{http.url}/#deck=pets", key=http.key)
    remove_card(host, "image")
    host("input[type=file][multiple]").set_input_files([file("image.jpg", drawing("green", "JPEG"))])
    assert colour_of(host('[data-card="image"] img')) == "green"
    assert judged(http, "violin", deck="pets", card="image")[0] == "reject"

    guest = visit(game["join_url"])
    assert colour_of(guest('.card[data-card="image"] img')) == "red"
    claim = {"type": "claim", "card": "image", "word": "violin"}
    ok(http.post(f"/v1/games/{game['id']}/moves", json=claim, headers=bearer(game["token"])))
    expect(guest.verdict_on("violin")).to_have_attribute("data-status", "accepted")
    host.page.goto(f"{http.url}/#unit=5e1f07c2")
    expect(host(".quiz-unit img")).to_have_js_property("naturalWidth", 96)
    assert colour_of(host(".quiz-unit img")) == "red"


def test_a_units_pictures_are_in_no_deck_that_could_be_deleted(serve, visit):
    http = serve()
    teacher = visit(f"{http.url}/#unit=new", key=http.key)
    teacher.field("Name of the unit").fill("Toys")
    teacher("input[type=file][multiple]").set_input_files([file("image.jpg", drawing("red"))])
    expect(teacher.field("Right answers")).not_to_have_value("")
    teacher.button("Save the unit").click()
    expect(teacher.button("Open the quiz")).to_be_visible()
    assert [deck["name"] for deck in ok(http.get("/v1/decks"))["decks"]] == ["default"]

    put(http, {"image.png": drawing("red")}, "units")
    delete_deck(teacher, "units")
    quiz = ok(http.post("/v1/quizzes", json={"unit": "Toys", "language": "en"}))
    pupil = visit(quiz["join_url"], device=PHONE)
    pupil("form input").first.fill("Ema")
    pupil("form .primary").tap()
    expect(pupil('main img[src^="blob:"]').first).to_have_js_property("naturalWidth", 96)


def test_cards_that_were_refereed_with_and_then_cut_into_a_deck_are_the_same_cards(serve, visit, cards):  # noqa: F811
    http = serve()
    own = [cards[name] for name in ("cat", "coffee", "rocket")]
    phone = visit(f"{http.url}/#new=table", device=PHONE)
    phone.field("Player 1").fill("Anna")
    phone.field("Player 2").fill("Ema")
    phone.button("Start the game").tap()
    expect(phone("h1")).to_contain_text("Turn 1")
    shoot(phone, own, 1)
    phone.button("C").tap()
    phone.button("Die: 2").tap()
    expect(phone(".status .tile")).to_have_text("C")
    photographed = set(uses(http))
    for picture in photographed:
        rule(http, "violin", picture={"id": picture})
        ok(http.patch(f"/v1/pictures/{picture}/words", json={"language": "en", "accept": ["drum"]}))

    phone.page.goto(f"{http.url}/#decks=")
    shoot(phone, own[::-1], 2, "dark cloth", ".cutter input")
    phone.button("Add 3 cards").tap()
    expect(phone("[data-card]")).to_have_count(3)
    deck = ok(http.get("/v1/decks/My pictures/cards"))["cards"]
    assert {card["fingerprint"] for card in deck} == photographed
    for word in ("violin", "drum"):
        assert [judged(http, word, deck="My pictures", card=card["id"])[0] for card in deck] == ["accept"] * 3
    phone.page.goto(f"{http.url}/#pictures=")
    expect(phone("[data-picture]")).to_have_count(3)


def test_forgotten_cards_and_an_unused_deck_leave_no_copy_and_no_guest_sees_them(serve, visit, home):  # noqa: F811
    def noise():
        Image.effect_noise((200, 200), 60).save(content := io.BytesIO(), "JPEG")
        return content.getvalue()

    http = serve(ServedFake())
    put(http, {"secret.jpg": noise()})
    card = ok(http.post("/v1/photos/cards", content=noise()))["id"]
    stored = [each.card.file_content() for each in http.app.state.service.library("household").all()]
    pieces = [
        content[start : start + 32] for content in stored for start in range(700, len(content) - 32, 999)
    ]
    game = ok(http.post("/v1/games", json={"referee": True}))
    for move in ({"type": "lay", "cards": [card, "farmyard"]}, {"type": "roll"}):
        ok(http.post(f"/v1/games/{game['id']}/moves", json=move))
    guest = visit(game["join_url"], device=PHONE)
    expect(guest(f'[data-card="{card}"] img')).not_to_have_js_property("naturalWidth", 0)
    address = guest(f'[data-card="{card}"] img').evaluate("image => image.src")
    assert holding(home, *pieces)

    host = visit(f"{http.url}/#pictures=")
    host.button("Forget the photographed cards").click()
    confirm(host, "Erase for good")
    expect(host("[data-picture]")).to_have_count(1)
    delete_deck(host, "pets")
    assert holding(home, *pieces) == []
    assert list((home / "temporary").glob("wordjudge-*")) == []
    assert guest.page.evaluate("async (address) => (await fetch(address)).status", address) == 404
    guest.page.reload()
    expect(guest(".card")).to_have_count(2)
    expect(guest(f'[data-card="{card}"] img')).to_have_js_property("naturalWidth", 448)


def test_one_screen_turns_corrects_merges_and_erases_on_a_phone(serve, visit, cards, tmp_path):  # noqa: F811
    http = serve()
    files = {}
    for name, picture in (
        ("cat", cards["cat"].rotate(90, expand=True)),
        ("Micka", cards["cat"]),
        ("cup", cards["coffee"]),
    ):
        picture.save(content := io.BytesIO(), "JPEG")
        files[f"{name}.jpg"] = content.getvalue()
    cat, twin, cup = map(digest, files.values())
    put(http, files, "Ema's pictures")
    rule(http, "violin", picture={"id": twin})
    phone = visit(f"{http.url}/#decks=", device=PHONE)
    phone.page.get_by_role("link", name="All your pictures").tap()
    expect(phone(".library img:not([data-waiting])")).to_have_count(3)
    look(phone, tmp_path / "library.png")

    phone(f'[data-picture="{cat}"]').tap()
    expect(phone("dialog img")).to_have_js_property("naturalHeight", 448)
    phone.button("Turn the picture").tap()
    expect(phone("dialog img")).to_have_js_property("naturalWidth", 448)
    look(phone, tmp_path / "picture.png")
    phone.button("Correct words").tap()
    phone.field("What else is there?").fill("drum")
    phone.button("Save").tap()
    expect(phone("dialog")).to_have_count(0)

    phone(f'[data-picture="{twin}"]').tap()
    phone.button("It is here twice").tap()
    look(phone, tmp_path / "twin.png")
    phone(f'[data-picture="{cat}"]').tap()
    look(phone, tmp_path / "merge.png")
    confirm(phone, "Merge them")
    assert [judged(http, word, deck="Ema's pictures", card="cat")[0] for word in ("violin", "drum")] == [
        "accept"
    ] * 2

    phone(f'[data-picture="{cup}"]').tap()
    phone.button("Erase").tap()
    expect(phone("dialog .advice")).to_contain_text("the deck “Ema's pictures”")
    look(phone, tmp_path / "erase.png")
    confirm(phone, "Erase for good")
    expect(phone("[data-picture]")).to_have_count(1)
    assert uses(http) == {cat: ["deck", "ruling"]}

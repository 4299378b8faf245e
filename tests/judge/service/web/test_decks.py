import io
import re
import threading

import pillow_heif
import pytest
from playwright.sync_api import expect

from cards import builtin_deck
from judge.decks.describing import Describer
from judge.decks.names import give_name
from judge.store import HOUSEHOLD
from tests.judge.service.conftest import drawing, wait_until
from tests.judge.service.web.conftest import look
from tests.judge.service.web.visitor import DESKTOP, PHONE
from tests.judge.vision import WORDS, endpoint

SCENES = ["safari", "farmyard", "birthday", "castle", "pond", "bakery"]


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def photo(scene):
    builtin_deck().card(scene).image().save(content := io.BytesIO(), "JPEG")
    return file(f"{scene}.jpg", content.getvalue())


def test_a_host_uploads_pictures_corrects_the_judge_names_the_deck_and_plays(serve, visit, tmp_path):
    http = serve(keys={"secret": HOUSEHOLD})
    http.headers["Authorization"] = "Bearer secret"
    host = visit(f"{http.url}/#key=secret")
    host.page.get_by_role("link", name="Your own pictures").click()
    expect(host("h1")).to_have_text("Your own pictures")
    look(host, tmp_path / "decks.png")
    strays = [
        file("notes.txt", b"no picture"),
        file("safari.HEIC", b"twin"),
        photo("pond") | {"name": "copy.jpg"},
    ]
    host("input[type=file][multiple]").set_input_files([*map(photo, SCENES[:5]), *strays])
    expect(host("main")).to_contain_text("add 1 more")
    expect(host(".upload li")).to_contain_text(["'notes.txt' is not a picture", "safari.HEIC", "copy.jpg"])
    host("input[type=file][multiple]").set_input_files([photo(SCENES[5])])

    expect(host.button("Describe the pictures")).to_be_hidden()
    safari = host('[data-card="safari"]')
    expect(safari).to_contain_text("giraffe")
    safari.click()
    host.button("Not there: giraffe").click()
    host.field("What else is there?").fill("Violin")
    look(host, tmp_path / "correcting.png")
    host.button("Save").click()
    expect(safari).to_contain_text("violin")
    expect(safari).not_to_contain_text("giraffe")

    host.button("Name the deck").click()
    host.field("Name").fill("..")
    host.button("Save").click()
    expect(host("dialog .problem")).to_contain_text("one line")
    host.field("Name").fill("Náš výlet")
    host.button("Save").click()
    expect(host("h1")).to_have_text("Náš výlet")
    expect(host('[data-state="looking"]')).to_have_count(0)
    look(host, tmp_path / "deck.png")
    question = {"deck": "Náš výlet", "card": "safari", "word": "husle", "language": "sk"}
    assert http.post("/v1/judge", json=question).json()["verdict"] == "accept"

    host('a[href="#new=computer"]').click()
    host("form .primary").click()
    expect(host(".card")).to_have_count(6)
    assert set(host(".card").evaluate_all("cards => cards.map(card => card.dataset.card)")) == set(SCENES)


def test_an_upload_on_a_phone_outlasts_a_lost_answer_and_a_change_of_language(serve, visit, tmp_path):
    http = serve()
    host = visit(f"{http.url}/#decks=", locale="sk-SK", device=PHONE)
    held = []

    def lose_the_first_answer(route):
        if not held:
            route.fetch()
        held.append(route)
        if len(held) == 1:
            route.abort()

    host.page.route("**/cards?name=*", lose_the_first_answer, times=2)
    host("input[type=file][multiple]").set_input_files(
        [file("image.jpg", drawing(colour)) for colour in ("red", "blue")]
    )
    expect(host(".upload")).to_contain_text("Odosielam obrázok 1 z 2")
    look(host, tmp_path / "sending.png")
    host.button("EN, English").click()
    expect(host(".upload")).to_contain_text("Sending picture 1 of 2")
    wait_until(lambda: host.page.wait_for_timeout(20) or len(held) == 2, 60)
    held[1].continue_()
    expect(host(".upload progress")).to_have_count(0)
    expect(host(".deck-cards li")).to_have_count(2)
    expect(host(".upload")).to_be_empty()
    expect(host('[data-state="looking"]')).to_have_count(0)
    look(host, tmp_path / "phone.png")

    host('[data-card="image"]').click()
    host.button("Remove the picture").dblclick()
    expect(host(".deck-cards li")).to_have_count(2)
    look(host, tmp_path / "removing.png")
    host.button("Remove").click()
    expect(host(".deck-cards li")).to_have_count(1)
    host.button("Delete the deck").click()
    host.button("Delete for good").click()
    expect(host(".deck-rows li")).to_have_count(1)


@pytest.fixture
def describing(serve):
    """A service with a vision model and a deck of three pictures."""
    with endpoint() as model:
        http = serve(keys={"secret": HOUSEHOLD}, describer=Describer.at(model.address, "small"))
        http.headers["Authorization"] = "Bearer secret"
        for scene in SCENES[:3]:
            http.post("/v1/decks/trip/cards", params={"name": scene}, content=photo(scene)["buffer"])
        yield http, model


def open_trip(visit, http, **options):
    host = visit(f"{http.url}/#key=secret", **options)
    expect(host('a[href="#decks="]')).to_be_visible()
    host.page.goto(f"{http.url}/#deck=trip")
    return host


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_deck_is_described_after_saying_where_and_goes_on_after_a_fault(
    describing, visit, tmp_path, device
):
    http, model = describing
    may_answer = threading.Event()
    model.replies += [lambda _: may_answer.wait(120) and f"{WORDS}, xqzt", 401]
    host = open_trip(visit, http, device=device)

    def agree(button, send):
        host.button(button).dblclick()
        expect(host("dialog")).to_contain_text(model.address)
        look(host, tmp_path / f"{send}.png")
        asked = len(model.asked)
        host.button(send).dblclick()
        expect(host("dialog")).to_have_count(0)
        return asked

    assert agree("Describe the pictures", "Send the pictures") == 0
    expect(host(".describing")).to_contain_text("Describing picture 1 of 3")
    host.button("SK, Slovenčina").click()
    expect(host(".describing")).to_contain_text("Opisujem obrázok 1 z 3")
    look(host, tmp_path / "progress.png")
    may_answer.set()
    expect(host(".describing li")).to_contain_text(["HTTP 401", "1 slovo som vynechal"])
    expect(host(".describing")).to_contain_text("k 2 obrázkom")
    look(host, tmp_path / "fault.png")

    host.page.reload()
    assert agree("Opísať obrázky", "Odoslať obrázky") == 2
    expect(host(".describing")).to_contain_text("Všetky obrázky sú opísané")
    expect(host('[data-card="birthday"]')).to_contain_text("husle")
    assert len(model.asked) == 4


def test_stopping_sends_no_further_picture(describing, visit):
    http, model = describing
    may_answer = threading.Event()
    model.replies.append(lambda _: may_answer.wait(120) and WORDS)
    host = open_trip(visit, http)
    for name in ("Describe the pictures", "Send the pictures"):
        host.button(name).click()
    wait_until(lambda: model.asked)
    host.button("Stop").click()
    expect(host.button("Describe the pictures")).to_be_visible()
    may_answer.set()
    expect(host(".describing")).to_contain_text("of 2 pictures")
    assert len(model.asked) == 1


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_english_things_details_and_themes_are_crossed_out_on_a_slovak_page(
    describing, visit, tmp_path, device
):
    http, model = describing
    http.post("/v1/decks/trip/cards/safari/describe", json={"agreed": model.address})
    host = open_trip(visit, http, locale="sk-SK", device=device)

    def accepted(*words):
        questions = [{"deck": "trip", "card": "safari", "word": word, "language": "en"} for word in words]
        return [http.post("/v1/judge", json=each).json()["verdict"] == "accept" for each in questions]

    assert accepted("violin", "ladder") == [True, True]
    host('[data-card="safari"]').click()
    for name in ("husle", "rebrík", "nostalgia"):
        host.button(f"Nie je tam: {name}").click()
    host.field("Pridať detaily").fill(", ".join(f"vec {number}" for number in range(61)))
    host.button("Uložiť").click()
    expect(host("dialog .submit .problem")).to_contain_text("najviac 60")
    host.field("Pridať detaily").fill("Kľúč")
    host.field("Pridať témy").fill("výlet")
    look(host, tmp_path / "editor.png")
    host.button("Uložiť").click()
    expect(host("dialog")).to_have_count(0)
    words = http.get("/v1/decks/trip/cards/safari/words").json()
    assert (words["labels"], words["details"]) == ({"en": ["pram"]}, {"sk": ["kľúč"], "en": ["envelope"]})
    assert words["themes"] == {"sk": ["výlet"], "en": ["winter"]}
    assert accepted("violin", "ladder", "nostalgia", "pram") == [False, False, False, True]

    host.button("EN, English").click()
    host('[data-card="safari"]').click()
    expect(host.field("Never count (Slovenčina)")).to_have_value(re.compile("husle, rebrík"))
    look(host, tmp_path / "editor-en.png")


def test_a_deck_named_in_the_terminal_can_be_seen_and_not_changed(serve, visit, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "home"))
    (tmp_path / "trip").mkdir()
    (tmp_path / "trip" / "safari.jpg").write_bytes(photo("safari")["buffer"])
    give_name(tmp_path / "trip", "trip")
    host = visit(f"{serve().url}/#decks=")
    host.page.get_by_role("link", name="trip").click()
    expect(host('[data-card="safari"]')).to_contain_text("giraffe")
    expect(host("main button:visible, main input")).to_have_count(0)


def test_rulings_are_listed_found_removed_and_put_back(serve, visit, tmp_path):
    http = serve()
    for word, language, accept in (("violin", "en", True), ("žaba", "sk", False), ("drum", "en", True)):
        http.post(
            "/v1/rulings", json={"card": "farmyard", "word": word, "language": language, "accept": accept}
        )

    def lemmas():
        return {ruling["lemma"] for ruling in http.get("/v1/rulings").json()["rulings"]}

    host = visit(http.url, device=PHONE)
    host.page.get_by_role("link", name="Your rulings").click()
    expect(host(".rulings li")).to_have_count(3)
    host.button("Remove: drum").dblclick()
    expect(host.button("Put back: drum")).to_be_visible()
    assert lemmas() == {"violin", "žaba"}
    look(host, tmp_path / "rulings.png")
    host.button("Put back: drum").click()
    expect(host.button("Put back: drum")).to_be_hidden()
    assert lemmas() == {"violin", "žaba", "drum"}
    host.field("Find a word, card or deck").fill("ZABA")
    expect(host(".rulings .ruled")).to_have_text(["does not count"])


def test_a_live_photo_becomes_a_card_and_its_film_does_not(serve, visit):
    http = serve()
    host = visit(f"{http.url}/#decks=")
    pillow_heif.from_pillow(builtin_deck().card("safari").image(64)).save(heic := io.BytesIO())
    others = [file("IMG_1.MOV", b"film"), file("IMG_1.AAE", b"edits"), file("IMG_1.txt", b"notes")]
    host("input[type=file][multiple]").set_input_files([file("IMG_1.HEIC", heic.getvalue()), *others])
    expect(host(".upload li")).to_contain_text(
        ["2 files that are no pictures", "'IMG_1.txt' is not a picture"]
    )
    expect(host(".upload li")).to_have_count(2)
    expect(host('[data-card="IMG_1"]')).to_be_visible()

import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from PIL import Image

from cards import builtin_deck
from judge.decks.names import forget_name, give_name
from judge.service.decks import ServedDecks
from judge.service.http import limits
from judge.store import HOUSEHOLD, open_database
from tests.judge.service.conftest import drawing, problem, wait_until


class Blind:
    """For tests of a deck's files, in which no picture needs looking at."""

    def prepare(self, cards):
        pass

    def judge(self, question):
        pass


def add(http, content, name="image.jpg", deck="pets", **options):
    return http.post(f"/v1/decks/{deck}/cards", params={"name": name}, content=content, **options)


def ids(http, deck="pets"):
    return [card["id"] for card in http.get(f"/v1/decks/{deck}/cards").json()["cards"]]


def test_a_deck_is_made_card_by_card_on_any_replica(serve, database_url):
    one, two = (serve(Blind(), database_url) for _ in range(2))
    added = [add(http, drawing(colour)) for http, colour in ((one, "red"), (two, "blue"), (one, "red"))]
    assert [(each.status_code, each.json()["id"]) for each in added] == [
        (201, "image"),
        (201, "image-2"),
        (201, "image"),
    ]
    words = {"language": "sk", "title": "=Lopta", "labels": ["Lopta", "kruh, bod"], "targets": ["lopta"]}
    one.patch("/v1/decks/pets/cards/image/words", json=words)
    two.patch(
        "/v1/decks/pets/cards/image/words", json={"language": "en", "accept": ["ball"], "details": ["Rim"]}
    )
    two.patch("/v1/decks/pets/cards/image/words", json={"language": "sk", "themes": ["šport"]})
    one.patch("/v1/decks/pets/cards/image-2/words", json={"language": "en", "title": "Blue"})
    assert two.patch("/v1/decks/pets", json={"name": "Lopty"}).json()["name"] == "Lopty"
    assert one.delete("/v1/decks/Lopty/cards/image-2").status_code == 204
    assert two.get("/v1/decks/Lopty/cards/image/words").json() == {
        "id": "image",
        "title": {"sk": "=Lopta"},
        "labels": {"sk": ["lopta", "kruh", "bod"]},
        "details": {"en": ["rim"]},
        "themes": {"sk": ["šport"]},
        "accept": {"en": ["ball"]},
        "refuse": {},
        "targets": {"sk": ["lopta"]},
    }
    assert (ids(two, "Lopty"), two.get("/v1/decks/Lopty").json()["notes"]) == (["image"], [])
    assert problem(one.get("/v1/decks/pets")) == (404, "unknown_deck")
    two.delete("/v1/decks/Lopty/cards/image")
    assert [deck["name"] for deck in one.get("/v1/decks").json()["decks"]] == ["default"]


def test_a_card_takes_sixty_words_in_each_language_and_nothing_changes_past_that(serve):
    http = serve()
    add(http, drawing())
    path = "/v1/decks/pets/cards/image/words"
    forty = [f"word{number}" for number in range(40)]
    for language in ("en", "sk"):
        full = http.patch(path, json={"language": language, "labels": forty[:20], "details": forty}).json()
    refused = http.patch(path, json={"language": "sk", "themes": ["leto, zima"]})
    assert problem(refused) == (422, "too_many_items")
    assert "remove 2 from 'image' (sk)" in refused.json()["detail"]
    assert http.get(path).json() == full
    assert len(full["details"]["en"]) == len(full["details"]["sk"]) == 40

    picture = {"id": http.post("/v1/pictures", content=drawing()).json()["id"], "details": {"en": forty}}
    question = {"card": "x", "word": "cow", "language": "en", "picture": picture | {"themes": {"en": forty}}}
    assert problem(http.post("/v1/judge", json=question)) == (422, "too_many_items")


def test_pictures_sent_at_once_all_arrive_while_the_deck_is_read(serve):
    http = serve(Blind())
    add(http, drawing("blue"), "first.png")

    def add_and_look(shade):
        added = add(http, drawing((shade * 20, 0, 0)))
        return added.status_code, http.get(
            "/v1/decks/pets/cards/first/image", params={"size": 20 + shade}
        ).status_code

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(add_and_look, range(12), timeout=120)) == {(201, 200)}
    assert len(ids(http)) == 13


def test_a_photograph_is_kept_small_and_without_its_place(serve):
    http = serve(Blind())
    exif = Image.Exif()
    exif[0x010E] = "Main Street 7"
    Image.effect_noise((3000, 2000), 90).save(photo := io.BytesIO(), "JPEG", exif=exif)
    assert len(photo.getvalue()) > limits.BODY_BYTES
    add(http, photo.getvalue(), "../.Our dog.JPG")
    kept = http.app.state.service.decks.deck(HOUSEHOLD, "pets").card("Our dog").file_content()
    assert Image.open(io.BytesIO(kept)).size == (1024, 683)
    assert b"Main Street" not in kept


def test_a_change_that_is_refused_leaves_the_deck_as_it_was(serve, monkeypatch):
    http = serve(Blind())
    add(http, drawing())
    add(http, drawing(), deck="other")
    broken = add(http, b"\xff\xd8 half", "pes.jpg", headers={"Accept-Language": "sk"})
    assert problem(broken) == (422, "bad_picture")
    assert "„pes.jpg“ je poškodený" in broken.text
    assert problem(add(http, drawing(), deck="default")) == (409, "deck_read_only")
    assert problem(http.patch("/v1/decks/pets", json={"name": "other"})) == (409, "deck_name_taken")
    assert problem(http.delete("/v1/decks/pets/cards/nothing")) == (404, "unknown_card")
    monkeypatch.setattr("judge.decks.lists.MOST_CARDS", 1)
    monkeypatch.setattr("judge.decks.lists.MOST_DECKS", 2)
    assert problem(add(http, drawing("blue"))) == (422, "too_many_items")
    assert problem(add(http, drawing(), deck="third")) == (422, "too_many_decks")
    assert ids(http) == ["image"]


def test_words_uploaded_with_a_folder_survive_a_change(serve):
    http = serve(Blind())
    table = "karta;jazyk;uznať\na;sk;" + ", ".join(f"slovo{n}" for n in range(300))
    files = [("a.png", drawing()), ("b.png", drawing("blue")), ("Cards.CSV", table.encode())]
    http.put("/v1/decks/pets", files=[("files", file) for file in files])
    http.patch("/v1/decks/pets/cards/b/words", json={"language": "sk", "labels": ["lopta"]})
    assert len(http.get("/v1/decks/pets/cards/a/words").json()["accept"]["sk"]) == 300


def test_a_correction_changes_what_the_judge_sees_and_says(serve):
    http = serve()
    add(http, builtin_deck().card("safari").png(), "trip.png")

    def sees(language="en"):
        return http.get("/v1/decks/pets/cards/trip/sight", params={"language": language}).json()["things"]

    def accepts(word):
        question = {"deck": "pets", "card": "trip", "word": word, "language": "en"}
        return http.post("/v1/judge", json=question).json()["verdict"] == "accept"

    assert "giraffe" in sees()
    assert not accepts("violin")
    http.patch(
        "/v1/decks/pets/cards/trip/words",
        json={"language": "en", "labels": ["violin"], "refuse": ["giraffe"]},
    )
    assert ("husle" in sees("sk"), "žirafa" in sees("sk")) == (True, False)
    assert (accepts("violin"), accepts("giraffe")) == (True, False)


@pytest.fixture
def named(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "home"))
    folder = tmp_path / "Naše lopty"
    folder.mkdir()
    (folder / "red.png").write_bytes(drawing())
    give_name(folder, "lopty")
    return folder


def test_a_deck_is_served_under_its_short_name(named):
    with closing(open_database()) as database:
        served = ServedDecks(database, lambda *_: None, ["lopty", "default", str(named)])
        served.close()
    assert list(served.shared) == ["default", "lopty", "Naše lopty"]


def test_a_named_folder_is_served_to_the_household_alone(serve, named):
    http = serve(Blind(), keys={"ours": HOUSEHOLD, "theirs": "named:school"})
    for key, names, status in (("ours", ["default", "lopty"], 200), ("theirs", ["default"], 404)):
        http.headers["Authorization"] = f"Bearer {key}"
        assert [deck["name"] for deck in http.get("/v1/decks").json()["decks"]] == names
        assert http.get("/v1/decks/lopty/cards/red/image").status_code == status
    assert problem(http.delete("/v1/decks/lopty")) == (404, "unknown_deck")


def test_a_named_folder_is_served_as_it_is_now_and_never_changed(serve, named):
    http = serve(Blind())
    assert ids(http, "lopty") == ["red"]
    for refused in (add(http, drawing("blue"), deck="lopty"), http.delete("/v1/decks/lopty")):
        assert problem(refused) == (409, "deck_read_only")
    (named / "blue.png").write_bytes(drawing("blue"))
    wait_until(lambda: ids(http, "lopty") == ["blue", "red"], 60)
    (named / "cards.csv").write_text("no table")
    wait_until(lambda: len(http.get("/v1/decks").json()["decks"]) == 1, 60)
    assert "cards.csv" in http.get("/v1/decks/lopty").json()["detail"]
    forget_name("lopty")
    assert problem(http.get("/v1/decks/lopty")) == (404, "unknown_deck")

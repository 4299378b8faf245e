import errno
import io
import sqlite3
import tempfile
import time
from contextlib import closing

import pillow_heif
import pytest
from PIL import Image

from cards import builtin_deck
from cards.deck import digest
from embeddings.cache import VectorCache, _digest
from judge.decks import household_library, load_deck
from judge.decks import library as libraries
from judge.decks.describing import Describer
from judge.decks.names import give_name
from judge.scoring.vectors import VIEWS
from judge.service.client import Client
from judge.store import HOUSEHOLD
from tests.cards.test_metadata import PLACE, photograph
from tests.judge.service.conftest import drawing, problem, wait_until
from tests.judge.service.tables import ServedFake, ok
from tests.judge.vision import endpoint

DISCS = {f"disc{number}.png": drawing((number * 30, 0, 90)) for number in range(8)}


def put(http, files=DISCS, name="pets"):
    return ok(http.put(f"/v1/decks/{name}", files=[("files", file) for file in files.items()]))


def upload(http, content, **query):
    return ok(http.post("/v1/pictures", content=content, params=query))["id"]


def uses(http):
    """By picture."""
    listed = ok(http.get("/v1/pictures"))["pictures"]
    return {each["id"]: [use["kind"] for use in each["uses"]] for each in listed}


def rule(http, word, accept=True, **card):
    ok(http.post("/v1/rulings", json={"word": word, "language": "en", "accept": accept, **card}))


def judged(http, word, **card):
    verdict = ok(http.post("/v1/judge", json={"word": word, "language": "en", **card}))
    return verdict["verdict"], verdict["source"]


def shown(http, path):
    return Image.open(io.BytesIO(http.get(f"{path}/image").raise_for_status().content))


def holding(folder, *secrets):
    """The files below a folder that hold any of these bytes."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return [file.name for file in files if any(secret in file.read_bytes() for secret in secrets)]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The database, the cache and the temporary folder are all below it."""
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path


def test_one_file_is_one_picture_however_it_comes_and_its_metadata_is_never_stored(serve, home):
    http = serve(ServedFake())
    photo = photograph(orientation=6)
    put(http, {"dog.jpg": photo})
    ok(http.post("/v1/decks/other/cards", content=photo))
    assert upload(http, photo) == digest(photo)
    assert uses(http) == {digest(photo): ["deck", "deck"]}
    assert ok(http.get("/v1/decks/other/cards"))["cards"][0]["fingerprint"] == digest(photo)
    assert shown(http, f"/v1/pictures/{digest(photo)}").size == (40, 60)
    assert holding(home, PLACE.encode(), b"Exif") == []


def noted(kind):
    if kind == "SVG":
        svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><desc>{}</desc><circle r="5"/></svg>'
        return svg.format(PLACE).encode()
    pillow_heif.register_heif_opener()
    return photograph(kind, **({"comment": PLACE} if kind == "GIF" else {}))


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF", "TIFF", "AVIF", "HEIF", "SVG"])
def test_no_format_brings_its_notes_in_by_any_way(serve, home, kind):
    http = serve(ServedFake())
    sent = noted(kind)
    assert PLACE.encode() in sent
    for arrive in (
        lambda: put(http, {f"dog.{kind.replace('HEIF', 'HEIC')}": sent}),
        lambda: ok(http.post("/v1/decks/other/cards", content=sent)),
        lambda: ok(http.post("/v1/photos/cards", content=sent)),
        lambda: upload(http, sent),
    ):
        arrive()
        assert holding(home, PLACE.encode()) == []
        http.delete(f"/v1/pictures/{digest(sent)}", params={"force": True}).raise_for_status()


def test_merging_on_and_on_and_back_again_leaves_one_picture(serve):
    http = serve(ServedFake())
    put(http)
    first, second, third, *_ = map(digest, DISCS.values())
    ok(http.patch(f"/v1/pictures/{first}/words", json={"language": "en", "accept": ["drum"]}))
    for old, into in ((first, second), (second, third), (third, first), (third, third)):
        ok(http.post(f"/v1/pictures/{old}/merge", json={"into": into}))
    assert len(uses(http)) == 6
    assert {ok(http.get(f"/v1/pictures/{each}"))["id"] for each in (first, second)} == {third}
    assert ok(http.get("/v1/decks/pets/cards/disc2/words"))["accept"] == {"en": ["drum"]}
    http.delete(f"/v1/pictures/{first}", params={"force": True}).raise_for_status()
    assert [http.get(f"/v1/pictures/{each}/image").status_code for each in (first, second, third)] == [
        404
    ] * 3


def test_an_upload_is_read_described_judged_and_deleted_without_a_card(serve):
    with endpoint() as vision:
        http = serve(describer=Describer.at(vision.address, "seer"))
        farm, pond = (upload(http, builtin_deck().card(scene).png()) for scene in ("farmyard", "pond"))
        agreed = {"agreed": ok(http.get("/v1/decks/default/describing"))["address"]}
        described = ok(http.post(f"/v1/pictures/{pond}/describe", json=agreed))
    assert described["labels"]["en"]
    assert ok(http.post(f"/v1/pictures/{pond}/describe", json=agreed))["labels"] == described["labels"]
    ok(http.patch(f"/v1/pictures/{farm}/words", json={"language": "en", "accept": ["violin"]}))
    table = {
        "pictures": [{"id": pond}, {"id": farm}],
        "cards": ["safari"],
        "word": "violin",
        "language": "en",
    }
    answer = ok(http.post("/v1/judge/table", json=table))
    assert ([each["card"] for each in answer["results"]], answer["best"]) == (["safari", pond, farm], farm)
    assert judged(http, "violin", picture={"id": farm, "accept": {}})[0] == "reject"
    assert problem(http.post("/v1/judge", json={"word": "cow", "language": "en"})) == (422, "invalid_request")
    assert http.delete(f"/v1/pictures/{farm}").status_code == 204
    assert problem(http.get(f"/v1/pictures/{farm}")) == (404, "unknown_picture")


def test_a_turned_picture_is_judged_as_turned_and_keeps_its_rulings_and_number(serve):
    http = serve()
    upright = builtin_deck().card("farmyard").image()
    files = {}
    for name, picture in (("up.png", upright), ("7.png", upright.rotate(180))):
        picture.save(file := io.BytesIO(), "PNG")
        files[name] = file.getvalue()
    put(http, files)
    rule(http, "violin", deck="pets", card=7)
    exported = ok(http.get("/v1/rulings"))

    def chance(card):
        question = {"deck": "pets", "card": card, "word": "tractor", "language": "en", "point": [0.3, 0.7]}
        return ok(http.post("/v1/judge", json=question))["probability"]

    assert chance(7) != chance("up")
    path = f"/v1/pictures/{digest(files['7.png'])}"
    before = http.get(f"{path}/image").headers["ETag"]
    assert [ok(http.patch(path, json={"turns": 2}))["turns"] for _ in range(2)] == [2, 2]
    assert http.get(f"{path}/image", headers={"If-None-Match": before}).status_code == 200
    assert shown(http, "/v1/decks/pets/cards/7").tobytes() == upright.tobytes()
    assert chance(7) == chance("up")
    assert judged(http, "violin", deck="pets", card=7) == ("accept", "human")
    assert ok(http.get("/v1/rulings")) == exported


def test_merged_pictures_share_words_rulings_and_places(serve, database_url):
    http = serve(database_url=database_url)
    old, kept = (digest(DISCS[name]) for name in ("disc0.png", "disc1.png"))
    put(http, DISCS | {"cards.csv": b"card,language,accept\ndisc0,en,drum\ndisc1,en,harp\n"})
    put(http, {"alone.png": DISCS["disc0.png"]}, "other")
    game = ok(http.post("/v1/games", json={"deck": "pets"}))["id"]
    for picture, word, accept in ((old, "violin", True), (old, "flute", True), (kept, "flute", False)):
        rule(http, word, accept, picture={"id": picture})
    for _ in range(2):
        assert ok(http.post(f"/v1/pictures/{old}/merge", json={"into": kept}))["id"] == kept

    assert (len(uses(http)), ok(http.get("/v1/decks/pets"))["cards"]) == (7, 7)
    for card in (
        {"deck": "pets", "card": "disc1"},
        {"deck": "pets", "card": 1},  # The number that the other had.
        {"deck": "other", "card": "alone"},
        {"picture": {"id": old}},
    ):
        assert [judged(http, word, **card)[0] for word in ("violin", "drum", "flute")] == [
            "accept",
            "accept",
            "reject",
        ]
    assert shown(http, f"/v1/games/{game}/cards/disc0") == shown(http, f"/v1/pictures/{kept}")
    rule(http, "violin", False, deck="pets", card="disc1")
    assert judged(http, "violin", deck="other", card="alone") == ("reject", "human")
    assert upload(http, DISCS["disc0.png"]) == kept


def test_erasing_says_what_uses_a_picture_and_then_leaves_no_copy(serve, home, real_judge, monkeypatch):
    model = real_judge._scorer.vectors._picture_model
    monkeypatch.setattr(model, "_cache", VectorCache(home / "cache", model.spec.key))
    http = serve()
    Image.effect_noise((300, 300), 60).save(file := io.BytesIO(), "JPEG")
    secret = file.getvalue()
    path = f"/v1/pictures/{digest(secret)}"
    put(http, {"secret.jpg": secret, **dict(list(DISCS.items())[:5])})
    made = ok(http.post("/v1/games", json={"deck": "pets"}))
    unit = {"title": "Toys", "words": [{"targets": {"en": ["fog"]}, "deck": "pets", "card": "secret"}]}
    ok(http.put("/v1/units/5e1f07c2", json=unit))
    rule(http, "fog", deck="pets", card="secret")
    wait_until(lambda: http.get("/v1/decks/pets").json()["state"] == "ready")

    def vectors():
        """All that are not the discs'."""
        discs = {_digest(digest(content)) for content in DISCS.values()}
        with closing(sqlite3.connect(next((home / "cache").glob("vectors-2-*")))) as cache:
            rows = cache.execute("SELECT picture, vector FROM vectors WHERE picture NOT NULL")
            return {vector[:64] for picture, vector in rows if picture not in discs}

    for turns in (0, 1):
        ok(http.patch(path, json={"turns": turns}))
        judged(http, "tractor", deck="pets", card="secret", point=[0.5, 0.5])
    its_own = vectors()
    assert len(its_own) == 6  # The whole and two close-ups, each way.
    (home / "cache" / "table.jpg").write_bytes(secret)
    (home / "cache" / "vectors-1-earlier.sqlite").write_bytes(secret)
    pieces = [secret[start : start + 32] for start in range(700, len(secret) - 32, 1000)]
    assert {"service.sqlite3-wal", "service.sqlite3"} & set(holding(home, *pieces))

    refused = http.delete(path)
    assert problem(refused) == (409, "picture_in_use")
    assert "the deck “pets”, the unit “Toys”, game 1, 1 ruling" in refused.json()["detail"]
    assert http.delete(path, params={"force": True}).status_code == 204
    assert holding(home, *pieces, *its_own) == []
    assert not vectors()
    assert model._cache.get([f"regions:{digest(DISCS['disc0.png'])}:{VIEWS}"])
    assert real_judge._scorer.sight.cache_info().currsize == 0
    game = f"/v1/games/{made['id']}"
    assert ok(http.get(game))["status"] == "playing"
    assert [http.get(f"{game}/cards/{card}/image").status_code for card in ("secret", "disc0")] == [404, 200]
    assert "“fog”" in http.post("/v1/quizzes", json={"unit": "Toys", "language": "en"}).text


def test_a_deleted_deck_frees_only_what_nothing_uses_and_no_limit_evicts_the_rest(
    serve, database_url, monkeypatch
):
    http = serve(ServedFake(), database_url)
    put(http)
    ruled, taught, *_ = map(digest, DISCS.values())
    rule(http, "ball", deck="pets", card="disc0")
    ok(
        http.put(
            "/v1/units/5e1f07c2",
            json={"title": "Toys", "words": [{"targets": {"en": ["ball"]}, "picture": taught}]},
        )
    )
    http.delete("/v1/decks/pets")
    assert uses(http) == {ruled: ["ruling"], taught: ["unit"]}

    monkeypatch.setattr(libraries, "MOST_UPLOADS", 1)
    monkeypatch.setattr(libraries, "MOST_PHOTOGRAPHED", 1)
    uploads = [upload(http, content) for content in (DISCS["disc0.png"], drawing("red"), drawing("blue"))]
    laid, _, last = (drawing(colour) for colour in ("teal", "pink", "olive"))
    card = ok(http.post("/v1/photos/cards", content=laid))["id"]
    game = ok(http.post("/v1/games", json={"referee": True}))["id"]
    ok(http.post(f"/v1/games/{game}/moves", json={"type": "lay", "cards": [card]}))
    for content in (drawing("pink"), last):
        ok(http.post("/v1/photos/cards", content=content))
    kept = {ruled: ["ruling"], taught: ["unit"], digest(laid): ["game"], digest(last): []}
    assert uses(http) == kept | {uploads[2]: []}

    http.delete(f"/v1/games/{game}")
    tomorrow = time.time() + libraries.UPLOAD_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    libraries.tidy(http.app.state.service.database)
    assert set(uses(http)) == {ruled, taught, digest(last)}


def test_a_quiz_and_a_rematch_follow_their_deck_under_any_name(serve):
    http = serve(ServedFake())
    targets = "card,language,target\n" + "".join(
        f"disc{n},en,{word}\n" for n, word in enumerate(("cat", "dog", "cow"))
    )
    put(http, DISCS | {"cards.csv": targets.encode()})
    quiz = ok(http.post("/v1/quizzes", json={"deck": "pets", "language": "en", "naming": True, "cards": 3}))
    game = ok(http.post("/v1/games", json={"deck": "pets", "lobby": True, "players": ["Ema"]}))["id"]
    name = "Ema's 4.A/4.B: „zvieratá“ 100% 🐕?"
    assert ok(http.patch("/v1/decks/pets", json={"name": name}))["name"] == name
    put(http, {f"disc{n}.png": drawing((0, n * 30, 0)) for n in range(6)})
    state = ok(http.post(f"/v1/games/{game}/moves", json={"type": "start"}))
    assert (state["options"]["deck"], len(state["table"]["cards"])) == (name, 8)

    with closing(Client(http.url, http.key)) as teacher:
        assert len(teacher.cards(name)) == 8
        teacher.delete_deck(name)
    assert shown(http, f"/v1/quizzes/{quiz['id']}/cards/disc1") == shown(
        http, f"/v1/games/{game}/cards/disc1"
    )
    assert shown(http, f"/v1/games/{game}/cards/disc1").getpixel((48, 48)) == (30, 0, 90)


def test_a_card_is_added_from_the_library_or_from_a_file_but_not_from_both(serve):
    http = serve(ServedFake())
    kept = {"picture": upload(http, DISCS["disc0.png"])}
    both = http.post("/v1/decks/pets/cards", params=kept, content=DISCS["disc1.png"])
    assert (both.status_code, both.json()["code"]) == (422, "invalid_request")
    assert http.get("/v1/decks/pets").status_code == 404
    ok(http.post("/v1/decks/pets/cards", params=kept))


def test_a_folders_card_is_turned_and_erased_without_touching_its_file(serve, home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ours")
    (folder / "dog.jpg").write_bytes(photo := photograph())
    give_name(folder, "ours")
    http = serve(ServedFake(), f"sqlite:///{home}/data/wordjudge.sqlite3")
    ok(http.patch(f"/v1/pictures/{digest(photo)}", json={"turns": 1}))
    assert (
        shown(http, "/v1/decks/ours/cards/dog").size == load_deck("ours").card("dog").image().size == (40, 60)
    )
    http.delete(f"/v1/pictures/{digest(photo)}").raise_for_status()
    assert shown(http, "/v1/decks/ours/cards/dog").size == (60, 40)
    assert [file.read_bytes() for file in folder.iterdir()] == [photo]
    built_in = builtin_deck().cards[0].fingerprint
    assert problem(http.patch(f"/v1/pictures/{built_in}", json={"turns": 1})) == (409, "deck_read_only")


def test_each_key_has_a_library_of_its_own(serve):
    http = serve(ServedFake(), keys={"ours": HOUSEHOLD, "theirs": "named:school"})
    http.headers["Authorization"] = "Bearer ours"
    path = f"/v1/pictures/{upload(http, drawing())}"
    http.headers["Authorization"] = "Bearer theirs"
    assert [http.get(f"{path}/image").status_code, http.delete(path).status_code, uses(http)] == [
        404,
        404,
        {},
    ]
    upload(http, drawing())
    http.delete(path)
    assert http.get(f"{path}/image", headers={"Authorization": "Bearer ours"}).status_code == 200


def test_a_full_temporary_folder_is_a_503(serve, monkeypatch):
    def full(*_arguments, **_options):
        raise OSError(errno.ENOSPC, "No space left on device")

    http = serve(ServedFake())
    large = drawing() + bytes(2 * 1024 * 1024)
    monkeypatch.setattr(tempfile, "_sanitize_params", full)
    answers = [
        http.post("/v1/pictures", content=large),
        http.put("/v1/decks/pets", files={"files": ("a.png", large)}),
        http.post("/v1/judge/picture", files={"picture": large}, data={"word": "cow", "language": "en"}),
    ]
    assert [problem(answer) for answer in answers] == [(503, "disk_full")] * 3


@pytest.mark.parametrize("in_browser", [True, False])
def test_a_folders_card_stays_turned_when_a_deck_that_had_it_goes(serve, home, tmp_path_factory, in_browser):
    folder = tmp_path_factory.mktemp("ours")
    (folder / "dog.jpg").write_bytes(photo := photograph())
    give_name(folder, "ours")
    http = serve(ServedFake(), f"sqlite:///{home}/data/wordjudge.sqlite3")
    put(http, {"dog.jpg": photo, "disc.png": drawing()})
    ok(http.patch(f"/v1/pictures/{digest(drawing())}", json={"turns": 1}))
    if in_browser:
        ok(http.patch(f"/v1/pictures/{digest(photo)}", json={"turns": 1}))
    else:
        library = household_library()
        library.turn(library.adopt(load_deck("ours").card("dog")).id, 1)
    http.delete("/v1/decks/pets").raise_for_status()
    assert shown(http, "/v1/decks/ours/cards/dog").size == (40, 60)
    assert list(uses(http)) == [digest(photo)]


def test_without_the_key_a_teachers_picture_shows_no_title_and_cannot_be_changed(serve):
    http = serve(ServedFake())
    put(http)
    taught, free, spare, *_ = map(digest, DISCS.values())
    for unit, title in (("5e1f07c2", "Toys"), ("5e1f07c3", "Toys again")):
        words = [{"targets": {"en": ["ball"]}, "picture": taught}]
        ok(http.put(f"/v1/units/{unit}", json={"title": title, "words": words}))
    path = f"/v1/pictures/{taught}"
    assert uses(http)[taught] == ["deck", "unit", "unit"]

    key = http.headers.pop("Authorization")
    assert uses(http)[taught] == ["deck", "teaching"]
    words = {"language": "en", "accept": ["anything"]}
    refusals = [
        http.delete(path),
        http.delete(path, params={"force": True}),
        http.patch(path, json={"turns": 1, "name": "mine"}),
        http.patch(path, json={"name": "mine"}),
        http.patch(f"{path}/words", json=words),
        http.patch("/v1/decks/pets/cards/disc0/words", json=words),
        http.delete("/v1/decks/pets/cards/disc0"),
        http.delete("/v1/decks/pets"),
        http.put("/v1/decks/pets", files=[("files", ("other.png", drawing("green")))]),
        http.put("/v1/decks/twin", files=[("files", ("disc0.png", DISCS["disc0.png"]))]),
        http.post(f"{path}/merge", json={"into": free}),
        http.post(f"/v1/pictures/{free}/merge", json={"into": taught}),
    ]
    for answer in refusals:
        assert problem(answer) == (403, "teacher_only")
        assert "wordjudge serve" in answer.text
    assert not any("Toys" in each.text for each in (*refusals, http.get(path), http.get("/v1/pictures")))
    assert [ok(http.get(path))[field] for field in ("turns", "name")] == [0, "disc0"]
    assert not ok(http.get(f"{path}/words"))["accept"]
    ok(http.patch(f"/v1/pictures/{free}", json={"turns": 1, "name": "mine"}))
    ok(http.patch("/v1/decks/pets/cards/disc1/words", json=words))
    ok(http.post(f"/v1/pictures/{spare}/merge", json={"into": free}))
    http.delete(f"/v1/pictures/{free}", params={"force": True}).raise_for_status()

    http.headers["Authorization"] = key
    assert ok(http.patch(path, json={"turns": 1}))["turns"] == 1
    http.delete(path, params={"force": True}).raise_for_status()

import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PIL import Image

from judge.errors import BadInputError, NotFoundError
from judge.service.client import Client
from judge.service.http import limits
from tests.judge.service.conftest import drawing, problem, wait_until


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "lopty"
    folder.mkdir()
    (folder / "červená.png").write_bytes(drawing("red"))
    (folder / "blue.jpg").write_bytes(drawing("blue", "JPEG"))
    (folder / "cards.csv").write_text("card;language;accept\nblue;en;violin\n")
    (folder / "notes.txt").write_text("stray")
    return folder


def upload(http, files, name="pets"):
    return http.put(f"/v1/decks/{name}", files=[("files", file) for file in files])


def test_replicas_share_decks_pictures_and_rulings(serve, folder, database_url):
    one, two = (Client(serve(database_url=database_url).url) for _ in range(2))
    uploaded = one.upload_deck("Moje lopty", folder)
    assert uploaded.cards == 2
    assert "notes.txt" in uploaded.notes[0]
    assert [deck.name for deck in two.decks()] == ["default", "Moje lopty"]
    assert two.judge("blue", "violin", "en", deck="Moje lopty").verdict == "accept"
    assert two.image("červená", deck="Moje lopty") == one.image("červená", deck="Moje lopty")

    one.add_ruling("x", "drum", "en", accept=True, picture={"id": one.upload_picture(drawing("red"))})
    assert two.judge("červená", "drum", "en", deck="Moje lopty").source == "human"
    assert two.judge("x", "drum", "en", picture={"id": one.rulings()[0].fingerprint}).source == "human"

    (folder / "červená.png").unlink()
    one.upload_deck("Moje lopty", folder)
    assert [card.id for card in two.cards("Moje lopty")] == ["blue"]
    two.delete_deck("Moje lopty")
    with pytest.raises(NotFoundError):
        one.cards("Moje lopty")


def test_indexing_reports_its_progress(serve, real_judge, monkeypatch):
    steps = threading.Semaphore(0)
    monkeypatch.setattr(real_judge, "prepare", lambda cards: cards[0].things or steps.acquire(timeout=60))
    http = serve()
    started = upload(http, [(f"{n}.png", drawing((n, 0, 0))) for n in range(20)])
    assert (started.status_code, started.json()["state"], started.json()["indexed"]) == (202, "indexing", 0)
    steps.release()
    wait_until(lambda: 0 < http.get("/v1/decks/pets").json()["indexed"] < 20, 60)
    steps.release()
    wait_until(lambda: http.get("/v1/decks/pets").json()["state"] == "ready", 60)
    assert http.get("/v1/decks/pets").json()["indexed"] == 20


def test_a_served_folder_is_indexed_and_read_only(serve, folder):
    client = Client(serve(decks=(folder,)).url)
    wait_until(lambda: client.deck("lopty").state != "indexing")
    assert (client.deck("lopty").state, client.deck("lopty").indexed) == ("ready", 2)
    with pytest.raises(BadInputError, match="comes with the service"):
        client.delete_deck("lopty")


@pytest.mark.parametrize(
    "files",
    [
        [("half.jpg", drawing(kind="JPEG")[:900])],
        [("a.png", drawing()), ("a.png", drawing("blue"))],
        [("..", drawing())],
        [("a" * 300 + ".png", drawing())],
        [("deck.zip", b"PK\x03\x04")],
    ],
)
def test_a_bad_upload_leaves_the_old_deck(serve, files):
    http = serve()
    upload(http, [("old.png", drawing())])
    refused = upload(http, files)
    assert problem(refused) == (422, "bad_deck")
    assert "wordjudge-" not in refused.text
    assert http.get("/v1/decks/pets/cards/old/image").status_code == 200


def test_limits_on_decks(serve, monkeypatch):
    monkeypatch.setattr("judge.decks.lists.MOST_DECKS", 1)
    http, files = serve(), [("a.png", drawing())]
    assert problem(upload(http, files * (limits.DECK_FILES + 1))) == (422, "too_many_items")
    assert [upload(http, files).status_code for _ in range(2)] == [202, 202]
    assert problem(upload(http, files, "more")) == (422, "too_many_decks")
    assert problem(upload(http, files, "%2E%2E")) == (422, "bad_deck_name")


def test_too_many_pixels_are_refused(http):
    file = io.BytesIO()
    Image.new("1", (10_000, 10_000)).save(file, "PNG")
    assert problem(http.post("/v1/pictures", content=file.getvalue())) == (422, "bad_picture")


def test_no_path_that_a_caller_names_is_opened(http, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    ask = {"word": "ball", "language": "en"}
    for deck in (str(folder), "lopty"):
        assert (
            problem(http.post("/v1/judge", json={**ask, "deck": deck, "card": "blue"}))[1] == "unknown_deck"
        )
    assert (
        problem(http.post("/v1/judge", json={**ask, "card": str(folder / "blue.jpg")}))[1] == "unknown_card"
    )
    upload(http, [(str(folder / "planted.png"), drawing()), ("../up.png", drawing("blue"))], "paths")
    assert [card["id"] for card in http.get("/v1/decks/paths/cards").json()["cards"]] == ["planted", "up"]
    assert not (folder / "planted.png").exists()


def test_an_svg_reaches_no_file_and_no_url(http, folder):
    asked = []

    class Watcher(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Watcher) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        red = folder / "červená.png"
        for link in (red, red.as_uri(), f"http://127.0.0.1:{server.server_port}/red.png"):
            svg = (
                '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
                f'<rect width="9" height="9" fill="blue"/><image href="{link}" width="9" height="9"/></svg>'
            )
            answer = upload(http, [("link.svg", svg.encode())], "svg")
            if answer.is_error:
                assert problem(answer) == (422, "bad_deck")
            else:
                drawn = Image.open(io.BytesIO(http.get("/v1/decks/svg/cards/link/image").content))
                assert drawn.getpixel((drawn.width // 2, drawn.height // 2)) == (0, 0, 255)
        server.shutdown()
    assert asked == []

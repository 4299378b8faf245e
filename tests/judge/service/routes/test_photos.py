import base64
from contextlib import closing

import pytest
from PIL import Image
from skimage import data

from cards import builtin_deck
from evaluation.scenes import photograph
from judge.errors import NotFoundError, RefusedError
from judge.service.client import Client
from judge.store.library import files
from tests.judge.service.conftest import drawing, problem

KEYS = {"ours-0123456789abcdef": "ours", "theirs-0123456789abcdef": "theirs"}


@pytest.fixture(scope="module")
def pictures():
    own = [Image.fromarray(getattr(data, name)()) for name in ("chelsea", "coffee", "rocket")]
    return [*own, builtin_deck().card("farmyard").image()]


def new_game(client, **options):
    made = client.create_game(**options)
    return client.game(made.id, made.token)


def shot(pictures, seed, table="wood"):
    tidy = {"shape": (70, 70), "border": True, "turned": False, "pieces": False, "width": 1200}
    return photograph(pictures, seed, table=table, **tidy)


def test_a_card_seen_again_is_the_same_card_with_its_rulings_and_only_for_its_owner(serve, pictures):
    http = serve(keys=KEYS)
    url = http.url
    with closing(Client(url, next(iter(KEYS)))) as ours, closing(Client(url, list(KEYS)[1])) as theirs:
        found = ours.cut_photo(shot(pictures, 1).jpeg).cards
        assert [card.id for card in found] == [None, None, None, "farmyard"]
        cat = ours.keep_card(base64.b64decode(found[0].image))
        game = new_game(ours, referee=True, players=["Anna", "Ben"], stock_words=False)
        assert game.lay([cat, "farmyard"]).table.phase == "setup"
        game.roll("C", 2)
        assert game.claim(1, "castle").table.claims[-1].status == "refused"
        game.overrule(1, accept=True)
        assert game.image(cat).startswith(b"\x89PNG")

        upside_down = shot([pictures[1], pictures[0].rotate(180)], 2, "dark cloth").jpeg
        assert [card.id for card in ours.cut_photo(upside_down).cards] == [None, cat]
        again = new_game(ours, referee=True, players=["Anna", "Ben"])
        again.lay([cat])
        again.roll("C", 2)
        assert again.claim(1, "castle").table.claims[-1].status == "accepted"

        assert [card.id for card in theirs.cut_photo(upside_down).cards] == [None, None]
        with pytest.raises(NotFoundError):
            new_game(theirs, referee=True).lay([cat])
        images = [http.get(f"/v1/photos/cards/{cat}/image", headers={"X-API-Key": key}) for key in KEYS]
        assert [image.status_code for image in images] == [200, 404]
        ours.forget_cards()
        assert [card.id for card in ours.cut_photo(upside_down).cards] == [None, None]


def test_a_damaged_picture_in_the_library_stops_no_photograph(serve, pictures):
    http = serve()
    http.post("/v1/pictures", content=drawing("maroon")).raise_for_status()
    with http.app.state.service.database.write() as connection:
        connection.execute(files.update().values(content=b"damaged"))
    found = http.post("/v1/photos", content=shot(pictures[3:] * 2, 1).jpeg).raise_for_status().json()
    assert {card["id"] for card in found["cards"]} == {"farmyard"}


def test_a_photographed_card_has_words_once_a_deck_has_it(serve, pictures):
    http = serve()
    photo = shot(pictures, 1).jpeg
    with closing(Client(http.url)) as client:
        kept = client.keep_card(base64.b64decode(client.cut_photo(photo).cards[0].image))
        cut_later = client.cut_photo(shot(pictures, 2, "dark cloth").jpeg).cards[0]
        http.post("/v1/decks/ours/cards", params={"name": "cat"}, content=base64.b64decode(cut_later.image))
        assert client.cut_photo(photo, deck="ours").cards[0].id == kept
        client.request("PATCH", "/v1/decks/ours/cards/cat/words", {"language": "en", "details": ["collar"]})
        assert [card.id for card in client.cut_photo(photo, deck="ours").cards[:2]] == ["cat", None]


def test_a_missed_card_is_cut_from_its_corners(http, pictures):
    scene = shot(pictures, 1)
    corners = ",".join(f"{value:.3f}" for value in scene.corners[3].ravel())
    (card,) = http.post("/v1/photos", params={"corners": corners}, content=scene.jpeg).json()["cards"]
    assert card["id"] == "farmyard"
    refused = http.post("/v1/photos", params={"corners": ",".join(["0.5"] * 8)}, content=scene.jpeg)
    assert problem(refused) == (422, "bad_corners")
    assert problem(http.post("/v1/photos", content=b"no picture")) == (422, "bad_picture")


def test_a_dealt_game_takes_no_cards_or_rolls_from_people(http):
    with closing(Client(http.url)) as client:
        game = new_game(client, players=["Anna", "Ben"])
        for move in (lambda: game.lay(["farmyard"]), lambda: game.roll("A", 5), game.take_back):
            with pytest.raises(RefusedError):
                move()


def test_the_host_gives_a_guest_a_handicap_in_the_lobby(http):
    made = http.post("/v1/games", json={"players": ["Dad"], "lobby": True}).json()
    path = f"/v1/games/{made['id']}"

    def post(route, token, **body):
        return http.post(path + route, json=body, headers={"Authorization": f"Bearer {token}"})

    guest = post("/seats", made["join_token"], players=["Ema"]).json()["token"]
    move = {"type": "handicap", "player": "ema", "handicaps": ["no_letter"]}
    assert problem(post("/moves", guest, **move)) == (403, "host_only")
    assert post("/moves", made["token"], **move).json()["options"]["handicaps"] == {"Ema": ["no_letter"]}
    pawns = post("/moves", made["token"], type="start").json()["table"]["pawns"]
    assert [pawn["handicaps"] for pawn in pawns] == [[], ["no_letter"]]

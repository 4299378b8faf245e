"""What a front end without a screen of its own needs: printed numbers, and the table in one picture."""

import io
import json

import pytest
from PIL import Image

from cards import builtin_deck
from judge.errors import BadInputError, NotFoundError
from judge.service.client import Client
from tests.judge.play.online.replicas import seed_for
from tests.judge.service.conftest import drawing, problem
from tests.judge.service.tables import ServedFake

FARM = builtin_deck().card("farmyard")
COW = {"word": "cow", "language": "en"}
COLOURS = {"red": (255, 0, 0), "lime": (0, 255, 0), "blue": (0, 0, 255), "black": (0, 0, 0)}
COLOURS |= {"magenta": (255, 0, 255), "cyan": (0, 255, 255)}


@pytest.mark.parametrize("named", [FARM.number, str(FARM.number)])
def test_the_judging_routes_take_a_printed_number(http, named):
    with Client(http.url) as client:
        assert {card.id: card.number for card in client.cards()}["farmyard"] == FARM.number > 0
        verdict = client.judge("farmyard", "cow", "en")
        assert client.judge(named, "cow", "en") == verdict
        assert client.judge_batch([{"card": named, "word": "cow", "language": "en"}]) == [verdict]
        assert client.judge_table([named, "farmyard"], "cow", "en") == [verdict, verdict]
        assert client.suggest(named, "en", limit=2) == client.suggest("farmyard", "en", limit=2)
        assert client.add_ruling(named, "violin", "en", accept=True)[0].card == "farmyard"


@pytest.mark.parametrize(("named", "status"), [(9999, 404), ("9999", 404), (0, 422), (1.5, 422), (True, 422)])
def test_a_number_that_no_card_has(http, named, status):
    assert problem(http.post("/v1/judge", json={"card": named, "word": "cow", "language": "en"}))[0] == status


def test_a_text_stays_an_id_where_it_is_another_cards_number(serve, tmp_path):
    (tmp_path / "deck").mkdir()
    for name, colour in (("2", "red"), ("apple", "lime")):
        (tmp_path / "deck" / f"{name}.png").write_bytes(drawing(colour))
    printed = [{"number": number, "id": id, "fingerprint": "0"} for number, id in ((1, "2"), (2, "apple"))]
    numbers = json.dumps({"version": 1, "cards": printed})
    (tmp_path / "deck" / "printed-numbers.json").write_text(numbers)
    with Client(serve(ServedFake()).url) as client:
        client.upload_deck("own", tmp_path / "deck")
        assert {card.id: card.number for card in client.cards("own")} == {"2": 1, "apple": 2}
        verdicts = client.judge_table(["2", 2, "1"], "cow", "en", deck="own")
        assert [verdict.card for verdict in verdicts] == ["2", "apple", "2"]


def middles(png):
    """The colour in the middle of each of six cards, in three columns."""
    picture = Image.open(io.BytesIO(png))
    places = [((column + 0.5) / 3, (row + 0.55) / 2) for row in range(2) for column in range(3)]
    return [picture.getpixel((round(x * picture.width), round(y * picture.height))) for x, y in places]


def test_the_table_in_one_picture(serve, tmp_path):
    (tmp_path / "deck").mkdir()
    for name in COLOURS:
        (tmp_path / "deck" / f"{name}.png").write_bytes(drawing(name))
    with Client(serve(ServedFake()).url) as client:
        client.upload_deck("own", tmp_path / "deck")
        new = client.create_game(deck="own", players=["A"], solo=True, lobby=True, seed=seed_for(2))
        game = client.game(new.id, new.token)
        with pytest.raises(BadInputError, match="not started"):
            game.table_image()
        table = game.start().table
        expected = [COLOURS[card.id] for card in sorted(table.cards, key=lambda card: card.number)]
        assert middles(client.game(new.id, new.join_token).table_image()) == expected
        game.claim(2, f"{table.letter}good")
        after = game.table_image(width=600)
        assert Image.open(io.BytesIO(after)).width == 600
        assert [seen == colour for seen, colour in zip(middles(after), expected, strict=True)] == [
            number != 2 for number in range(1, 7)
        ]
        with pytest.raises(NotFoundError):
            client.game(new.id, "wjg_of_another_game").table_image()


def claim(http, card, **options):
    """The answer to a claim in a new game, and that game's cards."""
    new = http.post("/v1/games", json={"players": ["A"], "solo": True, "seed": seed_for(2), **options}).json()
    table = new["state"]["table"]
    named = card(table["cards"]) if callable(card) else card
    move = {"type": "claim", "card": named, "word": f"{table['letter']}good"}
    seat = {"Authorization": f"Bearer {new['token']}"}
    return http.post(f"/v1/games/{new['id']}/moves", json=move, headers=seat), table["cards"]


def test_a_move_reads_a_card_as_judging_does(serve):
    http = serve(ServedFake())
    seventh = builtin_deck().numbered(7).id
    for named in (7, 7.0, "7", "07", " 7 "):
        assert http.post("/v1/judge", json=COW | {"card": named}).json()["card"] == seventh
        answer, cards = claim(http, named)
        assert answer.json()["table"]["claims"][0]["card"] == cards[6]["id"]
    answer, cards = claim(http, lambda cards: cards[6]["id"].upper())
    assert answer.json()["table"]["claims"][0]["card"] == cards[6]["id"]
    for named in (True, 0, -1, 1.5, [7]):
        judged = http.post("/v1/judge", json=COW | {"card": named})
        assert problem(judged) == (422, "invalid_request")
        assert claim(http, named)[0].json() == judged.json()


def test_in_a_move_too_a_text_stays_an_id(serve):
    http = serve(ServedFake())
    files = [("files", (f"{number}.png", drawing(colour))) for number, colour in enumerate(COLOURS, 1)]
    http.put("/v1/decks/own", files=files)

    def misplaced(cards):
        return next(card["id"] for card in cards if card["id"] != str(card["number"]))

    answer, cards = claim(http, misplaced, deck="own")
    assert answer.json()["table"]["claims"][0]["card"] == misplaced(cards)


def test_real_cards_are_laid_by_their_printed_numbers(serve):
    http = serve(ServedFake())
    moves = f"/v1/games/{http.post('/v1/games', json={'referee': True}).json()['id']}/moves"
    table = http.post(moves, json={"type": "lay", "cards": [9, "07", "FARMYARD"]}).json()["table"]
    numbers = [builtin_deck().card(card["id"]).number for card in table["cards"]]
    assert numbers == [9, 7, FARM.number]
    assert problem(http.post(moves, json={"type": "lay", "cards": [9999]})) == (404, "unknown_card")

"""An appeal from end to end: the typed client, a photographed card and the real judge."""

import pytest

from judge import BadInputError
from judge.service.client import Client
from tests.judge.referee.test_close_look import DOG, KEY, cluttered  # noqa: F401
from tests.judge.service.tables import ServedFake


def test_at_a_real_table_a_small_thing_is_won_by_pointing_and_a_bluff_is_lost(http, cluttered):  # noqa: F811
    with Client(http.url) as client:
        new = client.create_game(referee=True, players=["Anna", "Ben"])
        game = client.game(new.id, new.token)
        game.lay([client.keep_card(cluttered.png(1200)), "farmyard", "pond"])
        game.roll("K", 2)
        assert game.claim(1, "kangaroo").table.claims[0].status == "refused"
        assert game.claim(1, "key").table.claims[1].may_appeal
        assert game.appeal(2).table.appeal == 2
        assert game.drop_appeal(2).table.appeal is None
        with pytest.raises(BadInputError, match="point"):
            game.appeal(2, (2, 0))

        table = game.appeal(2, KEY).table
        assert (table.claims[1].status, table.cards[0].taken_by) == ("accepted", 0)
        game.claim(2, "kayak")
        assert game.appeal(3, DOG).table.claims[2].appeal.status == "lost"
        assert client.rulings() == []


def test_the_spot_stays_on_its_thing_when_another_device_turns_the_card(serve, cluttered):  # noqa: F811
    judge = ServedFake()
    http = serve(judge)
    with Client(http.url) as client:
        new = client.create_game(referee=True, players=["Anna", "Ben"])
        game = client.game(new.id, new.token)
        game.lay([client.keep_card(cluttered.png(200)), "farmyard", "pond"])
        game.roll("B", 2)
        game.claim(1, "bad")
        seen = game.appeal(1).table.cards[0]
        client.request("PATCH", f"/v1/pictures/{seen.picture}", {"turns": 1})
        move = {"type": "appeal", "claim": 1, "point": [0.25, 0.1], "turns": seen.turns}
        seat = {"Authorization": f"Bearer {new.token}"}
        http.post(f"/v1/games/{new.id}/moves", json=move, headers=seat).raise_for_status()
        assert judge.questions[-1].point == game.state().table.claims[0].appeal.point == (0.9, 0.25)

        client.request("PATCH", f"/v1/pictures/{seen.picture}", {"turns": 2})
        assert game.state().table.claims[0].appeal.point == (0.75, 0.9)
        game.give_up()
        game.claim(1, "bad")
        game.appeal(2, (0.25, 0.1))
        assert judge.questions[-1].point == (0.25, 0.1)

"""What a game's stream tells of the host."""

import time

from judge.play.online import repository
from judge.service.routes import games
from tests.judge.service.tables import ServedFake, bearer, create, following, join, ok, until


def test_an_open_stream_keeps_the_host_there_and_guests_hear_of_leaving_and_return(serve, monkeypatch):
    monkeypatch.setattr(repository, "HOST_AWAY_SECONDS", 5)
    monkeypatch.setattr(games, "_PRESENCE_SECONDS", 0.5)
    http = serve(ServedFake())
    game = create(http, players=["A"], lobby=True)
    guest, path = join(http, game, "B"), f"/v1/games/{game['id']}"
    with following(http, game, game["token"]) as own:
        next(own)
        time.sleep(6)
        assert not ok(http.get(path, headers=bearer(guest)))["host_away"]
    with following(http, game, guest) as states:
        until(states, lambda state: state["host_away"])
        http.get(path, headers=bearer(game["token"]))
        assert not next(states)["host_away"]

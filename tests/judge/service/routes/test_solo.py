"""The daily challenge and statistics, through the typed client."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest

from cards import builtin_deck
from judge.errors import BadInputError, NotFoundError
from judge.play.daily import ROLLS, Challenge
from judge.service.client import Client
from judge.store import results
from tests.judge.service.conftest import problem
from tests.judge.service.tables import ServedFake, ok

DAY = date(2026, 3, 1)


@pytest.fixture
def client(serve):
    http = serve(ServedFake())
    with Client(http.url) as client:
        client.http = http
        yield client


def erase(client, **which):
    client.request("DELETE", "/v1/stats", **which)


def finish(client, new, rounds_met=99):
    """Meets that many tasks, and gives up the others."""
    game = client.game(new.id, new.token)
    state = game.state()
    while state.status == "playing":
        table = state.table
        free = [card for card in table.cards if card.taken_by is None]
        if not table.to_move:
            state = game.close_round()
        elif table.round > rounds_met:
            state = game.give_up()
        else:
            state = game.claim(
                free[0].number, f"{table.letter}good{'a' * len(table.claims)}", pawn=table.to_move[0]
            )
    return state


def code_of(call, *arguments, **options):
    with pytest.raises(BadInputError) as caught:
        call(*arguments, **options)
    return caught.value.code


@pytest.mark.parametrize("language", ["en", "sk"])
def test_the_challenge_is_the_terminals(client, language):
    state = client.begin_daily("Anna", language, day=DAY).state
    dealt = Challenge.of(DAY, language, "Anna", builtin_deck())
    assert [card.id for card in state.table.cards] == list(dealt.state.table)
    assert (state.day, state.table.letter, state.table.roll) == ("2026-03-01", dealt.settings.tiles[0], 2)
    assert (state.options.use_rulings, state.options.stock_words, dealt.settings.stock_words) == (False,) * 3


def test_stock_words_are_limited_unless_a_game_asks(client):
    assert not client.create_game().state.options.stock_words
    assert client.create_game(stock_words=True).state.options.stock_words


def test_one_attempt_whose_result_outlives_its_game(serve, database_url):
    with (
        Client(serve(ServedFake(), database_url).url) as one,
        Client(serve(ServedFake(), database_url).url) as other,
    ):
        assert one.daily("Žofia").status == "open"
        new = one.begin_daily("Žofia")
        assert (other.daily(" zofia ").status, other.daily("Žofia").game) == ("playing", new.id)
        assert finish(other, new, rounds_met=2).table.turn == len(ROLLS)
        game = one.game(new.id, new.token)
        assert code_of(game.rematch) == code_of(one.begin_daily, "ŽOFIA") == "daily_done"
        game.delete()
        assert code_of(one.begin_daily, "Žofia") == "daily_done"

        done = one.daily("Žofia", ui_language="sk")
        assert (done.status, done.game, done.squares, done.length, done.streak) == (
            "finished",
            None,
            5,
            17,
            1,
        )
        assert done.result.splitlines()[1:] == ["🟩🟩", "🟩🟩🟩", "⬜⬜⬜", "⬜⬜⬜⬜", "⬜⬜⬜⬜⬜"]
        others = [one.daily("Ben"), one.daily("Žofia", "sk"), one.daily("Žofia", day=DAY)]
        assert [each.status for each in others] == ["open"] * 3


def test_beginning_again_goes_on_under_a_new_token(client):
    first = client.begin_daily("Anna")
    before = client.game(first.id, first.token).give_up()
    second = client.begin_daily("anna")
    assert (second.id, second.state.table.phase, second.state.version) == (first.id, "review", before.version)
    with pytest.raises(NotFoundError):
        client.game(first.id, first.token).state()
    assert finish(client, second).table.pawns[0].name == "Anna"


def test_a_double_tap_begins_one_game_with_one_token(serve, database_url):
    http = serve(ServedFake(), database_url)
    body = {"player": "Anna", "id": "one device's own secret"}
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: ok(http.post("/v1/daily", json=body)), range(6)))
    assert len({(each["id"], each["token"]) for each in answers}) == 1
    assert len(ok(http.get("/v1/games"))["games"]) == 1


def test_names_in_any_script_are_different_players(client):
    names = ["Олег", "Иван", "😀", "😁", "Ema 1", "Ema 2"]
    assert len({client.begin_daily(name).id for name in names}) == len(names)


def test_bad_requests(client):
    assert code_of(client.begin_daily, "Anna", day=date.today() + timedelta(2)) == "future_day"
    assert code_of(client.daily, "Anna", "de") == "unknown_language"
    assert code_of(client.begin_daily, "Anna", ui_language="de") == "unknown_language"
    assert code_of(client.begin_daily, " ") == "bad_name"
    assert problem(client.http.get("/v1/daily?player=Anna&day=1.3.2026")) == (422, "invalid_request")
    assert client.games() == []


def test_statistics_count_every_match_for_its_own_key(serve):
    url = serve(ServedFake(), keys={"a": "ann", "b": "bob"}).url
    with Client(url, "a") as client, Client(url, "b") as stranger:
        new = client.create_game(players=["Anna"], solo=True, length=5, seed=1)
        turns = [finish(client, new).table.turn]
        client.game(new.id, new.token).rematch()
        turns.append(finish(client, new).table.turn)
        finish(client, client.begin_daily("Ben"), rounds_met=1)
        client.create_game(players=["Cyril"])

        everybody = client.stats()
        assert (everybody.players, everybody.languages[0].finished) == (["Anna", "Ben", "Cyril"], 3)
        [anna] = client.stats("ANNA").languages
        assert [(best.level, best.length, best.turns) for best in anna.bests] == [(None, 5, min(turns))]
        assert (anna.finished, anna.daily) == (2, None)
        [ben] = client.stats("Ben").languages
        assert (ben.daily.played, ben.daily.best, ben.daily.streak, sum(ben.words.values())) == (1, 2, 1, 2)
        assert (stranger.stats().players, stranger.stats().languages) == ([], [])
        assert stranger.daily("Ben").status == "open"


def test_a_discarded_challenge_goes_on_and_the_list_says_which_it_is(client):
    first = client.begin_daily("Anna", day=DAY)
    before = client.game(first.id, first.token).give_up()
    client.game(first.id, first.token).delete()
    with pytest.raises(NotFoundError):
        client.game(first.id, first.token).state()
    client.create_game()
    assert [(game.number, game.day) for game in client.games()] == [(2, None), (1, "2026-03-01")]
    again = client.begin_daily("Anna", day=DAY)
    assert (again.state.version, again.state.table.phase) == (before.version, "review")
    assert finish(client, again).status == "over"


def test_an_erased_game_leaves_the_statistics_and_its_challenge_is_dealt_anew(client):
    kept = client.begin_daily("Ben")
    finish(client, kept)
    client.game(kept.id).delete()
    first = client.begin_daily("Anna")
    client.game(first.id, first.token).give_up()
    erase(client, game=first.id)
    assert [(match.number, match.pawns) for match in client.stats().matches] == [(1, ["Ben"])]
    again = client.begin_daily("Anna")
    assert client.game(again.id, again.token).give_up().table.phase == "review"
    erase(client, game=kept.id)
    assert (client.stats().players, client.stats().languages[0].words) == (["Anna"], {})
    assert code_of(lambda: erase(client, game=kept.id)) == "unknown_game"


def test_an_erased_player_is_nowhere_and_the_others_keep_their_results(client):
    def played(*players):
        new = client.create_game(players=players, length=20, seed=1)
        game = client.game(new.id, new.token)
        while (state := game.state()).status == "playing":
            if not state.table.to_move:
                game.close_round()
                continue
            pawn = state.table.pawns[state.table.to_move[0]]
            card = next(card for card in state.table.cards if card.taken_by is None)
            game.claim(card.number, f"{pawn.name[:3].lower()}word{'a' * card.number}", pawn=pawn.index)
        return game

    played("Zuzana", "Ben")
    again = played("Zuzana", "Ben")
    again.unseat("Zuzana")
    again.rematch()
    finish(client, client.begin_daily("Zuzana"))
    client.create_game(players=["Zuzana"], lobby=True)
    ben = client.stats("Ben").languages
    assert "zuzword" in str(client.stats())

    erase(client, player="zuzana")
    assert (client.stats().players, client.stats("Ben").languages) == (["Ben"], ben)
    assert [game.id for game in client.games()] == [again.id]
    assert sorted(match.pawns for match in client.stats().matches)[0] == ["?", "Ben"]
    file = client.http.app.state.service.database.file
    assert not any(b"zuz" in each.read_bytes().lower() for each in file.parent.glob(f"{file.name}*"))
    assert code_of(lambda: erase(client, player="Zuzana")) == "unknown_player"
    for query in ("", "?player=", f"?player=Ben&game={again.id}"):
        assert problem(client.http.delete(f"/v1/stats{query}")) == (422, "invalid_request")


def test_erasing_a_player_leaves_others_their_lobby_and_a_game_that_she_never_joined(client):
    new = client.create_game(players=["Zuzana", "Ben"], length=1, seed=1, handicaps={"Zuzana": ["lenient"]})
    finish(client, new)
    lobby = client.game(new.id, new.token)
    version = lobby.reopen().version
    new = client.create_game(players=["Ben"], lobby=True, handicaps={"Zuzana": ["lenient"]})
    without_her = client.game(new.id, new.token)
    without_her.start()

    erase(client, player="zuzana")
    state = lobby.state()
    assert ([seat.name for seat in state.seats], state.version) == (["Ben"], version + 1)
    assert without_her.state().status == "playing"
    file = client.http.app.state.service.database.file
    assert not any(b"zuz" in each.read_bytes().lower() for each in file.parent.glob(f"{file.name}*"))
    assert lobby.start().status == "playing"


def test_an_erased_game_leaves_no_name_in_the_databases_files(serve):
    http = serve(ServedFake())
    with Client(http.url) as client:
        erase(client, game=client.create_game(players=["Zuzana"]).id)
    file = http.app.state.service.database.file
    assert not any(b"Zuzana" in each.read_bytes() for each in file.parent.glob(f"{file.name}*"))


def test_one_key_can_neither_erase_nor_host_anothers_games(serve):
    http = serve(ServedFake(), keys={"a": "ann", "b": "bob"})
    with Client(http.url, "a") as client, Client(http.url, "b") as stranger:
        new = client.create_game(players=["Anna"])
        assert code_of(lambda: erase(stranger, game=new.id)) == "unknown_game"
        assert code_of(stranger.request, "POST", f"/v1/games/{new.id}/host", {}) == "unknown_game"
        assert code_of(lambda: erase(stranger, player="Anna")) == "unknown_player"
        as_guest = {"Authorization": f"Bearer {new.join_token}"}
        assert http.post(f"/v1/games/{new.id}/host", json={}, headers=as_guest).status_code == 401
        assert client.request("POST", f"/v1/games/{new.id}/host", {})["state"]["you"]["pawns"] == [0]


def test_each_owners_oldest_results_go(database, monkeypatch):
    with database.write() as connection:
        for owner, played in [("ann", 1), ("ann", 3), ("ann", 2), ("bob", 0)]:
            connection.execute(
                results.results.insert(), vars(results.Result(owner, "game", played, played, "{}", 1))
            )
    with monkeypatch.context() as patch:
        patch.setattr(results, "RESULTS_PER_OWNER", 2)
        results.delete_surplus(database)
    kept = [[result.played for result in results.results_of(database, owner)] for owner in ("ann", "bob")]
    assert kept == [[3, 2], [0]]

"""A terminal's game in the one store, and going on with it through a service."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from itertools import count

import pytest

from cards import builtin_deck
from judge.errors import BadInputError, TakenOverError
from judge.play.archive import Archive
from judge.play.online import loaded
from judge.play.online.attempts import Attempt
from judge.play.online.games import KEPT_SECONDS
from judge.play.online.room import Caller, Room
from judge.play.online.viewer import Viewer
from judge.play.options import GameOptions
from judge.play.session import Session
from judge.play.terminal import TerminalGame, cards_seen
from judge.store import HOUSEHOLD, open_database
from judge.store.location import default_file
from tests.judge.play.fakes import Clock, FakeJudge
from tests.judge.play.online.replicas import Replicas, Screenful, refusal, seed_for
from tests.judge.play.test_daily import challenge, play

_ids = count()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(params=["sqlite", "postgresql"])
def service(request, monkeypatch):
    if request.param == "postgresql":
        monkeypatch.setenv("WORDJUDGE_DATABASE_URL", request.getfixturevalue("postgres_url"))
    with closing(open_database()) as database:
        yield Replicas(database)


def begun(roll=2, clock=None, room=None, game_id=None, **options):
    """A game in which the first pawn has just rolled `roll`."""
    options = GameOptions(**{"players": "AB", "seed": seed_for(roll)} | options)
    clock = clock or Clock()
    room = replace(room or Room.of(options, "nobody's"), in_terminal=True)
    room, log = room.dealt(builtin_deck(), 0, clock(), cards_seen())
    session = Session(log.game, builtin_deck(), FakeJudge(), clock=clock)
    return TerminalGame(game_id or f"game-{next(_ids)}", room, session)


def load(number):
    archive = Archive(open_database(), HOUSEHOLD)
    return archive.load(next(match for match in archive.matches() if match.number == number))


def resumed(number, clock):
    game, log = load(number)
    session = Session(log.game, builtin_deck(), FakeJudge(), clock=clock)
    session.log = log
    TerminalGame(game.stored.id, replace(game.room, in_terminal=True), session, game)
    session.recover()
    return session


def in_a_browser(service, game):
    new = service.one.hand_over(game.loaded.stored.id, Caller(owner=HOUSEHOLD), None, Viewer())
    return Screenful(service, new.id, new.token)


def test_nothing_is_opened_before_the_first_move_and_then_each_move_is_stored(home):
    session = begun().session
    assert not home.exists()
    for move in (lambda: session.play(0, 1, "dog"), lambda: session.hint(0), session.overrule):
        move()
        assert load(1)[1] == session.log


def test_a_word_that_was_being_judged_and_the_time_away_cost_nothing():
    session = begun(time_limit=30).session
    session.clock.now += 10
    session.claim(0, 1, "dog")
    session.clock.now += 86_400
    view = resumed(1, session.clock).view()
    assert (view.time_left, view.to_move, view.cards[0].held_by) == (20, (0,), None)


def test_two_games_at_once_keep_apart():
    sessions = begun(2).session, begun(3).session
    for card, word in enumerate(["dog", "duck"], 1):
        for session in sessions:
            session.play(0, card, word)
    assert [load(number)[1] for number in (1, 2)] == [session.log for session in sessions]


def test_a_game_resumed_in_a_second_window_stops_in_the_first():
    first = begun().session
    first.play(0, 1, "dog")
    second, before = resumed(1, first.clock), first.game
    for _ in range(2):
        with pytest.raises(TakenOverError, match="another window"):
            first.play(0, 2, "deer")
    second.play(0, 2, "duck")
    assert (first.game, load(1)[1]) == (before, second.log)


def test_a_daily_challenge_is_begun_only_once_and_keeps_its_rules():
    attempt = Attempt(HOUSEHOLD, date(2026, 3, 14), "en", "A")
    first, second = (begun(room=attempt.room("en", "t"), game_id=attempt.game_id).session for _ in range(2))
    play(first, [2, 1])
    with pytest.raises(TakenOverError):
        second.give_up(0)
    assert play(resumed(1, first.clock), [0] * 3) == play(challenge(), [0] * 5)[2:]


def test_play_goes_on_when_the_disk_fails_and_is_saved_when_it_comes_back(home):
    home.write_text("A file in the folder's place stops even root.")
    game = begun(3)
    session = game.session
    session.play(0, 1, "dog")
    session.hint(0)
    assert len(session.notes) == 1
    assert "not being saved" in session.notes.pop()
    home.unlink()
    session.play(0, 2, "duck")
    assert (load(1)[1], game.failure) == (session.log, None)
    assert "works again" in session.notes.pop()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE online_events SET content = '{' WHERE game = ?", "damaged"),
        ("DELETE FROM online_events WHERE game = ? AND version = 2", "damaged"),
        ("UPDATE online_events SET content = json_set(content, '$.first', 9) WHERE game = ?", "damaged"),
        ("UPDATE online_games SET room = '{' WHERE id = ?", "damaged"),
        ("UPDATE online_games SET room = json_set(room, '$.format', 99) WHERE id = ?", "newer"),
    ],
)
def test_an_unreadable_game_is_named_and_spoils_no_other(damage, cause):
    for game_id in ("first", "second"):
        begun(game_id=game_id).session.play(0, 1, "dog")
    with closing(sqlite3.connect(default_file())) as connection, connection:
        connection.execute(damage, ["first"])
    with pytest.raises(BadInputError, match=f"Game 1: .*{cause}"):
        load(1)
    assert load(2)[1].game.state.claims == 1
    assert "second" in [game.id for game in Replicas(open_database()).one.owned_by(HOUSEHOLD)]


def test_a_terminals_game_goes_on_in_a_browser_where_its_clock_stopped(service):
    game = begun(3, service.clock, time_limit=30)
    service.clock.now += 10
    game.session.play(0, 1, "dog")
    stored = game.loaded.stored
    service.wait(86_400)
    seen = service.one.read(stored.id, Caller(owner=HOUSEHOLD), Viewer())
    assert (seen.in_terminal, seen.version) == (True, stored.version)

    host = in_a_browser(service, game)
    state = host.state()
    assert (state.you.pawns, state.table.time_left, state.in_terminal) == ((0, 1), 20, False)
    with pytest.raises(TakenOverError):
        game.session.play(0, 2, "deer")
    host.claim(2, "duck")
    assert host.statuses() == ["accepted"] * 2
    service.wait(60)
    assert host.state().table.phase == "answers"


def test_a_browsers_game_goes_on_in_a_terminal_and_comes_back(service):
    a = service.create(HOUSEHOLD, lobby=True, players=["A"], seed=seed_for(3), time_limit=30)
    b = a.invited.join("B")
    a.move("start")
    a.claim(1, "dog")
    session = resumed(1, service.clock)
    service.wait(20)
    assert service.store.next_due(1) == []
    assert refusal(a.claim, 2, "deer") == refusal(b.move, "unseat", player="B") == "in_terminal"
    assert refusal(a.invited.join, "C") == "in_terminal"
    assert refusal(a.invited.move, "take_over") == "not_your_seat"
    session.play(0, 2, "duck")
    assert b.statuses() == ["accepted"] * 2

    back = b.move("take_over")
    assert (back.in_terminal, back.you.host, back.you.pawns) == (False, False, (1,))
    assert a.claim(3, "deer").table.phase == "answers"


@pytest.mark.parametrize("moves", [["rematch"], ["reopen", "start"]])
def test_playing_again_in_a_browser_leaves_a_terminals_game_whole(service, moves):
    host = service.create(HOUSEHOLD, players=["A", "B"], seed=seed_for(2), length=1)
    session = resumed(1, service.clock)
    session.play(0, 1, "dog"), session.play(0, 2, "duck"), session.give_up(1), session.close_round()
    assert [host.move(move).status for move in moves][-1] == "playing"
    archive = Archive(service.database, HOUSEHOLD)
    listed = [(each.number, each.summary.finished, each.has_moves) for each in archive.matches()]
    assert sorted(listed) == [(1, True, True), (2, False, True)]
    assert (load(2)[0].stored.id, load(2)[1].game.state.claims) == (host.id, 0)

    service.clock.now += KEPT_SECONDS + 1
    service.one.expire()
    assert [each.number for each in archive.matches()] == [1]
    assert load(1)[1] == session.log


def test_a_terminals_games_neither_expire_nor_count_towards_the_limit(service, monkeypatch):
    monkeypatch.setattr(loaded, "GAMES_PER_OWNER", 1)
    begun(clock=service.clock).close()
    service.create(HOUSEHOLD)
    assert refusal(service.create, HOUSEHOLD) == "too_many_games"
    begun(clock=service.clock).close()
    assert sorted(game.number for game in service.one.owned_by(HOUSEHOLD)) == [1, 2, 3]
    service.clock.now += KEPT_SECONDS + 1
    service.one.expire()
    assert sorted(game.number for game in service.one.owned_by(HOUSEHOLD)) == [1, 3]


def test_cards_seen_least_recently_come_first_unless_a_seed_is_given(service):
    def dealt(place):
        service.clock.now += 1
        if place % 2:
            return {card.id for card in service.create(HOUSEHOLD).state().table.cards}
        game = begun(clock=service.clock, seed=None)
        game.close()
        return set(game.session.game.state.table)

    seeded = begun(seed=7).session.game.events[0]
    whole_tables = len(builtin_deck().cards) // 12
    tables = [dealt(place) for place in range(whole_tables)]
    assert len(set().union(*tables)) == 12 * whole_tables
    never_seen = {card.id for card in builtin_deck().cards}.difference(*tables)
    assert never_seen <= dealt(0) <= never_seen | tables[0]
    assert begun(seed=7).session.game.events[0] == seeded
    assert service.store.cards_seen("another key") == {}

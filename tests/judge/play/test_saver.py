import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from judge.errors import BadInputError, TakenOverError
from judge.play.narration import Narrator
from judge.play.saved import Archive
from judge.play.saver import Saver
from judge.play.session import Session
from judge.store.location import default_file
from tests.judge.play.fakes import start
from tests.judge.play.test_daily import challenge, play


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def resumed(number, like):
    archive = Archive()
    saved = archive.load(number)
    session = Session(saved.game, like.deck, like.judge, hints=saved.hints, clock=like.clock)
    Saver(archive, session, saved=saved)
    session.recover()
    return session


def execute(statement, *values):
    with closing(sqlite3.connect(default_file())) as connection, connection:
        connection.execute(statement, values)


def test_nothing_is_opened_before_the_first_move_and_then_each_move_is_stored(home):
    session = start()
    Saver(Archive(), session)
    assert Archive().games() == []
    assert not home.exists()
    for move in (lambda: session.play(0, 1, "dog"), lambda: session.hint(0), session.overrule):
        move()
        saved = Archive().load(1)
        assert (saved.game, saved.hints) == (session.game, session.hints)


def test_a_word_that_was_being_judged_and_the_time_away_cost_nothing():
    session = start(time_limit=30)
    Saver(Archive(), session)
    session.clock.now += 10
    session.claim(0, 1, "dog")
    session.clock.now += 86_400
    view = resumed(1, session).view()
    assert (view.time_left, view.to_move, view.cards[0].held_by) == (20, (0,), None)


def test_two_games_at_once_keep_apart():
    sessions = start(2), start(3)
    for session in sessions:
        Saver(Archive(), session)
    for card, word in enumerate(["dog", "duck"], 1):
        for session in sessions:
            session.play(0, card, word)
    assert [Archive().load(number).game for number in (1, 2)] == [session.game for session in sessions]


def test_a_game_resumed_in_a_second_window_stops_in_the_first():
    first = start()
    Saver(Archive(), first)
    first.play(0, 1, "dog")
    second, before = resumed(1, first), first.game
    for _ in range(2):
        with pytest.raises(TakenOverError, match="another window"):
            first.play(0, 2, "deer")
    second.play(0, 2, "duck")
    assert (first.game, Archive().load(1).game) == (before, second.game)


def test_a_daily_challenge_is_begun_only_once_and_keeps_its_rules():
    first, second = challenge(), challenge()
    for session in (first, second):
        Saver(Archive(), session)
    play(first, [2, 1])
    with pytest.raises(TakenOverError):
        second.give_up(0)
    assert play(resumed(1, first), [0] * 3) == play(challenge(), [0] * 5)[2:]


def test_play_goes_on_when_the_disk_fails_and_is_saved_when_it_comes_back(home):
    home.write_text("A file in the folder's place stops even root.")
    session = start(3)
    saver = Saver(Archive(), session)
    session.play(0, 1, "dog")
    session.hint(0)
    assert len(session.notes) == 1
    assert "not being saved" in session.notes.pop()
    home.unlink()
    session.play(0, 2, "duck")
    saved = Archive().load(1)
    assert (saved.game, saved.hints, saver.failure) == (session.game, session.hints, None)
    assert "works again" in session.notes.pop()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE saved_moves SET content = '{' WHERE game = 1", "damaged"),
        ("DELETE FROM saved_moves WHERE game = 1 AND position = 1", "damaged"),
        ("UPDATE saved_games SET heading = json_set(heading, '$.format', 99) WHERE number = 1", "newer"),
    ],
)
def test_an_unreadable_game_is_named_and_spoils_no_other(damage, cause):
    for _ in range(2):
        Saver(Archive(), start()).session.play(0, 1, "dog")
    execute(damage)
    with pytest.raises(BadInputError, match=f"Game 1: .*{cause}"):
        Archive().load(1)
    assert Archive().load(2).game.state.claims == 1


def test_the_first_format_still_opens():
    kept = json.loads(Path(__file__).with_name("saved-format-1.json").read_text("utf-8"))
    Archive().store.add(kept["name"], kept["heading"], kept["log"], kept["summary"])
    lines = Narrator(Archive().load(1)).news()
    assert lines[-1].text == "The challenge is over: 10 of 17 squares. 1 hint was given."
    assert Archive().games()[0].summary.seats[0].square == 10

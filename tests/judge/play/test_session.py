import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

import pytest

from judge.errors import BadInputError, JudgeUnavailableError, RefusedError
from judge.play.session import Session
from judge.play.timeouts import ABANDONED_CLAIM_SECONDS
from tests.game.stored import as_data, from_data
from tests.judge.play.fakes import start, statuses


def reopened(session):
    game = from_data(as_data(session.game))
    return Session(game, session.deck, session.judge, clock=session.clock)


def test_the_judge_is_asked_with_the_games_settings_and_a_replay_never_asks_again():
    session = start(3, language="sk", ui_language="en", strictness="strict", exact_spelling=True)
    for card, word in enumerate([" PES ", "bad", "dom"], 1):
        session.play(0, card, word)
    asked, view = session.judge.questions[-1], session.view()
    assert (asked.card.id, asked.letter, asked.used) == (view.cards[2].id, view.letter, ("pes",))
    assert (asked.language, asked.ui_language, asked.strictness) == ("sk", "en", "strict")
    assert asked.exact_spelling
    assert reopened(session).view("en") == view
    assert len(session.judge.questions) == 3
    stored = as_data(session.game)
    assert stored["settings"]["deck_version"] == session.deck.version
    assert stored["events"][-1]["verdict"]["judge"] == "fake"


@pytest.mark.parametrize(
    ("move", "code"),
    [
        ((0, 0, "dog"), "no_such_card"),
        ((0, -1, "dog"), "no_such_card"),
        ((0, 99, "dog"), "no_such_card"),
        ((0, "nowhere", "dog"), "no_such_card"),
        ((0, 1, "  "), "empty_word"),
        ((0, 1, "a" * 500), "word_too_long"),
        ((1, 1, "dog"), "not_your_turn"),
        ((7, 1, "dog"), "no_such_pawn"),
    ],
)
def test_d10_an_impossible_move_changes_nothing(move, code):
    session = start()
    before = session.game
    with pytest.raises(BadInputError) as refusal:
        session.play(*move)
    assert (refusal.value.code, session.game) == (code, before)
    assert refusal.value.status == (422 if "word" in code else 409)


def test_d10_slips_and_a_failing_judge_cost_no_try():
    session = start()
    session.play(0, 1, "typo")
    session.play(0, 1, "elsewhere")
    session.judge.down = True
    with pytest.raises(JudgeUnavailableError):
        session.play(0, 1, "dog")
    session.judge.down = False
    session.play(0, 1, "dog")
    assert statuses(session) == ["slip", "slip", "void", "accepted"]
    assert session.view().pawns[0].tries_left == 3


def test_r21_the_task_ends_when_time_is_up():
    session = start(time_limit=60)
    assert session.due_in() == 60
    session.clock.now += 61
    with pytest.raises(RefusedError, match="time is up"):
        session.play(0, 1, "dog")
    assert (session.view().to_move, session.due_in()) == ((1,), None)


def test_d15_the_clock_stops_while_the_judge_thinks_and_people_dispute():
    session = start(3, time_limit=60)

    def wait(seconds=500):
        session.clock.now += seconds
        session.tick()

    wait(10)
    session.judge.meanwhile = wait
    session.play(0, 1, "maybe")
    wait()
    session.decide(1, accept=True)
    wait(5)
    session.pause()
    wait()
    assert not session.view().clock_running
    session.resume()
    assert (session.view().time_left, session.view().clock_running) == (45, True)


def test_d16_a_result_won_with_an_overrule_says_so():
    session = start(players="A", solo=True, length=2)
    session.play(0, 1, "maybe")
    session.play(0, 2, "bad")
    session.overrule()
    session.close_round()
    assert session.view().prompt == "Game over: A wins in 1 turn! 1 verdict was overruled in this game."


@pytest.mark.parametrize("use_rulings", [True, False])
def test_rulings_about_a_card_are_remembered_unless_switched_off(use_rulings):
    session = start(5, use_rulings=use_rulings)
    for card, word in enumerate(["dog", "typo", "elsewhere"], 1):
        session.play(0, card, word)
        session.overrule()
    session.overrule(1, accept=False)
    session.play(0, 4, "maybe")
    session.decide(4, accept=True)
    ids = [card.id for card in session.view().cards]
    expected = [(ids[0], "dog", False), (ids[1], "typo", True), (ids[3], "maybe", True)]
    assert session.judge.rulings == (expected if use_rulings else [])
    assert session.judge.questions[0].use_rulings == use_rulings


def test_an_overrule_stands_even_if_it_cannot_be_remembered():
    session = start()
    session.play(0, 1, "bad")
    session.judge.down = True
    with pytest.raises(JudgeUnavailableError):
        session.overrule()
    assert statuses(session) == ["accepted"]


def test_d17_a_silent_seat_passes_after_its_time_out():
    session = start("special", silence_limit=30)
    session.clock.now += 20
    session.play(0, 1, "dog")
    session.clock.now += 15
    session.tick()
    assert (session.view().to_move, session.due_in()) == ((0,), 15)
    session.clock.now += 15
    session.tick()
    assert (session.view().phase, session.due_in()) == ("review", None)


def test_d18_of_players_claiming_one_card_at_once_exactly_one_gets_it():
    session = start("special", "ABCD")
    together = threading.Barrier(4)

    def grab(pawn):
        together.wait()
        try:
            session.play(pawn, 1, f"word{pawn}")
        except RefusedError as error:
            return error.code

    with ThreadPoolExecutor(4) as pool:
        codes = list(pool.map(grab, range(4)))
    assert codes.count(None) == 1
    assert session.view().cards[0].taken_by == codes.index(None)


def test_d18_others_play_on_while_the_judge_thinks_and_the_earlier_claim_keeps_its_word():
    session = start("special")
    first = session.claim(0, 1, "dog")
    assert session.view().cards[0].held_by == 0
    session.play(1, 2, "dog")
    session.judge_claim(first)
    session.judge_claim(first)
    assert [question.used for question in session.judge.questions] == [(), ()]
    assert statuses(session) == ["accepted", "void"]


def test_a_replica_that_loses_the_race_to_store_changes_nothing():
    one = start("special")
    other, stored = reopened(one), list(one.game.events)

    def store(log, new):
        if log.size - len(new) != len(stored):
            raise FileExistsError
        stored.extend(new)

    one.on_entries = other.on_entries = store
    claim = one.claim(0, 1, "dog")
    with pytest.raises(FileExistsError):
        other.claim(1, 1, "duck")
    assert statuses(other) == []
    other = reopened(one)
    with pytest.raises(RefusedError, match="quicker"):
        other.claim(1, 1, "duck")
    other.judge_claim(claim)
    assert statuses(other) == ["accepted"]


def test_online_a_claim_whose_judge_died_is_withdrawn():
    session = start(silence_limit=30)
    session.claim(0, 1, "dog")
    session.clock.now += ABANDONED_CLAIM_SECONDS
    session.tick()
    assert (statuses(session), session.view().to_move) == (["void"], (0,))


@pytest.mark.parametrize("killed_while_judging", [True, False])
def test_after_a_crash_the_time_away_and_the_unjudged_claim_cost_nothing(killed_while_judging):
    session = start(time_limit=60)
    session.clock.now += 10
    (session.claim if killed_while_judging else session.play)(0, 1, "dog")
    session.clock.now += 86_400
    session = reopened(session)
    session.recover()
    assert (session.view().time_left, session.view().to_move) == (50, (0,))


def test_a_game_whose_card_left_the_deck_is_refused():
    session = start()
    with pytest.raises(BadInputError, match="no longer has"):
        Session(session.game, replace(session.deck, cards=session.deck.cards[1:]), session.judge)


def test_the_view_is_plain_data():
    session = start(3)
    session.play(0, 2, "dog")
    view = json.loads(json.dumps(asdict(session.view())))
    assert (view["cards"][1]["taken_by"], view["cards"][1]["word"]) == (0, "dog")
    assert view["prompt"] == f"A: name 2 cards with words that start with {view['letter']}."


@pytest.mark.parametrize("first_judged", [0, 1])
@pytest.mark.parametrize(
    ("words", "second"),
    [
        (("harbour", "harbor"), "void"),
        (("bee hive", "beehive"), "void"),
        (("beehive", "bee hive"), "void"),
        (("fox", "red fox"), "void"),
        (("beehive", "bee"), "accepted"),
    ],
)
def test_d8_d18_of_two_ways_to_say_one_word_that_arrive_together_the_first_counts(
    words, second, first_judged
):
    session = start("special")
    claims = [session.claim(pawn, pawn + 1, word) for pawn, word in enumerate(words)]
    session.judge_claim(claims.pop(first_judged))
    session.judge_claim(claims.pop())
    assert statuses(session) == ["accepted", second]

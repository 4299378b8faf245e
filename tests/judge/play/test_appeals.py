"""Rule D21: showing the judge where a word is."""

from datetime import date

import pytest

from cards import builtin_deck
from judge.errors import JudgeUnavailableError, RefusedError
from judge.play.daily import Challenge
from judge.play.log import read_entries, write_entries
from judge.play.session import Session
from judge.play.summary import summarise
from judge.play.timeouts import POINTING_SECONDS
from judge.play.view import moment_of
from tests.judge.play.fakes import SPOT, Clock, FakeJudge, start, statuses, told

ELSEWHERE = (0.9, 0.9)


def appeal(session, point=SPOT, claim=None):
    session.judge_claim(session.appeal(claim, point))


def refusal(move, *arguments, **options):
    with pytest.raises(RefusedError) as caught:
        move(*arguments, **options)
    return caught.value.code


@pytest.mark.parametrize("word", ["bad", "maybe"])
def test_a_won_appeal_counts_as_accepted_and_is_neither_an_overrule_nor_a_ruling(word):
    session = start(2)
    session.play(0, 1, word)
    assert session.view().claims[0].may_appeal
    appeal(session)
    claim = session.view().claims[0]
    assert (claim.status, claim.appeal.status, claim.appeal.point) == ("accepted", "won", SPOT)
    assert (claim.overruled, claim.settled, session.view().pawns[0].tries_left) == (False, False, 3)
    assert f"“{word}”: appeal won, accepted. Why." in told(session)
    session.play(0, 2, "fox")
    session.give_up(1)
    session.close_round()
    assert (session.game.state.squares, session.game.state.overrules) == ((2, 0), 0)
    assert session.judge.rulings == []


def test_a_pawn_appeals_until_it_has_lost_one_in_the_round():
    session = start("special")
    for pawn, card in ((0, 1), (0, 2), (1, 3)):
        session.play(pawn, card, "bad")
    appeal(session, ELSEWHERE, claim=2)
    assert statuses(session) == ["refused"] * 3
    assert [claim.may_appeal for claim in session.view().claims] == [False, False, True]
    assert refusal(session.appeal, 1) == refusal(session.appeal, 2) == "appeal_lost"
    appeal(session, claim=3)
    session.play(1, 4, "maybe")
    appeal(session)
    assert statuses(session)[2:] == ["accepted", "accepted"]
    session.give_up(0)
    session.give_up(1)
    session.close_round()
    session.play(0, 1, "bad")
    assert session.view().claims[0].may_appeal


def test_people_decide_after_a_lost_appeal_and_not_during_one_and_none_follows_their_decision():
    session = start(3)
    session.play(0, 1, "maybe")
    session.appeal()
    assert session.view().unsure is None
    assert refusal(session.decide, 1, accept=True) == refusal(session.overrule, 1) == "appeal_open"
    appeal(session, ELSEWHERE)
    assert session.view().unsure == 1

    session = start(3)
    session.play(0, 1, "maybe")
    session.decide(1, accept=False)
    assert refusal(session.appeal) == "not_appealable"


@pytest.mark.parametrize("word", ["fox", "typo"])
def test_an_accepted_word_or_a_slip_has_no_appeal(word):
    session = start(3)
    session.play(0, 1, word)
    assert (refusal(session.appeal), refusal(session.appeal, 1)) == ("nothing_to_appeal", "not_appealable")


def test_the_clock_stops_from_the_first_touch_to_the_answer_and_nobody_plays_on():
    session = start(3, time_limit=60)
    session.play(0, 1, "bad")
    session.clock.now += 10
    moment = moment_of(session.game.state)
    session.appeal()
    session.clock.now += 500
    session.tick()
    view = session.view()
    assert (view.time_left, view.clock_running, view.to_move, view.on_turn) == (50, False, (), 0)
    assert moment_of(session.game.state) == moment
    assert refusal(session.claim, 0, 2, "fox") == refusal(session.give_up, 0) == "appeal_open"
    session.appeal(point=SPOT)
    session.clock.now += 500
    session.judge_claim(1)
    session.clock.now += 5
    assert session.view().time_left == 45


def test_in_a_race_the_others_play_on_but_the_card_is_held():
    session = start("special")
    session.play(0, 1, "bad")
    session.appeal()
    assert refusal(session.claim, 1, 1, "fox") == "card_held"
    session.play(1, 2, "maybe")
    assert refusal(session.appeal, 2) == "appeal_open"
    appeal(session)
    assert statuses(session) == ["accepted", "unsure"]


def test_a_lone_player_can_appeal_a_third_refusal_after_the_computer_has_answered():
    session = start(2, players="A")
    for _ in range(3):
        session.play(0, 1, "bad")
    session.play(1, 1, "fox")
    session.appeal()
    assert (session.view().phase, refusal(session.close_round)) == ("review", "appeal_open")
    appeal(session)
    assert statuses(session) == ["refused", "refused", "accepted", "void"]
    assert session.view().to_move == (0,)


def test_the_daily_lets_a_close_call_be_appealed_and_its_result_has_no_mark():
    deck = builtin_deck()
    session = Session(Challenge.of(date(2026, 3, 14), "en", "Eva", deck), deck, FakeJudge(), clock=Clock())
    session.play(0, 1, "hardly")
    assert (statuses(session), session.view().claims[0].settled) == (["refused"], True)
    appeal(session)
    session.play(0, 2, "fox")
    session.close_round()
    summary = summarise(session.game, ())
    assert (summary.rows, summary.unaided) == (["🟩🟩"], True)


def test_an_appeal_is_not_lost_if_it_is_dropped_or_the_judge_fails():
    session = start(3)
    session.play(0, 1, "bad")
    before = session.view().claims
    session.drop_appeal(session.appeal())
    session.drop_appeal(1)
    session.judge.down = True
    with pytest.raises(JudgeUnavailableError):
        appeal(session)
    assert session.view().claims == before
    assert told(session).count("the appeal is dropped") == 2
    session.judge.down = False
    appeal(session)
    assert statuses(session) == ["accepted"]


def test_online_a_pawn_cannot_hold_the_game_by_never_pointing():
    session = start(3, silence_limit=90)
    session.play(0, 1, "bad")
    session.appeal()
    assert session.due_in() == POINTING_SECONDS
    session.clock.now += POINTING_SECONDS
    session.tick()
    assert (session.view().appeal, session.view().to_move) == (None, (0,))


def point_and_drop(session, seconds):
    claim = session.appeal()
    session.clock.now += seconds
    session.drop_appeal(claim)


def test_the_time_spent_on_a_dropped_appeal_counts():
    session = start(3, time_limit=60)
    session.play(0, 1, "bad")
    point_and_drop(session, 20)
    point_and_drop(session, 15)
    assert session.view().time_left == 25
    point_and_drop(session, 30)
    assert refusal(session.claim, 0, 2, "fox") == "time_up"


def test_a_dropped_appeal_does_not_hold_the_computer_up_in_a_race():
    session = start("special", players="A")
    session.play(0, 1, "bad")
    due = session.due_in()
    point_and_drop(session, 5)
    assert session.due_in() == pytest.approx(due - 5)


def test_a_dropped_appeal_takes_no_time_from_another_pawn_a_doubt_or_a_pause():
    session = start(3, silence_limit=90)
    session.play(0, 1, "bad")
    session.give_up(0)
    point_and_drop(session, 30)
    assert session.due_in() == 90

    session = start(3, time_limit=60)
    session.play(0, 1, "maybe")
    point_and_drop(session, 30)
    session.decide(1, accept=True)
    session.play(0, 2, "bad")
    session.appeal()
    session.pause()
    session.clock.now += 30
    session.resume()
    session.drop_appeal(2)
    assert session.view().time_left == 60


def test_opening_an_appeal_again_does_not_put_its_end_off():
    session = start(3, silence_limit=90)
    session.play(0, 1, "bad")
    session.appeal()
    session.clock.now += 30
    session.appeal()
    assert session.due_in() == POINTING_SECONDS - 30


def test_a_second_stock_word_that_is_shown_becomes_a_slip_and_gives_the_try_back():
    session = start(3)
    session.play(0, 1, "blue")
    session.play(0, 2, "speck")
    appeal(session)
    assert (statuses(session), session.view().pawns[0].tries_left) == (["accepted", "slip"], 3)


@pytest.mark.parametrize("point", [(1.5, 0), (0, -0.1), (float("nan"), 0)])
def test_a_spot_off_the_card_is_refused(point):
    session = start(3)
    session.play(0, 1, "bad")
    assert refusal(session.appeal, 1, point) == "bad_point"


def test_a_replay_has_the_appeals_and_asks_no_judge():
    session = start(3)
    session.play(0, 1, "bad")
    session.appeal()
    appeal(session)
    session.play(0, 2, "maybe")
    appeal(session, ELSEWHERE)
    assert session.log.rewound().game.after(*read_entries(write_entries(session.game.events))) == session.game


def test_the_review_gives_no_word_away_while_a_won_appeal_could_let_it_be_played():
    session = start(3, players="A", solo=True)
    for _ in range(3):
        session.play(0, 1, "bad")
    assert (session.view().phase, session.view().played_out, session.review()) == ("review", False, [])
    appeal(session, ELSEWHERE)
    assert len(session.review()) == 3

    session = start(3)
    session.give_up(0)
    session.play(1, 1, "bad")
    assert session.view().claims[0].may_appeal
    assert len(session.review()) == 3

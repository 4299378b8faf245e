"""Overrules (D14) and racing claims (D18)."""

import pytest

from game import IllegalMoveError, events
from game.rules import MAX_CLAIMS_IN_ROUND
from tests.game.table import Table


def test_d14_an_overrule_can_complete_the_task_and_void_what_came_after():
    table = Table(2)
    table.name(0, 1)
    wronged = table.say(0, 2, "reject")
    table.say(0, 3, "reject")
    table.name(0, 4)
    table.name(1, 5)
    table.overrule(wronged, True)
    assert table.statuses == ["accepted", "accepted", "void", "void", "accepted"]
    assert list(table.state.round.tally.taken) == ["card1", "card2", "card5"]
    assert table.state.positions == (2, 1, 0)


def test_d14_an_overrule_can_reopen_the_task_and_void_answers_cost_nothing():
    table = Table(2)
    _, second = table.name(0, 1, 2)
    table.say(1, 3, "reject")
    table.give_up(2)
    table.overrule(second, False)
    assert table.statuses == ["accepted", "refused", "void"]
    assert (table.state.phase, table.state.positions) == ("task", (0, 0, 0))
    table.name(0, 2)
    table.name(1, 3)
    assert (table.state.to_move, table.state.positions) == ((2,), (2, 1, 0))


def test_d14_overruling_the_third_refusal_lets_the_task_go_on():
    table = Table(2)
    claims = [table.say(0, 1, "reject") for _ in range(3)]
    table.overrule(claims[2], True)
    assert (table.state.phase, table.state.to_move) == ("task", (0,))


@pytest.mark.parametrize(("card", "lemma"), [(1, "duck"), (2, "dog")])
def test_d14_a_later_claim_of_the_same_card_or_word_is_void(card, lemma):
    table = Table(2)
    wronged = table.say(0, 1, "reject", lemma="dog")
    table.give_up(0)
    table.say(1, card, lemma=lemma)
    table.overrule(wronged, True)
    assert (table.statuses, table.state.to_move) == (["accepted", "void"], (1,))


def test_d14_a_winning_move_can_be_overruled_until_the_turn_is_closed():
    table = Table(2, length=2)
    _, winning = table.name(0, 1, 2)
    table.give_up(1, 2)
    assert (table.state.positions[0], table.state.winners) == (2, ())
    table.overrule(winning, False)
    table.close()
    assert (table.state.positions[0], table.state.winners, table.state.overrules) == (0, (), 1)
    with pytest.raises(IllegalMoveError, match="no_such_claim"):
        table.overrule(winning, True)


def test_d14_overruling_twice_restores_everything():
    table = Table(2)
    first, _ = table.name(0, 1, 2)
    table.name(1, 3)
    before = table.state
    table.overrule(first, False)
    table.overrule(first, False)
    table.overrule(first, True)
    assert table.state == before


@pytest.mark.parametrize("code", ["unknown_word", "wrong_letter", "repeated"])
def test_d14_d9_people_may_allow_a_slip(code):
    table = Table(3)
    table.say(0, 1, lemma="saw")
    slip = table.say(0, 2, "slip", lemma="saw" if code == "repeated" else "snek", code=code)
    table.overrule(slip, True)
    assert table.statuses == ["accepted", "accepted"]
    table.overrule(slip, False)
    assert table.statuses == ["accepted", "slip"]


def test_d14_a_round_closes_only_when_it_is_over():
    with pytest.raises(IllegalMoveError, match="round_not_over"):
        Table(2).push(events.Closed)


def test_d18_a_card_is_held_while_its_claim_is_judged():
    table = Table("special")
    first = table.claim(0, 1)
    with pytest.raises(IllegalMoveError, match="card_held"):
        table.claim(1, 1)
    with pytest.raises(IllegalMoveError, match="claim_open"):
        table.claim(0, 2)
    table.judge(first, "reject")
    table.say(1, 1)
    assert table.statuses == ["refused", "accepted"]


@pytest.mark.parametrize(("outcome", "positions"), [("accept", (3, 2, 0)), ("reject", (2, 3, 0))])
def test_d18_claims_count_by_arrival_however_late_the_verdict(outcome, positions):
    table = Table("special")
    table.name(0, 1, 2)
    table.name(1, 3, 4)
    first = table.claim(0, 5)
    table.say(1, 6)
    assert (table.state.phase, table.state.to_move) == ("shared", ())
    table.judge(first, outcome)
    assert (table.state.phase, table.state.positions) == ("review", positions)


def test_d18_of_two_racing_claims_of_one_word_the_earlier_has_it():
    table = Table("special")
    first, second = table.claim(0, 1), table.claim(1, 2)
    table.judge(second, lemma="dog")
    table.judge(first, lemma="dog")
    assert table.statuses == ["accepted", "void"]


def test_a_withdrawn_claim_frees_its_card_and_takes_no_verdict():
    table = Table(2)
    claim = table.claim(0, 1)
    table.push(events.Withdrawn, claim)
    with pytest.raises(IllegalMoveError, match="already_judged"):
        table.judge(claim)
    table.name(0, 1)
    assert table.statuses == ["void", "accepted"]


def test_a_round_takes_only_so_many_claims_and_can_still_end():
    table = Table(2)
    for _ in range(MAX_CLAIMS_IN_ROUND):
        table.say(0, 1, "slip")
    with pytest.raises(IllegalMoveError, match="too_many_claims"):
        table.claim(0, 1)
    table.close()
    assert table.state.turn == 2


def test_d8_verdicts_of_earlier_releases_are_compared_by_their_one_key():
    table = Table("special")
    for pawn, (word, key) in enumerate([("harbor", None), ("harbour", "harbor"), ("old harbor", None)]):
        verdict = events.Verdict("accept", word, word, 0.9, repeat_key=key)
        table.push(events.Judged, table.claim(pawn, pawn + 1), verdict)
    assert table.statuses == ["accepted", "void", "accepted"]

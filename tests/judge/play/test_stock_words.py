"""Rule D19: each pawn scores one stock word in a round."""

from dataclasses import replace
from datetime import date

from cards import builtin_deck
from game import Game
from judge.play.daily import Challenge
from judge.protocol import Question
from tests.judge.play.fakes import start, statuses, told


def say(session, *words, pawn=0):
    for word in words:
        free = next(card for card in session.view().cards if card.taken_by is None)
        session.play(pawn, free.number, word)


def test_a_second_stock_word_is_a_slip_and_the_first_is_marked():
    session = start(3)
    say(session, "blue", "green", "fox")
    assert statuses(session) == ["accepted", "slip", "accepted"]
    assert [claim.stock for claim in session.view().claims] == [True, False, False]
    assert session.view().pawns[0].tries_left == 3
    assert told(session).count("It is a stock word") == 1


def test_each_pawn_has_its_own_also_in_a_race_and_a_new_one_in_each_round():
    session = start("special")
    first = session.claim(0, 1, "blue")
    session.play(1, 2, "green")
    session.judge_claim(first)
    say(session, "grey", pawn=1)
    assert statuses(session) == ["accepted", "accepted", "slip"]
    session.give_up(0)
    session.give_up(1)
    session.close_round()
    say(session, "blue")
    assert statuses(session) == ["accepted"]


def test_the_option_lifts_the_limit():
    session = start(3, stock_words=True)
    say(session, "blue", "green")
    assert statuses(session) == ["accepted", "accepted"]
    assert not any(claim.stock for claim in session.view().claims)


def test_the_daily_challenge_of_any_day_has_the_limit():
    assert not Challenge.of(date(2026, 3, 14), "en", "Eva", builtin_deck()).settings.stock_words


def test_an_unsure_word_is_spent_only_if_people_accept_it():
    for accept, then in ((True, "slip"), (False, "accepted")):
        session = start(3)
        say(session, "grey")
        session.decide(1, accept=accept)
        say(session, "blue")
        assert statuses(session)[1] == then


def test_an_overrule_frees_the_stock_word_and_undoing_it_voids_the_next():
    session = start(3)
    say(session, "blue")
    session.overrule(1)
    session.play(0, 2, "green")
    assert statuses(session) == ["refused", "accepted"]
    session.overrule(1)
    assert statuses(session) == ["accepted", "void"]
    assert "an earlier claim is now the one stock word" in told(session)


def test_people_may_allow_a_second_one_and_that_is_no_ruling_on_the_card():
    session = start(3)
    say(session, "blue", "green")
    session.overrule()
    assert statuses(session) == ["accepted", "accepted"]
    assert session.judge.rulings == []


def test_verdicts_from_before_the_rule_count_as_they_did():
    session = start(2, stock_words=True)
    say(session, "blue", "green")
    unmarked = [
        replace(event, verdict=replace(event.verdict, stock=False)) if hasattr(event, "verdict") else event
        for event in session.game.events
    ]
    game = Game.replay(replace(session.game.settings, stock_words=False), *unmarked)
    assert game.state.positions == (2, 0)


def test_hints_the_review_and_the_computer_get_only_words_that_count_with_the_stock_word_spent(real_judge):
    card = builtin_deck().card("farmyard")
    assert real_judge.judge(Question(card, "blue", "en")).stock
    offered = real_judge.suggest(card, "en", letter="B", limit=50)
    verdicts = [real_judge.judge(Question(card, each.word, "en", stock_words=False)) for each in offered]
    assert {verdict.verdict for verdict in verdicts} == {"accept"}

from collections import Counter
from dataclasses import replace

import pytest

from game import Game, Player
from judge.errors import JudgeUnavailableError
from judge.play.computer import UNCONTESTED_SECONDS
from judge.play.session import RETRY_SECONDS, Session
from judge.protocol import Suggestion
from tests.judge.play.fakes import Clock, FakeJudge, start, statuses


def wait_for_it(session):
    session.clock.now += session.due_in() + 0.001
    session.tick()


def duel(seed, levels=("easy", "hard")):
    """Two computers play to the finish. Gives the session and every claim."""
    model = start()
    settings = replace(model.game.settings, players=tuple(Player(x, x) for x in levels), seed=seed)
    session, claims = Session(Game.start(settings, 1000), model.deck, FakeJudge(), clock=Clock()), []
    while session.game.state.phase != "over":
        if session.game.state.phase == "review":
            claims += session.view().claims
            session.close_round()
        else:
            wait_for_it(session)
    return session, claims


def test_r12_the_computer_takes_its_answer_before_the_same_judge():
    session = start(players="A", computer="hard")
    assert session.due_in() is None
    session.give_up(0)
    wait_for_it(session)
    assert [claim.pawn for claim in session.view().claims] == [1]
    assert (len(session.judge.questions), session.view().phase) == (1, "review")


def test_r13_it_races_at_a_human_pace_and_hurries_once_nobody_races_it():
    session = start("special", "A", computer="medium")
    session.clock.now += 5
    session.tick()
    assert statuses(session) == []
    wait_for_it(session)
    assert len(statuses(session)) == 1
    assert session.due_in() > 5
    session.pause()
    assert session.due_in() is None
    session.give_up(0)
    assert session.due_in() <= UNCONTESTED_SECONDS


def test_it_passes_when_it_finds_nothing():
    session = start(players="A")
    session.judge.suggest = lambda *_, **__: []
    session.give_up(0)
    wait_for_it(session)
    assert session.view().pawns[1].passed


def test_a_failing_judge_costs_it_no_turn_and_is_left_in_peace_for_a_while():
    session = start(players="A", computer="hard")
    session.give_up(0)
    session.judge.down = True
    with pytest.raises(JudgeUnavailableError):
        wait_for_it(session)
    assert (session.view().to_move, session.due_in()) == ((1,), pytest.approx(RETRY_SECONDS))


def test_d15_a_slow_judge_does_not_use_up_its_time():
    model = start(time_limit=10)
    settings = replace(model.game.settings, players=(Player("C", "hard"), Player("B")))
    session = Session(Game.start(settings, 1000), model.deck, model.judge, clock=model.clock)
    session.clock.now += 60
    session.tick()
    assert (len(statuses(session)), session.view().to_move) == (1, (0,))


def test_levels_differ_in_words_mistakes_and_wins_and_a_seed_repeats():
    duels = [duel(seed) for seed in range(8)]
    claims = [claim for _, made in duels for claim in made]
    rare = Counter(claim.pawn for claim in claims if claim.word.startswith("rare"))
    mistakes = Counter(claim.pawn for claim in claims if claim.status == "refused")
    assert rare[0] == 0 < rare[1]
    assert mistakes[0] > mistakes[1] > 0
    assert sum(session.game.state.winners == (1,) for session, _ in duels) >= 6
    assert duel(0)[0].game == duels[0][0].game


def test_it_does_not_try_again_a_word_that_was_void_as_a_repeat():
    session = start(players="A", computer="hard")
    verdict = session.judge.judge
    session.judge.judge = lambda question: replace(verdict(question), lemma="mouse", verdict="accept")
    session.judge.suggest = lambda *_, **__: [Suggestion("mice", 0.9, 5.0, "")]
    session.play(0, 1, "mouse")
    session.give_up(0)
    for _ in range(2):
        wait_for_it(session)
    assert (statuses(session), session.view().phase) == (["accepted", "void"], "review")

from dataclasses import replace

import pytest

from judge.errors import JudgeUnavailableError
from judge.play.online.moves import Move, make_move
from judge.play.online.repository import ORPHAN_SECONDS, RETURN_SECONDS
from judge.play.online.timekeeper import LEASE_SECONDS
from tests.judge.play.online.replicas import seed_for


def claim_and_die(holder, move):
    """The replica stores the claim, and never gives its verdict."""
    repository = holder.games.repository
    make_move(repository, repository.find(holder.id), holder.caller, move)


def test_silent_seats_pass_and_then_the_game_rests(replicas):
    a, _ = replicas.phones("special", silence_limit=20)
    replicas.wait(15)
    assert a.claim(1, "word").silence_left == (20, 5)
    replicas.wait(5)
    assert a.state().table.to_move == (0,)
    replicas.wait(15)
    assert a.state().table.phase == "review"
    assert replicas.store.next_due(10) == []


def test_the_clock_ends_a_task_but_stands_while_people_dispute(replicas):
    a, b = replicas.phones(time_limit=20)
    replicas.wait(5)
    a.claim(1, "maybe")
    assert replicas.store.next_due(10) == []
    replicas.wait(1000)
    assert a.move("decide", claim=1, accept=False).table.time_left == 15
    replicas.wait(15)
    assert b.state().table.phase == "answers"


def test_games_that_wait_for_people_are_never_due(replicas):
    replicas.create(lobby=True, silence_limit=20), replicas.phones()
    assert replicas.store.next_due(10) == []


def test_the_computer_plays_a_whole_game_by_itself(replicas):
    host = replicas.create(players=["A"], computer="hard", length=4, silence_limit=20, seed=1)
    for _ in range(200):
        replicas.wait(5)
        if host.state().table.phase == "review" and host.move("close").status == "over":
            break
    assert host.state().table.winners == (1,)
    assert replicas.store.next_due(10) == []


def test_the_computer_goes_on_when_the_judge_is_back(replicas):
    host = replicas.create(players=["A"], computer="hard", seed=seed_for(2))
    host.move("pass")
    replicas.judge.down = True
    with pytest.raises(JudgeUnavailableError):
        replicas.wait(2)
    replicas.wait(LEASE_SECONDS - 1)  # It does not ask again at once.
    replicas.judge.down = False
    replicas.wait(1)
    assert host.state().table.phase == "review"


def test_a_game_without_its_deck_rests_and_goes_on_with_it_at_no_cost(replicas):
    a, _ = replicas.phones(silence_limit=20)
    whole, replicas.deck = replicas.deck, replace(replicas.deck, cards=())
    replicas.wait(20)
    assert replicas.store.next_due(10) == []
    replicas.wait(500)
    replicas.deck = whole
    assert a.state().silence_left == (20, None)
    replicas.wait(20 + RETURN_SECONDS)
    assert a.state().table.phase == "answers"


def test_another_replica_gives_the_verdict_that_a_dead_one_owed(replicas):
    a, b = replicas.phones()
    claim_and_die(a, Move("claim", card=1, word="word"))
    replicas.wait(ORPHAN_SECONDS - 1)
    assert b.statuses() == ["judging"]
    replicas.wait(1)
    assert b.statuses() == ["accepted"]


def test_a_retry_gets_that_verdict_at_once(replicas):
    a, _ = replicas.phones()
    claim_and_die(a, Move("claim", "1", card=1, word="word"))
    a.games = replicas.other
    assert [claim.status for claim in a.claim(1, "word", id="1").table.claims] == ["accepted"]


@pytest.mark.parametrize("seconds", [4, 25, 600])
def test_time_with_no_living_replica_costs_the_players_nothing(replicas, seconds):
    a, _ = replicas.phones(time_limit=20)
    replicas.wait(8)
    replicas.restart(seconds, a)
    a.state()
    replicas.wait(RETURN_SECONDS)
    assert a.claim(1, "word").table.time_left == 12
    replicas.wait(11)
    assert a.state().table.phase == "task"
    replicas.wait(1)
    assert a.state().table.phase == "answers"


def test_an_outage_is_excused_though_nobody_asks_and_a_stored_word_is_still_judged(replicas):
    a, _ = replicas.phones(time_limit=20)
    claim_and_die(a, Move("claim", card=1, word="word"))
    for _ in range(2):
        replicas.restart(300, a)
        replicas.wait(1)
        replicas.wait(RETURN_SECONDS + ORPHAN_SECONDS)
    assert a.statuses() == ["accepted"]
    assert a.state().table.time_left >= 20 - 2 * (ORPHAN_SECONDS + 1)

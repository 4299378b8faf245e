"""Retries and races."""

import threading
from concurrent.futures import ThreadPoolExecutor

from judge.errors import WordJudgeError
from tests.judge.play.online.replicas import refusal, seed_for


def at_once(*actions):
    """What each returned, or the code of its error."""
    ready = threading.Barrier(len(actions))

    def run(action):
        ready.wait()
        try:
            return action()
        except WordJudgeError as error:
            return error.code

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


def test_a_retried_move_is_applied_once_on_any_replica(replicas):
    a, b = replicas.phones()
    a.move("hint", id="0")
    a.move("hint", id="0")
    task = a.state().moment
    first = a.claim(1, "bad", id="1", moment=task)
    a.games = replicas.other
    assert a.claim(1, "bad", id="1", moment=task) == first
    assert (first.table.hints, len(replicas.judge.questions)) == (1, 1)
    assert refusal(a.claim, 2, "other", id="1") == "move_id_reused"
    a.move("pass", id="2")
    review = b.move("pass", id="2").moment  # Each token has its own ids.
    closed = a.move("close", id="3", moment=review)
    assert a.move("close", id="3", moment=review) == a.claim(1, "bad", id="1", moment=task) == closed


def test_twins_that_arrive_together_are_applied_once(replicas):
    a, _ = replicas.phones()
    answers = at_once(*[lambda: a.claim(1, "bad", id="twin")] * 6)
    assert [[claim.status for claim in state.table.claims] for state in answers] == [["refused"]] * 6


def test_a_move_for_an_earlier_round_is_refused(replicas):
    a, b = replicas.phones()
    moment = a.move("pass").moment
    b.move("pass"), a.move("close")
    assert refusal(b.move, "pass", moment=moment) == "stale_move"


def test_of_claims_on_one_card_exactly_one_wins(replicas):
    for _ in range(5):
        host = replicas.create(lobby=True, seed=seed_for("special", "ABCD"))
        seats = [host.invited.join(name) for name in "ABCD"]
        seats[1].games = seats[3].games = replicas.other
        host.move("start")
        answers = at_once(
            *[lambda seat=seat, n=n: seat.claim(1, f"word {n}") for n, seat in enumerate(seats)]
        )
        assert sum(answer in ("card_held", "card_taken") for answer in answers) == 3
        assert host.statuses() == ["accepted"]


def test_claims_on_different_cards_all_stand(replicas):
    a, b = replicas.phones("special")
    at_once(lambda: a.claim(1, "one"), lambda: b.claim(2, "two"))
    assert [card.taken_by for card in a.state().table.cards[:2]] == [0, 1]


def test_a_card_is_held_while_its_claim_is_judged(replicas):
    a, b = replicas.phones("special")
    seen = []
    replicas.judge.meanwhile = lambda: seen.append((b.statuses(), refusal(b.claim, 1, "mine")))
    a.claim(1, "word")
    assert seen == [(["judging"], "card_held")]


def test_a_claim_costs_nothing_when_the_judge_fails_and_can_be_retried(replicas):
    a, _ = replicas.phones()
    a.move("hint")
    replicas.judge.down = True
    assert refusal(a.claim, 1, "word", id="1") == "judge_unavailable"
    replicas.judge.down = False
    a.claim(1, "word", id="1")
    a.claim(1, "word", id="1")
    assert a.statuses() == ["void", "accepted"]


def test_a_move_that_came_too_late_is_not_taken_for_done(replicas):
    a, _ = replicas.phones(time_limit=10)
    replicas.clock.now += 11
    assert refusal(a.claim, 1, "word", id="1") == "time_up"
    assert refusal(a.claim, 1, "word", id="1") == "not_your_turn"


def test_a_move_that_was_aimed_at_another_moment_is_refused(replicas):
    screen = replicas.create(players=["A", "B"], seed=seed_for(3), time_limit=10)
    seen = screen.state().moment
    assert screen.claim(1, "word", moment=seen).moment == seen
    replicas.wait(10)
    assert refusal(screen.claim, 2, "late", pawn=0, moment=seen) == "time_up"
    assert refusal(screen.move, "pass", moment=seen) == "stale_move"
    assert screen.move("pass", moment=screen.state().moment).table.phase == "review"

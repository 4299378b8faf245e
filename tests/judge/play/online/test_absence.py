"""No game waits on one device for ever."""

import random
from contextlib import suppress
from itertools import product
from unittest.mock import Mock

import pytest

from judge.errors import RefusedError
from judge.play.online.repository import HOST_AWAY_SECONDS
from judge.play.online.timekeeper import Timekeeper
from tests.judge.play.online.replicas import Screenful, refusal
from tests.judge.play.online.test_games import finished


def test_guests_decide_and_resume_once_the_host_has_been_away_for_45_seconds(replicas):
    a, b = replicas.phones(3)
    a.claim(1, "maybe")
    a.move("pause")
    replicas.wait(HOST_AWAY_SECONDS - 1)
    a.state(peek=True)
    assert (b.state().host_away, b.state().host_away_in) == (False, 1)
    assert refusal(b.move, "resume") == "host_only"
    assert refusal(b.move, "take_over") == "host_is_here"
    replicas.wait(1)
    assert b.state().host_away
    assert refusal(a.invited.move, "resume") == refusal(b.move, "overrule", claim=1) == "host_only"
    assert refusal(a.invited.move, "take_over") == "not_your_seat"
    assert not b.move("resume").table.paused
    assert b.move("decide", claim=1, accept=True).table.cards[0].taken_by == 0
    a.state()
    assert not b.state().host_away


def test_a_guest_takes_over_and_both_join_links_work(replicas):
    television = replicas.create(lobby=True)
    anna, ben = television.invited.join("Anna"), television.invited.join("Ben")
    replicas.wait(HOST_AWAY_SECONDS)
    link = anna.move("take_over").join_url
    assert refusal(ben.move, "take_over") == "host_is_here"
    Screenful(replicas, anna.id, link.rpartition(".")[2]).join("Cyril")
    television.invited.join("Dana")
    assert refusal(television.move, "start") == "host_only"
    assert len(anna.move("start").seats) == 4
    replicas.wait(HOST_AWAY_SECONDS)
    assert television.move("take_over").you.host
    replicas.wait(HOST_AWAY_SECONDS)
    assert ben.move("take_over").log[-1].text == "Ben is the host now."
    assert (anna.state().you.host, anna.state().you.pawns) == (False, (0,))


def test_a_restart_does_not_make_the_host_seem_away(replicas):
    a, b = replicas.phones()
    replicas.restart(600, a, b)
    assert b.state().host_away_in == HOST_AWAY_SECONDS


def tick(replicas, seconds):
    """As a running replica's timekeeper does, each second."""
    for _ in range(int(seconds)):
        replicas.clock.now += 1
        Timekeeper(replicas.other.repository)._hand_out(Mock())


def test_a_quiet_game_is_no_outage_and_the_host_stays_away(replicas):
    a, b = replicas.phones(3, silence_limit=90)
    a.claim(1, "maybe")
    tick(replicas, 30)
    replicas.create(time_limit=30)
    tick(replicas, HOST_AWAY_SECONDS - 30)
    assert b.state().host_away


def test_a_host_whom_a_guest_stood_in_for_is_away_until_they_are_back(replicas):
    a, b = replicas.phones("special", silence_limit=90)
    a.claim(1, "maybe")
    tick(replicas, HOST_AWAY_SECONDS)
    b.move("decide", claim=1, accept=False)
    tick(replicas, 2)
    b.claim(2, "maybe")
    assert b.state().host_away
    replicas.restart(60, a, b)
    assert b.move("decide", claim=2, accept=True).host_away
    a.state()
    assert b.state().host_away_in == HOST_AWAY_SECONDS


def test_the_host_skips_removes_and_replaces_a_guest(replicas):
    a, b = replicas.phones()
    assert refusal(b.move, "skip", pawn=0) == "host_only"
    assert refusal(b.move, "unseat", player="A") == "not_your_seat"
    a.move("pass")
    assert a.move("skip", pawn=1).log[-1].text == "The host skips B."
    a.move("close")
    assert [seat.vacant for seat in a.move("unseat", player="B").seats] == [False, True]
    assert refusal(b.state) == "unknown_game"
    replicas.wait(0)
    assert a.state().table.to_move == (0,)

    assert refusal(a.invited.join, "A") == refusal(a.invited.join, "C") == "already_started"
    newcomer = a.invited.join("b", id="r" * 16)
    assert a.invited.join("b", id="r" * 16).caller == newcomer.caller
    assert refusal(a.invited.join, "B") == "already_started"
    newcomer.games = replicas.fresh()
    assert newcomer.state().you.pawns == (1,)
    assert newcomer.state().log == a.state().log


def test_a_reopened_lobby_admits_old_and_new_in_any_order(replicas):
    a, b = finished(replicas)
    assert refusal(b.move, "reopen") == "host_only"
    over = b.state()
    a.move("reopen", id="again")
    a.move("reopen", id="again")
    assert (b.state().status, b.state().match, b.state().version) == ("lobby", 2, over.version + 1)
    late = a.invited.join("Late")
    assert refusal(late.move, "place", player="Late", place=0) == "host_only"
    a.move("place", player="Late", place=0)
    assert [seat.name for seat in a.move("start").seats] == ["Late", "A", "B"]
    assert (late.state().you.pawns, b.state().match, b.state().table.round) == ((0,), 2, 1)


def test_whoever_left_is_not_in_the_rematch_and_the_result_stays_readable(replicas):
    a, b = finished(replicas)
    b.move("unseat", player="B")
    a.games = replicas.fresh()
    assert a.state().table.winners == (0,)
    assert [seat.name for seat in a.move("rematch").seats] == ["A", "Computer"]


def act(dice, device):
    """One thing that a person might do, going only by what their screen shows."""
    state = device.state()
    table, leads = state.table, state.you.host
    choices = []
    if state.host_away:
        choices.append(("take_over", {}))
    if state.status == "lobby" and leads:
        choices.append(("start", {}))
    if state.status == "playing":
        if (leads or state.host_away) and table.paused:
            choices.append(("resume", {}))
        if (leads or state.host_away) and table.unsure:
            choices.append(("decide", {"claim": table.unsure, "accept": dice.random() < 0.5}))
        if state.you.close_in == 0:
            choices.append(("close", {}))
        if leads and dice.random() < 0.1:
            choices.append(("pause", {}))
        for pawn in table.to_move:
            if pawn in state.you.pawns:
                word = dice.choice(["maybe", "bad", f"word {dice.random()}", f"word {dice.random()}"])
                choices.append(("claim", {"pawn": pawn, "card": dice.randint(1, 12), "word": word}))
            elif leads and table.pawns[pawn].computer is None and dice.random() < 0.3:
                person = dice.choice(table.pawns[pawn].people)
                gone = person not in device.replicas.present
                choices.append(
                    ("unseat", {"player": person})
                    if gone and dice.random() < 0.5
                    else ("skip", {"pawn": pawn})
                )
    if choices:
        kind, fields = dice.choice(choices)
        with suppress(RefusedError):
            device.move(kind, moment=state.moment, **fields)
    return bool(choices)


@pytest.mark.parametrize(
    ("replicas", "seed"),
    [*product(["sqlite"], range(16)), *product(["postgresql"], range(2))],
    indirect=["replicas"],
)
def test_whoever_remains_finishes_whatever_is_dropped_or_restarted(replicas, seed):
    dice = random.Random(seed)
    host = replicas.create(
        lobby=True,
        players=["Host"] * dice.randint(0, 1),
        length=3,
        seed=seed,
        time_limit=dice.choice([None, 20]),
        silence_limit=dice.choice([None, None, 30]),
    )
    present = replicas.present = {"Host": host}
    present |= {name: host.invited.join(name) for name in "ABCDE"[: dice.randint(2, 5)]}
    # The first mishap moves through the game with the seed; the host is its victim in every other one.
    mishaps = {seed * 3 // 2: "Host" if seed % 2 else "A", **{dice.randrange(60): None for _ in range(4)}}
    for step in range(1500):
        if step in mishaps:
            victim = mishaps[step] or dice.choice([*present, "service", "service"])
            if victim == "service":
                replicas.restart(dice.choice([1, 10, 200]), *present.values())
            elif present.keys() - {victim, "Host"}:
                present.pop(victim, None)
        device = dice.choice(list(present.values()))
        if device.state().status == "over":
            assert device.state().table.winners
            return
        replicas.wait(1 if act(dice, device) else 5)
    raise AssertionError(f"The game is stuck at: {device.state().table}")

"""Appeals between phones (rule D21)."""

from judge.play.online.repository import ORPHAN_SECONDS
from judge.play.timeouts import POINTING_SECONDS
from tests.judge.play.fakes import SPOT
from tests.judge.play.online.replicas import refusal


def refused_answer(replicas):
    """The guest's one try was refused, so the round is over."""
    host, guest = replicas.phones(silence_limit=90)
    host.move("pass")
    guest.claim(1, "bad")
    return host, guest


def test_only_the_seat_that_said_the_word_appeals_and_everybody_sees_it(replicas):
    host, guest = refused_answer(replicas)
    assert refusal(host.move, "appeal", claim=1, point=SPOT) == "not_your_seat"
    assert refusal(host.invited.move, "appeal", claim=1) == "not_your_seat"
    assert refusal(guest.move, "appeal", claim=7) == "no_such_claim"
    assert guest.move("appeal", claim=1, point=SPOT).table.pawns[1].square == 1
    seen = host.invited.state().table.claims[0]
    assert (seen.status, seen.appeal.status, seen.appeal.point) == ("accepted", "won", SPOT)


def test_the_round_waits_for_a_guest_who_is_pointing_until_the_host_or_the_time_ends_that(replicas):
    host, guest = refused_answer(replicas)
    assert "show the judge where" in guest.move("appeal", claim=1).table.prompt
    assert (host.state().you.close_in, refusal(host.move, "close")) == (None, "appeal_open")
    assert host.move("drop_appeal", claim=1).you.close_in == 0
    guest.move("appeal", claim=1)
    replicas.wait(POINTING_SECONDS)
    assert guest.state().table.claims[0].may_appeal


def test_a_guest_cannot_drop_another_seats_appeal(replicas):
    host, guest = replicas.phones()
    host.claim(1, "bad")
    host.move("appeal", claim=1)
    assert refusal(guest.move, "drop_appeal", claim=1) == "not_your_seat"


def test_a_retry_is_heard_once_unless_the_judge_had_failed(replicas):
    _, guest = refused_answer(replicas)
    move = {"claim": 1, "point": (0.9, 0.9), "id": "once"}
    replicas.judge.down = True
    refusal(guest.move, "appeal", **move)
    assert guest.state().table.claims[0].may_appeal
    replicas.judge.down = False
    first = guest.move("appeal", **move)
    assert first.table.claims[0].appeal.status == "lost"
    assert guest.move("appeal", **move).version == first.version


def test_another_replica_answers_an_appeal_whose_own_has_died(replicas):
    _, guest = refused_answer(replicas)
    repository = replicas.one.repository
    repository.session(repository.find(guest.id)).appeal(1, SPOT)
    replicas.wait(ORPHAN_SECONDS)
    assert guest.statuses() == ["accepted"]

"""How each event changes the state."""

from dataclasses import replace

from game import events
from game.claims import Appeal, Claim, Pass
from game.errors import IllegalMoveError
from game.round import Round
from game.settings import MAX_TABLE_SIZE
from game.state import State

# Slips are free, so without a bound one round could grow for ever.
MAX_CLAIMS_IN_ROUND = 400
EVEN_ODDS = 0.5


def apply(state: State, event: events.Event) -> State:
    """The state after the event. Raises `IllegalMoveError`."""
    if state.winners:
        raise IllegalMoveError("game_over")
    if isinstance(event, events.Started):
        return _start(state, event)
    if isinstance(event, events.Laid):
        return _lay(state, event)
    if isinstance(event, events.Rolled):
        return _begin_round(state, event)
    if state.round is None:
        raise IllegalMoveError("out_of_order")
    return _play(_advance_clocks(state, event.at), state.round, event)


def _play(state: State, round_: Round, event: events.Event) -> State:
    match event:
        case events.Claimed(pawn, card, typed):
            if len(round_.claims) >= MAX_CLAIMS_IN_ROUND:
                raise IllegalMoveError("too_many_claims")
            claim = Claim(state.claims + 1, len(round_.claims) + 1, pawn, card, typed)
            return replace(_move(state, round_, claim), claims=claim.id)
        case events.Passed(pawn):
            return _move(state, round_, Pass(pawn))
        case events.Appealed(claim_id, point):
            appealed = _appealed(state, round_.claim(claim_id), point)
            return replace(state, round=round_.with_changed(appealed), paused=False)
        case events.Judged() | events.Withdrawn():
            claim = round_.claim(event.claim)
            state = replace(state, round=round_.with_changed(_judged(state, claim, event)))
            return _count_pointing_time(state, claim.pawn) if claim.appeal_status == "pointing" else state
        case events.Decided() | events.Overruled():
            return replace(state, round=round_.with_changed(_ruled_by_people(round_, event)))
        case events.Paused() | events.Resumed():
            return replace(state, paused=isinstance(event, events.Paused))
        case events.TakenBack() if state.settings.referee:
            if round_.moves:
                raise IllegalMoveError("round_begun")
            return replace(state, round=None, paused=False)
        case events.Closed():
            return _close(state, round_)
    raise IllegalMoveError("out_of_order")


def _start(state: State, event: events.Started) -> State:
    settings = state.settings
    pawns = len(settings.pawns)
    if state.turn or sorted(event.cards) != sorted(settings.cards) or event.first not in range(pawns):
        raise IllegalMoveError("out_of_order")
    return replace(
        state,
        table=event.cards[: settings.table_size],
        pile=event.cards[settings.table_size :],
        bag=settings.tiles,
        squares=(0,) * pawns,
        idle_seconds=(0.0,) * pawns,
        active=event.first,
        turn=1,
        at=event.at,
    )


def _lay(state: State, event: events.Laid) -> State:
    if state.round or not state.turn or not state.settings.referee:
        raise IllegalMoveError("out_of_order")
    if not 1 <= len(set(event.cards)) == len(event.cards) <= MAX_TABLE_SIZE:
        raise IllegalMoveError("bad_table")
    return replace(state, table=event.cards, pile=(), at=max(state.at, event.at))


def _begin_round(state: State, event: events.Rolled) -> State:
    # People's own bag may hold any letter.
    is_drawn = state.settings.referee or event.letter in ((state.letter,) if state.letter else state.bag)
    if state.round or not is_drawn:
        raise IllegalMoveError("out_of_order")
    pawns = len(state.squares)
    order = tuple((state.active + step) % pawns for step in range(pawns))
    cards = frozenset(card for card in state.table if card is not None)
    if not cards and state.settings.referee:
        raise IllegalMoveError("empty_table")
    round_ = Round(
        event.letter,
        event.roll,
        order,
        cards,
        earlier=state.carried,
        eased="fewer_cards" in state.settings.pawns[state.active].handicaps,
        stock_words=state.settings.stock_words,
    )
    return replace(
        state,
        round=round_,
        rounds=state.rounds + 1,
        letter=event.letter,
        bag=tuple(tile for tile in state.bag if tile != event.letter),
        at=max(state.at, event.at),
        task_seconds=0.0,
        idle_seconds=(0.0,) * pawns,
    )


def _advance_clocks(state: State, now: float) -> State:
    return replace(
        state,
        at=max(state.at, now),
        task_seconds=state.task_time(now),
        idle_seconds=tuple(state.idle(pawn, now) for pawn in range(len(state.squares))),
        pointing_seconds=state.pointing_time(now),
    )


def _count_pointing_time(state: State, pawn: int) -> State:
    """D21: a dropped appeal wins its pawn no time, on its own clocks or against a computer in a race."""
    if pawn not in state.thinking:
        return state
    spent = state.pointing_seconds
    computers = (each for each in state.thinking if state.settings.pawns[each].computer)
    running = {pawn, *computers}
    return replace(
        state,
        task_seconds=state.task_seconds + (spent if state.phase == "task" else 0.0),
        idle_seconds=tuple(
            seconds + (spent if each in running else 0.0) for each, seconds in enumerate(state.idle_seconds)
        ),
    )


def _move(state: State, round_: Round, move: Claim | Pass) -> State:
    idle = tuple(0.0 if pawn == move.pawn else seconds for pawn, seconds in enumerate(state.idle_seconds))
    return replace(state, round=round_.with_move(move), idle_seconds=idle, paused=False)


def _appealed(state: State, claim: Claim, point: events.Point | None) -> Claim:
    if point is not None and not all(0 <= share <= 1 for share in point):
        raise IllegalMoveError("bad_point")
    has_begun = claim == state.appeal and claim.appeal_status == "pointing"
    if not has_begun and (obstacle := state.appeal_obstacle(claim)):
        raise IllegalMoveError(obstacle)
    return replace(claim, appeal=Appeal(point))


def _appeal_ended(claim: Claim, appeal: Appeal, event: events.Judged | events.Withdrawn) -> Claim:
    if isinstance(event, events.Withdrawn):
        return replace(claim, appeal=None)
    if appeal.point is None:
        raise IllegalMoveError("already_judged")
    claim = replace(claim, appeal=replace(appeal, verdict=event.verdict))
    return replace(claim, verdict=event.verdict, decision=None) if claim.appeal_status == "won" else claim


def _judged(state: State, claim: Claim, event: events.Judged | events.Withdrawn) -> Claim:
    if claim.appeal and claim.under_appeal:
        return _appeal_ended(claim, claim.appeal, event)
    if claim.verdict or claim.withdrawn:
        raise IllegalMoveError("already_judged")
    if isinstance(event, events.Withdrawn):
        return replace(claim, withdrawn=True)
    verdict = event.verdict
    if verdict.outcome == "unsure" and state.settings.judge_decides(claim.pawn):
        return replace(claim, verdict=verdict, decision=verdict.probability >= EVEN_ODDS)
    return replace(claim, verdict=verdict)


def _ruled_by_people(round_: Round, event: events.Decided | events.Overruled) -> Claim:
    claim = round_.claim(event.claim)
    status = round_.tally.status(claim)
    if status == "void":
        raise IllegalMoveError("claim_void")
    if status == "judging":
        raise IllegalMoveError("not_judged")
    if claim.under_appeal:
        raise IllegalMoveError("appeal_open")
    if status == "unsure":
        return replace(claim, decision=event.accept)
    if isinstance(event, events.Decided):
        raise IllegalMoveError("not_unsure")
    # Overruling twice brings the verdict back, and leaves no mark on the result.
    return claim if event.accept == (status == "accepted") else replace(claim, overruled=not claim.overruled)


def _close(state: State, round_: Round) -> State:
    tally = round_.tally
    if tally.stage != "review":
        raise IllegalMoveError("round_not_over")
    if tally.appeal:
        raise IllegalMoveError("appeal_open")
    positions = state.positions
    state = replace(
        state,
        round=None,
        paused=False,
        squares=positions,
        winners=tuple(pawn for pawn, square in enumerate(positions) if square == state.settings.length),
        overrules=state.overrules + sum(claim.overruled for claim in tally.standing),
        table=tuple(None if card in tally.taken else card for card in state.table),
        pile=(*state.pile, *tally.taken),
    )
    if state.winners:
        return state
    if round_.shared and state.settings.narrow_r16:
        return replace(state, carried=tally.used)
    state = _set_letter_aside(_refill(state), round_.letter)
    if round_.shared:  # R16
        return state
    return replace(state, active=(state.active + 1) % len(positions), turn=state.turn + 1)


def _refill(state: State) -> State:
    """R17. The pile cannot run short, for every card that left the table lies under it.

    A real table is filled by its people.
    """
    if state.settings.referee:
        return state
    pile = iter(state.pile)
    table = tuple(next(pile) if card is None else card for card in state.table)
    return replace(state, table=table, pile=tuple(pile))


def _set_letter_aside(state: State, letter: str) -> State:
    """R18."""
    state = replace(state, letter=None, carried=())
    if state.bag:
        return replace(state, set_aside=(*state.set_aside, letter))
    return replace(state, bag=state.settings.tiles, set_aside=())

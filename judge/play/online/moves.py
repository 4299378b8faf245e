"""What callers can ask of a game, and who may ask it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, replace
from typing import Literal

from game import Game, State
from game.events import Claimed
from judge.play.online.refusals import ForbiddenError, RefusedError
from judge.play.online.room import Caller, Rights, Room, pawn_of
from judge.play.online.tables import Table, Tables
from judge.play.session import Session
from judge.store import tokens
from judge.store.games import OvertakenError, Receipt

MoveType = Literal[
    "claim", "pass", "hint", "decide", "overrule", "pause", "resume", "close", "start", "remove", "rematch"
]

# The host has this long to dispute before any player may close the round.
DISPUTE_SECONDS = 15.0
# Pausing, overruling and joining are free, so without a bound one game could grow for ever.
MAX_CHANGES_IN_MATCH = 20_000
_HOST_ONLY = ("decide", "overrule", "pause", "resume", "start", "rematch")


@dataclass(frozen=True)
class Move:
    """`id` names the move, so that a retry is applied once. `round` is the round that it was meant for."""

    type: MoveType
    id: str | None = None
    round: int | None = None
    pawn: int | None = None
    card: int | str = ""
    word: str = ""
    claim: int = 0
    accept: bool = False
    player: str = ""


def make_move(tables: Tables, table: Table, caller: Caller, move: Move) -> int | None:
    """Store the move, unless it is stored already. For a claim, its id: it may still need its verdict."""
    rights = table.room.rights(caller, table.stored.owner)
    if move.type in _HOST_ONLY and not rights.host:
        raise ForbiddenError("host_only")
    if not (rights.host or rights.seats):
        raise ForbiddenError("not_your_seat")
    receipt = _receipt(caller, move)
    needs_session = table.room.settings is not None and move.type not in ("start", "remove", "rematch")
    session = tables.session(table, receipt) if needs_session else None
    # Looked up after the game was read: a twin stored later than that overtakes this one.
    if receipt and (earlier := tables.store.receipt(table.stored.id, receipt.key)):
        if earlier.version > table.stored.version:
            raise OvertakenError
        if earlier.digest != receipt.digest:
            raise RefusedError("move_id_reused")
        claim_id = _claim_made(table, earlier)
        if not (session and claim_id and _was_withdrawn(session.game.state, claim_id)):
            return claim_id
    if session is None:
        _arrange(tables, table, rights, move, receipt)
        return None
    check_size(table)
    if move.round not in (None, session.game.state.rounds):
        raise RefusedError("stale_move")
    return _play(session, table.room, rights, move)


def check_size(table: Table) -> None:
    if table.stored.version - table.room.base >= MAX_CHANGES_IN_MATCH:
        raise RefusedError("game_too_long")


def pawns_of(room: Room, rights: Rights, game: Game) -> tuple[int, ...]:
    return tuple(sorted({pawn_of(game.settings, room.seats[place].name) for place in rights.seats}))


def seconds_until_close(state: State, rights: Rights, now: float) -> float | None:
    """None if the caller cannot close the round just by waiting."""
    if state.phase != "review":
        return None
    if rights.host:
        return 0.0
    return max(0.0, state.at + DISPUTE_SECONDS - now) if rights.seats and not state.paused else None


def _chosen_pawn(game: Game, room: Room, rights: Rights, wanted: int | None) -> int:
    own = pawns_of(room, rights, game)
    if not own or wanted not in (None, *own):
        raise ForbiddenError("not_your_seat")
    if wanted is not None:
        return wanted
    able = [pawn for pawn in own if pawn in game.state.to_move]
    if len(able) > 1:
        raise RefusedError("which_pawn")
    return (able or own)[0]


def _play(session: Session, room: Room, rights: Rights, move: Move) -> int | None:
    match move.type:
        case "claim":
            return session.claim(_chosen_pawn(session.game, room, rights, move.pawn), move.card, move.word)
        case "pass":
            session.give_up(_chosen_pawn(session.game, room, rights, move.pawn))
        case "hint":
            session.hint(_chosen_pawn(session.game, room, rights, move.pawn))
        case "decide":
            session.decide(move.claim, accept=move.accept)
        case "overrule":
            session.overrule(move.claim, accept=move.accept)
        case "pause":
            session.pause()
        case "resume":
            session.resume()
        case "close":
            state = session.game.state
            if state.phase == "review" and seconds_until_close(state, rights, session.clock()) != 0:
                raise ForbiddenError("host_closes")
            session.close_round()
    return None


def _arrange(tables: Tables, table: Table, rights: Rights, move: Move, receipt: Receipt | None) -> None:
    """The moves that are made outside a match."""
    room, status = table.room, table.stored.status
    if move.type == "rematch":
        if status != "over":
            raise RefusedError("not_over")
        tables.deal(table, receipt)
    elif status != "lobby":
        raise RefusedError("already_started")
    elif move.type == "start":
        if not room.seats:
            raise RefusedError("no_players")
        tables.deal(table, receipt)
    elif move.type == "remove":
        place = room.place_of(move.player)
        if not rights.host and place not in rights.seats:
            raise ForbiddenError("not_your_seat")
        tables.change_room(table, room.without(place), receipt)
    else:
        raise RefusedError("not_started")


def _receipt(caller: Caller, move: Move) -> Receipt | None:
    if move.id is None:
        return None
    # Each token has its own ids, so nobody can use up another's.
    key = tokens.hashed(f"{caller.token} {move.id}")
    return Receipt(key, tokens.hashed(json.dumps(asdict(replace(move, round=None)))))


def _claim_made(table: Table, receipt: Receipt) -> int | None:
    if table.match is None:
        return None
    claims = (index for index, event in enumerate(table.match.game.events) if isinstance(event, Claimed))
    for claim_id, index in enumerate(claims, 1):
        if table.room.base + table.match.change_of_event(index) == receipt.version:
            return claim_id
    return None


def _was_withdrawn(state: State, claim_id: int) -> bool:
    """The judge failed and the claim cost nothing, so its retry is a new claim."""
    return state.round is not None and any(c.id == claim_id and c.withdrawn for c in state.round.claims)

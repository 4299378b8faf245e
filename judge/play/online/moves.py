"""What callers can ask of a game, and who may ask it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, replace
from typing import Literal

from game import Game, State
from game.events import Claimed
from judge.play.online.repository import LoadedGame, Repository
from judge.play.online.room import Caller, Rights, Room, pawn_of
from judge.play.refusals import forbidden, refused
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


def make_move(repository: Repository, loaded: LoadedGame, caller: Caller, move: Move) -> int | None:
    """Store the move, unless it is stored already. For a claim, its id: it may still need its verdict."""
    rights = loaded.room.rights(caller, loaded.stored.owner)
    if move.type in _HOST_ONLY and not rights.host:
        raise forbidden("host_only")
    if not (rights.host or rights.seats):
        raise forbidden("not_your_seat")
    receipt = _receipt(caller, move)
    needs_session = loaded.room.settings is not None and move.type not in ("start", "remove", "rematch")
    session = repository.session(loaded, receipt) if needs_session else None
    # Looked up after the game was read: a twin stored later than that overtakes this one.
    if receipt and (earlier := repository.store.receipt(loaded.stored.id, receipt.key)):
        if earlier.version > loaded.stored.version:
            raise OvertakenError
        if earlier.digest != receipt.digest:
            raise refused("move_id_reused")
        claim_id = _claim_made(loaded, earlier)
        if not (session and claim_id and _was_withdrawn(session.game.state, claim_id)):
            return claim_id
    if session is None:
        _arrange(repository, loaded, rights, move, receipt)
        return None
    check_size(loaded)
    if move.round not in (None, session.game.state.rounds):
        raise refused("stale_move")
    return _play(session, loaded.room, rights, move)


def check_size(loaded: LoadedGame) -> None:
    if loaded.stored.version - loaded.room.base >= MAX_CHANGES_IN_MATCH:
        raise refused("game_too_long")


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
        raise forbidden("not_your_seat")
    if wanted is not None:
        return wanted
    able = [pawn for pawn in own if pawn in game.state.to_move]
    if len(able) > 1:
        raise refused("which_pawn")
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
                raise forbidden("host_closes")
            session.close_round()
    return None


def _arrange(
    repository: Repository, loaded: LoadedGame, rights: Rights, move: Move, receipt: Receipt | None
) -> None:
    """The moves that are made outside a match."""
    room, status = loaded.room, loaded.stored.status
    if move.type == "rematch":
        if status != "over":
            raise refused("not_over")
        repository.deal(loaded, receipt)
    elif status != "lobby":
        raise refused("already_started")
    elif move.type == "start":
        if not room.seats:
            raise refused("no_players")
        repository.deal(loaded, receipt)
    elif move.type == "remove":
        place = room.place_of(move.player)
        if not rights.host and place not in rights.seats:
            raise forbidden("not_your_seat")
        repository.change_room(loaded, room.without(place), receipt)
    else:
        raise refused("not_started")


def _receipt(caller: Caller, move: Move) -> Receipt | None:
    if move.id is None:
        return None
    # Each token has its own ids, so nobody can use up another's.
    key = tokens.hashed(f"{caller.token} {move.id}")
    return Receipt(key, tokens.hashed(json.dumps(asdict(replace(move, round=None)))))


def _claim_made(loaded: LoadedGame, receipt: Receipt) -> int | None:
    if loaded.log is None:
        return None
    claims = (index for index, event in enumerate(loaded.log.game.events) if isinstance(event, Claimed))
    for claim_id, index in enumerate(claims, 1):
        if loaded.room.base + loaded.log.number_of_event(index) == receipt.version:
            return claim_id
    return None


def _was_withdrawn(state: State, claim_id: int) -> bool:
    """The judge failed and the claim cost nothing, so its retry is a new claim."""
    return state.round is not None and any(c.id == claim_id and c.withdrawn for c in state.round.claims)

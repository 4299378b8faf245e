"""What callers can ask of a game, and who may ask it."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Literal

from game import Game, State
from game.events import Claimed, Passed, Place, Point, Roll
from game.settings import Handicap
from judge.decks import id_or_number
from judge.play.log import Log, start_of_round
from judge.play.online.loaded import LoadedGame
from judge.play.online.repository import Repository
from judge.play.online.room import Caller, Rights, Room, pawn_of
from judge.play.online.source import GameSource
from judge.play.real_cards import RealDeck
from judge.play.refusals import forbidden, in_terminal, refused
from judge.play.session import Session
from judge.play.view import moment_of
from judge.store import tokens
from judge.store.games import OvertakenError, Receipt

MoveType = Literal[
    "claim", "pass", "hint", "decide", "overrule", "pause", "resume", "close", "skip",
    "appeal", "drop_appeal", "lay", "roll", "take_back",
    "start", "place", "unseat", "take_over", "rematch", "reopen", "handicap",
]  # fmt: skip

# The host has this long to dispute before any player may close the round.
DISPUTE_SECONDS = 15.0
# Pausing, overruling and joining are free, so without a bound one game could grow for ever.
MAX_CHANGES_IN_MATCH = 20_000
_HOST_ONLY = (
    "decide", "overrule", "pause", "resume", "skip", "start", "place", "rematch", "reopen",
    "handicap", "lay", "roll", "take_back",
)  # fmt: skip
_WHILE_HOST_IS_AWAY = ("decide", "resume")
_ABOUT_THE_ROOM = ("start", "place", "unseat", "take_over", "rematch", "reopen", "handicap")


@dataclass(frozen=True)
class Move:
    """`id` names the move, so that a retry is applied once. `moment` says what it is for."""

    type: MoveType
    id: str | None = None
    pawn: int | None = None
    card: int | str | None = ""
    word: str = ""
    claim: int = 0
    accept: bool = False
    player: str = ""
    moment: str | None = None
    place: int | None = None
    private: bool = False
    cards: list[int | str] | None = None
    letter: str | None = None
    roll: Roll | None = None
    handicaps: list[Handicap] | None = None
    point: Point | None = None
    turns: int | None = None
    places: list[Place | None] | None = None


def make_move(repository: Repository, loaded: LoadedGame, caller: Caller, move: Move) -> int | None:
    """Store the move, unless it is stored already. Gives the id of a claim that may still need a verdict."""
    rights = loaded.room.rights(caller, loaded.stored.owner)
    _check_rights(move, rights, host_away=loaded.room.in_terminal or repository.host_away_in(loaded) == 0)
    if loaded.room.in_terminal:
        if move.type != "take_over":
            raise in_terminal()
        repository.change_holders(loaded, replace(loaded.room, in_terminal=False))
        return None
    if move.type in _WHILE_HOST_IS_AWAY and not rights.host:
        repository.note_host_gone(loaded)
    receipt = _receipt(caller, move)
    in_match = loaded.room.settings is not None and move.type not in _ABOUT_THE_ROOM
    session = repository.session(loaded, receipt) if in_match else None
    # Looked up after the game was read: a twin stored later than that overtakes this one.
    if receipt and (earlier := repository.store.receipt(loaded.stored.id, receipt.key)):
        if earlier.version > loaded.stored.version:
            raise OvertakenError
        if earlier.digest != receipt.digest:
            raise refused("move_id_reused")
        if session is None or not (move.type == "claim" or move.point):
            return None
        claim_id = move.claim if move.point else _claim_made(session.log, earlier.version - loaded.room.base)
        if not _was_withdrawn(session.game.state, claim_id, move):
            return claim_id
    if move.moment is not None and move.moment != moment(repository, loaded):
        raise refused("time_up" if session and _ran_out_of_time(session.game, move.pawn) else "stale_move")
    if session is None:
        _arrange(repository, loaded, caller, move, receipt)
        return None
    check_size(loaded)
    return _play(session, loaded.room, rights, move)


def moment(source: GameSource, loaded: LoadedGame) -> str:
    """Names what the game waits for: which match, which round, which part of it, and whose turn."""
    if loaded.stored.status != "playing":
        return f"{loaded.room.match}.{loaded.stored.status}"
    log = loaded.log or source.session(loaded).log
    return f"{loaded.room.match}.{moment_of(log.game.state)}"


def _check_rights(move: Move, rights: Rights, *, host_away: bool) -> None:
    if rights.host:
        return
    stands_in = host_away and rights.may_stand_in
    if move.type in _HOST_ONLY and not (stands_in and move.type in _WHILE_HOST_IS_AWAY):
        raise forbidden("host_only")
    if not rights.may_stand_in:
        raise forbidden("not_your_seat")
    if move.type == "take_over" and not host_away:
        raise forbidden("host_is_here")


def _ran_out_of_time(game: Game, pawn: int | None) -> bool:
    passes = (event for event in game.events[start_of_round(game) :] if isinstance(event, Passed))
    return any(event.pawn == pawn and event.cause in ("time", "silence") for event in passes)


def check_size(loaded: LoadedGame) -> None:
    if loaded.stored.version - loaded.room.base >= MAX_CHANGES_IN_MATCH:
        raise refused("game_too_long")


def pawns_of(room: Room, rights: Rights, game: Game) -> tuple[int, ...]:
    return tuple(sorted({pawn_of(game.settings, room.seats[place].name) for place in rights.seats}))


def seconds_until_close(state: State, rights: Rights, now: float) -> float | None:
    """None if the caller cannot close the round just by waiting."""
    if state.phase != "review" or state.appeal:
        return None
    if rights.host:
        return 0.0
    return max(0.0, state.at + DISPUTE_SECONDS - now) if rights.may_stand_in and not state.paused else None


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


def _check_claimant(game: Game, room: Room, rights: Rights, claim_id: int) -> None:
    claims = game.state.round.claims if game.state.round else ()
    if any(claim.id == claim_id and claim.pawn not in pawns_of(room, rights, game) for claim in claims):
        raise forbidden("not_your_seat")


def _play(session: Session, room: Room, rights: Rights, move: Move) -> int | None:
    match move.type:
        case "claim":
            card = move.card and id_or_number(session.deck, move.card)
            return session.claim(_chosen_pawn(session.game, room, rights, move.pawn), card, move.word)
        case "pass":
            session.give_up(_chosen_pawn(session.game, room, rights, move.pawn))
        case "hint":
            session.hint(_chosen_pawn(session.game, room, rights, move.pawn), private=move.private)
        case "appeal":
            _check_claimant(session.game, room, rights, move.claim)
            session.appeal(move.claim, move.point, move.turns)
            return move.claim if move.point else None
        case "drop_appeal":
            if not rights.host:
                _check_claimant(session.game, room, rights, move.claim)
            session.drop_appeal(move.claim)
        case "skip":
            session.give_up(-1 if move.pawn is None else move.pawn, "skipped")
        case "decide":
            session.decide(move.claim, accept=move.accept)
        case "overrule":
            session.overrule(move.claim, accept=move.accept)
        case "pause":
            session.pause()
        case "resume":
            session.resume()
        case "lay":
            if not isinstance(session.deck, RealDeck):
                raise refused("out_of_order")
            session.lay(session.deck.to_lay(move.cards or [], session.game.state.table), move.places or ())
        case "roll":
            session.roll(move.letter, move.roll)
        case "take_back":
            session.take_back()
        case "close":
            state = session.game.state
            is_final = state.phase == "review" and not state.appeal
            if is_final and seconds_until_close(state, rights, session.clock()) != 0:
                raise forbidden("host_closes")
            session.close_round()
    return None


def _arrange(
    repository: Repository, loaded: LoadedGame, caller: Caller, move: Move, receipt: Receipt | None
) -> None:
    """The moves that are about the people and the matches, and not about the cards."""
    room = loaded.room
    rights = room.rights(caller, loaded.stored.owner)
    status = loaded.stored.status
    match move.type:
        case "take_over":
            if not rights.host:
                check_size(loaded)
                name = room.seats[rights.seats[0]].name if rights.seats else ""
                repository.change_people(loaded, room.hosted_by(caller.token), "hosts", name, receipt)
        case "rematch" | "reopen" if room.day:
            raise refused("daily_done" if status == "over" else "not_over")
        case "rematch" | "reopen" if status != "over":
            raise refused("not_over")
        case "rematch":
            repository.deal(loaded, receipt)
        case "reopen":
            repository.change_room(loaded, room.between_matches(), receipt)
        case "unseat" if status != "lobby":
            place = _place_to_free(room, rights, move.player)
            if room.seats[place].holder:
                name = room.seats[place].name
                repository.change_people(loaded, room.with_holder(place, None), "unseated", name, receipt)
        case _ if status != "lobby":
            raise refused("already_started")
        case "start":
            repository.deal(loaded, receipt)
        case "unseat":
            repository.change_room(loaded, room.without(_place_to_free(room, rights, move.player)), receipt)
        case "place":
            check_size(loaded)
            repository.change_room(
                loaded, room.with_seat_at(room.place_of(move.player), move.place or 0), receipt
            )
        case "handicap":
            check_size(loaded)
            repository.change_room(loaded, room.with_handicaps(move.player, move.handicaps or []), receipt)
        case _:
            raise refused("not_started")


def _place_to_free(room: Room, rights: Rights, player: str) -> int:
    place = room.place_of(player)
    if not rights.host and place not in rights.seats:
        raise forbidden("not_your_seat")
    return place


def _receipt(caller: Caller, move: Move) -> Receipt | None:
    if move.id is None:
        return None
    # Each token has its own ids, so nobody can use up another's.
    key = tokens.hashed(f"{caller.token} {move.id}")
    return Receipt(key, tokens.hashed(json.dumps(asdict(replace(move, moment=None)))))


def _claim_made(log: Log, size: int) -> int:
    """The id of the claim that brought the log to that size."""
    return sum(isinstance(entry, Claimed) for entry in log.entries()[:size])


def _was_withdrawn(state: State, claim_id: int, move: Move) -> bool:
    """The judge failed and the claim or the appeal cost nothing, so its retry is a new one."""
    claims = state.round.claims if state.round else ()
    return any(c.id == claim_id and (c.appeal is None if move.point else c.withdrawn) for c in claims)

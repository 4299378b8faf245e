"""Working out what one caller sees of a game."""

from dataclasses import dataclass, fields, replace

from game import State
from judge.language import get_language
from judge.messages import message
from judge.play.advice import Hint, free_cards, hint_text
from judge.play.online.moves import pawns_of, seconds_until_close
from judge.play.online.repository import LoadedGame, Repository
from judge.play.online.room import Rights, Room, pawn_of, read_room
from judge.play.online.view import GameState, GameSummary, HintView, LogLine, SeatView, You
from judge.play.options import OptionsView
from judge.play.things import named_in
from judge.play.view import card_number
from judge.store.games import StoredGame


@dataclass(frozen=True)
class Viewer:
    """How a caller wants the state: `since` is the last version that it has, `site` starts a join link."""

    language: str | None = None
    since: int = 0
    site: str = ""

    def language_in(self, room: Room) -> str:
        return get_language(self.language or room.ui_language).code


def join_url(site: str, game_id: str, invitation: str) -> str:
    """A browser does not send the part after #, so the token stays out of every proxy's log."""
    return f"{site}/#join={game_id}.{invitation}"


def state_for(repository: Repository, loaded: LoadedGame, rights: Rights, viewer: Viewer) -> GameState:
    room, language = loaded.room, viewer.language_in(loaded.room)
    lobby = GameState(
        id=loaded.stored.id,
        version=loaded.stored.version,
        status=loaded.stored.status,
        match=max(1, room.match),
        ui_language=language,
        options=OptionsView(**{f.name: getattr(room.options, f.name) for f in fields(OptionsView)}),
        credit="",
        seats=tuple(SeatView(seat.name, None, None, i in rights.seats) for i, seat in enumerate(room.seats)),
        you=You(rights.host, (), None),
        join_url=rights.invitation and join_url(viewer.site, loaded.stored.id, rights.invitation),
        silence_left=(),
        table=None,
        hint=None,
        things={},
        log=(),
    )
    if room.settings is None:
        return replace(lobby, credit=repository.deck(loaded).credit)
    session = repository.session(loaded)
    game, version, now = session.game, loaded.stored.version, repository.clock()
    view, told = session.view(language), repository.lines(loaded, language)
    if view.phase == "review" and not rights.host:
        view = replace(view, prompt=message(language, "play.prompt_review_guest"))
    return replace(
        lobby,
        version=version,
        status=loaded.stored.status,
        credit=session.deck.credit,
        seats=tuple(
            SeatView(player.name, pawn_of(game.settings, player.name), player.computer, i in rights.seats)
            for i, player in enumerate(game.settings.players)
        ),
        you=You(rights.host, pawns_of(room, rights, game), seconds_until_close(game.state, rights, now)),
        silence_left=tuple(_silence_left(game.state, pawn, now) for pawn in range(len(game.settings.pawns))),
        table=replace(view, version=version),
        hint=_open_hint(game.state, session.hints, language),
        things={card.id: named_in(session.deck.card(card.id).things, language) for card in view.cards},
        log=tuple(LogLine(at, line.kind, line.text) for at, line in told if at > viewer.since),
    )


def summary(stored: StoredGame) -> GameSummary:
    room = read_room(stored.room)
    names = tuple(seat.name for seat in room.seats)
    language, deck = room.options.language, room.options.deck
    return GameSummary(stored.id, stored.status, language, deck, names, stored.created, stored.updated)


def _open_hint(state: State, hints: tuple[Hint, ...], language: str) -> HintView | None:
    if not hints or state.round is None or hints[-1].round != state.rounds:
        return None
    hint = hints[-1]
    if hint.pawn not in state.to_move or hint.card not in free_cards(state.round):
        return None
    return HintView(hint.pawn, card_number(state, hint.card), hint_text(hint, state, language))


def _silence_left(state: State, pawn: int, now: float) -> float | None:
    limit = state.settings.silence_limit
    running = pawn in state.thinking and state.time_left(now) is None
    if limit is None or not running or state.settings.pawns[pawn].computer:
        return None
    return max(0.0, limit - state.idle(pawn, now))

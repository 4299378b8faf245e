"""Working out what one caller sees of a game."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

from game import Settings, State
from judge.language import get_language
from judge.messages import message
from judge.play.advice import Hint, free_cards, hint_text
from judge.play.narration import Line
from judge.play.online.loaded import LoadedGame
from judge.play.online.moves import moment, pawns_of, seconds_until_close
from judge.play.online.room import Rights, Room, pawn_of, read_room
from judge.play.online.source import GameSource
from judge.play.online.view import GameState, GameSummary, HintView, LogLine, SeatView, You
from judge.play.options import OptionsView
from judge.play.pairs import about_people
from judge.play.things import named_in
from judge.play.view import card_number, credit_of
from judge.store.games import StoredGame


@dataclass(frozen=True)
class Viewer:
    """How a caller wants the state: `since` is the last version that it has, `site` starts a join link.

    A `peek` is no sign that the host is at the game."""

    language: str | None = None
    since: int = 0
    site: str = ""
    peek: bool = False

    def language_in(self, room: Room) -> str:
        return get_language(self.language or room.ui_language).code


def join_url(site: str, game_id: str, invitation: str) -> str:
    """A browser does not send the part after #, so the token stays out of every proxy's log."""
    return f"{site}/#join={game_id}.{invitation}"


def state_for(source: GameSource, loaded: LoadedGame, rights: Rights, viewer: Viewer) -> GameState:
    session = source.session(loaded) if loaded.room.settings else None
    room = loaded.room
    deck = session.deck if session else source.deck(loaded)
    options = replace(room.options, deck=deck.name) if room.pictures else room.options  # It may be renamed.
    language = viewer.language_in(room)
    host_away_in = None if rights.host else source.host_away_in(loaded)
    state = GameState(
        id=loaded.stored.id,
        version=loaded.stored.version,
        status=loaded.stored.status,
        match=room.match if session else room.match + 1,
        ui_language=language,
        options=OptionsView(**{f.name: getattr(options, f.name) for f in fields(OptionsView)}),
        credit=credit_of(session.game, deck) if session else deck.credit,
        seats=tuple(SeatView(seat.name, None, None, i in rights.seats) for i, seat in enumerate(room.seats)),
        you=You(rights.host, (), None),
        join_url=rights.invitation and join_url(viewer.site, loaded.stored.id, rights.invitation),
        silence_left=(),
        table=None,
        hint=None,
        things={},
        log=(),
        moment=moment(source, loaded),
        host_away=host_away_in == 0,
        host_away_in=host_away_in,
        day=room.day.isoformat() if room.day else None,
        in_terminal=room.in_terminal,
        alphabet=get_language(room.options.language).alphabet if room.options.referee else (),
    )
    if session is None:
        return state
    game = session.game
    now = source.clock()
    pawns = pawns_of(room, rights, game)
    view = session.view(language)
    if view.phase == "review" and not (rights.host or view.appeal):
        key = "prompt_review_alone" if state.host_away else "prompt_review_guest"
        view = replace(view, prompt=message(language, f"play.{key}"))
    news = [line for line in source.lines(loaded, language) if room.base + line.number > viewer.since]
    return replace(
        state,
        seats=tuple(_seats_in_play(room, game.settings, rights)),
        you=You(rights.host, pawns, seconds_until_close(game.state, rights, now)),
        silence_left=tuple(_silence_left(game.state, pawn, now) for pawn in range(len(game.settings.pawns))),
        table=replace(view, version=state.version),
        hint=_open_hint(game.state, [h for h in session.hints if not h.private or h.pawn in pawns], language),
        things={card.id: named_in(session.deck.card(card.id).things, language) for card in view.cards},
        log=tuple(_log_line(line, game.settings, pawns, room.base, language) for line in news),
    )


def summary(stored: StoredGame) -> GameSummary:
    room = read_room(stored.room)
    return GameSummary(
        id=stored.id,
        number=stored.number,
        status=stored.status,
        language=room.options.language,
        deck=room.options.deck,
        players=tuple(seat.name for seat in room.seats),
        created=stored.created,
        updated=stored.updated,
        day=room.day.isoformat() if room.day else None,
        in_terminal=room.in_terminal,
    )


def _seats_in_play(room: Room, settings: Settings, rights: Rights) -> Iterator[SeatView]:
    vacant = {seat.name for seat in room.seats if not seat.holder}
    for place, player in enumerate(settings.players):
        pawn = pawn_of(settings, player.name)
        yield SeatView(player.name, pawn, player.computer, place in rights.seats, player.name in vacant)


def _log_line(line: Line, settings: Settings, pawns: tuple[int, ...], base: int, language: str) -> LogLine:
    """Those who play another pawn learn of a private hint only that it was taken."""
    hint = line.entry
    if isinstance(hint, Hint) and hint.private and hint.pawn not in pawns:
        taker = settings.pawns[hint.pawn]
        text = about_people(taker.people, language, "play.hint_taken", name=taker.name)
        return LogLine(base + line.number, "info", text)
    return LogLine(base + line.number, line.kind, line.text)


def _open_hint(state: State, hints: list[Hint], language: str) -> HintView | None:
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

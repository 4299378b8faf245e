"""Everything that a caller can do with online games."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from judge.errors import NotFoundError
from judge.language import get_language
from judge.messages import message
from judge.play.advice import review_text
from judge.play.online.moves import Move, check_size, make_move
from judge.play.online.refusals import ForbiddenError, RefusedError, explain
from judge.play.online.room import Caller, Rights, Room
from judge.play.online.showing import Screen, join_url, show, summary
from judge.play.online.tables import Table, Tables
from judge.play.online.view import GameState, GameSummary, NewGame, NewSeat, Review
from judge.play.options import GameOptions, make_settings
from judge.play.session import MoveError
from judge.store import tokens
from judge.store.games import StoredGame

if TYPE_CHECKING:
    from cards import Card

T = TypeVar("T")

GAMES_PER_OWNER = 500
KEPT_SECONDS = 7 * 24 * 60 * 60


class OnlineGames:
    """Any method may block. Refusals are worded in the language of the caller's screen."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables

    def create(self, owner: str, options: GameOptions, screen: Screen, *, lobby: bool) -> NewGame:
        deck = self.tables.find_deck(owner, options.deck or "default")
        make_settings(options, deck)  # Bad options are refused now, and not when the lobby is full.
        language = get_language(options.language)
        ui_language = get_language(options.ui_language or language.code).code
        names = options.players or ([] if lobby else [message(ui_language, "play.default_player")])
        options = replace(
            options,
            language=language.code,
            ui_language=ui_language,
            deck=deck.name if options.deck is None else options.deck,
            players=(),
            letters_out=[language.tile(letter) for letter in options.letters_out],
            letters_in=[language.tile(letter) for letter in options.letters_in],
        )
        token, now = tokens.new_token(), self.tables.clock()
        invitation = tokens.join_token(token)
        room = Room(options, tokens.hashed(token), tokens.hashed(invitation)).with_players(names, token)
        screen = replace(screen, language=screen.language_in(room))
        game_id = secrets.token_hex(6)
        table = Table(StoredGame(game_id, owner, 0, "lobby", room.to_json(), now, now, None), room)
        try:
            self.tables.add(table, deck, start=not lobby, limit=GAMES_PER_OWNER)
        except RefusedError as error:
            raise _worded(error, screen.language_in(room)) from None
        state = self.read(game_id, Caller(token), screen)
        return NewGame(game_id, token, invitation, join_url(screen.site, game_id, invitation), state)

    def owned_by(self, owner: str) -> list[GameSummary]:
        return [summary(stored) for stored in self.tables.store.owned_by(owner)]

    def read(self, game_id: str, caller: Caller, screen: Screen) -> GameState:
        return self._as(
            caller, game_id, screen, lambda table, rights: show(self.tables, table, rights, screen)
        )

    def join(
        self, game_id: str, caller: Caller, names: Sequence[str], request_id: str | None, screen: Screen
    ) -> NewSeat:
        def take_seats(table: Table, rights: Rights) -> str:
            if not (rights.invitation or rights.host):
                raise ForbiddenError("not_invited")
            token = tokens.seat_token(rights.invitation or table.room.invited, request_id)
            if all(seat.holder != tokens.hashed(token) for seat in table.room.seats):
                if table.stored.status != "lobby":
                    raise RefusedError("already_started")
                check_size(table)
                self.tables.change_room(table, table.room.with_players(names, token))
            return token

        token = self._as(caller, game_id, screen, take_seats)
        return NewSeat(token, self.read(game_id, Caller(token), screen))

    def move(self, game_id: str, caller: Caller, move: Move, screen: Screen) -> GameState:
        """Returns once the move is stored, and for a claim, once its verdict is."""

        def make(table: Table, _rights: Rights) -> tuple[Table, int | None]:
            return table, make_move(self.tables, table, caller, move)

        def give_verdict(table: Table, _rights: Rights) -> None:
            if claim_id and table.room.match == moved.room.match:
                self.tables.session(table).judge_claim(claim_id)

        moved, claim_id = self._as(caller, game_id, screen, make)
        if claim_id:
            self._as(caller, game_id, screen, give_verdict)
        if move.type == "remove" and not moved.room.admits(caller):
            return show(self.tables, moved, Rights(), screen)
        return self.read(game_id, caller, screen)

    def review(self, game_id: str, caller: Caller, screen: Screen) -> Review:
        def review(table: Table, _rights: Rights) -> Review:
            session = self.tables.session(table)
            missed = tuple(session.review())
            return Review(
                session.game.state.rounds, missed, review_text(missed, screen.language_in(table.room))
            )

        return self._as(caller, game_id, screen, review)

    def delete(self, game_id: str, caller: Caller) -> None:
        def delete(_table: Table, rights: Rights) -> None:
            if not rights.host:
                raise ForbiddenError("host_only")
            self.tables.store.delete(game_id)
            self.tables.on_change(game_id)

        self._as(caller, game_id, Screen(), delete)

    def owner(self, game_id: str, caller: Caller) -> str:
        return self._as(caller, game_id, Screen(), lambda table, _rights: table.stored.owner)

    def link(self, game_id: str, caller: Caller, site: str) -> str:
        def link(_table: Table, rights: Rights) -> str:
            if rights.invitation is None:
                raise ForbiddenError("not_invited")
            return join_url(site, game_id, rights.invitation)

        return self._as(caller, game_id, Screen(), link)

    def card(self, game_id: str, caller: Caller, card_id: str) -> Card:
        """Only a card that this game was dealt from, whatever else its owner has."""

        def card(table: Table, _rights: Rights) -> Card:
            if table.room.settings is None or card_id not in table.room.settings["cards"]:
                raise NotFoundError(f"This game has no card {card_id[:80]!r}.", code="unknown_card")
            return self.tables.deck(table).card(card_id)

        return self._as(caller, game_id, Screen(), card)

    def expire(self) -> None:
        self.tables.store.delete_unchanged_since(self.tables.clock() - KEPT_SECONDS)

    def _as(self, caller: Caller, game_id: str, screen: Screen, work: Callable[[Table, Rights], T]) -> T:
        def admitted(table: Table) -> T:
            rights = table.room.rights(caller, table.stored.owner)
            language = screen.language_in(table.room)
            try:
                return work(table, rights)
            except (RefusedError, MoveError) as error:
                raise _worded(error, language) from None

        return self.tables.attempt(game_id, admitted)


def _worded(error: RefusedError | MoveError, language: str) -> RefusedError | MoveError:
    error.args = (explain(error.code, language),)
    return error

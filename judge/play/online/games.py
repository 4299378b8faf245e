"""Everything that a caller can do with online games."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from judge.errors import StoreError
from judge.play.archive import Archive
from judge.play.online.attempts import Attempt
from judge.play.online.loaded import LoadedGame
from judge.play.online.moves import Move, check_size, make_move
from judge.play.online.repository import Repository
from judge.play.online.room import Caller, Rights, Room
from judge.play.online.shown import ShownGames, worded
from judge.play.online.view import GameState, GameStatus, GameSummary, NewGame, NewSeat
from judge.play.online.viewer import Viewer, join_url, state_for, summary
from judge.play.options import GameOptions
from judge.play.refusals import forbidden, in_terminal, refused
from judge.play.setup import make_settings, tidy_name
from judge.store import tokens
from judge.store.games import OvertakenError

KEPT_SECONDS = 7 * 24 * 60 * 60
SEEN_CARDS_SECONDS = 365 * 24 * 60 * 60


class OnlineGames(ShownGames):
    def __init__(self, repository: Repository) -> None:
        super().__init__(repository)
        self.repository = repository

    def create(self, owner: str, options: GameOptions, viewer: Viewer, *, lobby: bool) -> NewGame:
        deck = self.repository.find_deck(owner, options.deck)
        # Bad options are refused now, and not when the lobby is full. Handicaps may be for those to come.
        make_settings(replace(options, handicaps={}) if lobby else options, deck)
        token = tokens.new_token()
        room = Room.of(options, token, lobby=lobby).with_pictures(deck)
        game_id = tokens.new_game_id()
        with worded(viewer.language_in(room)):
            self.repository.add(game_id, owner, room, start=not lobby)
        return self._hosted(game_id, token, viewer)

    def hand_over(self, game_id: str, caller: Caller, request_id: str | None, viewer: Viewer) -> NewGame:
        """Go on as the host, under a new token. The same `request_id` gives the same token."""
        token = tokens.seat_token(game_id, request_id)

        def hand_over(loaded: LoadedGame, _rights: Rights) -> None:
            self.repository.change_holders(loaded, replace(loaded.room.handed_to(token), in_terminal=False))

        self._as(caller, game_id, viewer, hand_over)
        return self._hosted(game_id, token, viewer)

    def begin_challenge(self, attempt: Attempt, request_id: str | None, viewer: Viewer) -> NewGame:
        """Deal it, or go on with it under a new token."""
        match = attempt.among(Archive(self.repository.store.database, attempt.owner).matches())
        if match and match.summary.finished:
            raise refused("daily_done")
        game_id = match.id if match else attempt.game_id
        if match is None:
            with suppress(OvertakenError):  # Another request has just dealt it.
                room = attempt.room(viewer.language, tokens.new_token())
                self.repository.add(game_id, attempt.owner, room, start=True)
        return self.hand_over(game_id, Caller(owner=attempt.owner), request_id, viewer)

    def owned_by(self, owner: str, status: GameStatus | None = None) -> list[GameSummary]:
        """One that cannot be read is left out."""
        listed = []
        for stored in self.repository.store.owned_by(owner):
            with suppress(StoreError):
                if status in (None, stored.status):
                    listed.append(summary(stored))
        return listed

    def join(
        self, game_id: str, caller: Caller, names: Sequence[str], request_id: str | None, viewer: Viewer
    ) -> NewSeat:
        def take_seats(loaded: LoadedGame, rights: Rights) -> str:
            if not (rights.invitation or rights.host):
                raise forbidden("not_invited")
            token = tokens.seat_token(rights.invitation or loaded.room.invited, request_id)
            if all(seat.holder != tokens.hashed(token) for seat in loaded.room.seats):
                check_size(loaded)
                if loaded.room.in_terminal:
                    raise in_terminal()
                if loaded.stored.status == "lobby":
                    self.repository.change_room(loaded, loaded.room.with_players(names, token))
                else:
                    self._take_vacant_seat(loaded, names, token)
            return token

        token = self._as(caller, game_id, viewer, take_seats)
        return NewSeat(token, self.read(game_id, Caller(token), viewer))

    def move(self, game_id: str, caller: Caller, move: Move, viewer: Viewer) -> GameState:
        """Returns once the move is stored, and for a claim or a pointed appeal, once its verdict is."""

        def make(loaded: LoadedGame, _rights: Rights) -> tuple[LoadedGame, int | None]:
            return loaded, make_move(self.repository, loaded, caller, move)

        def give_verdict(loaded: LoadedGame, _rights: Rights) -> None:
            if claim_id and loaded.room.match == moved.room.match:
                self.repository.session(loaded).judge_claim(claim_id)

        moved, claim_id = self._as(caller, game_id, viewer, make)
        if claim_id:
            self._as(caller, game_id, viewer, give_verdict)
        if move.type == "unseat" and not moved.room.admits(caller):
            return state_for(self.repository, moved, Rights(), viewer)
        return self.read(game_id, caller, viewer)

    def delete(self, game_id: str, caller: Caller) -> None:
        """An unfinished challenge only loses its token, as its one attempt must go on."""

        def delete(loaded: LoadedGame, rights: Rights) -> None:
            if not rights.host:
                raise forbidden("host_only")
            if loaded.room.day and loaded.stored.status != "over":
                self.repository.change_holders(loaded, loaded.room.handed_to(tokens.new_token()))
                return
            self.repository.store.delete(game_id)
            self.repository.on_change(game_id)

        self._as(caller, game_id, Viewer(), delete)

    def expire(self) -> None:
        now = self.repository.clock()
        self.repository.store.expire(now - KEPT_SECONDS, now - SEEN_CARDS_SECONDS)

    def _hosted(self, game_id: str, token: str, viewer: Viewer) -> NewGame:
        invitation = tokens.join_token(token)
        state = self.read(game_id, Caller(token), viewer)
        return NewGame(game_id, token, invitation, join_url(viewer.site, game_id, invitation), state)

    def _take_vacant_seat(self, loaded: LoadedGame, names: Sequence[str], token: str) -> None:
        """After the start, one can only play on for somebody who has left, under their name."""
        vacant = {
            seat.name.casefold(): place for place, seat in enumerate(loaded.room.seats) if not seat.holder
        }
        place = vacant.get(tidy_name(names[0]).casefold()) if len(names) == 1 else None
        if place is None:
            raise refused("already_started")
        name = loaded.room.seats[place].name
        self.repository.change_people(loaded, loaded.room.with_holder(place, token), "replaced", name)

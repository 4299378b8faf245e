"""Everything that a caller can do with online games."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TypeVar

from cards import Card, Deck
from game.events import Laid
from judge.decks.dealt import Blank
from judge.errors import BadInputError, NotFoundError, StoreError
from judge.messages import Message
from judge.play.advice import review_text
from judge.play.archive import Archive
from judge.play.online.attempts import Attempt
from judge.play.online.loaded import LoadedGame
from judge.play.online.moves import Move, check_size, make_move
from judge.play.online.repository import Repository
from judge.play.online.room import Caller, Rights, Room
from judge.play.online.view import GameState, GameStatus, GameSummary, NewGame, NewSeat, Review
from judge.play.online.viewer import Viewer, join_url, state_for, summary
from judge.play.options import GameOptions
from judge.play.refusals import forbidden, in_terminal, refused
from judge.play.setup import make_settings, tidy_name
from judge.play.view import CardView, credit_of
from judge.store import tokens
from judge.store.games import OvertakenError

T = TypeVar("T")

KEPT_SECONDS = 7 * 24 * 60 * 60
SEEN_CARDS_SECONDS = 365 * 24 * 60 * 60


class OnlineGames:
    """Any method may block. Refusals are worded in the viewer's language."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository

    def create(self, owner: str, options: GameOptions, viewer: Viewer, *, lobby: bool) -> NewGame:
        deck = self.repository.find_deck(owner, options.deck)
        # Bad options are refused now, and not when the lobby is full. Handicaps may be for those to come.
        make_settings(replace(options, handicaps={}) if lobby else options, deck)
        token = tokens.new_token()
        room = Room.of(options, token, lobby=lobby).with_pictures(deck)
        game_id = tokens.new_game_id()
        with _worded(viewer.language_in(room)):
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

    def read(self, game_id: str, caller: Caller, viewer: Viewer) -> GameState:
        return self._as(
            caller, game_id, viewer, lambda loaded, rights: state_for(self.repository, loaded, rights, viewer)
        )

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

    def review(self, game_id: str, caller: Caller, viewer: Viewer) -> Review:
        def review(loaded: LoadedGame, _rights: Rights) -> Review:
            session = self.repository.session(loaded)
            missed = tuple(session.review())
            return Review(
                session.game.state.rounds, missed, review_text(missed, viewer.language_in(loaded.room))
            )

        return self._as(caller, game_id, viewer, review)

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

    def owner(self, game_id: str, caller: Caller) -> str:
        return self._as(caller, game_id, Viewer(peek=True), lambda loaded, _rights: loaded.stored.owner)

    def link(self, game_id: str, caller: Caller, site: str) -> str:
        def link(_loaded: LoadedGame, rights: Rights) -> str:
            if rights.invitation is None:
                raise forbidden("not_invited")
            return join_url(site, game_id, rights.invitation)

        return self._as(caller, game_id, Viewer(), link)

    def card(self, game_id: str, caller: Caller, card_id: str) -> Card:
        """Only a card that this game was dealt from, whatever else its owner has."""

        def card(loaded: LoadedGame, _rights: Rights) -> Card:
            settings = loaded.room.settings
            dealt = settings.cards if settings else ()
            if settings and settings.referee:
                events = self.repository.session(loaded).game.events
                dealt = tuple(card for event in events if isinstance(event, Laid) for card in event.cards)
            found = self.repository.deck(loaded).card(card_id) if card_id in dealt else None
            if found is None or isinstance(found, Blank):
                raise NotFoundError(
                    Message("play.error_unknown_card", card=card_id[:80]), code="unknown_card"
                )
            return found

        return self._as(caller, game_id, Viewer(), card)

    def table(self, game_id: str, caller: Caller) -> tuple[Deck, Sequence[CardView], str]:
        """The cards that lie on the table, after their deck and before their credit."""

        def table(loaded: LoadedGame, _rights: Rights) -> tuple[Deck, Sequence[CardView], str]:
            session = self.repository.session(loaded)
            cards = session.view(loaded.room.ui_language).cards
            if not cards:  # Real cards that are still to be laid out.
                raise refused("not_started")
            return session.deck, cards, credit_of(session.game, session.deck)

        return self._as(caller, game_id, Viewer(), table)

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

    def _as(self, caller: Caller, game_id: str, viewer: Viewer, work: Callable[[LoadedGame, Rights], T]) -> T:
        def admitted(loaded: LoadedGame) -> T:
            rights = loaded.room.rights(caller, loaded.stored.owner)
            if rights.host and not viewer.peek:
                self.repository.note_host(loaded)
            with _worded(viewer.language_in(loaded.room)):
                return work(loaded, rights)

        return self.repository.attempt(game_id, admitted)


@contextmanager
def _worded(language: str) -> Iterator[None]:
    """Put an error into the viewer's language, which by default is the game's."""
    try:
        yield
    except BadInputError as error:
        error.message = error.text(language)
        error.args = (error.message,)
        raise

"""What a caller can see of a game without changing it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from cards import Card, Deck
from game.events import Laid
from judge.decks.dealt import Blank
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message
from judge.play.advice import review_text
from judge.play.online.loaded import LoadedGame
from judge.play.online.room import Caller, Rights
from judge.play.online.source import GameSource
from judge.play.online.view import GameState, Review
from judge.play.online.viewer import Viewer, join_url, state_for
from judge.play.refusals import forbidden, refused
from judge.play.view import CardView, credit_of

T = TypeVar("T")


class ShownGames:
    """Any method may block. Refusals are worded in the viewer's language."""

    def __init__(self, source: GameSource) -> None:
        self._source = source

    def read(self, game_id: str, caller: Caller, viewer: Viewer) -> GameState:
        return self._as(
            caller, game_id, viewer, lambda loaded, rights: state_for(self._source, loaded, rights, viewer)
        )

    def review(self, game_id: str, caller: Caller, viewer: Viewer) -> Review:
        def review(loaded: LoadedGame, _rights: Rights) -> Review:
            session = self._source.session(loaded)
            missed = tuple(session.review())
            return Review(
                session.game.state.rounds, missed, review_text(missed, viewer.language_in(loaded.room))
            )

        return self._as(caller, game_id, viewer, review)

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
                events = self._source.session(loaded).game.events
                dealt = tuple(card for event in events if isinstance(event, Laid) for card in event.cards)
            found = self._source.deck(loaded).card(card_id) if card_id in dealt else None
            if found is None or isinstance(found, Blank):
                raise NotFoundError(
                    Message("play.error_unknown_card", card=card_id[:80]), code="unknown_card"
                )
            return found

        return self._as(caller, game_id, Viewer(), card)

    def table(self, game_id: str, caller: Caller) -> tuple[Deck, Sequence[CardView], str]:
        """The cards that lie on the table, after their deck and before their credit."""

        def table(loaded: LoadedGame, _rights: Rights) -> tuple[Deck, Sequence[CardView], str]:
            session = self._source.session(loaded)
            cards = session.view(loaded.room.ui_language).cards
            if not cards:  # Real cards that are still to be laid out.
                raise refused("not_started")
            return session.deck, cards, credit_of(session.game, session.deck)

        return self._as(caller, game_id, Viewer(), table)

    def _as(self, caller: Caller, game_id: str, viewer: Viewer, work: Callable[[LoadedGame, Rights], T]) -> T:
        def admitted(loaded: LoadedGame) -> T:
            rights = loaded.room.rights(caller, loaded.stored.owner)
            if rights.host and not viewer.peek:
                self._source.note_host(loaded)
            with worded(viewer.language_in(loaded.room)):
                return work(loaded, rights)

        return self._source.attempt(game_id, admitted)


@contextmanager
def worded(language: str) -> Iterator[None]:
    """Put an error into the viewer's language, which by default is the game's."""
    try:
        yield
    except BadInputError as error:
        error.message = error.text(language)
        error.args = (error.message,)
        raise

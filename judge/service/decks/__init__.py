"""The decks that a caller can name: built in, the operator's, the household's folders, and its own."""

import os
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cards import Card, Deck, builtin_deck, folder_deck
from judge.decks import ALL_PICTURES, deck_folder
from judge.decks.library import UNTIL_ERASED, Library, unknown_picture
from judge.decks.lists import AllPictures, OwnDecks, checked_name, composed, name_in_use, no_such_deck
from judge.decks.names import name_of
from judge.errors import BadInputError, RefusedError, own_errors
from judge.messages import Message
from judge.service.client.records import DeckSummary
from judge.service.decks.household import HouseholdDecks
from judge.service.decks.indexing import Indexing, OpenDeck, Prepare
from judge.store.database import Database


class ServedDecks:
    """A deck's name is only ever a key here, never a path. Any method may block."""

    def __init__(self, database: Database, prepare: Prepare, decks: Iterable[Path | str] = ()) -> None:
        self._database = database
        self._prepare = prepare
        self._indexing_turn = threading.Semaphore()
        self._lock = threading.Lock()
        self._uploaded: dict[tuple[str, str], OpenDeck] = {}
        self._household = HouseholdDecks(self._index)
        shared = {"default": builtin_deck()}
        for deck in filter(None, map(_operators_deck, decks)):
            if shared.setdefault(composed(deck.name), deck) is not deck:
                raise BadInputError(Message("service.two_decks", name=deck.name))
        self.shared = {name: self._index(deck) for name, deck in shared.items()}

    def own(self, owner: str) -> OwnDecks:
        return OwnDecks(Library(self._database, owner))

    def deck(self, owner: str, name: str | Path) -> Deck:
        """A `Path` comes from no request: it is the folder of a game that was begun in the terminal."""
        if isinstance(name, str):
            return self.open(owner, name).deck
        if opened := self._household.open_folder(name, name.name):
            return self._recognised(owner, opened).deck
        raise no_such_deck(name.name)

    def for_quiz(self, owner: str, name: str) -> Deck:
        """As `deck`, and a quiz may also ask for all the owner's pictures."""
        return AllPictures.of(self.own(owner)) if name == ALL_PICTURES else self.deck(owner, name)

    def open(self, owner: str, name: str) -> OpenDeck:
        name = composed(name)
        opened = self.shared.get(name) or self._open_upload(owner, name) or self._household.open(owner, name)
        if opened is None:
            raise no_such_deck(name)
        return opened if opened.uploaded else self._recognised(owner, opened)

    def card_of(self, owner: str, fingerprint: str) -> Card:
        """The picture in the owner's library, or else in a deck that is not theirs to change."""
        if found := self.own(owner).library.find([fingerprint]):
            return found[fingerprint].card
        if card := self._fixed_card(owner, [fingerprint]):
            return card
        raise unknown_picture()

    def adopt(self, owner: str, fingerprint: str) -> None:
        """Have the picture in the library. If a folder has it, it stays there whatever else lets go of it."""
        library = self.own(owner).library
        picture = library.adopt(self.card_of(owner, fingerprint))
        if picture.stored.kept_until != UNTIL_ERASED and self._fixed_card(owner, picture.fingerprints):
            library.keep_for_folder([picture.id])

    def _fixed_card(self, owner: str, fingerprints: Sequence[str]) -> Card | None:
        for opened in (
            *self.shared.values(),
            *self._household.all(owner, but=()),
            *self._household.of_games(owner),
        ):
            if card := next(filter(None, map(opened.deck.picture, fingerprints)), None):
                return card
        return None

    def summaries(self, owner: str) -> list[DeckSummary]:
        """The decks that come with the service, then the household's folders, then the caller's uploads."""
        own = self.own(owner)
        uploads = [deck for name in own.names() if name not in self.shared and (deck := own.find(name))]
        folders = self._household.all(owner, but={*self.shared, *(deck.name for deck in uploads)})
        fixed = [self._recognised(owner, opened).deck for opened in [*self.shared.values(), *folders]]
        return [
            *(DeckSummary(deck.name, deck.version, len(deck.cards), uploaded=False) for deck in fixed),
            *(DeckSummary(deck.name, deck.version, len(deck.cards), uploaded=True) for deck in uploads),
        ]

    def check_name(self, name: str) -> str:
        """The name under which a caller's own deck is kept."""
        if composed(name) in self.shared:
            raise RefusedError(Message("service.deck_read_only", name=name), code="deck_read_only")
        return checked_name(name)

    def to_change(self, owner: str, name: str) -> OwnDecks:
        """Raises if that is the name of a deck which is not the owner's to change."""
        name = self.check_name(name)
        own = self.own(owner)
        if self._household.has(owner, name) and not own.find(name):
            raise RefusedError(Message("deck.in_a_folder", name=name), code="deck_read_only")
        return own

    def rename(self, owner: str, name: str, new_name: str) -> OpenDeck:
        own = self.to_change(owner, name)
        new_name = self.check_name(new_name)
        if new_name != composed(name) and self._household.has(owner, new_name):
            raise name_in_use(new_name)
        own.rename(name, new_name)
        return self.open(owner, new_name)

    def index(self, cards: Sequence[Card]) -> Indexing:
        return Indexing(cards, self._prepare, self._indexing_turn)

    def forget_gone(self) -> None:
        """Stop looking at decks that have been deleted or renamed, here or by another replica."""
        for owner, name in list(self._uploaded):
            self._open_upload(owner, name)

    def close(self) -> None:
        for opened in [*self.shared.values(), *self._uploaded.values()]:
            opened.close()
        self._household.close()

    def _open_upload(self, owner: str, name: str) -> OpenDeck | None:
        deck = self.own(owner).find(name)
        with self._lock:
            before = self._uploaded.pop((owner, name), None)
            if deck and before and before.deck.version == deck.version:
                opened = replace(before, deck=deck)
            else:
                if before:
                    before.close()
                if deck is None:
                    return None
                opened = replace(self._index(deck), uploaded=True)
            self._uploaded[owner, name] = opened
            return opened

    def _recognised(self, owner: str, opened: OpenDeck) -> OpenDeck:
        if opened.deck is builtin_deck():
            return opened
        return replace(opened, deck=self.own(owner).library.recognised(opened.deck))

    def _index(self, deck: Deck) -> OpenDeck:
        return OpenDeck(deck, self.index(deck.cards))


def _operators_deck(given: Path | str) -> Deck | None:
    """Callers name it as the operator did: by its short name or its folder's. None for the built-in one."""
    folder = deck_folder(given)
    if folder is None:
        return None
    with own_errors():
        return folder_deck(folder, name_of(folder) if _is_short_name(given, folder) else None)


def _is_short_name(given: Path | str, folder: Path) -> bool:
    return isinstance(given, str) and Path(os.path.expanduser(given)) != folder  # noqa: PTH111

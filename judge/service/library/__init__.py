"""The decks that a caller can name: the built-in one, the operator's, the household's, and its uploads."""

import os
import re
import threading
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cards import Card, Deck, builtin_deck, folder_deck
from cards.deck import digest
from cards.described import Description
from judge.decks import deck_folder, editing
from judge.decks.names import name_of
from judge.decks.uploaded import Changes, DeckFiles
from judge.errors import BadInputError, NotFoundError, RefusedError, own_errors
from judge.messages import Message
from judge.service.client.records import DeckSummary
from judge.service.http import limits
from judge.service.http.problems import Problem
from judge.service.library.household import HouseholdDecks
from judge.service.library.indexing import Indexing, OpenDeck, Prepare
from judge.store import decks as stored_decks
from judge.store.database import Database
from judge.store.decks import StoredDeck

_NAME = re.compile(r"\w[\w .-]{0,59}")


class Library:
    """A deck's name is only ever a key here, never a path. Any method may block."""

    def __init__(self, database: Database, prepare: Prepare, decks: Iterable[Path | str] = ()) -> None:
        self._database = database
        self._prepare = prepare
        self._indexing_turn = threading.Semaphore()
        self._unpacking = threading.RLock()
        self._uploaded: dict[tuple[str, str], OpenDeck] = {}
        self._household = HouseholdDecks(self._index)
        shared = {"default": builtin_deck()}
        for deck in filter(None, map(_operators_deck, decks)):
            if shared.setdefault(_composed(deck.name), deck) is not deck:
                raise BadInputError(Message("service.two_decks", name=deck.name))
        self.shared = {name: self._index(deck) for name, deck in shared.items()}

    def deck(self, owner: str, name: str | Path) -> Deck:
        """A `Path` comes from no request: it is the folder of a game that was begun in the terminal."""
        if isinstance(name, str):
            return self.open(owner, name).deck
        if opened := self._household.open_folder(name, name.name):
            return opened.deck
        raise _no_such_deck(name.name)

    def open(self, owner: str, name: str) -> OpenDeck:
        name = _composed(name)
        opened = self.shared.get(name) or self._open_upload(owner, name) or self._household.open(owner, name)
        if opened is None:
            raise _no_such_deck(name)
        return opened

    def summaries(self, owner: str) -> list[DeckSummary]:
        """The decks that come with the service, then the household's folders, then the caller's uploads."""
        uploads = [
            deck for deck in stored_decks.list_decks(self._database, owner) if deck.name not in self.shared
        ]
        folders = self._household.all(owner, but={*self.shared, *(deck.name for deck in uploads)})
        fixed = [opened.deck for opened in [*self.shared.values(), *folders]]
        return [
            *(DeckSummary(deck.name, deck.version, len(deck.cards), uploaded=False) for deck in fixed),
            *(DeckSummary(deck.name, deck.version, deck.cards, uploaded=True) for deck in uploads),
        ]

    def check_name(self, name: str) -> str:
        """The name under which a caller's own deck is kept."""
        name = _composed(name)
        if name in self.shared:
            raise RefusedError(Message("service.deck_read_only", name=name), code="deck_read_only")
        if not _is_name(name):
            raise BadInputError(Message("service.bad_deck_name"), code="bad_deck_name")
        return name

    def upload(self, owner: str, name: str, files: Iterable[tuple[str, bytes]]) -> OpenDeck:
        name = self.check_name(name)
        unpacked = DeckFiles(name, files)
        try:
            stored = _as_stored(owner, unpacked)
            stored_decks.save_deck(self._database, stored, unpacked, max_decks=limits.DECKS_PER_OWNER)
        except BaseException:
            unpacked.remove()
            raise
        with self._unpacking:
            return self._keep(owner, unpacked)

    def add_card(self, owner: str, name: str, file_name: str, content: bytes) -> Card:
        """Makes the deck if need be. A picture that it has already is not added again."""
        name = self.check_name(name)
        jpeg = editing.small_copy(file_name, content)
        with self._unpacking:
            files = self._own_files(owner, name)
            if files and (len(files.names) >= limits.DECK_FILES or files.size >= limits.DECK_BYTES):
                most = {"files": limits.DECK_FILES, "megabytes": limits.DECK_BYTES // limits.MEGABYTE}
                raise BadInputError(Message("deck.deck_full", **most), code="too_many_items")
            deck = self._change(
                owner, name, files, editing.adding(files.deck if files else None, file_name, jpeg)
            )
        fingerprint = digest(jpeg)
        return next(card for card in deck.cards if card.fingerprint == fingerprint)

    def reword_card(
        self, owner: str, name: str, card: str, language: str, words: Mapping[str, str | Sequence[str]]
    ) -> Card:
        with self._unpacking:
            files = self._existing_files(owner, name)
            changes = editing.rewording(files, files.deck.card(card), language, words)
            return self._change(owner, files.deck.name, files, changes).card(card)

    def deck_to_describe(self, owner: str, name: str) -> Deck:
        """Raises what `describe_card` would, so that no picture is sent in vain."""
        with self._unpacking:
            files = self._existing_files(owner, name)
            files.descriptions()
            return files.deck

    def describe_card(self, owner: str, name: str, card: Card, description: Description) -> Card:
        with self._unpacking:
            files = self._existing_files(owner, name)
            changes = editing.describing(files, card.fingerprint, description)
            return self._change(owner, files.deck.name, files, changes).card(card.id)

    def remove_card(self, owner: str, name: str, card: str) -> None:
        """The deck goes with its last card."""
        with self._unpacking:
            files = self._existing_files(owner, name)
            changes = editing.removing(files, files.deck.card(card))
            if len(files.deck.cards) == 1:
                self.delete(owner, name)
            else:
                self._change(owner, files.deck.name, files, changes)

    def rename(self, owner: str, name: str, new_name: str) -> OpenDeck:
        new_name = self.check_name(new_name)
        with self._unpacking:
            name = self._existing_files(owner, name).deck.name
            is_folder = new_name != name and self._household.has(owner, new_name)
            if is_folder or not stored_decks.rename_deck(self._database, owner, name, new_name):
                raise RefusedError(Message("deck.name_in_use", name=new_name), code="deck_name_taken")
            self._open_upload(owner, name)
            return self.open(owner, new_name)

    def delete(self, owner: str, name: str) -> None:
        name = self.check_name(name)
        if not stored_decks.delete_deck(self._database, owner, name):
            raise _in_a_folder(name) if self._household.has(owner, name) else _no_such_deck(name)
        self._open_upload(owner, name)

    def drop_stale_copies(self) -> None:
        """Remove this replica's copies of decks that another one replaced or deleted."""
        for owner, name in list(self._uploaded):
            with self._unpacking:
                stored = stored_decks.find_deck(self._database, owner, name)
                if not (stored and self._current(stored)):
                    self._drop(owner, name)

    def close(self) -> None:
        for opened in [*self.shared.values(), *self._uploaded.values()]:
            opened.close()
        self._household.close()

    def _open_upload(self, owner: str, name: str) -> OpenDeck | None:
        # Asked every time, because another replica may have replaced or deleted the deck.
        stored = stored_decks.find_deck(self._database, owner, name) if _is_name(name) else None
        if stored is None and (owner, name) not in self._uploaded:
            return None
        if stored and (opened := self._current(stored)):
            return opened
        with self._unpacking:
            # The deck may have changed during the wait.
            if stored := stored_decks.find_deck(self._database, owner, name):
                return self._current(stored) or self._unpack(stored)
            self._drop(owner, name)
            return None

    def _own_files(self, owner: str, name: str) -> DeckFiles | None:
        opened = self._open_upload(owner, name)
        if opened is None and self._household.has(owner, name):
            raise _in_a_folder(name)
        return opened.files if opened else None

    def _existing_files(self, owner: str, name: str) -> DeckFiles:
        files = self._own_files(owner, self.check_name(name))
        if files is None:
            raise _no_such_deck(name)
        return files

    def _change(self, owner: str, name: str, files: DeckFiles | None, changes: Changes) -> Deck:
        """Here first, which shows that the deck still opens, and then in the database."""
        old = stored_decks.find_deck(self._database, owner, name)
        if (old and old.digest) != (files and files.digest):
            raise _just_changed()
        if files and not changes:
            return files.deck
        try:
            if files:
                files.change(changes)
            else:
                files = DeckFiles(name, [(file, content) for file, content in changes.items() if content])
            new = _as_stored(owner, files)
            if not stored_decks.change_deck(
                self._database, old, new, changes, max_decks=limits.DECKS_PER_OWNER
            ):
                raise _just_changed()
        except BaseException:
            self._drop(owner, name)
            raise
        return self._keep(owner, files).deck

    def _current(self, stored: StoredDeck) -> OpenDeck | None:
        opened = self._uploaded.get((stored.owner, stored.name))
        return opened if opened and opened.digest == stored.digest else None

    def _unpack(self, stored: StoredDeck) -> OpenDeck:
        try:
            unpacked = DeckFiles(stored.name, stored_decks.read_files(self._database, stored))
        except BadInputError:
            if stored_decks.find_deck(self._database, stored.owner, stored.name) == stored:
                raise
            raise _just_changed() from None
        return self._keep(stored.owner, unpacked)

    def _index(self, deck: Deck) -> OpenDeck:
        return OpenDeck(deck, Indexing(deck.cards, self._prepare, self._indexing_turn))

    def _keep(self, owner: str, files: DeckFiles) -> OpenDeck:
        key = (owner, files.deck.name)
        previous = self._uploaded.get(key)
        opened = self._uploaded[key] = replace(self._index(files.deck), digest=files.digest, files=files)
        if previous and previous.files is files:
            previous.indexing.stop()
        elif previous:
            previous.close()
        return opened

    def _drop(self, owner: str, name: str) -> None:
        if opened := self._uploaded.pop((owner, name), None):
            opened.close()


def _as_stored(owner: str, files: DeckFiles) -> StoredDeck:
    deck = files.deck
    return StoredDeck(owner, deck.name, files.digest, deck.version, len(deck.cards), files.size)


def _operators_deck(given: Path | str) -> Deck | None:
    """Callers name it as the operator did: by its short name or its folder's. None for the built-in one."""
    folder = deck_folder(given)
    if folder is None:
        return None
    with own_errors():
        return folder_deck(folder, name_of(folder) if _is_short_name(given, folder) else None)


def _is_short_name(given: Path | str, folder: Path) -> bool:
    return isinstance(given, str) and Path(os.path.expanduser(given)) != folder  # noqa: PTH111


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _is_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def _no_such_deck(name: str) -> NotFoundError:
    return NotFoundError(Message("service.unknown_deck", name=name[:80]), code="unknown_deck")


def _in_a_folder(name: str) -> RefusedError:
    return RefusedError(Message("deck.in_a_folder", name=name), code="deck_read_only")


def _just_changed() -> Problem:
    return Problem(503, "busy", Message("service.deck_just_changed"), retry_after=1)

"""The decks that a caller can name: the built-in one, the operator's folders, and its own uploads."""

import os
import re
import threading
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cards import Card, Deck, builtin_deck, folder_deck
from judge.decks import deck_folder
from judge.decks.names import name_of
from judge.decks.uploaded import DeckFiles
from judge.errors import BadInputError, NotFoundError, RefusedError, own_errors
from judge.messages import Message
from judge.service.http import limits
from judge.service.http.problems import Problem, as_problem
from judge.store import decks as stored_decks
from judge.store.database import Database
from judge.store.decks import StoredDeck

_NAME = re.compile(r"\w[\w .-]{0,59}")
Prepare = Callable[[Sequence[Card]], object]
_STEP = 16


class Indexing:
    """The judge looks at a deck in the background, a few cards at a time, so that no word waits for it."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.state: Literal["indexing", "ready", "failed"] = "indexing"
        self.done = 0
        self.total = len(cards)
        self.error: Problem | None = None
        self._cards = cards
        self._stopped = False

    def start(self, prepare: Prepare, turn: threading.Semaphore) -> None:
        threading.Thread(target=self._run, args=(prepare, turn), daemon=True).start()

    def stop(self) -> None:
        self._stopped = True

    def _run(self, prepare: Prepare, turn: threading.Semaphore) -> None:
        try:
            while self.done < self.total:
                step = self._cards[self.done : self.done + _STEP]
                with turn:
                    if self._stopped:
                        return
                    prepare(step)
                self.done += len(step)
            self.state = "ready"
        except Exception as error:
            if not self._stopped:
                self.error = as_problem(error)
                self.state = "failed"


@dataclass(frozen=True)
class OpenDeck:
    deck: Deck
    indexing: Indexing
    files: DeckFiles | None = None

    def close(self) -> None:
        self.indexing.stop()
        if self.files:
            self.files.remove()


class Library:
    """A deck's name is only ever a key here, never a path. Any method may block."""

    def __init__(self, database: Database, prepare: Prepare, decks: Iterable[Path | str] = ()) -> None:
        self._database = database
        self._prepare = prepare
        self._indexing_turn = threading.Semaphore()
        self._unpacking = threading.Lock()
        self._uploaded: dict[tuple[str, str], OpenDeck] = {}
        shared = {"default": builtin_deck()}
        for deck in filter(None, map(_operators_deck, decks)):
            if shared.setdefault(_composed(deck.name), deck) is not deck:
                raise BadInputError(Message("service.two_decks", name=deck.name))
        self.shared = {name: self._index(deck) for name, deck in shared.items()}

    def deck(self, owner: str, name: str) -> Deck:
        return self.open(owner, name).deck

    def open(self, owner: str, name: str) -> OpenDeck:
        name = _composed(name)
        if name in self.shared:
            return self.shared[name]
        # Asked every time, because another replica may have replaced or deleted the deck.
        stored = stored_decks.find_deck(self._database, owner, name) if _is_name(name) else None
        if stored is None:
            self._replace(owner, name, None)
            raise _no_such_deck(name)
        if opened := self._current(stored):
            return opened
        with self._unpacking:
            return self._current(stored) or self._unpack(stored)

    def uploads(self, owner: str) -> list[StoredDeck]:
        return [
            deck for deck in stored_decks.list_decks(self._database, owner) if deck.name not in self.shared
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
        deck = unpacked.deck
        stored = StoredDeck(owner, name, unpacked.digest, deck.version, len(deck.cards), unpacked.size)
        try:
            stored_decks.save_deck(self._database, stored, unpacked, max_decks=limits.DECKS_PER_OWNER)
        except BaseException:
            unpacked.remove()
            raise
        opened = self._index(deck, unpacked)
        self._replace(owner, name, opened)
        return opened

    def delete(self, owner: str, name: str) -> None:
        name = self.check_name(name)
        if not stored_decks.delete_deck(self._database, owner, name):
            raise _no_such_deck(name)
        self._replace(owner, name, None)

    def drop_stale_copies(self) -> None:
        """Remove this replica's copies of decks that another one replaced or deleted."""
        for (owner, name), opened in list(self._uploaded.items()):
            stored = stored_decks.find_deck(self._database, owner, name)
            if self._uploaded.get((owner, name)) is opened and not (stored and self._current(stored)):
                self._replace(owner, name, None)

    def close(self) -> None:
        for opened in [*self.shared.values(), *self._uploaded.values()]:
            opened.close()

    def _current(self, stored: StoredDeck) -> OpenDeck | None:
        opened = self._uploaded.get((stored.owner, stored.name))
        return opened if opened and opened.files and opened.files.digest == stored.digest else None

    def _unpack(self, stored: StoredDeck) -> OpenDeck:
        try:
            unpacked = DeckFiles(stored.name, stored_decks.read_files(self._database, stored))
        except BadInputError:
            if stored_decks.find_deck(self._database, stored.owner, stored.name) == stored:
                raise
            raise Problem(503, "busy", Message("service.deck_just_changed"), retry_after=1) from None
        opened = self._index(unpacked.deck, unpacked)
        self._replace(stored.owner, stored.name, opened)
        return opened

    def _index(self, deck: Deck, files: DeckFiles | None = None) -> OpenDeck:
        indexing = Indexing(deck.cards)
        indexing.start(self._prepare, self._indexing_turn)
        return OpenDeck(deck, indexing, files)

    def _replace(self, owner: str, name: str, opened: OpenDeck | None) -> None:
        previous = self._uploaded.pop((owner, name), None)
        if opened:
            self._uploaded[owner, name] = opened
        if previous:
            previous.close()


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

"""One owner's rulings. Every verdict looks here first, so on SQLite the look-up bypasses SQLAlchemy."""

from __future__ import annotations

import sqlite3
import threading
import weakref
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import StoreError
from judge.messages import Message
from judge.store.location import (
    BUSY_SECONDS,
    database_url,
    default_file,
    revisions,
    sqlite_uri,
    write_obstacle,
)
from judge.store.owners import HOUSEHOLD

if TYPE_CHECKING:
    from cards import Card
    from judge.store.database import Database

_FIND = "SELECT accept FROM rulings WHERE owner = ? AND fingerprint = ? AND language = ? AND lemma = ?"


@dataclass(frozen=True)
class Ruling:
    """What a person decided about a word for a picture."""

    fingerprint: str
    """The picture's hash, which alone decides what picture it is about."""
    language: str
    """The word's language."""
    lemma: str
    """The word's dictionary form. The ruling holds for all its forms."""
    accept: bool
    """Whether the word counts."""
    deck: str
    """The deck's name, only for people to read."""
    card: str
    """The card's id, only for people to read."""


class StoredRulings:
    """A `RulingBook` in the database. Nothing is cached, so another process's ruling counts at once."""

    def __init__(self, database: Database | None, owner: str) -> None:
        """Without a database, the configured one is opened when it is first needed."""
        self.owner = owner
        self._database = database
        self._url = None if database else database_url()
        file = database.file if database else None if self._url else default_file()
        self._file = _RulingsFile(file) if file else None
        self._lock = threading.Lock()

    def find(self, card: Card, language: str, lemma: str) -> bool | None:
        if not lemma.isprintable():
            return None
        decisions = (self._find((self.owner, each, language, lemma)) for each in _fingerprints(card))
        return next((each for each in decisions if each is not None), None)

    def record(self, card: Card, language: str, lemma: str, *, accept: bool) -> None:
        self.rule(card, Ruling(card.fingerprint, language, lemma, accept, card.deck, card.id))

    def rule(self, card: Card, ruling: Ruling) -> None:
        """Save a ruling on this card. Where its picture has one under another fingerprint, that changes."""
        keys = {each: (self.owner, each, ruling.language, ruling.lemma) for each in _fingerprints(card)}
        ruled = [each for each, key in keys.items() if card.aliases and self._find(key) is not None]
        self.save([replace(ruling, fingerprint=each) for each in ruled] or [ruling])

    def forget(self, card: Card, language: str, lemma: str) -> None:
        self.remove(card.fingerprint, language, lemma, card.aliases)

    def save(self, new: Iterable[Ruling]) -> None:
        """All or none; each replaces an earlier ruling on the same picture and lemma."""
        from judge.store import rulings

        rulings.save(self._open(), self.owner, map(vars, new))

    def all(self) -> list[Ruling]:
        from judge.store import rulings

        found = (Ruling(**row) for row in rulings.list_all(self._open(), self.owner))
        return sorted(found, key=lambda ruling: (ruling.deck, ruling.card, ruling.language, ruling.lemma))

    def remove(self, fingerprint: str, language: str, lemma: str, aliases: Iterable[str] = ()) -> bool:
        from judge.store import rulings

        keys = [(each, language, lemma) for each in (fingerprint, *aliases)]
        return rulings.remove(self._open(), self.owner, keys) > 0

    def remove_all(self, old: Iterable[Ruling]) -> None:
        from judge.store import rulings

        rulings.remove(self._open(), self.owner, ((r.fingerprint, r.language, r.lemma) for r in old))

    def _find(self, key: tuple[str, str, str, str]) -> bool | None:
        if self._file:
            return self._file.find(key)
        from judge.store import rulings

        return rulings.find(self._open(), key)

    def _open(self) -> Database:
        from judge.store.database import Database

        with self._lock:
            if self._database is None:
                self._database = Database(self._url)
            return self._database


def household_rulings() -> StoredRulings:
    """The rulings of whoever uses this computer. Nothing is opened or created until it is needed."""
    return StoredRulings(None, HOUSEHOLD)


def ruling_on(card: Card, word: str, language: str, *, accept: bool) -> Ruling:
    """A human's decision, under the lemma that the judge will look for."""
    from judge.language import get_language
    from judge.scoring.forms import plain_word

    tongue = get_language(language)
    lemma = plain_word(tongue.read(word), tongue).lemma
    return Ruling(card.fingerprint, tongue.code, lemma, accept, card.deck, card.id)


def _fingerprints(card: Card) -> tuple[str, ...]:
    return (card.fingerprint, *card.aliases)


class _RulingsFile:
    """Looks rulings up in SQLite's file. Their table is the same in every schema, so none is upgraded."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def find(self, key: tuple[str, ...]) -> bool | None:
        try:
            with self._lock:
                rows = self._rows(key)
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise self._fault("damaged", "database_damaged", error) from error
            raise self._fault("file_unusable", None, error) from error
        return bool(rows[0][0]) if rows else None

    def _rows(self, key: tuple[str, ...]) -> list[tuple[int]]:
        if self._connection:
            return self._connection.execute(_FIND, key).fetchall()
        if not self._path.exists():
            return []
        connection = sqlite3.connect(
            sqlite_uri(self._path),
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        try:
            if not self._has_tables(connection):
                return []
            # A file that cannot be written is read as unchanging, which holds only for the moment.
            if not write_obstacle(self._path):
                self._connection = connection
                weakref.finalize(self, connection.close)
            return connection.execute(_FIND, key).fetchall()
        finally:
            if not self._connection:
                connection.close()

    def _has_tables(self, connection: sqlite3.Connection) -> bool:
        """Not while another process is still creating the database."""
        if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchall():
            return False
        found = [revision for (revision,) in connection.execute("SELECT version_num FROM alembic_version")]
        if not set(found) <= set(revisions()):
            raise self._fault("too_new", "database_too_new")
        return bool(found)

    def _fault(self, key: str, code: str | None, cause: object = "") -> StoreError:
        return StoreError(Message(f"store.{key}", database=self._path, cause=cause), code=code)

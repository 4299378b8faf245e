"""One owner's rulings. Every verdict looks here first, so on SQLite the look-up bypasses SQLAlchemy."""

from __future__ import annotations

import sqlite3
import threading
import weakref
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from judge.store.location import BUSY_SECONDS, database_url, default_file, revisions
from judge.store.owners import HOUSEHOLD

if TYPE_CHECKING:
    from cards import Card
    from judge.store.database import Database

_FIND = "SELECT accept FROM rulings WHERE owner = ? AND fingerprint = ? AND language = ? AND lemma = ?"


@dataclass(frozen=True)
class Ruling:
    """The fingerprint decides which picture it is about; `deck` and `card` only name it for people."""

    fingerprint: str
    language: str
    lemma: str
    accept: bool
    deck: str
    card: str


class StoredRulings:
    """A `RulingBook` in the database. Nothing is cached, so another process's ruling counts at once."""

    def __init__(self, database: Database | None, owner: str) -> None:
        """Without a database, the configured one is opened when it is first needed."""
        self.owner = owner
        self._database = database
        self._url = None if database else database_url()
        self._file = database.file if database else None if self._url else default_file()
        self._reader: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def find(self, card: Card, language: str, lemma: str) -> bool | None:
        if not lemma.isprintable():
            return None
        key = (self.owner, card.fingerprint, language, lemma)
        if self._file is not None:
            try:
                return self._find_in_file(self._file, key)
            except sqlite3.Error:
                pass  # The long way upgrades an old schema, or says what is wrong.
        from judge.store import rulings

        return rulings.find(self._open(), key)

    def record(self, card: Card, language: str, lemma: str, *, accept: bool) -> None:
        self.save([Ruling(card.fingerprint, language, lemma, accept, card.deck, card.id)])

    def save(self, new: Iterable[Ruling]) -> None:
        """All or none; each replaces an earlier ruling on the same picture and lemma."""
        from judge.store import rulings

        rulings.save(self._open(), self.owner, new)

    def all(self) -> list[Ruling]:
        from judge.store import rulings

        return rulings.list_all(self._open(), self.owner)

    def remove(self, fingerprint: str, language: str, lemma: str) -> bool:
        from judge.store import rulings

        return rulings.remove(self._open(), (self.owner, fingerprint, language, lemma))

    def remove_all(self, old: Iterable[Ruling]) -> None:
        from judge.store import rulings

        rulings.remove_all(self._open(), self.owner, old)

    def _open(self) -> Database:
        from judge.store.database import Database

        with self._lock:
            if self._database is None:
                self._database = Database(self._url)
            return self._database

    def _find_in_file(self, file: Path, key: tuple[str, ...]) -> bool | None:
        with self._lock:
            if self._reader is None:
                if not file.exists():
                    return None
                self._reader = _open_current(file)
                weakref.finalize(self, self._reader.close)
            rows = self._reader.execute(_FIND, key).fetchall()
        return bool(rows[0][0]) if rows else None


def household_rulings() -> StoredRulings:
    """The rulings of whoever uses this computer. Nothing is opened or created until it is needed."""
    return StoredRulings(None, HOUSEHOLD)


def _open_current(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        if connection.execute("SELECT version_num FROM alembic_version").fetchall() != [(revisions()[-1],)]:
            raise sqlite3.DatabaseError("the schema is not the current one")
    except sqlite3.Error:
        connection.close()
        raise
    return connection

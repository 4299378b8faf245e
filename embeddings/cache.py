"""Vectors on disk, by model and content."""

import hashlib
import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from embeddings.encoder import Vectors
from embeddings.errors import Notify, cause_of

_FORMAT = 2


class VectorCache:
    """Losing it only costs time, so a damaged file starts afresh and an unwritable one is done without."""

    def __init__(self, folder: Path, model_key: str, notify: Notify = print) -> None:
        self._notify = notify
        self._told_unusable = False
        digest = hashlib.sha256(model_key.encode()).hexdigest()[:16]
        self._path = folder / f"vectors-{_FORMAT}-{digest}.sqlite"

    def get(self, keys: Sequence[str]) -> dict[str, Vectors]:
        """The flat vectors of those keys that are stored."""
        found: dict[str, Vectors] = {}
        if not self._path.exists():
            return found
        with self._survive_faults(), closing(self._connect()) as database:
            for key in keys:
                row = database.execute("SELECT vector FROM vectors WHERE key = ?", (_digest(key),)).fetchone()
                if row:
                    found[key] = np.frombuffer(row[0], np.float32)
        return found

    def put(self, vectors: Mapping[str, Vectors], picture: str | None = None) -> None:
        """`picture` is what they were made from, by which `forget_pictures` finds them."""
        made_from = _digest(picture) if picture else None
        rows = [(_digest(key), made_from, each.astype(np.float32).tobytes()) for key, each in vectors.items()]
        with self._survive_faults():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(self._connect()) as database, database:
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, timeout=10)
        database.execute("PRAGMA synchronous = OFF")
        database.execute("PRAGMA secure_delete = ON")
        database.execute(
            "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, picture BLOB, vector BLOB NOT NULL)"
        )
        database.execute("CREATE INDEX IF NOT EXISTS by_picture ON vectors (picture) WHERE picture NOT NULL")
        return database

    @contextmanager
    def _survive_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            if not self._told_unusable:
                self._told_unusable = True
                self._notify("cache_unusable", {"path": self._path, "cause": cause_of(error)})
        except sqlite3.DatabaseError:
            self._notify("cache_damaged", {"path": self._path})
            with suppress(OSError):
                self._path.unlink()


def forget_pictures(folder: Path, pictures: Collection[str]) -> None:
    """Wipe every model's vectors of these pictures.

    A file in which they cannot be found, being damaged or of an earlier format, goes whole.
    """
    for path in folder.glob("vectors-*.sqlite"):
        try:
            with closing(sqlite3.connect(path, timeout=10)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.executemany(
                    "DELETE FROM vectors WHERE picture = ?", [(_digest(p),) for p in pictures]
                )
        except sqlite3.Error:
            with suppress(OSError):
                path.unlink()


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()[:16]

"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import math
import os
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from judge.errors import StoreError
from judge.messages import Message
from judge.store.location import BUSY_SECONDS, default_file, revisions, sqlite_uri, write_obstacle

# PostgreSQL ends a transaction whose process is silent for this long, which frees a frozen replica's locks.
_IDLE_SECONDS = 5
_LOCK_SECONDS = 9
_MIGRATION_SECONDS = 300
_POOL_SIZE = 10
# Below this much free space, and for this long after a write found none, the database is not ready.
_LEAST_FREE_BYTES = 4 * 1024 * 1024
_FULL_SECONDS = 30
_REWRITTEN_WHOLE_BYTES = 8 * 1024 * 1024

_LOCK = sa.text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")
_TIME_OUTS = sa.text(
    "SELECT set_config('idle_in_transaction_session_timeout', :idle, true), "
    "set_config('lock_timeout', :lock, true)"
)

# Keys of `store.toml`, by SQLite's primary result code or PostgreSQL's SQLSTATE.
_FAULTS: dict[int | str | None, str] = {
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_READONLY: "read_only",
    "25006": "read_only",
    "25P03": "busy",
    "40P01": "busy",
    "53100": "full",
    "55P03": "busy",
}
_ERROR_CODES = {"damaged": "database_damaged", "too_new": "database_too_new"}


class Database:
    """An open database whose schema is current. Safe across threads, processes and replicas.

    An SQLite file that cannot be written is opened for reading, until it can be.
    """

    def __init__(self, url: str | None = None) -> None:
        self._url = _parse(url)
        self.is_sqlite = self._url.get_backend_name() == "sqlite"
        self.file = Path(self._url.database or "") if self.is_sqlite else None
        self._queues: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._queues_lock = threading.Lock()
        self._found_full = -math.inf
        self._copy: tempfile.TemporaryDirectory[str] | None = None
        self._open()

    def __str__(self) -> str:
        """Fit for messages: it holds no password."""
        return str(self.file or self._url.set(query={}).render_as_string(hide_password=True))

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """A connection for queries; each statement sees all that was committed before it."""
        with self._clear_errors(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self, lock: str | None = None) -> Iterator[sa.Connection]:
        """A transaction, committed durably at the end of the block and rolled back on an exception.

        Transactions that name the same `lock` run one after another, in every process. Name the least that
        will do, say `game:<id>`, and do nothing slow in the block: 5 seconds without a statement end it.
        """
        self._check_writable()
        with self._turn(lock), self._clear_errors(), self.engine.begin() as connection:
            if self.is_sqlite:
                # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                _set_time_outs(connection, _IDLE_SECONDS, _LOCK_SECONDS)
            if lock is not None:
                self.lock(connection, lock)
            yield connection

    def lock(self, connection: sa.Connection, name: str) -> None:
        """Take a further lock inside `write`. Take the wider one first, and equals in sorted order."""
        if not self.is_sqlite:  # Which has one writer at a time anyway.
            connection.execute(_LOCK, {"name": f"wordjudge:{name}"})

    def upsert(self, table: sa.Table) -> sa.Insert:
        """An INSERT that replaces the row with the same primary key. Give it every column."""
        return _upsert(table, sqlite.insert if self.is_sqlite else postgresql.insert)

    def check_ready(self) -> None:
        """Raises `StoreError` unless the database answers and can take a write. It waits for no lock."""
        self._check_writable()
        with self.read() as connection:
            connection.exec_driver_sql("SELECT version_num FROM alembic_version").all()
            if not self.is_sqlite and connection.scalar(sa.text("SHOW transaction_read_only")) == "on":
                raise self._error("read_only")
        if self.file and (obstacle := write_obstacle(self.file, _LEAST_FREE_BYTES)):
            raise self._error(obstacle)
        if time.monotonic() < self._found_full + _FULL_SECONDS:
            raise self._error("full")

    def scrub(self, *tables: sa.Table) -> bool:
        """Wipe what was deleted from SQLite's file and log. False if old copies may remain.

        Deleting zeroes a row, but not the copies that it left behind when it moved between pages. Only
        writing afresh removes those. Where `tables` are named, a large file has only them rewritten.
        """
        if self.file is None:
            return False
        try:
            if tables and self.file.stat().st_size > _REWRITTEN_WHOLE_BYTES:
                with self.write() as connection:
                    for table in tables:
                        _rewrite(connection, table)
            else:
                with self.read() as connection:
                    connection.exec_driver_sql("VACUUM")
            with self.read() as connection:
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        except StoreError:
            return False
        return not busy

    def close(self) -> None:
        self.engine.dispose()
        if self._copy:
            self._copy.cleanup()

    def _open(self) -> None:
        obstacle = write_obstacle(self.file) if self.file else None
        if self.file is None:
            self.engine = _postgresql_engine(self._url)
        else:
            self.engine = _reading_engine(self.file) if obstacle else _sqlite_engine(self.file)
        self._reading_only = False
        try:
            self._upgrade(in_place=not obstacle)
        except BaseException:
            self.close()
            raise
        self._reading_only = bool(obstacle)

    def _check_writable(self) -> None:
        if self._reading_only and self.file:
            if obstacle := write_obstacle(self.file):
                raise self._error(obstacle)
            self._open()

    @contextmanager
    def _turn(self, lock: str | None) -> Iterator[None]:
        """This process's writers queue here, so that only the first of them waits in the database.

        There, SQLite's would poll and starve. PostgreSQL's would use up the connections, and those of a
        frozen replica would each hold the lock in turn.
        """
        name = "the file" if self.is_sqlite else lock
        with self._queues_lock:
            queue = self._queues.setdefault(name, threading.Lock()) if name else threading.Lock()
        if not queue.acquire(timeout=BUSY_SECONDS):
            raise self._error("busy")
        try:
            yield
        finally:
            queue.release()

    def _upgrade(self, *, in_place: bool) -> None:
        with self.read() as connection:
            if self._is_current(connection):
                return
            is_new = not sa.inspect(connection).has_table("alembic_version")
        from judge.store.migrations import upgrade

        if not in_place:
            self._switch_to_copy()
        with self.write() as connection:
            if not self.is_sqlite:
                _set_time_outs(connection, _MIGRATION_SECONDS, _MIGRATION_SECONDS)
            self.lock(connection, "migrations")
            # Another replica may have done it while this one waited for the lock.
            if not self._is_current(connection):
                upgrade(connection)
        if in_place and not is_new:
            self.scrub()  # Names that an upgrade has moved must not stay where they were.

    def _switch_to_copy(self) -> None:
        """An older file that cannot be upgraded where it is, is read from a private copy."""
        self._copy = tempfile.TemporaryDirectory(prefix="wordjudge-", ignore_cleanup_errors=True)
        copy = Path(self._copy.name) / "copy.sqlite3"
        with self.read() as connection, closing(sqlite3.connect(copy)) as target:
            connection.connection.backup(target)
        self.engine = _sqlite_engine(copy)

    def _is_current(self, connection: sa.Connection) -> bool:
        if not sa.inspect(connection).has_table("alembic_version"):
            return False
        revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision is not None and revision not in revisions():
            raise self._error("too_new")
        return bool(revision == revisions()[-1])

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.IntegrityError:
            raise  # A broken constraint is the caller's to handle.
        except sa.exc.TimeoutError as error:
            raise self._error("busy") from error
        except sa.exc.DBAPIError as error:
            raise self._translated(error.orig) from error
        except sqlite3.Error as error:
            raise self._translated(error) from error

    def _translated(self, error: BaseException | None) -> StoreError:
        code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorcode", 0) & 0xFF
        fault = _FAULTS.get(code, "file_unusable" if self.is_sqlite else "server_unusable")
        if fault == "full":
            self._found_full = time.monotonic()
        return self._error(fault, cause=str(error).strip().partition("\n")[0])

    def _error(self, fault: str, cause: str = "") -> StoreError:
        return StoreError(
            Message(f"store.{fault}", database=str(self), cause=cause), code=_ERROR_CODES.get(fault)
        )


@cache  # Building a statement costs more than running it.
def _upsert(
    table: sa.Table, insert_into: Callable[[sa.Table], sqlite.Insert | postgresql.Insert]
) -> sa.Insert:
    insert = insert_into(table)
    others = {c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)


def _rewrite(connection: sa.Connection, table: sa.Table) -> None:
    """Emptying a table zeroes all its pages. No foreign key may refer to it."""
    rows = [row._asdict() for row in connection.execute(table.select())]
    connection.execute(table.delete())
    if rows:
        connection.execute(table.insert(), rows)


def _parse(text: str | None) -> sa.URL:
    if text is None:
        return sa.URL.create("sqlite", database=str(default_file()))
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        url = sa.URL.create("unreadable")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return sa.URL.create("sqlite", database=str(Path(url.database).expanduser().absolute()))
    raise StoreError(Message("store.bad_url"), code="bad_database_url")


def _postgresql_engine(url: sa.URL) -> sa.Engine:
    if "connect_timeout" not in url.query:
        url = url.update_query_dict({"connect_timeout": "10"})
    try:
        return sa.create_engine(
            url, pool_pre_ping=True, pool_size=_POOL_SIZE, max_overflow=_POOL_SIZE, hide_parameters=True
        )
    except ImportError as error:
        raise StoreError(Message("store.no_driver")) from error


def _set_time_outs(connection: sa.Connection, idle_seconds: float, lock_seconds: float) -> None:
    """For this transaction alone. One that only reads holds up no writer, and may take its time."""
    connection.execute(
        _TIME_OUTS, {"idle": f"{idle_seconds * 1000:.0f}", "lock": f"{lock_seconds * 1000:.0f}"}
    )


def _reading_engine(file: Path) -> sa.Engine:
    """Opened anew for each reading, in case another account writes to it. With no file, it is empty."""

    def connect() -> object:
        uri = sqlite_uri(file) if os.path.exists(file) else ":memory:"  # noqa: PTH110
        return sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, check_same_thread=False)

    return sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool, hide_parameters=True)


def _sqlite_engine(file: Path) -> sa.Engine:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            # It holds pupils' answers, so other accounts may not read it.
            os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))
    except OSError as error:
        raise StoreError(Message("store.not_created", database=file, cause=error.strerror)) from error
    url = sa.URL.create("sqlite", database=str(file))
    # isolation_level=None stops the driver from opening transactions itself; `write` does it.
    options = {"timeout": BUSY_SECONDS, "isolation_level": None}
    engine = sa.create_engine(
        url, connect_args=options, pool_size=_POOL_SIZE, max_overflow=-1, hide_parameters=True
    )
    sa.event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            # SQLite does not wait for this lock, which two processes with a new file both want.
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
        else:
            return

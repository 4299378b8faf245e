"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from judge.errors import StoreError
from judge.store.location import BUSY_SECONDS, URL_VARIABLE, default_file, revisions

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class Database:
    """An open database whose schema is current. Safe across threads, processes and replicas."""

    def __init__(self, url: str | None = None) -> None:
        self._url = _parse(url)
        self.is_sqlite = self._url.get_backend_name() == "sqlite"
        self.file = Path(self._url.database or "") if self.is_sqlite else None
        self.engine = _sqlite_engine(self._url) if self.is_sqlite else _postgresql_engine(self._url)
        try:
            self._upgrade()
        except BaseException:
            self.close()
            raise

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

        Transactions that name the same `lock` (say `game:<id>`) run one after another, in every process.
        """
        with self._clear_errors(), self.engine.begin() as connection:
            if self.is_sqlite:
                # Without IMMEDIATE, a transaction that reads and then writes fails instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif lock is not None:
                key = sa.func.hashtextextended(f"wordjudge:{lock}", 0)
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))
            yield connection

    def upsert(self, table: sa.Table) -> sa.Insert:
        """An INSERT that replaces the row with the same primary key. Give it every column."""
        insert = sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)
        others = {c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key}
        return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)

    def ping(self) -> None:
        with self.read() as connection:
            connection.exec_driver_sql("SELECT version_num FROM alembic_version").all()

    def close(self) -> None:
        self.engine.dispose()

    def _upgrade(self) -> None:
        with self.read() as connection:
            if self._is_current(connection):
                return
        from judge.store.migrations import upgrade

        with self.write(lock="migrations") as connection:
            # Another replica may have done it while this one waited for the lock.
            if not self._is_current(connection):
                upgrade(connection)

    def _is_current(self, connection: sa.Connection) -> bool:
        if not sa.inspect(connection).has_table("alembic_version"):
            return False
        revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision is not None and revision not in revisions():
            raise StoreError(
                f"The database {self} was written by a newer wordjudge or by another program; "
                f"upgrade wordjudge, or name another database in {URL_VARIABLE}.",
                code="database_too_new",
            )
        return bool(revision == revisions()[-1])

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.IntegrityError:
            raise  # A broken constraint is the caller's to handle.
        except sa.exc.TimeoutError as error:
            raise StoreError(f"The database {self} is too busy; try again in a moment.") from error
        except sa.exc.DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            if getattr(error.orig, "sqlite_errorname", "").startswith(_DAMAGE):
                raise StoreError(
                    f"The database {self} is damaged ({cause}); "
                    "restore it from a backup, or move it away to start with an empty one.",
                    code="database_damaged",
                ) from error
            fix = "the file can be written" if self.is_sqlite else f"it runs and {URL_VARIABLE} is right"
            raise StoreError(f"The database {self} cannot be used ({cause}); check that {fix}.") from error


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
    raise StoreError(
        f"{URL_VARIABLE} must look like postgresql://user:password@host/name or sqlite:///path/to/file.",
        code="bad_database_url",
    )


def _postgresql_engine(url: sa.URL) -> sa.Engine:
    if "connect_timeout" not in url.query:
        url = url.update_query_dict({"connect_timeout": "10"})
    try:
        return sa.create_engine(url, pool_pre_ping=True, pool_size=10, max_overflow=10, hide_parameters=True)
    except ImportError as error:
        raise StoreError("PostgreSQL needs a driver; run: pip install 'psycopg[binary]'") from error


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    file = Path(url.database or "")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not file.exists():
            # It holds pupils' answers, so other accounts may not read it.
            os.close(os.open(file, os.O_CREAT | os.O_RDWR, 0o600))
    except OSError as error:
        raise StoreError(
            f"The database {file} cannot be created ({error.strerror}); "
            "set WORDJUDGE_HOME to a folder that you can write to."
        ) from error
    # isolation_level=None stops the driver from opening transactions itself; `write` does it.
    options = {"timeout": BUSY_SECONDS, "isolation_level": None}
    engine = sa.create_engine(url, connect_args=options, max_overflow=-1, hide_parameters=True)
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

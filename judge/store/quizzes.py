"""Quiz forms, papers and results. Each row holds one versioned JSON document.

All that is known of a pupil sits in rows that carry their name, so deleting those rows deletes all of it.
"""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

import sqlalchemy as sa

from judge import documents
from judge.errors import StoreError
from judge.store.database import Database
from judge.store.schema import metadata

Record = TypeVar("Record")

forms = sa.Table(
    "quiz_forms",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("code", sa.Text, primary_key=True),
    sa.Column("recipe", sa.Text, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("content", sa.Text, nullable=False),
)
papers = sa.Table(
    "quiz_papers",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("class_name", sa.Text, primary_key=True),
    sa.Column("form", sa.Text, primary_key=True),
    sa.Column("pupil", sa.Text, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
)
results = sa.Table(
    "quiz_results",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("class_name", sa.Text, primary_key=True),
    sa.Column("sitting", sa.Text, primary_key=True),
    sa.Column("pupil", sa.Text, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
)
online_quizzes = sa.Table(
    "online_quizzes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False, index=True),
    sa.Column("content", sa.Text, nullable=False),
)
online_papers = sa.Table(
    "online_papers",
    metadata,
    sa.Column("quiz", sa.Text, sa.ForeignKey("online_quizzes.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("pupil", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False, index=True),
    sa.Column("class_name", sa.Text, nullable=False),
    sa.Column("token_hash", sa.Text, nullable=False),
    sa.Column("content", sa.Text, nullable=False),
)


class Records:
    """One owner's records, within one connection. Keyword arguments name columns."""

    def __init__(self, database: Database, connection: sa.Connection, owner: str) -> None:
        self._database = database
        self._connection = connection
        self._owner = owner

    def find(self, table: sa.Table, kind: type[Record], **key: str) -> list[Record]:
        query = sa.select(table.c.content).where(self._matching(table, key)).order_by(*table.primary_key)
        return [documents.read(json.loads(text), kind) for text in self._connection.execute(query).scalars()]

    def values(self, table: sa.Table, column: str, **key: str) -> list[str]:
        query = sa.select(table.c[column]).where(self._matching(table, key)).distinct()
        return sorted(self._connection.execute(query).scalars())

    def put(self, table: sa.Table, record: object, **key: str) -> None:
        content = json.dumps(documents.write(record), ensure_ascii=False)
        row: dict[str, object] = {"owner": self._owner, "content": content, **key}
        if "created" in table.c:
            row["created"] = time.time()
        self._connection.execute(self._database.upsert(table), row)

    def remove(self, table: sa.Table, **key: str) -> int:
        return self._connection.execute(table.delete().where(self._matching(table, key))).rowcount

    def _matching(self, table: sa.Table, key: Mapping[str, str]) -> sa.ColumnElement[bool]:
        return sa.and_(table.c.owner == self._owner, *(table.c[name] == value for name, value in key.items()))


@contextmanager
def reading(database: Database, owner: str) -> Iterator[Records]:
    with database.read() as connection:
        yield Records(database, connection, owner)


@contextmanager
def writing(database: Database, owner: str, quiz: str = "") -> Iterator[Records]:
    """Waits only for others who write in the same `quiz`, or with none, in the owner's gradebook."""
    with database.write(lock=f"quiz:{quiz}" if quiz else f"quizzes:{owner}") as connection:
        yield Records(database, connection, owner)


def owner_of_quiz(database: Database, quiz_id: str) -> str | None:
    with database.read() as connection:
        query = sa.select(online_quizzes.c.owner).where(online_quizzes.c.id == quiz_id)
        return connection.execute(query).scalar()


def scrub(database: Database) -> bool:
    """Wipe deleted rows from SQLite's free pages and log. False if old copies may remain."""
    if not database.is_sqlite:
        return False
    try:
        with database.read() as connection:
            connection.exec_driver_sql("VACUUM")
            busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
    except StoreError:
        return False
    return not busy

"""Quiz forms, papers and results. Each row holds one versioned JSON document.

All that is known of a pupil sits in rows that carry their name, so deleting those rows deletes all of it.
"""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from judge.errors import StoreError
from judge.store.database import Database
from judge.store.schema import metadata

Document = dict[str, Any]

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


class Shelf:
    """One owner's documents, within one connection. Keyword arguments name columns."""

    def __init__(self, database: Database, connection: sa.Connection, owner: str) -> None:
        self._database, self._connection, self._owner = database, connection, owner

    def find(self, table: sa.Table, **key: str) -> list[Document]:
        query = sa.select(table.c.content).where(self._matching(table, key)).order_by(*table.primary_key)
        return [json.loads(content) for content in self._connection.execute(query).scalars()]

    def values(self, table: sa.Table, column: str, **key: str) -> list[str]:
        query = sa.select(table.c[column]).where(self._matching(table, key)).distinct()
        return sorted(self._connection.execute(query).scalars())

    def put(self, table: sa.Table, document: Document, **key: str) -> None:
        row: Document = {"owner": self._owner, "content": json.dumps(document, ensure_ascii=False), **key}
        if "created" in table.c:
            row["created"] = time.time()
        self._connection.execute(self._database.upsert(table), row)

    def remove(self, table: sa.Table, **key: str) -> int:
        return self._connection.execute(table.delete().where(self._matching(table, key))).rowcount

    def _matching(self, table: sa.Table, key: Mapping[str, str]) -> sa.ColumnElement[bool]:
        return sa.and_(table.c.owner == self._owner, *(table.c[name] == value for name, value in key.items()))


@contextmanager
def reading(database: Database, owner: str) -> Iterator[Shelf]:
    with database.read() as connection:
        yield Shelf(database, connection, owner)


@contextmanager
def writing(database: Database, owner: str) -> Iterator[Shelf]:
    with database.write(lock=f"quizzes:{owner}") as connection:
        yield Shelf(database, connection, owner)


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

"""Quizzes, forms, units, classes, papers and results. Each row holds one versioned JSON document.

A pupil's name is in their class's list alone. The column `pupil` of papers and results holds their id.
"""

import json
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, TypeVar

import sqlalchemy as sa

from judge import documents
from judge.store.database import Database
from judge.store.rulings import rulings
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
    sa.Index("ix_quiz_forms_created", "owner", "created", "code"),
)
results = sa.Table(
    "quiz_results",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("class_name", sa.Text, primary_key=True),
    sa.Column("sitting", sa.Text, primary_key=True),
    sa.Column("pupil", sa.Text, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False, server_default=""),
    # What growth needs of the content, as `judge.quiz.standings` writes it; empty until it is worked out.
    sa.Column("summary", sa.Text, nullable=False, server_default=""),
    sa.Index("ix_quiz_results_pupil", "pupil", "owner"),
    sa.Index("ix_quiz_results_kind", "kind", "owner"),
)
classes = sa.Table(
    "quiz_classes",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("class_name", sa.Text, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
)
units = sa.Table(
    "quiz_units",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
)
quizzes = sa.Table(
    "quizzes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False),
    sa.Column("content", sa.Text, nullable=False),
    sa.Column("created", sa.Double, nullable=False, server_default="0"),
    sa.Column("class_name", sa.Text, nullable=False, server_default=""),
    # `open`, `closed`, or `exercise` for one pupil's own.
    sa.Column("state", sa.Text, nullable=False, server_default=""),
    sa.Index("ix_quizzes_listing", "owner", "created", "state", "class_name", "id"),
)
papers = sa.Table(
    "quiz_papers",
    metadata,
    sa.Column("quiz", sa.Text, sa.ForeignKey("quizzes.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("pupil", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False),
    sa.Column("token_hash", sa.Text, nullable=False),
    sa.Column("content", sa.Text, nullable=False),
    sa.Index("ix_quiz_papers_pupil", "pupil", "owner"),
)


def _read(text: str, kind: Any) -> Any:
    return documents.read(json.loads(text), kind)


# Each word that a pupil saves needs the quiz and the class, which seldom change.
_read_cached = lru_cache(maxsize=128)(_read)


@cache  # Building a statement costs more than running it.
def _finding(table: sa.Table, *columns: str, with_pupil: bool = False) -> sa.Executable:
    matching = (table.c[name] == sa.bindparam(name) for name in ("owner", *columns))
    wanted = (table.c.pupil, table.c.content) if with_pupil else (table.c.content,)
    return sa.select(*wanted).where(*matching).order_by(*table.primary_key)


_QUIZ = sa.select(quizzes.c.content).where(quizzes.c.id == sa.bindparam("id"))


class Records:
    """One owner's records, within one connection. Keyword arguments name columns."""

    def __init__(self, database: Database, connection: sa.Connection, owner: str) -> None:
        self._database = database
        self._connection = connection
        self._owner = owner

    def find(self, table: sa.Table, kind: type[Record], /, **key: str) -> list[Record]:
        texts = self._connection.scalars(_finding(table, *key), {"owner": self._owner, **key})
        read: Any = _read_cached if table is quizzes or table is classes else _read
        return [read(text, kind) for text in texts]

    def filed(self, table: sa.Table, kind: type[Record], /, **key: str) -> list[tuple[str, Record]]:
        """Papers or results, each with its pupil's id."""
        rows = self._connection.execute(_finding(table, *key, with_pupil=True), {"owner": self._owner, **key})
        return [(pupil, _read(text, kind)) for pupil, text in rows]

    def summaries(self, class_name: str) -> list[tuple[str, str, str]]:
        """The sitting's id, the pupil's id and the summary of each of a class's results."""
        query = sa.select(results.c.sitting, results.c.pupil, results.c.summary)
        rows = self._connection.execute(query.where(self._matching(results, {"class_name": class_name})))
        return [(sitting, pupil, summary) for sitting, pupil, summary in rows]

    def keep_summary(self, summary: str, instead_of: str, **key: str) -> None:
        """Unless the result was written anew meanwhile."""
        unchanged = self._matching(results, key | {"summary": instead_of})
        self._connection.execute(results.update().where(unchanged).values(summary=summary))

    def newest(
        self, table: sa.Table, kind: type[Record], /, *where: sa.ColumnElement[bool], limit: int | None = None
    ) -> list[Record]:
        """Quizzes or forms. Only those within the `limit` are read."""
        query = sa.select(table.c.content).where(self._matching(table, {}), *where)
        texts = self._connection.scalars(query.order_by(table.c.created.desc()).limit(limit))
        return [_read(text, kind) for text in texts]

    def count(self, table: sa.Table, *where: sa.ColumnElement[bool], **key: str) -> int:
        query = sa.select(sa.func.count()).select_from(table).where(self._matching(table, key), *where)
        return self._connection.execute(query).scalar_one()

    def values(self, table: sa.Table, column: str, **key: str) -> list[str]:
        query = sa.select(table.c[column]).where(self._matching(table, key)).distinct()
        return sorted(self._connection.execute(query).scalars())

    def counts(self, table: sa.Table, pupils: Collection[str]) -> dict[str, int]:
        """The number of papers or results of each of these pupils who has any."""
        theirs = (self._matching(table, {}), table.c.pupil.in_(pupils))
        query = sa.select(table.c.pupil, sa.func.count()).where(*theirs).group_by(table.c.pupil)
        return dict(self._connection.execute(query).all())

    def put(self, table: sa.Table, record: object, /, **columns: object) -> None:
        content = json.dumps(documents.write(record), ensure_ascii=False)
        row: dict[str, object] = {"owner": self._owner, "content": content, **columns}
        if "created" in table.c:
            row.setdefault("created", time.time())
        self._connection.execute(self._database.upsert(table), row)

    def remove(self, table: sa.Table, **key: str) -> int:
        return self._connection.execute(table.delete().where(self._matching(table, key))).rowcount

    def move(self, table: sa.Table, column: str, old: str, new: str, **key: str) -> None:
        self._connection.execute(
            table.update().where(self._matching(table, {column: old, **key})).values({column: new})
        )

    def move_rulings(self, old_owner: str, new_owner: str) -> None:
        """Where both owners have ruled on a word, the new one's ruling stays."""
        theirs = rulings.alias()
        same = [theirs.c[name] == rulings.c[name] for name in ("fingerprint", "language", "lemma")]
        ruled = sa.exists().where(theirs.c.owner == new_owner, *same)
        self._connection.execute(rulings.delete().where(rulings.c.owner == old_owner, ruled))
        self._connection.execute(rulings.update().where(rulings.c.owner == old_owner).values(owner=new_owner))

    def lock_quizzes(self, ids: Iterable[str]) -> None:
        """Keep these quizzes' pupils from writing until the transaction ends. Lock the owner first."""
        for quiz in sorted(ids):
            self._database.lock(self._connection, f"quiz:{quiz}")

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


def find_quiz(database: Database, quiz_id: str, kind: Any) -> Any:
    """Whoever owns it."""
    with database.read() as connection:
        text = connection.scalar(_QUIZ, {"id": quiz_id})
    return None if text is None else _read_cached(text, kind)

"""The table of rulings. Reach it through `StoredRulings`."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import sqlalchemy as sa

from judge.store.database import Database
from judge.store.schema import metadata

rulings = sa.Table(
    "rulings",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("language", sa.Text, primary_key=True),
    sa.Column("lemma", sa.Text, primary_key=True),
    sa.Column("accept", sa.Boolean, nullable=False),
    sa.Column("deck", sa.Text, nullable=False),
    sa.Column("card", sa.Text, nullable=False),
)
_KEY = ("owner", "fingerprint", "language", "lemma")
_ONE = sa.and_(*(rulings.c[name] == sa.bindparam(name) for name in _KEY))
_FIND = sa.select(rulings.c.accept).where(_ONE)
_DELETE = rulings.delete().where(_ONE)
_BATCH = 1000

Row = Mapping[str, Any]


def find(database: Database, key: tuple[str, str, str, str]) -> bool | None:
    with database.read() as connection:
        return connection.execute(_FIND, dict(zip(_KEY, key, strict=True))).scalar()


def save(database: Database, owner: str, new: Iterable[Row]) -> None:
    rows = ({"owner": owner, **row} for row in new)
    with database.write(lock=f"rulings:{owner}") as connection:
        while batch := list(islice(rows, _BATCH)):
            connection.execute(database.upsert(rulings), batch)


def list_all(database: Database, owner: str) -> Iterator[Row]:
    query = sa.select(*(column for column in rulings.c if column.name != "owner"))
    with database.read() as connection:
        yield from (row._asdict() for row in connection.execute(query.where(rulings.c.owner == owner)))


def remove(database: Database, owner: str, keys: Iterable[tuple[str, str, str]]) -> int:
    """How many there were. A key is a fingerprint, a language and a lemma."""
    with database.write(lock=f"rulings:{owner}") as connection:
        named = (dict(zip(_KEY, (owner, *key), strict=True)) for key in keys)
        return sum(connection.execute(_DELETE, key).rowcount for key in named)

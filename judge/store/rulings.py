"""The table of rulings. Reach it through `StoredRulings`."""

from collections.abc import Iterable
from dataclasses import asdict

import sqlalchemy as sa

from judge.rulings.book import Ruling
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


def find(database: Database, key: tuple[str, str, str, str]) -> bool | None:
    with database.read() as connection:
        return connection.execute(_FIND, dict(zip(_KEY, key, strict=True))).scalar()


def remove(database: Database, key: tuple[str, str, str, str]) -> bool:
    with database.write() as connection:
        return (
            connection.execute(rulings.delete().where(_ONE), dict(zip(_KEY, key, strict=True))).rowcount > 0
        )


def save(database: Database, owner: str, new: Iterable[Ruling]) -> None:
    rows = [{"owner": owner, **asdict(ruling)} for ruling in new]
    if rows:
        with database.write(lock=f"rulings:{owner}") as connection:
            connection.execute(database.upsert(rulings), rows)


def list_all(database: Database, owner: str) -> list[Ruling]:
    columns = [column for column in rulings.c if column.name != "owner"]
    with database.read() as connection:
        found = [
            Ruling(*row) for row in connection.execute(sa.select(*columns).where(rulings.c.owner == owner))
        ]
    return sorted(found, key=lambda ruling: (ruling.deck, ruling.card, ruling.language, ruling.lemma))


def remove_all(database: Database, owner: str, old: Iterable[Ruling]) -> None:
    keys = [dict(zip(_KEY, (owner, r.fingerprint, r.language, r.lemma), strict=True)) for r in old]
    if keys:
        with database.write(lock=f"rulings:{owner}") as connection:
            connection.execute(rulings.delete().where(_ONE), keys)

"""The table of rulings. Reach it through `StoredRulings`.

A quiz with no class is marked by its owner's rulings, which games share. But a pupil may play, or call the
service without a key. So before such a `casual` change, what stood there is noted under two more owners,
and `list_firm` reads past the change. A later change that is not casual drops the note.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
# After the owner: where a replaced ruling is kept, and where it is noted that there was none.
_REPLACED = "\treplaced"
_UNRULED = "\tunruled"

Row = Mapping[str, Any]
Key = tuple[str, str, str]  # A fingerprint, a language and a lemma.


def find(database: Database, key: tuple[str, str, str, str]) -> bool | None:
    with database.read() as connection:
        return connection.execute(_FIND, dict(zip(_KEY, key, strict=True))).scalar()


def save(database: Database, owner: str, new: Iterable[Row], *, casual: bool = False) -> None:
    rows = ({"owner": owner, **row} for row in new)
    with database.write(lock=f"rulings:{owner}") as connection:
        while batch := list(islice(rows, _BATCH)):
            _before_change(connection, owner, [_key(row) for row in batch], casual=casual)
            connection.execute(database.upsert(rulings), batch)


def list_all(database: Database, owner: str) -> Iterator[Row]:
    query = sa.select(*(column for column in rulings.c if column.name != "owner"))
    with database.read() as connection:
        yield from (row._asdict() for row in connection.execute(query.where(rulings.c.owner == owner)))


def list_firm(database: Database, owner: str) -> list[Row]:
    """The rulings as they would be without any casual change."""
    with database.read() as connection:
        present, replaced, unruled = _with_notes(connection, owner)
    return [row for key, row in (present | replaced).items() if key not in unruled]


def remove(database: Database, owner: str, keys: Iterable[Key], *, casual: bool = False) -> int:
    """How many there were."""
    keys = list(keys)
    with database.write(lock=f"rulings:{owner}") as connection:
        _before_change(connection, owner, keys, casual=casual)
        return sum(connection.execute(_DELETE, _named(owner, key)).rowcount for key in keys)


def _before_change(connection: sa.Connection, owner: str, keys: Sequence[Key], *, casual: bool) -> None:
    pictures = rulings.c.fingerprint.in_({key[0] for key in keys})
    lemmas = rulings.c.lemma.in_({key[2] for key in keys})
    present, replaced, unruled = _with_notes(connection, owner, pictures, lemmas)
    if not casual:
        for suffix, noted in ((_REPLACED, replaced), (_UNRULED, unruled)):
            for key in noted.keys() & keys:
                connection.execute(_DELETE, _named(owner + suffix, key))
        return
    notes = [
        {**present[key], "owner": owner + _REPLACED}
        if key in present
        else {**_named(owner + _UNRULED, key), "accept": False, "deck": "", "card": ""}
        for key in set(keys).difference(replaced, unruled)
    ]
    if notes:
        connection.execute(rulings.insert(), notes)


def _with_notes(
    connection: sa.Connection, owner: str, *conditions: sa.ColumnElement[bool]
) -> list[dict[Key, Row]]:
    """The owner's rulings, the replaced ones and the notes of none, in one query so that they agree."""
    found: dict[str, dict[Key, Row]] = {owner + suffix: {} for suffix in ("", _REPLACED, _UNRULED)}
    for each in connection.execute(sa.select(rulings).where(rulings.c.owner.in_(found), *conditions)):
        row = each._asdict()
        found[row.pop("owner")][_key(row)] = row
    return list(found.values())


def _key(row: Row) -> Key:
    return row["fingerprint"], row["language"], row["lemma"]


def _named(owner: str, key: Key) -> dict[str, str]:
    return dict(zip(_KEY, (owner, *key), strict=True))

"""Cards cut from photographs of a real table. They are kept, so that a card seen again has its rulings."""

import time
from collections.abc import Collection

import sqlalchemy as sa

from judge.store.database import Database
from judge.store.schema import metadata

photographed_cards = sa.Table(
    "photographed_cards",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("seen", sa.Double, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
_columns = photographed_cards.c


def save_card(database: Database, owner: str, fingerprint: str, content: bytes, *, most: int) -> None:
    """Beyond `most` cards, those that have been off the table longest go."""
    row = {"owner": owner, "fingerprint": fingerprint, "seen": time.time(), "content": content}
    mine = _columns.owner == owner
    surplus = sa.select(_columns.fingerprint).where(mine).order_by(_columns.seen.desc()).offset(most)
    with database.write(lock=f"photographed:{owner}") as connection:
        connection.execute(database.upsert(photographed_cards), row)
        connection.execute(photographed_cards.delete().where(mine, _columns.fingerprint.in_(surplus)))


def note_seen(database: Database, owner: str, fingerprints: Collection[str]) -> bool:
    """Whether the owner has all of these cards."""
    chosen = photographed_cards.update().where(
        _columns.owner == owner, _columns.fingerprint.in_(fingerprints)
    )
    with database.write(lock=f"photographed:{owner}") as connection:
        return connection.execute(chosen.values(seen=time.time())).rowcount == len(set(fingerprints))


def list_fingerprints(database: Database, owner: str) -> list[str]:
    with database.read() as connection:
        return list(connection.scalars(sa.select(_columns.fingerprint).where(_columns.owner == owner)))


def read_card(database: Database, owner: str, fingerprint: str) -> bytes | None:
    query = sa.select(_columns.content).where(_columns.owner == owner, _columns.fingerprint == fingerprint)
    with database.read() as connection:
        content = connection.scalar(query)
    return None if content is None else bytes(content)


def delete_cards(database: Database, owner: str) -> int:
    with database.write(lock=f"photographed:{owner}") as connection:
        return connection.execute(photographed_cards.delete().where(_columns.owner == owner)).rowcount

"""Lone pictures, kept for a while so that any replica can judge words against them."""

import time

import sqlalchemy as sa

from judge.store.database import Database
from judge.store.schema import metadata

pictures = sa.Table(
    "pictures",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("expires", sa.Double, nullable=False, index=True),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
)


def save_picture(
    database: Database, owner: str, fingerprint: str, content: bytes, *, expires: float, room: int
) -> None:
    """The owner's oldest pictures go if together they take more than `room` bytes."""
    row = {"owner": owner, "fingerprint": fingerprint, "expires": expires, "size": len(content)}
    mine = pictures.c.owner == owner
    total = sa.func.sum(pictures.c.size).over(order_by=pictures.c.expires.desc()).label("total")
    newest_first = sa.select(pictures.c.fingerprint, total).where(mine).subquery()
    surplus = sa.select(newest_first.c.fingerprint).where(newest_first.c.total > room)
    with database.write(lock=f"pictures:{owner}") as connection:
        connection.execute(database.upsert(pictures), {**row, "content": content})
        connection.execute(pictures.delete().where(mine, pictures.c.fingerprint.in_(surplus)))


def has_picture(database: Database, owner: str, fingerprint: str) -> bool:
    query = sa.select(pictures.c.size).where(_named(owner, fingerprint), pictures.c.expires > time.time())
    with database.read() as connection:
        return connection.scalar(query) is not None


def read_picture_file(database: Database, owner: str, fingerprint: str) -> bytes | None:
    query = sa.select(pictures.c.content).where(_named(owner, fingerprint))
    with database.read() as connection:
        content: bytes | None = connection.scalar(query)
    return content


def _named(owner: str, fingerprint: str) -> sa.ColumnElement[bool]:
    return sa.and_(pictures.c.owner == owner, pictures.c.fingerprint == fingerprint)


def delete_expired_pictures(database: Database) -> None:
    with database.write() as connection:
        connection.execute(pictures.delete().where(pictures.c.expires <= time.time()))

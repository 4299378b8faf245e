"""Uploaded decks. Their files are kept in the database, so that every replica has them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from judge.errors import BadInputError
from judge.messages import Message
from judge.store.database import Database
from judge.store.schema import metadata

decks = sa.Table(
    "decks",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("version", sa.Text, nullable=False),
    sa.Column("cards", sa.Integer, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
)
deck_files = sa.Table(
    "deck_files",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("deck", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("content", sa.LargeBinary, nullable=False),
)


@dataclass(frozen=True)
class StoredDeck:
    """`digest` is a hash of the files and their names; `size` is their total in bytes."""

    owner: str
    name: str
    digest: str
    version: str
    cards: int
    size: int


def save_deck(
    database: Database, deck: StoredDeck, files: Iterable[tuple[str, bytes]], *, max_decks: int
) -> None:
    """Replaces the owner's deck of the same name."""
    with database.write(lock=f"decks:{deck.owner}") as connection:
        _delete(connection, deck.owner, deck.name)
        _insert(connection, deck, files, max_decks)


def change_deck(
    database: Database,
    old: StoredDeck | None,
    new: StoredDeck,
    files: Mapping[str, bytes | None],
    *,
    max_decks: int,
) -> bool:
    """Write these files, and remove those that are None. False if the deck is no longer the `old` one."""
    with database.write(lock=f"decks:{new.owner}") as connection:
        if _find(connection, new.owner, new.name) != old:
            return False
        connection.execute(decks.delete().where(_deck(new.owner, new.name)))
        connection.execute(
            deck_files.delete().where(_files(new.owner, new.name), deck_files.c.name.in_(files))
        )
        _insert(
            connection, new, [(name, file) for name, file in files.items() if file is not None], max_decks
        )
        return True


def rename_deck(database: Database, owner: str, name: str, new_name: str) -> bool:
    """False if another deck has the new name."""
    with database.write(lock=f"decks:{owner}") as connection:
        if _find(connection, owner, new_name):
            return name == new_name
        connection.execute(decks.update().where(_deck(owner, name)).values(name=new_name))
        connection.execute(deck_files.update().where(_files(owner, name)).values(deck=new_name))
        return True


def list_decks(database: Database, owner: str) -> list[StoredDeck]:
    with database.read() as connection:
        rows = connection.execute(decks.select().where(decks.c.owner == owner).order_by(decks.c.name))
        return [StoredDeck(*row) for row in rows]


def find_deck(database: Database, owner: str, name: str) -> StoredDeck | None:
    with database.read() as connection:
        return _find(connection, owner, name)


def read_files(database: Database, deck: StoredDeck) -> Iterator[tuple[str, bytes]]:
    """Yields nothing if the deck has since been replaced or deleted."""
    query = (
        sa.select(deck_files.c.name, deck_files.c.content)
        .join(decks, (decks.c.owner == deck_files.c.owner) & (decks.c.name == deck_files.c.deck))
        .where(decks.c.owner == deck.owner, decks.c.name == deck.name, decks.c.digest == deck.digest)
    )
    with database.read() as connection:
        for name, content in connection.execute(query.execution_options(yield_per=8)):
            yield name, bytes(content)


def delete_deck(database: Database, owner: str, name: str) -> bool:
    with database.write(lock=f"decks:{owner}") as connection:
        return _delete(connection, owner, name)


def _deck(owner: str, name: str) -> sa.ColumnElement[bool]:
    return (decks.c.owner == owner) & (decks.c.name == name)


def _files(owner: str, name: str) -> sa.ColumnElement[bool]:
    return (deck_files.c.owner == owner) & (deck_files.c.deck == name)


def _find(connection: sa.Connection, owner: str, name: str) -> StoredDeck | None:
    row = connection.execute(decks.select().where(_deck(owner, name))).first()
    return StoredDeck(*row) if row else None


def _insert(
    connection: sa.Connection, deck: StoredDeck, files: Iterable[tuple[str, bytes]], max_decks: int
) -> None:
    held = connection.execute(sa.select(sa.func.count()).where(decks.c.owner == deck.owner)).scalar_one()
    if held >= max_decks:
        raise BadInputError(Message("deck.too_many_decks", count=max_decks), code="too_many_decks")
    connection.execute(decks.insert(), asdict(deck))
    for name, content in files:
        row = {"owner": deck.owner, "deck": deck.name, "name": name, "content": content}
        connection.execute(deck_files.insert(), row)


def _delete(connection: sa.Connection, owner: str, name: str) -> bool:
    connection.execute(deck_files.delete().where(_files(owner, name)))
    return connection.execute(decks.delete().where(_deck(owner, name))).rowcount > 0

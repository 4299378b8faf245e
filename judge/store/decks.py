"""Uploaded decks. Their files are kept in the database, so that every replica has them."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

import sqlalchemy as sa

from judge.errors import BadInputError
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
        held = connection.execute(sa.select(sa.func.count()).where(decks.c.owner == deck.owner)).scalar_one()
        if held >= max_decks:
            raise BadInputError(f"You can keep {max_decks} decks; delete one first.", code="too_many_decks")
        connection.execute(decks.insert(), asdict(deck))
        for name, content in files:
            row = {"owner": deck.owner, "deck": deck.name, "name": name, "content": content}
            connection.execute(deck_files.insert(), row)


def list_decks(database: Database, owner: str) -> list[StoredDeck]:
    with database.read() as connection:
        rows = connection.execute(decks.select().where(decks.c.owner == owner).order_by(decks.c.name))
        return [StoredDeck(*row) for row in rows]


def find_deck(database: Database, owner: str, name: str) -> StoredDeck | None:
    with database.read() as connection:
        row = connection.execute(decks.select().where(decks.c.owner == owner, decks.c.name == name)).first()
    return StoredDeck(*row) if row else None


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


def _delete(connection: sa.Connection, owner: str, name: str) -> bool:
    connection.execute(deck_files.delete().where(deck_files.c.owner == owner, deck_files.c.deck == name))
    return connection.execute(decks.delete().where(decks.c.owner == owner, decks.c.name == name)).rowcount > 0

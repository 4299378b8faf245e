"""Games played in the terminal: a heading, a log of moves that only grows, and a summary for lists.

Each is JSON text, which `judge.play.saved` writes and reads.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from judge.store.database import Database
from judge.store.schema import metadata

games = sa.Table(
    "saved_games",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("name", sa.Text),
    sa.Column("played", sa.Double, nullable=False),
    sa.Column("moves", sa.Integer, nullable=False),
    sa.Column("heading", sa.Text, nullable=False),
    sa.Column("summary", sa.Text, nullable=False),
)
moves = sa.Table(
    "saved_moves",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("game", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("content", sa.Text, nullable=False),
)


@dataclass(frozen=True)
class Row:
    """A game with a `name` can be started only once. `played` is the time of its latest move."""

    number: int
    name: str | None
    played: float
    summary: str


class SavedGames:
    """One owner's games, numbered from 1."""

    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner
        self._own = games.c.owner == owner
        self._lock = f"saved games:{owner}"

    def add(self, name: str | None, heading: str, log: Sequence[str], summary: str) -> int | None:
        """The new game's number, or None if its name is taken."""
        with self._database.write(lock=self._lock) as connection:
            if name and connection.scalar(sa.select(games.c.number).where(self._own, games.c.name == name)):
                return None
            number: int = 1 + (
                connection.scalar(sa.select(sa.func.max(games.c.number)).where(self._own)) or 0
            )
            row = {"name": name, "played": time.time(), "heading": heading, "summary": summary}
            connection.execute(games.insert().values(owner=self._owner, number=number, moves=len(log), **row))
            self._insert(connection, number, 0, log)
            return number

    def extend(self, number: int, known: int, log: Sequence[str], summary: str) -> bool:
        """Add moves after the first `known`. False, with nothing written, if another writer came first."""
        update = games.update().where(self._own, games.c.number == number, games.c.moves == known)
        with self._database.write(lock=self._lock) as connection:
            values = update.values(moves=known + len(log), played=time.time(), summary=summary)
            if not connection.execute(values).rowcount:
                return False
            self._insert(connection, number, known, log)
            return True

    def rows(self) -> list[Row]:
        """The one played last comes first."""
        query = sa.select(games.c.number, games.c.name, games.c.played, games.c.summary).where(self._own)
        with self._database.read() as connection:
            found = connection.execute(query.order_by(games.c.played.desc(), games.c.number.desc()))
            return [Row(*row) for row in found]

    def read(self, number: int) -> tuple[str, list[str]]:
        """The heading and the log of a game that `rows` has listed."""
        heading = sa.select(games.c.heading).where(self._own, games.c.number == number)
        log = sa.select(moves.c.content).where(moves.c.owner == self._owner, moves.c.game == number)
        with self._database.read() as connection:
            return connection.scalar(heading) or "", list(connection.scalars(log.order_by(moves.c.position)))

    def _insert(self, connection: sa.Connection, number: int, first: int, log: Sequence[str]) -> None:
        rows = [{"position": position, "content": content} for position, content in enumerate(log, first)]
        connection.execute(moves.insert().values(owner=self._owner, game=number), rows)

"""Games played through the service.

A game's `version` goes up with every change, and a change is stored only on top of the version that it
was made from. That one check orders the moves of all replicas.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import sqlalchemy as sa

from judge.store import results
from judge.store.database import Database
from judge.store.schema import metadata

GameStatus = Literal["lobby", "playing", "over"]
_IDS_IN_A_QUERY = 500

games = sa.Table(
    "online_games",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("owner", sa.Text, nullable=False, index=True),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("room", sa.Text, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("updated", sa.Double, nullable=False, index=True),
    sa.Column("due", sa.Double, index=True),
    sa.Column("host_seen", sa.Double),
)
events = sa.Table(
    "online_events",
    metadata,
    sa.Column("game", sa.Text, sa.ForeignKey("online_games.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
)
receipts = sa.Table(
    "online_receipts",
    metadata,
    sa.Column("game", sa.Text, sa.ForeignKey("online_games.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("version", sa.Integer, nullable=False),
)
# One row, which every replica keeps fresh for as long as any game's clock runs.
pulse = sa.Table(
    "online_pulse",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("alive", sa.Double, nullable=False),
    sa.Column("outage_start", sa.Double, nullable=False),
    sa.Column("outage_end", sa.Double, nullable=False),
)

# What every move needs is built once, as building a statement costs more than running it.
_FIND = games.select().where(games.c.id == sa.bindparam("id"))
_UNCHANGED = games.update().where(games.c.id == sa.bindparam("game"), games.c.version == sa.bindparam("was"))
_EVENTS = (
    sa.select(events.c.content)
    .where(events.c.game == sa.bindparam("id"))
    .where(events.c.version.between(sa.bindparam("first"), sa.bindparam("last")))
    .order_by(events.c.version)
)
_NEXT_DUE = (
    sa.select(games.c.id, games.c.due)
    .where(games.c.due.is_not(None))
    .order_by(games.c.due)
    .limit(sa.bindparam("limit"))
)


class OvertakenError(Exception):
    """Somebody else changed the game first, and nothing was stored. Read it again."""


@dataclass(frozen=True)
class StoredGame:
    """`room` is JSON. `due` is when the game next needs attention though nobody moves."""

    id: str
    owner: str
    version: int
    status: GameStatus
    room: str
    created: float
    updated: float
    due: float | None
    host_seen: float | None = None


@dataclass(frozen=True)
class Outage:
    """A time in which no replica was alive."""

    start: float = 0.0
    end: float = 0.0


@dataclass(frozen=True)
class Receipt:
    """The move named `key`, whose content hashes to `digest`, brought the game to `version`."""

    key: str
    digest: str
    version: int = 0


class GameStore:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, game: StoredGame, first_events: Sequence[str], *, limit: int) -> bool:
        """At the owner's limit, their oldest finished game makes room. False if there is none.

        Raises `OvertakenError` if its id is taken.
        """
        owned = games.c.owner == game.owner
        with self.database.write(lock=f"games:{game.owner}") as connection:
            if connection.scalar(sa.select(games.c.id).where(games.c.id == game.id)):
                raise OvertakenError
            if connection.execute(sa.select(sa.func.count()).where(owned)).scalar_one() >= limit:
                finished = sa.and_(owned, games.c.status == "over")
                oldest = sa.select(games.c.id).where(finished).order_by(games.c.updated).limit(1)
                if not connection.execute(games.delete().where(finished, games.c.id.in_(oldest))).rowcount:
                    return False
            connection.execute(games.insert(), asdict(game))
            _append(connection, game, first_events)
        return True

    def change(
        self,
        before: StoredGame,
        after: StoredGame,
        new_events: Sequence[str],
        receipt: Receipt | None,
        result: results.Result | None = None,
    ) -> None:
        """All or nothing. Raises `OvertakenError`."""
        values = {name: getattr(after, name) for name in ("version", "status", "updated", "due")}
        if after.room != before.room:
            values["room"] = after.room
        with self.database.write(lock=f"game:{before.id}") as connection:
            if not connection.execute(
                _UNCHANGED, {"game": before.id, "was": before.version, **values}
            ).rowcount:
                raise OvertakenError
            if before.status == "over" and after.status != "over":  # A rematch replaces the finished game.
                connection.execute(events.delete().where(events.c.game == before.id))
                connection.execute(receipts.delete().where(receipts.c.game == before.id))
            _append(connection, after, new_events)
            if result:
                results.keep(self.database, connection, result)
            if receipt:
                row = {**asdict(receipt), "game": after.id, "version": after.version}
                connection.execute(self.database.upsert(receipts), row)

    def find(self, game_id: str) -> StoredGame | None:
        rows = self._rows(_FIND, id=game_id)
        return StoredGame(*rows[0]) if rows else None

    def owned_by(self, owner: str) -> list[StoredGame]:
        query = games.select().where(games.c.owner == owner).order_by(games.c.created.desc())
        return [StoredGame(*row) for row in self._rows(query)]

    def events(self, game: StoredGame, after_version: int) -> list[str]:
        """The JSON of those up to the game's version. Raises `OvertakenError` if they are no longer there."""
        rows = self._rows(_EVENTS, id=game.id, first=after_version + 1, last=game.version)
        if len(rows) != game.version - after_version:
            raise OvertakenError
        return [content for (content,) in rows]

    def receipt(self, game_id: str, key: str) -> Receipt | None:
        query = sa.select(receipts.c.key, receipts.c.digest, receipts.c.version)
        rows = self._rows(query.where(receipts.c.game == game_id, receipts.c.key == key))
        return Receipt(*rows[0]) if rows else None

    def next_due(self, limit: int) -> list[tuple[str, float]]:
        return [(game_id, due) for game_id, due in self._rows(_NEXT_DUE, limit=limit)]

    def reschedule(self, game: StoredGame, due: float | None) -> bool:
        """False if the game or its due time has changed, so that of two replicas one gets True."""
        update = _UNCHANGED.where(games.c.due == game.due).values(due=due)
        with self.database.write(lock=f"game:{game.id}") as connection:
            return bool(connection.execute(update, {"game": game.id, "was": game.version}).rowcount)

    def note_host(self, game_id: str, now: float) -> None:
        """It is no change of the game, and leaves the version alone."""
        with self.database.write(lock=f"game:{game_id}") as connection:
            connection.execute(games.update().where(games.c.id == game_id).values(host_seen=now))

    def beat(self, now: float, longest_gap: float) -> Outage:
        """Say that a replica is alive. Returns the latest outage; one that ends now makes games due."""
        with self.database.write(lock="games:pulse") as connection:
            row = connection.execute(pulse.select()).first()
            alive = row.alive if row else 0.0
            outage = Outage(row.outage_start, row.outage_end) if row else Outage()
            if now - alive > longest_gap:
                outage = Outage(alive, now)
                connection.execute(games.update().where(games.c.due > now).values(due=now))
            values = {"alive": max(alive, now), "outage_start": outage.start, "outage_end": outage.end}
            connection.execute(self.database.upsert(pulse), {"id": 1, **values})
            return outage

    def versions(self, game_ids: Collection[str]) -> dict[str, int]:
        ids, found = list(game_ids), dict[str, int]()
        for start in range(0, len(ids), _IDS_IN_A_QUERY):
            found |= self._versions(games.c.id.in_(ids[start : start + _IDS_IN_A_QUERY]))
        return found

    def versions_changed_since(self, moment: float) -> dict[str, int]:
        return self._versions(games.c.updated >= moment)

    def delete(self, game_id: str) -> None:
        with self.database.write(lock=f"game:{game_id}") as connection:
            connection.execute(games.delete().where(games.c.id == game_id))

    def delete_unchanged_since(self, moment: float) -> None:
        with self.database.write(lock="games:expiry") as connection:
            connection.execute(games.delete().where(games.c.updated < moment))

    def _versions(self, condition: sa.ColumnElement[bool]) -> dict[str, int]:
        rows = self._rows(sa.select(games.c.id, games.c.version).where(condition))
        return {row.id: row.version for row in rows}

    def _rows(self, query: sa.Executable, /, **values: object) -> Sequence[Any]:
        with self.database.read() as connection:
            return connection.execute(query, values).all()


def _append(connection: sa.Connection, game: StoredGame, new_events: Sequence[str]) -> None:
    numbered = enumerate(new_events, game.version - len(new_events) + 1)
    if rows := [{"game": game.id, "version": n, "content": event} for n, event in numbered]:
        connection.execute(events.insert(), rows)

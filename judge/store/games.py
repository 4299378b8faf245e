"""Games, whether they are played in a terminal or through the service.

A game's `version` goes up with every move, and a change is stored only on top of the version and the room
that it was made from. That one check orders the moves of all replicas and terminals.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import sqlalchemy as sa

from judge.store import tokens
from judge.store.database import Database
from judge.store.results import Result, results
from judge.store.schema import metadata

GameStatus = Literal["lobby", "playing", "over"]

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
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("kept", sa.Boolean, nullable=False),
    sa.Column("summary", sa.Text),
    sa.Index("ix_online_games_number", "owner", "number", unique=True),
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
seen_cards = sa.Table(
    "seen_cards",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("card", sa.Text, primary_key=True),
    sa.Column("seen", sa.Double, nullable=False),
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
_CHANGE = _UNCHANGED.where(games.c.room == sa.bindparam("was_room"))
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
    """`room` and `summary` are JSON. `due` is when the game next needs attention though nobody moves.

    `number` counts its owner's games from 1. A `kept` game does not expire, and counts towards no limit.
    """

    id: str
    owner: str
    version: int
    status: GameStatus
    room: str
    created: float
    updated: float
    due: float | None
    host_seen: float | None = None
    number: int = 0
    kept: bool = False
    summary: str | None = None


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


@dataclass(frozen=True)
class Step:
    """What is stored with a game's row: new `entries` of its log, and cards that have been `seen`."""

    match: int
    entries: Sequence[str] = ()
    seen: Sequence[str] = ()
    receipt: Receipt | None = None


class GameStore:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, game: StoredGame, step: Step, *, limit: int) -> StoredGame | None:
        """With its number. At the owner's limit, their oldest finished game makes room; None if none can.

        Raises `OvertakenError` if its id is taken.
        """
        counted = sa.and_(games.c.owner == game.owner, ~games.c.kept)
        with self.database.write(lock=f"games:{game.owner}") as connection:
            if connection.scalar(sa.select(games.c.id).where(games.c.id == game.id)):
                raise OvertakenError
            if not game.kept and connection.scalars(sa.select(sa.func.count()).where(counted)).one() >= limit:
                finished = sa.and_(counted, games.c.status == "over")
                oldest = sa.select(games.c.id).where(finished).order_by(games.c.updated).limit(1)
                if not connection.execute(games.delete().where(finished, games.c.id.in_(oldest))).rowcount:
                    return None
            game = replace(game, number=_next_number(connection, game.owner))
            connection.execute(games.insert(), asdict(game))
            self._write_step(connection, "lobby", game, step)
        return game

    def change(self, before: StoredGame, after: StoredGame, step: Step) -> StoredGame:
        """All or nothing. A rematch replaces the finished match, unless that is kept.

        Raises `OvertakenError`.
        """
        values = {name: getattr(after, name) for name in ("version", "status", "updated", "due", "kept")}
        for name in ("room", "summary"):
            if getattr(after, name) != getattr(before, name):
                values[name] = getattr(after, name)
        was = {"game": before.id, "was": before.version, "was_room": before.room}
        is_rematch = before.status == "over" and after.status != "over"
        lock = f"games:{before.owner}" if is_rematch else f"game:{before.id}"  # It may need a number.
        with self.database.write(lock=lock) as connection:
            if not connection.execute(_CHANGE, was | values).rowcount:
                raise OvertakenError
            if is_rematch and before.kept:
                after = _leave_behind(connection, before, after)
            if is_rematch:
                connection.execute(events.delete().where(events.c.game == before.id))
                connection.execute(receipts.delete().where(receipts.c.game == before.id))
            self._write_step(connection, before.status, after, step)
        return after

    def find(self, game_id: str) -> StoredGame | None:
        rows = self._rows(_FIND, id=game_id)
        return StoredGame(*rows[0]) if rows else None

    def owned_by(self, owner: str) -> list[StoredGame]:
        query = games.select().where(games.c.owner == owner).order_by(games.c.created.desc())
        return [StoredGame(*row) for row in self._rows(query)]

    def cards_seen(self, owner: str) -> dict[str, float]:
        """When each card last lay on one of the owner's tables."""
        query = sa.select(seen_cards.c.card, seen_cards.c.seen).where(seen_cards.c.owner == owner)
        return {row.card: row.seen for row in self._rows(query)}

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

    def beat(self, now: float, longest_gap: float, also_alive: float) -> Outage:
        """Say that a replica is alive, as it was at `also_alive`.

        Returns the latest outage; one that ends now makes games due.
        """
        with self.database.write(lock="games:pulse") as connection:
            row = connection.execute(pulse.select()).first()
            alive = max(row.alive if row else 0.0, also_alive)
            outage = Outage(row.outage_start, row.outage_end) if row else Outage()
            if now - alive > longest_gap:
                outage = Outage(alive, now)
                connection.execute(games.update().where(games.c.due > now).values(due=now))
            values = {"alive": max(alive, now), "outage_start": outage.start, "outage_end": outage.end}
            connection.execute(self.database.upsert(pulse), {"id": 1, **values})
            return outage

    def versions(self, game_ids: Collection[str]) -> dict[str, int]:
        return self._versions(games.c.id.in_(game_ids))

    def versions_changed_since(self, moment: float) -> dict[str, int]:
        return self._versions(games.c.updated >= moment)

    def delete(self, game_id: str) -> None:
        with self.database.write(lock=f"game:{game_id}") as connection:
            connection.execute(games.delete().where(games.c.id == game_id))

    def erase(
        self,
        owner: str,
        game_ids: Collection[str],
        results_of: Collection[str],
        left: Sequence[Result] = (),
    ) -> None:
        """Delete those games of the owner's, and the `results_of` some, but for what is `left` of them."""
        with self.database.write(lock=f"games:{owner}") as connection:
            connection.execute(games.delete().where(games.c.owner == owner, games.c.id.in_(game_ids)))
            chosen = results.c.game.in_(results_of)
            connection.execute(results.delete().where(results.c.owner == owner, chosen))
            for result in left:
                connection.execute(self.database.upsert(results), asdict(result))

    def expire(self, unchanged_since: float, unseen_since: float) -> None:
        with self.database.write(lock="games:expiry") as connection:
            connection.execute(games.delete().where(games.c.updated < unchanged_since, ~games.c.kept))
            connection.execute(seen_cards.delete().where(seen_cards.c.seen < unseen_since))

    def _write_step(self, connection: sa.Connection, was: GameStatus, game: StoredGame, step: Step) -> None:
        numbered = enumerate(step.entries, game.version - len(step.entries) + 1)
        if rows := [{"game": game.id, "version": n, "content": entry} for n, entry in numbered]:
            connection.execute(events.insert(), rows)
        if game.status == "over" and was != "over" and game.summary:
            result = Result(game.owner, game.id, step.match, game.updated, game.summary, game.number)
            connection.execute(self.database.upsert(results), asdict(result))
        if step.receipt:
            row = {**asdict(step.receipt), "game": game.id, "version": game.version}
            connection.execute(self.database.upsert(receipts), row)
        # In one order, so that two games cannot each wait for a card's row that the other has.
        if rows := [{"owner": game.owner, "card": card, "seen": game.updated} for card in sorted(step.seen)]:
            connection.execute(self.database.upsert(seen_cards), rows)

    def _versions(self, condition: sa.ColumnElement[bool]) -> dict[str, int]:
        rows = self._rows(sa.select(games.c.id, games.c.version).where(condition))
        return {row.id: row.version for row in rows}

    def _rows(self, query: sa.Executable, /, **values: object) -> Sequence[Any]:
        with self.database.read() as connection:
            return connection.execute(query, values).all()


def _next_number(connection: sa.Connection, owner: str) -> int:
    tables = (games, results)
    highest = (sa.select(sa.func.max(table.c.number)).where(table.c.owner == owner) for table in tables)
    return 1 + max(connection.scalar(query) or 0 for query in highest)


def _leave_behind(connection: sa.Connection, finished: StoredGame, rematch: StoredGame) -> StoredGame:
    """The finished game keeps its number, moves and results, under another id. Open pages follow the id."""
    number = _next_number(connection, rematch.owner)
    connection.execute(games.update().where(games.c.id == rematch.id).values(number=number, kept=False))
    other_id = tokens.new_game_id()
    connection.execute(games.insert(), asdict(replace(finished, id=other_id)))
    for table in (events, results):
        connection.execute(table.update().where(table.c.game == finished.id).values(game=other_id))
    return replace(rematch, number=number, kept=False)

"""The results of finished matches. They outlive their games, for statistics and daily challenges."""

from dataclasses import dataclass

import sqlalchemy as sa

from judge.store.database import Database
from judge.store.schema import metadata

RESULTS_PER_OWNER = 10_000

results = sa.Table(
    "online_results",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("game", sa.Text, primary_key=True),
    sa.Column("match", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("played", sa.Double, nullable=False),
    sa.Column("summary", sa.Text, nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
)


@dataclass(frozen=True)
class Result:
    """`played` is when the match ended, `summary` is JSON, and `number` is the game's."""

    owner: str
    game: str
    match: int
    played: float
    summary: str
    number: int


def results_of(database: Database, owner: str) -> list[Result]:
    """The latest comes first."""
    query = results.select().where(results.c.owner == owner).order_by(results.c.played.desc())
    with database.read() as connection:
        return [Result(*row) for row in connection.execute(query)]


def delete_surplus(database: Database) -> None:
    """Of each owner's results, the oldest go when there are too many."""
    key = (results.c.owner, results.c.game, results.c.match)
    age = sa.func.row_number().over(partition_by=results.c.owner, order_by=results.c.played.desc())
    ranked = sa.select(*key, age.label("age")).subquery()
    surplus = sa.select(ranked.c.owner, ranked.c.game, ranked.c.match).where(ranked.c.age > RESULTS_PER_OWNER)
    with database.write(lock="results:surplus") as connection:
        connection.execute(results.delete().where(sa.tuple_(*key).in_(surplus)))

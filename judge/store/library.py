"""Each owner's pictures, and the decks that list them. Reach them through `judge.decks.library`.

Whatever refers to a picture does so by writing one of its fingerprints into its own record. So no feature
has to report what it uses, and no count of uses can go wrong: `mentions` looks.
"""

import re
import secrets
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields
from itertools import islice
from typing import Literal

import sqlalchemy as sa

from judge.store import games, quizzes
from judge.store.database import Database
from judge.store.owners import HOUSEHOLD
from judge.store.rulings import rulings
from judge.store.schema import metadata

pictures = sa.Table(
    "library_pictures",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("look", sa.Text, nullable=False),
    sa.Column("orientation", sa.Integer, nullable=False),
    sa.Column("turns", sa.Integer, nullable=False),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("added", sa.Double, nullable=False),
    sa.Column("kept_until", sa.Double, nullable=False),
    sa.Column("on_table", sa.Double),
)
files = sa.Table(
    "library_files",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("picture", sa.Text, primary_key=True),
    # SQLite moves the start of a row between pages, leaving copies. After a page of zeros, none of the
    # file is in that start, so erasing a picture need not rewrite all the others.
    sa.Column("padding", sa.LargeBinary, nullable=False, default=bytes(4096)),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
# Every fingerprint that a picture answers to: its id, its copies', and those of pictures merged into it.
fingerprints = sa.Table(
    "library_fingerprints",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("picture", sa.Text, nullable=False),
    sa.Index("ix_library_fingerprints_picture", "owner", "picture"),
)
decks = sa.Table(
    "library_decks",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("content", sa.Text, nullable=False),
)
cards = sa.Table(
    "library_cards",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("deck", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("words", sa.Text, nullable=False),
    sa.Index("ix_library_cards_fingerprint", "owner", "fingerprint"),
)
# A token that is new after each change, by which every process knows whether what it read still holds.
revisions = sa.Table(
    "library_revisions",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("revision", sa.Text, nullable=False),
)
# For other replicas, which have caches of their own to clear.
erased = sa.Table(
    "library_erased",
    metadata,
    sa.Column("owner", sa.Text, primary_key=True),
    sa.Column("fingerprint", sa.Text, primary_key=True),
    sa.Column("at", sa.Double, nullable=False),
)

_REVISION = sa.select(revisions.c.revision).where(revisions.c.owner == sa.bindparam("owner"))
_FINGERPRINT = re.compile("[0-9a-f]{32}")
_BATCH = 5000

Holder = Literal["game", "unit", "quiz", "form", "result", "ruling"]


@dataclass(frozen=True)
class StoredPicture:
    """`look` is the fingerprint of its file as it is now shown, and `words` is JSON.

    While nothing uses it, it stays until `kept_until`, or if it was photographed, and last lay `on_table`
    at that time, until there are too many such.
    """

    id: str
    name: str
    look: str
    orientation: int
    turns: int
    size: int
    words: str
    added: float
    kept_until: float
    on_table: float | None


@dataclass(frozen=True)
class StoredCard:
    """A picture's place in a deck. `words`, JSON, are those that this deck alone gives it."""

    deck: str
    id: str
    fingerprint: str
    number: int
    words: str


@dataclass(frozen=True)
class Mention:
    """A record that holds some fingerprints. `key` tells it from others of its kind."""

    kind: Holder
    key: str
    text: str
    fingerprints: frozenset[str]


_PICTURE = [pictures.c[field.name] for field in fields(StoredPicture)]
_CARD = [cards.c[field.name] for field in fields(StoredCard)]


class Shelf:
    """One owner's rows, within one connection."""

    def __init__(self, database: Database, connection: sa.Connection, owner: str) -> None:
        self._database = database
        self._connection = connection
        self._owner = owner

    def revision(self) -> str | None:
        """None if the owner has never had a picture."""
        return self._connection.scalar(_REVISION, {"owner": self._owner})  # type: ignore[no-any-return]

    def find(self, wanted: Iterable[str]) -> dict[str, StoredPicture]:
        """By the fingerprint that was asked for."""
        its_own = (fingerprints.c.owner == pictures.c.owner) & (fingerprints.c.picture == pictures.c.id)
        query = sa.select(fingerprints.c.fingerprint, *_PICTURE).where(self._mine(fingerprints), its_own)
        return {
            row[0]: StoredPicture(*row[1:])
            for batch in _batches(wanted)
            for row in self._connection.execute(query.where(fingerprints.c.fingerprint.in_(batch)))
        }

    def fingerprints_of(self, ids: Iterable[str]) -> dict[str, list[str]]:
        query = sa.select(fingerprints.c.picture, fingerprints.c.fingerprint).where(self._mine(fingerprints))
        found: dict[str, list[str]] = {}
        for batch in _batches(ids):
            for picture, fingerprint in self._connection.execute(
                query.where(fingerprints.c.picture.in_(batch))
            ):
                found.setdefault(picture, []).append(fingerprint)
        return found

    def newest(self, most: int | None = None) -> list[StoredPicture]:
        """Those that were added, or lay on a table, last."""
        latest = sa.func.coalesce(pictures.c.on_table, pictures.c.added)
        return self._pictures(sa.select(*_PICTURE).order_by(latest.desc(), pictures.c.id).limit(most))

    def photographed(self, beyond: int = 0) -> list[StoredPicture]:
        query = sa.select(*_PICTURE).where(pictures.c.on_table.is_not(None))
        return self._pictures(query.order_by(pictures.c.on_table.desc()).offset(beyond))

    def kept_beyond(self, earliest: float, latest: float, *, room: int, most: int) -> list[str]:
        """Of the pictures that are kept until between two times, the oldest that do not fit."""
        order = pictures.c.kept_until.desc()
        total = sa.func.sum(pictures.c.size).over(order_by=order).label("total")
        place = sa.func.row_number().over(order_by=order).label("place")
        kept = pictures.c.kept_until.between(earliest, latest)
        ranked = sa.select(pictures.c.id, total, place).where(self._mine(pictures), kept).subquery()
        surplus = sa.select(ranked.c.id).where((ranked.c.total > room) | (ranked.c.place > most))
        return list(self._connection.scalars(surplus))

    def loose(self) -> list[str]:
        """The pictures that are in no deck, and are no longer kept for their own sake."""
        in_decks = sa.select(fingerprints.c.picture).where(
            self._mine(fingerprints), self._mine(cards), cards.c.fingerprint == fingerprints.c.fingerprint
        )
        unkept = (pictures.c.kept_until <= time.time()) & pictures.c.on_table.is_(None)
        query = sa.select(pictures.c.id).where(self._mine(pictures), unkept, pictures.c.id.not_in(in_decks))
        return list(self._connection.scalars(query))

    def size(self) -> int:
        return int(
            self._connection.scalar(sa.select(sa.func.sum(pictures.c.size)).where(self._mine(pictures))) or 0
        )

    def file(self, picture: str) -> bytes | None:
        query = sa.select(files.c.content).where(self._mine(files), files.c.picture == picture)
        content = self._connection.scalar(query)
        return None if content is None else bytes(content)

    def add(self, picture: StoredPicture, content: bytes) -> None:
        self._connection.execute(pictures.insert(), {"owner": self._owner, **asdict(picture)})
        self._connection.execute(
            files.insert(), {"owner": self._owner, "picture": picture.id, "content": content}
        )

    def change(self, ids: Iterable[str], **values: object) -> None:
        for batch in _batches(ids):
            chosen = pictures.update().where(self._mine(pictures), pictures.c.id.in_(batch))
            self._connection.execute(chosen.values(values))

    def name(self, picture: str, names: Iterable[str]) -> None:
        """From now on these fingerprints mean this picture."""
        rows = [{"owner": self._owner, "fingerprint": each, "picture": picture} for each in set(names)]
        if rows:
            self._connection.execute(self._database.upsert(fingerprints), rows)

    def overrule(self, losing: Collection[str], winning: Collection[str]) -> None:
        """Where the owner has ruled on a word for both of two pictures, one's ruling goes."""
        other = rulings.alias()
        same = [other.c[name] == rulings.c[name] for name in ("owner", "language", "lemma")]
        ruled = sa.exists().where(other.c.fingerprint.in_(winning), *same)
        self._connection.execute(
            rulings.delete().where(self._mine(rulings), rulings.c.fingerprint.in_(losing), ruled)
        )

    def delete(self, ids: Iterable[str], traces: Iterable[str]) -> None:
        """`traces` are the fingerprints that caches are to forget."""
        for batch in _batches(ids):
            for column in (pictures.c.id, files.c.picture, fingerprints.c.picture):
                self._connection.execute(
                    column.table.delete().where(self._mine(column.table), column.in_(batch))
                )
        if rows := [{"owner": self._owner, "fingerprint": each, "at": time.time()} for each in set(traces)]:
            self._connection.execute(self._database.upsert(erased), rows)

    def deck_names(self) -> list[str]:
        return sorted(self._connection.scalars(sa.select(decks.c.name).where(self._mine(decks))))

    def deck(self, name: str) -> str | None:
        """Its JSON."""
        query = sa.select(decks.c.content).where(self._mine(decks), decks.c.name == name)
        content: str | None = self._connection.scalar(query)
        return content

    def save_deck(self, name: str, content: str) -> None:
        self._connection.execute(
            self._database.upsert(decks), {"owner": self._owner, "name": name, "content": content}
        )

    def rename_deck(self, name: str, new_name: str) -> None:
        for column in (decks.c.name, cards.c.deck, rulings.c.deck):
            chosen = column.table.update().where(self._mine(column.table), column == name)
            self._connection.execute(chosen.values({column: new_name}))

    def delete_deck(self, name: str) -> None:
        for column in (decks.c.name, cards.c.deck):
            self._connection.execute(column.table.delete().where(self._mine(column.table), column == name))

    def cards_in(self, deck: str) -> list[StoredCard]:
        query = sa.select(*_CARD).where(self._mine(cards), cards.c.deck == deck)
        return [StoredCard(*row) for row in self._connection.execute(query)]

    def cards_of(self, wanted: Iterable[str]) -> list[StoredCard]:
        query = sa.select(*_CARD).where(self._mine(cards)).order_by(cards.c.deck, cards.c.number)
        return [
            StoredCard(*row)
            for batch in _batches(wanted)
            for row in self._connection.execute(query.where(cards.c.fingerprint.in_(batch)))
        ]

    def save_cards(self, new: Sequence[StoredCard]) -> None:
        if new:
            rows = [{"owner": self._owner, **asdict(card)} for card in new]
            self._connection.execute(self._database.upsert(cards), rows)

    def delete_card(self, card: StoredCard) -> None:
        self._connection.execute(
            cards.delete().where(self._mine(cards), cards.c.deck == card.deck, cards.c.id == card.id)
        )

    def mentions(self, wanted: Collection[str], kinds: Iterable[Holder]) -> Iterator[Mention]:
        """The owner's records of these kinds that hold any of the fingerprints."""
        sought = frozenset(wanted)
        queries = self._holders()
        for kind in kinds if sought else ():
            for query in queries[kind]:
                for key, text in self._connection.execute(query.execution_options(yield_per=200)):
                    if found := _among(sought, text):
                        yield Mention(kind, str(key), text, found)

    def _holders(self) -> Mapping[Holder, Sequence[sa.Executable]]:
        def documents(table: sa.Table, key: str) -> list[sa.Executable]:
            return [sa.select(table.c[key], table.c.content).where(self._mine(table))]

        rooms = sa.select(games.games.c.number, games.games.c.room).where(self._mine(games.games))
        laid = sa.select(games.games.c.number, games.events.c.content).where(
            self._mine(games.games),
            games.events.c.game == games.games.c.id,
            games.events.c.content.contains("photo-"),
        )
        # A class's rulings are under `class:NAME`, and unless it is the household's, a tab and its owner.
        if self._owner == HOUSEHOLD:
            of_class = ~rulings.c.owner.contains("\t")
        else:
            of_class = rulings.c.owner.endswith(f"\t{self._owner}", autoescape=True)
        ruled = sa.select(
            rulings.c.owner + " " + rulings.c.language + " " + rulings.c.lemma, rulings.c.fingerprint
        )
        return {
            "game": [rooms, laid],
            "unit": documents(quizzes.units, "id"),
            "quiz": documents(quizzes.quizzes, "id"),
            "form": documents(quizzes.forms, "code"),
            "result": documents(quizzes.results, "sitting"),
            "ruling": [ruled.where(self._mine(rulings) | (rulings.c.owner.startswith("class:") & of_class))],
        }

    def _pictures(self, query: sa.Select) -> list[StoredPicture]:  # type: ignore[type-arg]
        return [StoredPicture(*row) for row in self._connection.execute(query.where(self._mine(pictures)))]

    def _mine(self, table: sa.Table) -> sa.ColumnElement[bool]:
        return table.c.owner == self._owner


@contextmanager
def reading(database: Database, owner: str) -> Iterator[Shelf]:
    with database.read() as connection:
        yield Shelf(database, connection, owner)


@contextmanager
def writing(database: Database, owner: str) -> Iterator[Shelf]:
    with database.write(lock=f"library:{owner}") as connection:
        yield Shelf(database, connection, owner)
        connection.execute(database.upsert(revisions), {"owner": owner, "revision": secrets.token_hex(8)})


def owners(database: Database) -> list[str]:
    with database.read() as connection:
        return list(connection.scalars(sa.select(revisions.c.owner)))


def erased_since(database: Database, moment: float) -> dict[str, float]:
    """When each was erased. One that has since come back is left out."""
    is_back = sa.exists().where(pictures.c.look == erased.c.fingerprint, pictures.c.owner == erased.c.owner)
    query = (
        sa.select(erased.c.fingerprint, erased.c.at)
        .where(erased.c.at > moment, ~is_back)
        .order_by(erased.c.at)
    )
    with database.read() as connection:
        return {row.fingerprint: row.at for row in connection.execute(query)}


def forget_erased_before(database: Database, moment: float) -> None:
    with database.write() as connection:
        connection.execute(erased.delete().where(erased.c.at < moment))


def _among(sought: frozenset[str], text: str) -> frozenset[str]:
    """Searching for one fingerprint is some fifty times quicker than listing all that a text has."""
    if len(sought) < 50:
        return frozenset(each for each in sought if each in text)
    return sought.intersection(_FINGERPRINT.findall(text))


def _batches(values: Iterable[str]) -> Iterator[list[str]]:
    """A statement takes only so many parameters."""
    rest = iter(values)
    while batch := list(islice(rest, _BATCH)):
        yield batch

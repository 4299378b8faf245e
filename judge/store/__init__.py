"""The database: SQLite in the data folder, or PostgreSQL at `WORDJUDGE_DATABASE_URL`.

To store something new, add a module here that declares its tables on `schema.metadata`, each scoped
by an owner (see `owners`), and a migration with the next free number (see `migrations`).
Importing this package loads neither SQLAlchemy nor Alembic.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from judge.store.location import database_url
from judge.store.owners import HOUSEHOLD, class_owner

if TYPE_CHECKING:
    from judge.store.database import Database

__all__ = ["HOUSEHOLD", "class_owner", "open_database"]


def open_database(url: str | None = None) -> Database:
    """Open the database, creating or upgrading it if need be. Raises `StoreError`."""
    from judge.store.database import Database

    return Database(url or database_url())

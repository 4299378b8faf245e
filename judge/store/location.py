"""Where the database is, and which schema this release expects; known without loading SQLAlchemy."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal

from judge.paths import data_dir

URL_VARIABLE = "WORDJUDGE_DATABASE_URL"
MIGRATIONS = Path(__file__).parent / "migrations"
BUSY_SECONDS = 30
_ROOM_FOR_A_LOG = 64 * 1024


def default_file() -> Path:
    return data_dir().absolute() / "wordjudge.sqlite3"


def database_url() -> str | None:
    """The configured URL; None stands for the default file."""
    return os.environ.get(URL_VARIABLE, "").strip() or None


def write_obstacle(file: Path, room: int = _ROOM_FOR_A_LOG) -> Literal["read_only", "full"] | None:
    """Why an SQLite file cannot be made or changed. Its log goes beside it, so the folder counts too."""
    # Unlike `Path.exists`, this does not raise below a folder that cannot be entered.
    exists = os.path.exists
    folder = next(filter(exists, file.parents), file.parent)
    if not os.access(folder, os.W_OK) or (exists(file) and not os.access(file, os.W_OK)):
        return "read_only"
    return "full" if shutil.disk_usage(folder).free < room else None


def sqlite_uri(file: Path) -> str:
    """What `sqlite3.connect(..., uri=True)` can read, also on a disk that is read-only or full."""
    if not write_obstacle(file):
        return file.as_uri()
    # Unless it is told that the file cannot change, SQLite wants to make a log even to read.
    log = file.with_name(f"{file.name}-wal")
    return file.as_uri() + ("?mode=ro" if log.exists() and log.stat().st_size else "?immutable=1")


def has_database() -> bool:
    """False if opening it would only make an empty one."""
    return bool(database_url()) or os.path.exists(default_file())  # noqa: PTH110 (Path's own may raise)


def glance(query: str, *values: object) -> list[Any]:
    """Rows of the default file, for a quick start. There are none if it cannot give them at once."""
    with suppress(sqlite3.Error, OSError):
        if default_file().exists():
            with closing(sqlite3.connect(sqlite_uri(default_file()), uri=True, timeout=0.1)) as connection:
                return connection.execute(query, values).fetchall()
    return []


@cache
def revisions() -> tuple[str, ...]:
    """The numbers of this release's migrations, oldest first."""
    return tuple(
        sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9][0-9][0-9][0-9]_*.py"))
    )

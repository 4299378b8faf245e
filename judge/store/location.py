"""Where the database is, and which schema this release expects; known without loading SQLAlchemy."""

import os
from functools import cache
from pathlib import Path

from judge.paths import data_dir

URL_VARIABLE = "WORDJUDGE_DATABASE_URL"
MIGRATIONS = Path(__file__).parent / "migrations"
BUSY_SECONDS = 30


def default_file() -> Path:
    return data_dir().absolute() / "wordjudge.sqlite3"


def database_url() -> str | None:
    """The configured URL; None stands for the default file."""
    return os.environ.get(URL_VARIABLE, "").strip() or None


@cache
def revisions() -> tuple[str, ...]:
    """The numbers of this release's migrations, oldest first."""
    return tuple(
        sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9][0-9][0-9][0-9]_*.py"))
    )

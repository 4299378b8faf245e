"""Schema changes, applied in order when the database is opened.

A migration is `versions/NNNN_topic.py`, with `revision = "NNNN"`, the previous number as
`down_revision`, and `upgrade()`. A released one is never edited, and there is no way down.
"""

import threading

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from judge.store.location import MIGRATIONS

# Alembic keeps the running migration in module globals.
_one_at_a_time = threading.Lock()


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Runs inside the caller's transaction, so an upgrade that fails changes nothing."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _one_at_a_time:
        command.upgrade(config, revision)

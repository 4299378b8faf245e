"""A result gets a summary, from which growth is read. It is filled in when its class is next looked at."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("quiz_results", sa.Column("summary", sa.Text, nullable=False, server_default=""))

"""When each game's host was last heard from, and when the service was last alive."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("online_games", sa.Column("host_seen", sa.Double))
    op.create_table(
        "online_pulse",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("alive", sa.Double, nullable=False),
        sa.Column("outage_start", sa.Double, nullable=False),
        sa.Column("outage_end", sa.Double, nullable=False),
    )

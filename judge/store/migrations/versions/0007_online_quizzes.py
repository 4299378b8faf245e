"""Quizzes that a class takes through the service, and their papers."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "online_quizzes",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("content", sa.Text, nullable=False),
    )
    op.create_table(
        "online_papers",
        sa.Column("quiz", sa.Text, sa.ForeignKey("online_quizzes.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("pupil", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("class_name", sa.Text, nullable=False),
        sa.Column("token_hash", sa.Text, nullable=False),
        sa.Column("content", sa.Text, nullable=False),
    )

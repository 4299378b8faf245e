"""Quiz forms, the papers that pupils write, and their marked results."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "quiz_forms",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("code", sa.Text, primary_key=True),
        sa.Column("recipe", sa.Text, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("content", sa.Text, nullable=False),
    )
    op.create_table(
        "quiz_papers",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("class_name", sa.Text, primary_key=True),
        sa.Column("form", sa.Text, primary_key=True),
        sa.Column("pupil", sa.Text, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
    )
    op.create_table(
        "quiz_results",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("class_name", sa.Text, primary_key=True),
        sa.Column("sitting", sa.Text, primary_key=True),
        sa.Column("pupil", sa.Text, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
    )

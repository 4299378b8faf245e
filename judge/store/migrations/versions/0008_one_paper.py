"""A paper written in a browser becomes the same record as one written in a terminal."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    connection = op.get_bind()
    update = sa.text("UPDATE online_papers SET content = :content WHERE quiz = :quiz AND pupil = :pupil")
    for row in connection.execute(sa.text("SELECT quiz, pupil, content FROM online_papers")).all():
        old = json.loads(row.content)
        paper = old["paper"] | {"id": old["id"], "token_hash": old["token_hash"]}
        content = json.dumps(paper, ensure_ascii=False)
        connection.execute(update, {"content": content, "quiz": row.quiz, "pupil": row.pupil})

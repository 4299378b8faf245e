"""Papers and results are filed under a pupil's id, and every name moves into the class's list.

Results and quizzes also get columns by which they are listed without being read.
"""

import json
import re
import secrets
import unicodedata
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_CODE_SIGNS = "2346789ABCDFGHJKMNPQRSTUVWXYZ"


def upgrade() -> None:
    op.add_column("quiz_results", sa.Column("kind", sa.Text, nullable=False, server_default=""))
    for name, kind, default in (
        ("created", sa.Double, "0"),
        ("class_name", sa.Text, ""),
        ("state", sa.Text, ""),
    ):
        op.add_column("quizzes", sa.Column(name, kind, nullable=False, server_default=default))
    titles = _list_quizzes()
    keys = "SELECT owner, class_name FROM quiz_results UNION SELECT owner, class_name FROM quiz_papers"
    for owner, class_name in _run(keys):
        _refile(owner, class_name, titles.get((owner, class_name), class_name.upper()))
    op.drop_index("ix_quiz_papers_owner", "quiz_papers")
    op.drop_column("quiz_papers", "class_name")
    op.create_index("ix_quiz_papers_pupil", "quiz_papers", ["pupil", "owner"])
    op.create_index("ix_quiz_results_pupil", "quiz_results", ["pupil", "owner"])
    op.create_index("ix_quiz_results_kind", "quiz_results", ["kind", "owner"])
    op.drop_index("ix_quizzes_owner", "quizzes")
    op.create_index("ix_quizzes_listing", "quizzes", ["owner", "created", "state", "class_name", "id"])
    op.create_index("ix_quiz_forms_created", "quiz_forms", ["owner", "created", "code"])


def _run(statement: str, **values: object) -> list[Any]:
    result = op.get_bind().execute(sa.text(statement), values)
    return list(result) if result.returns_rows else []


def _text(record: object) -> str:
    return json.dumps(record, ensure_ascii=False)


def _without_diacritics(name: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFD", name) if not unicodedata.combining(char))


def _list_quizzes() -> dict[tuple[str, str], str]:
    """Gives each class's name as the teacher wrote it."""
    titles = {}
    for quiz_id, owner, content in _run("SELECT id, owner, content FROM quizzes"):
        quiz = json.loads(content)
        name = " ".join(unicodedata.normalize("NFC", quiz["class_name"]).casefold().split())
        key = re.sub(r" ?\. ?", ".", name)
        titles[owner, key] = quiz["class_name"]
        _run(
            "UPDATE quizzes SET created = :created, class_name = :key, state = :state WHERE id = :id",
            created=quiz["created"],
            key=key,
            state="exercise" if quiz.get("exercise") else "closed" if quiz.get("closed") else "open",
            id=quiz_id,
        )
    return titles


def _refile(owner: str, class_name: str, title: str) -> None:
    key = {"owner": owner, "class_name": class_name}
    own = "owner = :owner AND class_name = :class_name"
    fresh = {"format": "wordjudge-class", "version": 1, "name": title, "id": secrets.token_hex(6)}
    stored = _run(f"SELECT content FROM quiz_classes WHERE {own}", **key)
    school_class: Any = json.loads(stored[0].content) if stored else fresh
    everybody = {pupil["name"].casefold(): pupil for pupil in school_class.get("pupils", [])}

    def owner_of(record: Any) -> Any:
        """Takes the name off a paper or a result."""
        name = record["pupil"]
        is_waiting = not record.pop("matched", True)
        record["pupil"] = ""
        code = "" if is_waiting else "".join(secrets.choice(_CODE_SIGNS) for _ in range(6))
        new = {"name": name, "id": secrets.token_hex(6), "code": code, "waiting": is_waiting}
        return everybody.setdefault(name.casefold(), new)

    for sitting, old, content in _run(f"SELECT sitting, pupil, content FROM quiz_results WHERE {own}", **key):
        result = json.loads(content)
        _run(
            "UPDATE quiz_results SET pupil = :new, kind = :kind, content = :content "
            f"WHERE {own} AND sitting = :sitting AND pupil = :old",
            new=owner_of(result)["id"],
            kind=result.get("kind") or ("naming" if result.get("naming") else "letters"),
            content=_text(result),
            sitting=sitting,
            old=old,
            **key,
        )
    for quiz, old, content in _run(f"SELECT quiz, pupil, content FROM quiz_papers WHERE {own}", **key):
        paper = json.loads(content)
        pupil = owner_of(paper)
        typed = paper.pop("typed", "")
        if paper.get("by_code"):
            # Nothing says whether its earlier devices gave the code.
            paper["outside_tokens"] = list(paper.pop("former_tokens", {}))
        elif typed:
            aliases = pupil.setdefault("aliases", {})
            known = (alias for alias, text in aliases.items() if text == typed)
            paper["alias"] = next(known, secrets.token_hex(6))
            aliases[paper["alias"]] = typed
        update = "UPDATE quiz_papers SET pupil = :new, content = :content WHERE quiz = :quiz AND pupil = :old"
        _run(update, new=pupil["id"], content=_text(paper), quiz=quiz, old=old)
    ordered = [everybody[name] for name in sorted(everybody, key=_without_diacritics)]
    school_class["pupils"] = [pupil for pupil in ordered if not pupil.get("waiting")]
    school_class["waiting"] = [pupil for pupil in ordered if pupil.get("waiting")]
    _run(f"DELETE FROM quiz_classes WHERE {own}", **key)
    _run(
        "INSERT INTO quiz_classes VALUES (:owner, :class_name, :content)", content=_text(school_class), **key
    )

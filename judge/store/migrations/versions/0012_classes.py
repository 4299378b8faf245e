"""Classes get lists of pupils, made from their results, and `4. B` joins `4.B`. Teachers get units."""

import json
import re
import secrets
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_CODE_SIGNS = "2346789ABCDFGHJKMNPQRSTUVWXYZ"


def upgrade() -> None:
    classes = op.create_table(
        "quiz_classes",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("class_name", sa.Text, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
    )
    op.create_table(
        "quiz_units",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("content", sa.Text, nullable=False),
    )
    _join_classes()
    _join_rulings()
    op.bulk_insert(classes, _lists())


def _run(statement: str, **values: object) -> Any:
    return op.get_bind().execute(sa.text(statement), values)


def _joined(class_name: str) -> str:
    return re.sub(r" ?\. ?", ".", class_name)


def _join_classes() -> None:
    for table in ("quiz_results", "online_papers"):
        for old in _run(f"SELECT DISTINCT class_name FROM {table}").scalars().all():
            if _joined(old) != old:
                _run(
                    f"UPDATE {table} SET class_name = :new WHERE class_name = :old", old=old, new=_joined(old)
                )
    rows = _run("SELECT owner, class_name, form, pupil, content FROM quiz_papers").all()
    taken = {tuple(row[:4]) for row in rows}
    for owner, old, form, pupil, content in rows:
        if _joined(old) == old:
            continue
        # A pupil may have written the same form in both halves of the class; both papers stay.
        paper = json.loads(content)
        while (owner, _joined(old), form, paper["pupil"].casefold()) in taken:
            paper["pupil"] = paper["pupil"][:90] + f" ({secrets.randbelow(90) + 10})"
        taken.add((owner, _joined(old), form, paper["pupil"].casefold()))
        _run(
            "UPDATE quiz_papers SET class_name = :new, pupil = :key, content = :content "
            "WHERE owner = :owner AND class_name = :old AND form = :form AND pupil = :pupil",
            new=_joined(old),
            key=paper["pupil"].casefold(),
            content=json.dumps(paper, ensure_ascii=False),
            owner=owner,
            old=old,
            form=form,
            pupil=pupil,
        )


def _join_rulings() -> None:
    """Where the two halves of a class disagree, the ruling of the one spelt without spaces stays."""
    for old in _run("SELECT DISTINCT owner FROM rulings WHERE owner LIKE 'class:%'").scalars().all():
        name, tab, key = old.partition("\t")
        new = _joined(name) + tab + key
        if new != old:
            _run(
                "DELETE FROM rulings WHERE owner = :old AND EXISTS (SELECT 1 FROM rulings AS theirs "
                "WHERE theirs.owner = :new AND theirs.fingerprint = rulings.fingerprint "
                "AND theirs.language = rulings.language AND theirs.lemma = rulings.lemma)",
                old=old,
                new=new,
            )
            _run("UPDATE rulings SET owner = :new WHERE owner = :old", old=old, new=new)


def _lists() -> list[dict[str, str]]:
    names: dict[tuple[str, str], dict[str, str]] = {}
    for row in _run("SELECT owner, class_name, pupil, content FROM quiz_results ORDER BY pupil").all():
        names.setdefault((row.owner, row.class_name), {})[row.pupil] = json.loads(row.content)["pupil"]
    written: dict[tuple[str, str], str] = {}
    for row in _run("SELECT owner, content FROM online_quizzes").all():
        name = json.loads(row.content)["class_name"]
        written[row.owner, _joined(name.casefold())] = name
    return [
        {"owner": owner, "class_name": key, "content": _list(written.get((owner, key), key.upper()), pupils)}
        for (owner, key), pupils in names.items()
    ]


def _list(name: str, pupils: dict[str, str]) -> str:
    listed = [
        {
            "name": pupil,
            "id": secrets.token_hex(6),
            "code": "".join(secrets.choice(_CODE_SIGNS) for _ in range(6)),
        }
        for pupil in pupils.values()
    ]
    record = {"format": "wordjudge-class", "version": 1, "name": name, "id": secrets.token_hex(6)}
    return json.dumps(record | {"pupils": listed, "listed": False}, ensure_ascii=False)

"""Papers written in a terminal join the others, in a quiz for each class and form."""

import json
import secrets
from collections import Counter
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    written: dict[tuple[str, str, str], list[Any]] = {}
    for owner, class_name, form, content in _run("SELECT owner, class_name, form, content FROM quiz_papers"):
        written.setdefault((owner, class_name, form), []).append(json.loads(content))
    op.drop_table("quiz_papers")
    for old, new in (("online_quizzes", "quizzes"), ("online_papers", "quiz_papers")):
        op.drop_index(f"ix_{old}_owner", old)
        op.rename_table(old, new)
        op.create_index(f"ix_{new}_owner", new, ["owner"])
    taken = {quiz_id for (quiz_id,) in _run("SELECT id FROM quizzes")}
    made: dict[str, Any] = {}
    for (owner, class_name, code), papers in sorted(written.items()):
        form = _form(owner, code, papers[0])
        marked = _results_of(papers, form, owner, class_name, taken)
        quiz = _quiz(owner, class_name, form, papers, list(marked.values()))
        for place, paper in enumerate(papers):
            paper["id"] = secrets.token_hex(6)
            if place in marked:  # Marking put the name as the class's list has it.
                paper["pupil"] = marked[place]["pupil"]
        names = {paper["pupil"].casefold() for paper in papers}
        other, its_papers = made.get(quiz["id"], (None, []))
        if other and names.isdisjoint(paper["pupil"].casefold() for paper in its_papers):
            other["forms"].append(form)  # Parallel forms that were marked together.
            its_papers += papers
        else:
            made[secrets.token_hex(8) if other else quiz["id"]] = (quiz | {"key": class_name}, papers)
    for quiz_id, (quiz, papers) in made.items():
        keys = {"quiz": quiz_id, "owner": quiz["owner"], "class_name": quiz.pop("key")}
        _run(
            "INSERT INTO quizzes VALUES (:quiz, :owner, :content)",
            content=_text(quiz | {"id": quiz_id}),
            **keys,
        )
        for paper in papers:
            insert = "INSERT INTO quiz_papers VALUES (:quiz, :pupil, :owner, :class_name, '', :content)"
            _run(insert, pupil=paper["pupil"].casefold(), content=_text(paper), **keys)


def _run(statement: str, **values: object) -> list[Any]:
    result = op.get_bind().execute(sa.text(statement), values)
    return list(result) if result.returns_rows else []


def _records(table: str, column: str, owner: str, value: str) -> list[Any]:
    query = f"SELECT content FROM {table} WHERE owner = :owner AND {column} = :value"
    return [json.loads(content) for (content,) in _run(query, owner=owner, value=value)]


def _text(record: object) -> str:
    return json.dumps(record, ensure_ascii=False)


def _form(owner: str, code: str, paper: Any) -> Any:
    """If a form's file could not be stored, tasks without pictures keep the words that were written on it."""
    for form in _records("quiz_forms", "code", owner, code):
        return form
    family, variant = code.split("-")
    tasks = [
        {"card": f"#{n + 1}", "fingerprint": "", "letter": "A", "ease": 0} for n in range(len(paper["words"]))
    ]
    recipe = {"language": "en", "seed": 0, "tasks": len(tasks), "words": 20}
    return {
        "family": family,
        "variant": variant,
        "recipe": recipe,
        "tasks": tasks,
        "deck": "default",
        "judge": "",
    }


def _results_of(papers: list[Any], form: Any, owner: str, class_name: str, taken: set[str]) -> dict[int, Any]:
    """By each paper's place, its result in the sitting that has most of them. No quiz may count twice."""
    sittings: dict[tuple[int, str], dict[int, Any]] = {}
    names = {paper["pupil"].casefold() for paper in papers}
    for result in _records("quiz_results", "class_name", owner, class_name):
        if result["sitting"]["id"] in taken:
            continue
        found = sittings.setdefault((result["sitting"]["order"], result["sitting"]["id"]), {})
        parts = (answer.rsplit("/", 2) for answer in result["answers"])
        answers = Counter((card, word.casefold()) for card, _, word in parts)
        name = result["pupil"].casefold()
        for place, paper in enumerate(papers):
            lines = zip(form["tasks"], paper["words"], strict=True)
            words = Counter((task["card"], word.casefold()) for task, own in lines for word in own)
            renamed = name not in names and not result.get("sources") and place not in found
            if words and words == answers and (name == paper["pupil"].casefold() or renamed):
                found[place] = result
                break
    return max((sittings[key] for key in sorted(sittings, reverse=True)), key=len, default={})


def _quiz(owner: str, class_name: str, form: Any, papers: list[Any], results: list[Any]) -> dict[str, Any]:
    lists = _records("quiz_classes", "class_name", owner, class_name)
    return {
        "format": "wordjudge-online-quiz",
        "version": 1,
        "id": results[0]["sitting"]["id"] if results else secrets.token_hex(8),
        "owner": owner,
        "name": results[0]["sitting"]["name"] if results else "",
        "class_name": lists[0]["name"] if lists else class_name,
        "deck": form["deck"],
        "forms": [form],
        "created": min(paper["started"] for paper in papers),
        "join_hash": "",
        "grading": results[0].get("grading", {}) if results else {},
    }

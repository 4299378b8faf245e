"""What earlier releases stored opens whole. `household.py` wrote each folder of `homes`."""

import json
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from judge import documents
from judge.quiz.forms import Form, family_code
from judge.store import migrations
from tests.judge.conftest import database_url, postgres_server_url, postgres_url  # noqa: F401
from tests.judge.service.conftest import running
from tests.released.household import wordjudge

HOMES = sorted(Path(__file__).with_name("homes").iterdir())
# Wording, clocks and addresses, none of which is stored.
NOT_STORED = {"text", "prompt", "things", "join_url", "close_in", "updated", "expires"}

pytestmark = pytest.mark.parametrize("home", HOMES, ids=lambda home: home.name)


def restore(home, url):
    """The release's database, as if it had been used a moment ago."""
    with closing(sqlite3.connect(":memory:")) as dump:
        dump.row_factory = sqlite3.Row
        dump.executescript((home / "database.sql").read_text("utf-8"))
        dump.execute("UPDATE online_games SET updated = ?", [time.time()])
        dump.execute("UPDATE pictures SET expires = ?", [time.time() + 3600])
        engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
        with engine.begin() as connection:
            migrations.upgrade(connection, dump.execute("SELECT * FROM alembic_version").fetchone()[0])
            schema = sa.MetaData()
            schema.reflect(connection)
            for table in (table for table in schema.sorted_tables if table.name != "alembic_version"):
                rows = [dict(row) for row in dump.execute(f"SELECT * FROM {table.name}")]
                assert rows, f"the release stored nothing in {table.name}"
                connection.execute(table.insert(), rows)


def as_before(now, then):
    """`now`, less what the earlier answer did not have."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: as_before(now[key], then[key]) for key in then.keys() & now.keys() - NOT_STORED}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_before(*pair) for pair in zip(now, then, strict=True)]
    return now


def said(home, part):
    return json.loads((home / "answers.json").read_text("utf-8"))[part]


@pytest.fixture
def own_computer(home, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    restore(home, f"sqlite:///{tmp_path}/data/wordjudge.sqlite3")
    for name, value in {"WORDJUDGE_HOME": str(tmp_path), "LC_ALL": "C.UTF-8", "TZ": "UTC"}.items():
        monkeypatch.setenv(name, value)


def test_a_service_answers_as_the_release_did(home, database_url, real_judge):  # noqa: F811
    restore(home, database_url)
    with running(real_judge, database_url) as http:
        for asked in said(home, "routes"):
            now = http.get(asked["path"], headers=asked["headers"]).json()
            assert as_before(now, asked["answer"]) == as_before(asked["answer"], asked["answer"]), asked[
                "path"
            ]

        game = next(asked for asked in said(home, "routes") if asked["answer"].get("status") == "playing")
        move = {"type": "pass", "pawn": game["answer"]["table"]["to_move"][0]}
        moved = http.post(game["path"] + "/moves", json=move, headers=game["headers"]).json()
        assert moved["version"] > game["answer"]["version"]
        closed = next(
            quiz for quiz in http.get("/v1/quizzes").json()["quizzes"] if quiz["status"] == "closed"
        )
        assert "Oto" in http.get(f"/v1/quizzes/{closed['id']}/files/report.csv").text


def test_the_commands_print_the_same_facts(own_computer, home):
    def facts(printed):
        return re.findall(r'\d+|[“„"]\w+[”“"]|\b(?:Eva|Ján|Ema)\b|(?<=,)[\w-]+', printed)

    for asked in said(home, "commands"):
        now = iter(facts(wordjudge(*asked["arguments"])))
        assert [fact for fact in facts(asked["printed"]) if fact not in now] == [], asked["arguments"]


def test_a_saved_game_goes_on(own_computer, real_judge):
    real_judge.check()
    assert "Ťah" in wordjudge("play", "--resume", "2", "--plain", typed="\npass\n")


def test_exported_rulings_are_imported(own_computer, home):
    wordjudge("rulings", "import", home / "files" / "rulings.json", "--class", "new")
    assert json.loads(wordjudge("rulings", "list", "--json", "--class", "new"))["lemma"] == "violin"


@pytest.mark.slow
def test_the_codes_on_printed_sheets_stay(own_computer, home, tmp_path):
    files = sorted((home / "files").glob("*-[AB].json"))
    forms = [documents.read(json.loads(file.read_text("utf-8")), Form) for file in files]
    assert [form.code for form in forms] == [file.stem for file in files]
    assert family_code(forms[0].recipe, [form.tasks for form in forms]) == forms[0].family

    options = ["--lang", "sk", "--seed", 1, "--forms", 2, "--cards", 2, "--letters", "S"]
    wordjudge("quiz", "new", *options, "--out", tmp_path / "again")
    assert sorted(file.name for file in (tmp_path / "again").glob("*.json")) == [file.name for file in files]


@pytest.mark.slow
def test_a_new_result_is_compared_with_the_stored_one(own_computer, home, tmp_path):
    form = next((home / "files").glob("*-A.json"))
    answers = tmp_path / "third.csv"
    answers.write_text("pupil,card,word\nJán,1,sliepka\nJán,2,socha\n", "utf-8")
    wordjudge(
        "mark", answers, "--form", form, "--class", "4.B", "--date", "2099-01-01", "--out", tmp_path / "r"
    )
    assert "Druhý" in (tmp_path / "r" / "report.json").read_text("utf-8")

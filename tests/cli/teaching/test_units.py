"""Units at the command line."""

import json

import pytest
from typer.testing import CliRunner

from cli.app import build_app


@pytest.fixture(autouse=True)
def classroom(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


def run(*arguments, typed=None):
    result = CliRunner().invoke(build_app("quiz"), ["quiz", *arguments], input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def printed_tasks(folder):
    (form,) = folder.glob("*.json")
    return json.loads(form.read_text("utf-8"))["tasks"]


def test_several_units_make_one_quiz(tmp_path):
    run(
        "new", "--lang", "en", "--unit", "fruit", "--unit", "farm-animals", "--unit", "Ovocie", "--out", "out"
    )
    words = [task["card"] for task in printed_tasks(tmp_path / "out")]
    assert len(words) == 24 and {"apple", "cow"} <= set(words)

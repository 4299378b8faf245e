"""Units at the command line."""

import json

import pytest
from typer.testing import CliRunner

from cli.app import build_app
from judge import BadInputError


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


def test_a_list_makes_a_unit_and_is_replaced_only_on_request(tmp_path):
    (tmp_path / "list.txt").write_text("kitchen - kuchynka\r\nsofa\r\n", "cp1250")
    told = run("add-unit", "Home 1", "list.txt", "-", "hungry, blorf", "--ui-lang", "en", typed="under")
    assert "--lang en --unit 'Home 1'" in told and "not asked until they get one: blorf" in told
    with pytest.raises(BadInputError, match="--replace"):
        run("add-unit", "home 1", "cat")
    with pytest.raises(BadInputError, match=r"lost\.xlsx"):
        run("add-unit", "Other", "lost.xlsx")
    run("new", "--lang", "en", "--unit", "Home 1", "--out", "out")
    clues = {task["card"]: task["clue"] for task in printed_tasks(tmp_path / "out")}
    assert clues == {"kitchen": "kuchynka", "sofa": "", "under": "pod", "hungry": "hladný"}
    run("add-unit", "Home 1", "cat", "--replace")
    assert "kitchen" not in run("units", "Home 1", "--lang", "en")

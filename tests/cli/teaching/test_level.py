"""The level test on paper, from the command line."""

import json
import subprocess
import sys
from pathlib import Path

from judge import documents
from judge.quiz.forms import Form
from tests.judge.quiz.level.pupils import answer


def run(line):
    result = subprocess.run([sys.executable, "-m", "cli", *line.split()], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def printed(folder):
    run(f"quiz new --lang en --level choose --class 4.B --out {folder} --seed {len(folder)}")
    (path,) = Path(folder).glob("*.json")
    return documents.read(json.loads(path.read_text("utf-8")), Form)


def test_it_is_printed_marked_and_followed_by_a_unit_and_a_sheet_that_suits_the_class(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    first = printed("september")
    rows = [f"Ema,{n},{answer(task, 'en', 4)},{first.code}" for n, task in enumerate(first.tasks, 1)]
    Path("answers.csv").write_text("\n".join(["pupil,card,word,form", *rows]))
    marked = run("mark answers.csv --class 4.B --out report")
    assert "Words known" in marked
    assert "grade" not in marked.lower()
    words, command = run("quiz next --class 4.B").splitlines()
    assert words.lower() in marked.lower()
    assert "12" in run(command.partition("wordjudge ")[2]).splitlines()[0]

    second = printed("june")
    assert not {task.card for task in first.tasks} & {task.card for task in second.tasks}
    assert second.tasks[-1].item[0] < first.tasks[-1].item[0] - 3

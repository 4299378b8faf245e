"""What the marks say, and growth, at the command line."""

import re

import pytest
from typer.testing import CliRunner

from cards.builtin.art import art_card
from cli.app import build_app
from cli.teaching.common import open_teacher
from judge.errors import RefusedError
from judge.quiz.papers import Edit
from judge.quiz.pupil import Seat
from tests.cli.teaching.test_teaching import classroom, column  # noqa: F401


@pytest.fixture(autouse=True)
def one_judge(real_judge, monkeypatch):
    monkeypatch.setattr("judge.referee.local.LocalJudge", lambda *_, **__: real_judge)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


def run(line):
    return CliRunner().invoke(build_app(line.split()[0]), line.split(), catch_exceptions=False).stdout


def made(line):
    with open_teacher() as teacher:
        (form,) = teacher.gradebook().find_forms(re.search(r"\b\w{5}-[A-D]", run(line))[0])
    return form


def marked(tmp_path, form, pupils, options):
    """Each of the `pupils`, such as `4.B,Ema`, has so many right."""
    words = sorted(task.card for task in form.tasks)
    rows = [
        f"{who},{word},{word if place < right else '-'}"
        for who, right in pupils.items()
        for place, word in enumerate(words)
    ]
    (tmp_path / "a.csv").write_text("\n".join(["class,pupil,card,word", *rows]), "utf-8")
    return run(f"mark a.csv --form {form.code} --out r {options}")


def test_practice_is_no_grade_or_baseline(tmp_path):
    test = made("quiz new --unit farm-animals --lang en")
    marked(tmp_path, test, {"4.B,Ema": 1, "4.B,Oto": 0}, "--class 4.B --name Test")
    practice = made("quiz practise --class 4.B --out sheets")
    told = marked(tmp_path, practice, {"4.B,Ema": 12}, "--class 4.B")
    assert "This was practice" in told and "Grade" not in told
    assert "+7 ↑" in marked(tmp_path, test, {"4.B,Ema": 8}, "--class 4.B --name Retest")
    assert re.search(r"12 +12 +practice", run("pupils show Ema"))


def test_a_word_is_right_half_wrong_or_the_judges(tmp_path):
    form = made("quiz new --unit farm-animals --lang en")
    (tmp_path / "a.csv").write_text("pupil,card,word\nEma,horse,horsse\nEma,cow,milk")
    for flags, points in (
        ("", "0.5"),
        ("--accept horse:horsse", "1.0"),
        ("--reject horse:horsse", "0.0"),
        ("--half horse:horsse --half cow:milk", "1.0"),
        ("--undo horse:horsse --undo cow:milk", "0.5"),
    ):
        run(f"mark a.csv --form {form.code} --class 4.B --out r {flags}")
        assert column(tmp_path / "r" / "report.csv", "points") == [points]


def test_the_teacher_chooses_what_a_late_word_replaces():
    form = made("quiz new --lang en --seed 1 --cards 1 --words 2 --letters C --difficulty easy")
    assert (form.recipe.difficulty, form.recipe.full_marks) in (("easy", 1), ("easy", 2))
    with open_teacher() as teacher:
        seat = Seat(teacher.gradebook("4.B"), form, form.deck, "Ema")
        seat.begin()
        seat.edit([Edit(0, word) for word in ("cow", "cat", "car")])
    late = f"quiz late {form.code} --class 4.B"
    assert re.search(r"Ema +1 +car +waits +cow, cat", run(late))
    with pytest.raises(RefusedError, match="cow, cat"):
        run(f"{late} --pupil ema --take car")
    assert re.search(r"cat +left +cow, car", run(f"{late} --pupil ema --take car --instead-of cat"))


def test_a_repeat_asks_a_decks_corrected_word(tmp_path):
    (tmp_path / "zoo").mkdir()
    for name, code in (("one", "1F418"), ("two", "1F415")):
        art_card(code).image().save(tmp_path / "zoo" / f"{name}.png")
    words = "card,language,target\none,en,{}\ntwo,en,dog\n"
    (tmp_path / "zoo" / "cards.csv").write_text(words.format("elefant"))
    form = made("quiz new --naming --deck zoo")
    (tmp_path / "zoo" / "cards.csv").write_text(words.format("elephant"))
    repeat = made(f"quiz repeat {form.code} --out sheets")
    assert sorted(task.targets["en"][0] for task in repeat.tasks) == ["dog", "elephant"]


def test_two_classes_marked_together_stay_apart_and_are_compared(tmp_path):
    form = made("quiz new --unit farm-animals --lang en")
    names = ["Ján Novák", "Ema", "Oto", "Nina", "Zuzka"]
    for date, least in (("2025-09-15", {"4.A": 1, "4/B": 1}), ("2026-06-15", {"4.A": 9, "4/B": 2})):
        pupils = {
            f"{group},{name}": low + at % 3 for group, low in least.items() for at, name in enumerate(names)
        }
        told = marked(tmp_path, form, pupils, f"--date {date} --name Farm")
    assert "4.A is ahead of 4/B. The gap in points is 7," in told
    for folder, change in (("4.A", "up"), ("4_B", "unclear")):
        assert sorted(column(tmp_path / "r" / folder / "report.csv", "pupil")) == sorted(names)
        assert set(column(tmp_path / "r" / folder / "report.csv", "change")) == {change}
    year = run("pupils growth --class 4.A --out year.csv")
    assert (
        re.search(r"2026-06-15 +4\.A +5 +9\.8 +[\d.]+–[\d.]+ +\+8 ↑ +\.+\[-*o-*\]", year)
        and "4/B" not in year
    )
    assert column(tmp_path / "year.csv", "Mean") == ["1.8", "9.8"]
    run("pupils parents Ema --class 4.A --out ema --ui-lang sk")
    assert "vtedy 2, teraz 10" in (tmp_path / "ema.html").read_text("utf-8")

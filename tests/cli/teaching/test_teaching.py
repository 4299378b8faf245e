"""`quiz`, `mark` and `pupils`, run as a teacher would."""

import csv
import json
import os
import re
import subprocess
import sys

import pexpect
import pypdf
import pytest
from typer.testing import CliRunner

from cards.builtin.art import art_card
from cli.app import build_app
from cli.teaching.common import open_teacher
from judge import Question, load_deck
from judge.errors import StoreError
from judge.quiz.papers import Edit
from judge.quiz.pupil import Seat
from judge.store import open_database
from judge.store.database import Database

ANSWERS = "pupil,card,letter,word\nAnn,farmyard,C,cow\nAnn,nowhere,C,cow\nBob,farmyard,C,computer\n"
PATIENCE = 600


@pytest.fixture(autouse=True)
def classroom(tmp_path, monkeypatch, real_judge):
    real_judge.check()
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "cache").symlink_to(f"{os.environ['WORDJUDGE_HOME']}/cache")
    os.makedirs(f"{os.environ['WORDJUDGE_HOME']}/cache", exist_ok=True)  # noqa: PTH103
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


def run(line, typed="", status=0):
    command = [sys.executable, "-m", "cli", *line.split()]
    result = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == status and "Traceback" not in result.stderr, result.stderr
    return result


def at_a_terminal(line):
    environment = os.environ | {"TERM": "xterm-256color", "WORDJUDGE_IMAGES": "blocks"}
    arguments = ["-m", "cli", *line.split()]
    return pexpect.spawn(sys.executable, arguments, timeout=PATIENCE, encoding="utf-8", env=environment)


def column(path, name):
    with path.open(encoding="utf-8-sig") as file:
        return [row[name] for row in csv.DictReader(file)]


def new_form(options=""):
    made = run(f"quiz new --lang en --seed 1 --cards 2 --words 2 {options}").stdout
    return re.search(r"\b\w{5}-A", made)[0]


@pytest.fixture
def doubtful(real_judge, tmp_path):
    """A file in which two pupils wrote one word that the real judge is unsure of."""
    words = ("milk", "horse", "grass", "house", "tree", "water", "road", "food", "bird", "summer")
    verdicts = (real_judge.judge(Question(card, word, "en")) for card in load_deck().cards for word in words)
    found = next(verdict for verdict in verdicts if verdict.verdict == "unsure")
    rows = "".join(f"{name},{found.card},{found.word[0]},{found.word}\n" for name in ("Ann", "Bob"))
    (tmp_path / "a.csv").write_text("pupil,card,letter,word\n" + rows)
    return found


def test_marking_needs_no_quiz_and_a_pupil_can_be_deleted(tmp_path):
    (tmp_path / "answers.csv").write_text(ANSWERS)
    assert "overwrite" in run("mark answers.csv --lang en --out .", status=2).stderr
    assert (tmp_path / "answers.csv").read_text() == ANSWERS
    assert "Row 3:" in run("mark answers.csv --lang en --out out").stderr
    assert column(tmp_path / "out/answers.csv", "verdict") == ["accept", "", "reject"]
    run("mark answers.csv --lang en --out out --class 4.B --reject farmyard:cows")
    assert column(tmp_path / "out/report.csv", "valid") == ["0", "0"]

    assert "several classes" in run("pupils delete ann", status=2).stderr
    said = run("pupils delete ann --all-classes").stdout
    assert "Results: 2" in said and str(tmp_path / "out/report.html") in said
    assert re.findall("Ann|Bob", run("pupils list").stdout) == ["Bob", "Bob"]


def test_unsure_words_wait_in_a_file_when_nobody_can_be_asked(tmp_path, doubtful):
    run("mark a.csv --lang en --out out", typed="y\n")
    assert column(tmp_path / "out/answers.csv", "verdict") == ["unsure", "unsure"]
    unsure = tmp_path / "out/unsure.csv"
    assert column(unsure, "Word") == [doubtful.word]
    unsure.write_bytes(unsure.read_bytes().replace(b",,2,", b",yes,2,"))
    run("mark a.csv --lang en --out out")
    assert column(tmp_path / "out/answers.csv", "verdict") == ["accept", "accept"]


def test_a_teacher_at_the_terminal_is_asked_once(tmp_path, doubtful):
    teacher = at_a_terminal("mark a.csv --lang en --out out --class 4.B")
    teacher.expect(r"(?s)\[1/1\].*2 pupils.*Does it count")
    teacher.sendline("n")
    teacher.expect(pexpect.EOF)
    assert column(tmp_path / "out/answers.csv", "verdict") == ["reject", "reject"]
    assert doubtful.lemma in run("rulings list --class 4.b").stdout


def test_a_quiz_from_making_to_marking(tmp_path, real_judge):
    code = new_form("--forms 2 --out sheets")
    assert len(list((tmp_path / "sheets").iterdir())) == 6
    (tmp_path / f"sheets/{code}.xlsx").write_text("typed in")
    run(f"quiz print {code} --out sheets")
    assert (tmp_path / f"sheets/{code}.xlsx").read_text() == "typed in"

    task = json.loads((tmp_path / f"sheets/{code}.json").read_text())["tasks"][1]
    word = real_judge.suggest(load_deck().card(task["card"]), "en", letter=task["letter"])[0].word
    assert "Saved so far" in run(f"quiz take sheets/{code}.json --pupil Ann", "\noops\n").stdout
    assert "1 word is saved" in run(f"quiz take {code} --pupil Ann", f":undo\n{word}\n\n\n").stdout
    assert "--again" in run(f"quiz take {code} --pupil ann", status=2).stderr
    run(f"mark --form {code} --out out")
    assert column(tmp_path / "out/report.csv", "valid") == ["1"]

    (tmp_path / "carried.csv").write_text(run(f"quiz answers {code}").stdout)
    assert "marked before" in run("mark carried.csv --out out").stderr
    assert column(tmp_path / "out/report.csv", "form") == [code]


def test_carried_answers_say_whose_late_words_are_left_out():
    code = new_form("--words 1")
    with open_teacher() as teacher:
        (form,) = teacher.gradebook().find_forms(code)
        seat = Seat(teacher.gradebook(), form, form.deck, "Ann")
        seat.begin()
        seat.edit([Edit(0, "first"), Edit(0, "surplus")])
    carried = run(f"quiz answers {code}")
    assert "first" in carried.stdout and "surplus" not in carried.stdout
    assert "too late" in carried.stderr and "Ann" in carried.stderr


def test_a_naming_quiz_from_a_deck_to_grades_a_pupils_page_and_a_retest(tmp_path):
    (tmp_path / "unit").mkdir()
    for name, art in (("a", "1F418"), ("b", "1F992"), ("c", "1F6CB"), ("spare", "1F34C")):
        (tmp_path / "unit" / f"{name}.png").write_bytes(art_card(art).png(96))
    (tmp_path / "unit/cards.csv").write_text(
        'card,language,target\na,en,elephant\nb,en,giraffe\nc,en,"sofa, couch"\n'
    )
    made = run("quiz new --naming --deck unit --out sheets")
    code = re.search(r"\b\w{5}-A", made.stdout)[0]
    assert "spare" in made.stderr
    assert "elephant" not in pypdf.PdfReader(tmp_path / f"sheets/{code}.pdf").pages[0].extract_text()
    assert "giraffe" not in run(f"quiz take {code} --pupil Oto", "one\n\n\n\n\n").stdout

    (tmp_path / "a.csv").write_text("pupil,card,word\nJán,a,elefant\nJán,b,zirafa\nJán,c,couch\n", "utf-8")
    run(f"mark a.csv --form sheets/{code}.json --class 4.B --out out --grades A=80,B=50,C")
    report = tmp_path / "out/report.csv"
    assert [column(report, name) for name in ("valid", "known", "points", "grade")] == [
        ["1"],
        ["2"],
        ["1.5"],
        ["B"],
    ]
    assert column(tmp_path / "out/answers.csv", "code") == ["misspelt", "other_language", "right"]
    assert "is for: Ján" in run(f"quiz repeat {code} --class 4.B --out again").stdout
    (again,) = (tmp_path / "again").glob("*-B.json")
    (tmp_path / "b.csv").write_text("pupil,card,word\nJan,a,elephant\nJan,c,sofa\n")
    assert "taken for Ján" in run(f"mark b.csv --form {again} --class 4.B --out out").stderr
    assert (column(report, "change_valid"), column(report, "comparable")) == (["1"], ["True"])
    page = run("pupils show ján").stdout
    assert "Missed (1): giraffe" in page and len(re.findall(r"[-\[]o[-\]].* +\d", page)) == 2
    run("quiz practise --class 4.B --out practice")
    (practice,) = (tmp_path / "practice").glob("*.json")
    assert [task["card"] for task in json.loads(practice.read_text())["tasks"]] == ["b"]
    (tmp_path / "unit").rename(tmp_path / "moved")
    assert "not here" in run(f"mark a.csv --form sheets/{code}.json --out out").stderr
    assert column(report, "known") == ["2"]


@pytest.mark.parametrize("failing", ["write", "__init__"])
def test_the_report_is_written_though_nothing_can_be_kept(tmp_path, monkeypatch, failing):
    open_database().close()
    real = getattr(Database, failing)

    def full_disk(database, *arguments, **options):
        if "scratch" in str(arguments) or (failing == "write" and "scratch" in str(database)):
            return real(database, *arguments, **options)
        raise StoreError("The disk is full.")

    monkeypatch.setattr(Database, failing, full_disk)
    (tmp_path / "a.csv").write_text(ANSWERS)
    command = "mark a.csv --lang en --out out --accept farmyard:computer"
    result = CliRunner().invoke(build_app("mark"), command.split())
    assert result.exit_code == 0 and "Warning" in result.stderr and "The disk is full." in result.stderr
    assert column(tmp_path / "out/report.csv", "valid") == ["1", "1"]
    assert all(path.is_file() for path in (tmp_path / "out").iterdir())


def test_the_full_screen_keeps_quick_keys_in_order_and_saves_them_when_time_is_up():
    code = new_form("--time-limit 20")
    pupil = at_a_terminal(f"quiz take {code} --pupil Ann")
    pupil.expect("Press Enter")
    pupil.send("\r")
    pupil.expect("Card 1 of 2")
    pupil.send("[b]firsd\r\x7f\x7ft\rsecond")
    pupil.expect(r" 1\. .*\[b\]first")
    pupil.expect("(?s)Time is up.*2 words are saved")
    pupil.expect(pexpect.EOF)
    rows = csv.DictReader(run(f"quiz answers {code}").stdout.splitlines())
    assert [row["word"] for row in rows][:2] == ["[b]first", "second"]

import pytest

from judge import BadInputError
from judge.quiz.sheets.class_list import Person, names_given, read_class_list
from tests.cards.workbooks import ods, xls

NAMES = ["Soňa Veselá", "Ľuboš Hruška"]


def read(text):
    return read_class_list(text.encode(), "class.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Por.;Priezvisko;Meno;Trieda\n1;Veselá;Soňa;4.B\n2;Hruška;Ľuboš;4.B",
        "Last name,First name\nVeselá,Soňa\nHruška,Ľuboš",
        "Krstné meno;Priezvisko;Žiak\nSoňa;Veselá;Soňa Veselá\nĽuboš;Hruška;Ľuboš Hruška",
        "First name,Name\nSoňa,Veselá\nĽuboš,Hruška",
        "Soňa Veselá\r\n\r\nĽuboš Hruška\r\n",
        "Zoznam žiakov 4.B\n1. Soňa Veselá\n2. Ľuboš Hruška",
        "1;Soňa;Veselá;4.B;sona@example.org\n2;Ľuboš;Hruška;4.B;",
        "Soňa Veselá\nĽuboš\tHruška",
    ],
)
def test_names_are_whole_however_the_list_is_laid_out(text):
    assert read(text).names == NAMES


def test_a_first_name_that_is_the_surname_too_is_kept():
    assert read("Meno;Priezvisko\nMartin;Martin").names == ["Martin Martin"]
    assert read("First name;Surname\nMartin;Martin").names == ["Martin Martin"]


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ("Ema;4.A;1;\nEma;4.B;2;\nJán;4.B;3;", ["Ema (4.A)", "Ema (4.B)", "Ján"]),
        ("Ema;4.B;1;\nema;4. B;2;", ["Ema (1)", "ema (2)"]),
        ("Ema;;;a@example.org\nEma;;;b@example.org", ["Ema (a@example.org)", "Ema (b@example.org)"]),
        ("Ema;4.A;1;\nEma;4.A;2;\nEma;4.B;1;", ["Ema (4.A, 1)", "Ema (4.A, 2)", "Ema (4.B, 1)"]),
    ],
)
def test_namesakes_get_the_fewest_details_that_tell_them_apart(rows, names):
    found = read(f"Meno;Trieda;Číslo;E-mail\n{rows}")
    assert found.names == names
    assert "share a name" in str(found.notes[0])


def test_namesakes_with_nothing_to_tell_them_apart_are_numbered():
    found = read("Meno;Trieda\nEma;4.B\nOto;4.B\nEMA;4.b")
    assert found.names == ["Ema (1)", "Oto", "EMA (2)"]
    assert "share a name" in str(found.notes[0])


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Ema;Malá;Hlavná ulica\nJán;Malý;Dlhá ulica", "row 1: which of 'Ema', 'Malá', 'Hlavná ulica'"),
        ("Ema Malá;Ján Malý\nIva Nová;Oto Starý", "row 1: which of"),
        ("Name\nMalá, Ema", "row 2 has more cells"),
        ("Meno;Trieda\n", "names no pupils"),
    ],
)
def test_an_ambiguity_stops_with_a_question(text, question):
    with pytest.raises(BadInputError, match=question):
        read(text)


def test_what_is_left_out_or_looks_wrong_is_named():
    found = read("Meno;Trieda;Telefón\nEma Malá;4.B;123\n;4.B;\nMalá Ema;4.B;")
    assert found.people == [Person("Ema Malá", "4.B"), Person("Malá Ema", "4.B")]
    for note, named in zip(found.notes, ["'Telefón'", "(3)", "“Ema Malá” and “Malá Ema”"], strict=True):
        assert named in str(note)


def test_a_path_is_never_taken_for_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, saved in (("class.ods", ods), ("class.xls", xls), ("class", ods)):
        (tmp_path / name).write_bytes(saved(A=[["Meno"], *([name] for name in NAMES)]))
        assert names_given(name).names == NAMES
    for path in ("clas.ods", "class.cvs", "CLASS.XLSX", "lists/class", "C:\\class", "class, 4.B.xlsx"):
        with pytest.raises(BadInputError, match="no file"):
            names_given(path)
    assert names_given("Ema K., Ema (4.B); Ján").names == ["Ema K.", "Ema (4.B)", "Ján"]
    assert names_given("").names == []


def test_canvass_own_rows_are_no_pupils():
    export = b'Student,ID,Test (5)\n"  Points Possible",,8\n"Lee, Ann",3,7\n"Student, Test",4,\n'
    assert read_class_list(export).names == ["Ann Lee"]


def test_a_pasted_list_is_named_in_its_readers_language():
    (note,) = read_class_list(b"Ann Lee\nBob Ray\n").notes
    assert note.text("sk").startswith("Zoznam nemá záhlavie")

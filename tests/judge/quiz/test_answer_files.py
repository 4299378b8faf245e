"""Whose a sheet or a terminal's paper is, and files that repeat a quiz."""

import pytest

from cards.exports import write_csv
from judge import BadInputError
from judge.quiz.papers import as_answers
from judge.quiz.reports.exports import typed_rows
from judge.quiz.results import Terms
from tests.judge.quiz.test_teacher import by_command, forms, kept, newest, sit  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def mark(teacher, gradebook, forms, tmp_path):
    def mark(content):
        file = tmp_path / "answers.csv"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        results = teacher.mark(gradebook, forms[:1], [file], Terms(), None)
        marking = results.mark()
        results.record(results.compare(marking))
        return marking

    return mark


@pytest.fixture
def namesakes(teacher):
    for class_name in ("4.A", "4.B"):
        teacher.register.add_pupils(class_name, ["Ján Novák"])
    return teacher.register.rename_class("4.A", "4.B", merge=True).pupils


def test_sheets_with_only_a_shared_name_wait_and_stay_with_whom_the_teacher_says(
    teacher, gradebook, mark, namesakes
):
    sheets = "pupil,card,word\nJán Novák,1,one\nJán Novák,2,two\nJán Novák,1,three\nJán Novák,2,-"
    for _ in range(2):
        assert "Ján Novák (4.A), Ján Novák (4.B)" in mark(sheets).notes[0]
        assert kept(gradebook) == [(1, "Ján Novák (?)", 2), (1, "Ján Novák (?2)", 1)]
    assert not any(result.matched for result in gradebook.results())
    waiting = gradebook.school_class().named("Ján Novák (?)")
    teacher.register.rename_pupil(waiting.id, "Ján Novák (4.B)", merge=True)
    mark(sheets)
    assert kept(gradebook) == [(1, "Ján Novák (4.B)", 2), (1, "Ján Novák (?2)", 1)]


@pytest.mark.parametrize("who", ["Ján Novák (4.A),", "Ján Novák,4. a", "{code},"])
def test_a_tag_a_class_or_a_code_says_which_namesake_it_is(gradebook, mark, namesakes, who):
    mark(f"pupil,class,card,word\n{who.format(code=namesakes[0].code)},1,one")
    assert [result.pupil_id for result in gradebook.results()] == [namesakes[0].id]


def test_a_name_before_a_comma_is_the_listed_pupils_own(teacher, gradebook, mark):
    (ema,) = teacher.register.add_pupils("4.B", ["Ema Malá"]).pupils
    marking = mark('pupil,card,word\n"Malá, Ema",1,one\nEma Malá,2,two\nMalá,1,three')
    assert [note.startswith("“Malá”") for note in marking.notes] == [True]
    assert kept(gradebook) == [(1, "Ema Malá", 2), (1, "Malá", 1)]
    assert gradebook.school_class().called("Malá, Ema") == [ema]


def test_a_terminal_asks_which_namesake_and_a_name_does_not_open_a_codes_paper(
    teacher, gradebook, forms, namesakes
):
    with pytest.raises(BadInputError, match=r"say which: Ján Novák \(4.A\)"):
        sit(gradebook, forms[0], "Ján Novák")
    sit(gradebook, forms[0], namesakes[0].code, "one")
    sit(gradebook, forms[0], namesakes[0].name, "two", again=True)
    sit(gradebook, forms[0], namesakes[0].name, "three")
    sit(gradebook, forms[0], namesakes[0].code.lower(), "four", "five")
    by_command(teacher, gradebook, forms[:1])
    assert kept(gradebook) == [(1, "Ján Novák (4.A)", 3), (1, "Ján Novák (?)", 2)]


def test_an_export_that_is_marked_before_its_quiz_is_that_quiz(teacher, gradebook, forms, mark):
    sit(gradebook, forms[0], "Ann", "one")
    (taken,) = teacher.taken_on(gradebook, forms)
    mark(write_csv(typed_rows(as_answers(forms, taken.papers).answers)))
    sit(gradebook, forms[0], "Ann", "two")
    sit(gradebook, forms[0], "Bob", "one")
    newest(teacher).close()
    assert kept(gradebook) == [(1, "Ann", 2), (1, "Bob", 1)]
    mark("pupil,card,word\nAnn,1,other")
    assert kept(gradebook)[2:] == [(2, "Ann", 1)]

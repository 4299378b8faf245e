import io

import pytest
from openpyxl import load_workbook

from judge.errors import NotFoundError
from judge.quiz.grading import Grading
from judge.quiz.lesson import Lesson
from judge.quiz.teacher import Order


def lesson_on(teacher, tasks):
    quiz, _ = teacher.create(tasks, deck=None, name="", class_name="4.B", grading=Grading())
    return Lesson(teacher, quiz)


def test_words_for_a_letter_reach_their_tasks_and_a_closed_quizs_results(teacher, gradebook, form):
    gradebook.keep_forms([form])
    lesson = lesson_on(teacher, form.code)
    lesson.close()
    rows = "pupil,card,letter,word\nEma,safari,Z,zebra\nEma,farmyard,C,cow calf\nJán,1,C,-"
    assert lesson.type_in(rows.encode(), "en").papers == 2
    assert [each.written for each in lesson.progress().pupils] == [[2, 1], [1, 0]]
    assert [(each.pupil, each.measures["answers"]) for each in gradebook.results()] == [
        ("Ema", 3),
        ("Ján", 0),
    ]


def test_namesakes_keep_their_own_sheets_in_a_naming_quiz_with_hints(teacher, gradebook):
    teacher.register.add_pupils("4.B", ["Ján Novák", "Ján Novák"])
    lesson = lesson_on(teacher, Order("naming", "en", unit="fruit", cards=2, hints=True))
    (form,) = gradebook.forms()
    book = load_workbook(io.BytesIO(lesson.sheet(f"{form.code}.xlsx", "sk")))
    for row, word in enumerate([*(task.card for task in form.tasks), form.tasks[0].card], 3):
        book.active.cell(row, 5, word)
    book.save(content := io.BytesIO())
    for _again in range(2):
        lesson.type_in(content.getvalue(), "sk")
    assert sorted(each.valid for each in lesson.marks("en").pupils) == [1, 2]
    assert all(each.matched for each in lesson.progress().pupils)
    with pytest.raises(NotFoundError):
        lesson.sheet(f"{form.code}.json", "sk")

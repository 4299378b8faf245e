"""One teacher: what is written at a terminal and in a browser is one quiz, and is marked by either."""

import json
from dataclasses import replace
from functools import partial

import pytest

from judge import BadInputError, NotFoundError
from judge.quiz.grading import Grading
from judge.quiz.kinds import KINDS
from judge.quiz.kinds.naming import Naming
from judge.quiz.lesson import Lesson
from judge.quiz.open_tasks import OpenTasks
from judge.quiz.papers import Edit
from judge.quiz.pupil import Device, Seat
from judge.quiz.results import Terms
from judge.quiz.teacher import Order


@pytest.fixture
def forms(teacher):
    return teacher.compose(Order("letters", "en", seed=1, cards=2, forms=2, time_limit=60))[0]


def sit(gradebook, form, name, *words, **options):
    seat = Seat(gradebook, form, form.deck, name, **options)
    seat.begin()
    seat.edit([Edit(0, word) for word in words])
    return seat


def by_command(teacher, gradebook, forms, **terms):
    results = teacher.mark(gradebook, forms, [], Terms(**terms), None)
    marking = results.mark()
    comparison = results.compare(marking)
    results.record(comparison)
    return results.report(marking, comparison)


def newest(teacher):
    return Lesson(teacher, teacher.quizzes()[0].id)


def kept(gradebook):
    return [(each.sitting.order, each.pupil, each.measures["valid"]) for each in gradebook.results()]


def test_a_terminal_and_a_phone_write_in_one_quiz_which_is_one_result_whoever_marks(
    teacher, gradebook, forms
):
    teacher.register.add_pupils("4.B", ["Ema Malá", "Ján Novák"])
    sit(gradebook, forms[0], "Jan", "one", "two")
    lesson = newest(teacher)
    quiz, link = lesson.renew_link()
    phone = partial(Device, teacher.database, teacher.find_deck, quiz)
    with pytest.raises(BadInputError, match="begun under that name"):
        phone(link).join("jan", "", None, wait=False)
    phone(phone(link).join("Ema", "", None, wait=False).token).edit([Edit(1, "three")])
    sit(gradebook, forms[0], "Ema Malá", "four")
    by_command(teacher, gradebook, forms[:1], name="May", grading={"out_of": 2}, files=["/report.html"])
    progress = lesson.close()
    assert (progress.quiz.name, progress.grading) == ("May", Grading(out_of=2))
    assert kept(gradebook) == [(1, "Ema Malá", 2), (1, "Ján Novák", 2)]
    assert gradebook.results()[0].files == ["/report.html"]
    assert by_command(teacher, gradebook, forms[:1])["pupils"][0]["grade"]["percent"] == 100


def test_starting_afresh_replaces_a_paper_only_until_it_is_marked(teacher, gradebook, forms):
    sit(gradebook, forms[0], "Ann", "one", "two").hand_in()
    with pytest.raises(BadInputError, match="--again"):
        sit(gradebook, forms[0], "ann")
    sit(gradebook, forms[0], "Ann", "one", again=True)
    by_command(teacher, gradebook, forms[:1])
    sit(gradebook, forms[0], "Bob", "one")
    by_command(teacher, gradebook, forms[:1])
    assert kept(gradebook) == [(1, "Ann", 1), (1, "Bob", 1)]
    sit(gradebook, forms[0], "Ann", "one", "two", "three", again=True)
    assert by_command(teacher, gradebook, forms[:1])["pupils"][0]["change"]["measures"]["valid"] == 2
    assert kept(gradebook) == [(1, "Ann", 1), (1, "Bob", 1), (2, "Ann", 3)]


def test_parallel_forms_are_marked_together_unless_a_pupil_had_both(teacher, gradebook, forms):
    sit(gradebook, forms[0], "Ann", "one")
    sit(gradebook, forms[1], "Bob", "one", "two")
    assert [pupil["name"] for pupil in by_command(teacher, gradebook, forms)["pupils"]] == ["Ann", "Bob"]
    newest(teacher).close()
    assert kept(gradebook) == [(1, "Ann", 1), (2, "Bob", 2)]
    sit(gradebook, forms[1], "Ann", "one")
    with pytest.raises(BadInputError, match="one form at a time"):
        by_command(teacher, gradebook, forms)


def test_a_seat_follows_the_clock_and_the_teacher(teacher, gradebook, forms, monkeypatch):
    now = [1000]
    monkeypatch.setattr("judge.quiz.lesson.time.time", lambda: now[0])
    seat = sit(gradebook, forms[0], "Ann", "one", clock=lambda: now[0])
    now[0] += 70
    seat.edit([Edit(1, "late")])
    assert (seat.status, seat.paper.words) == ("time_up", (("one",), ()))
    assert "too late" in by_command(teacher, gradebook, forms[:1])["notes"][0]
    lesson = newest(teacher)
    lesson.give_time(None, 30)
    assert (seat.status, seat.seconds_left) == ("writing", 30)
    lesson.close()
    seat.edit([Edit(0, "two")])
    assert (seat.status, [edit.word for edit in seat.paper.late]) == ("closed", ["late", "two"])
    lesson.delete(results=True)
    with pytest.raises(NotFoundError):
        seat.hand_in()


def test_a_pupil_who_is_deleted_while_the_class_is_marked_does_not_come_back(teacher, gradebook, forms):
    sit(gradebook, forms[0], "Ann", "one")
    results = teacher.mark(gradebook, forms[:1], [], Terms(), None)
    comparison = results.compare(results.mark())
    teacher.register.delete_pupils([each.id for each in teacher.register.entries()])
    with pytest.raises(BadInputError, match="mark it again"):
        results.record(comparison)
    assert teacher.register.entries() == []


@pytest.mark.parametrize(
    ("kind", "options"),
    [("naming", {"words": 2}), ("letters", {"hints": True}), ("naming", {"unit": "fruit", "deck": "own"})],
)
def test_an_option_that_does_not_fit_is_refused(kind, options):
    with pytest.raises(BadInputError, match="leave"):
        Order(kind, **options)


def test_another_kind_needs_only_its_object(teacher, gradebook, monkeypatch):
    class Backwards(Naming):
        name = "backwards"

        def find(self, judge, marker, asked, progress):
            turned = [each._replace(text=each.text[::-1]) for each in asked]
            found = super().find(judge, marker, turned, progress)
            return {
                one: replace(found[other], text=one.text) for one, other in zip(asked, turned, strict=True)
            }

    monkeypatch.setitem(KINDS, "backwards", Backwards())
    (form,), _ = teacher.compose(Order("backwards", "en", unit="fruit", cards=3))
    sit(gradebook, form, "Ann", form.tasks[0].card[::-1])
    lesson = newest(teacher)
    assert lesson.close().quiz.kind == "backwards"
    assert json.loads(lesson.file("report.json", None))["pupils"][0]["measures"]["valid"] == 1
    assert b"Ann" in lesson.file("report.html", "sk")
    follow_ups = [Lesson(teacher, quiz).progress().quiz for quiz, _ in (lesson.repeat(), lesson.practise())]
    assert [(quiz.kind, quiz.cards) for quiz in follow_ups] == [("backwards", 3), ("backwards", 2)]


def test_the_words_that_an_open_level_test_adds_to_a_paper_are_kept_from_practice(teacher, gradebook):
    order = Order("level_naming", "en", seed=1)
    quiz, link = teacher.create(order, deck=None, name="", class_name="4.B", grading=Grading())
    phone = partial(Device, teacher.database, teacher.find_deck, quiz)
    ema = phone(phone(link).join("Ema", "", None, wait=False).token)
    ema.edit([Edit(0, "xxx")])
    held, paper = ema.read()
    assert paper.tasks[-1] not in held.forms[0].tasks
    with gradebook.reading() as records:
        assert OpenTasks(records).asks(paper.tasks[-1])

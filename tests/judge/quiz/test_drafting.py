"""Any list makes a unit."""

import io
from dataclasses import replace

import pytest
from pypdf import PdfReader

from cards import builtin_deck
from judge import BadInputError
from judge.errors import JudgeUnavailableError
from judge.messages import Message
from judge.quiz.drafting import draft_unit
from judge.quiz.grading import Grading
from judge.quiz.marking import mark
from judge.quiz.results import Terms
from judge.quiz.sheets.answers import Answer, AnswerSet
from judge.quiz.sheets.printing import quiz_pdf
from judge.quiz.teacher import Order, Teacher


def no_judge():
    raise AssertionError("the bank needs no judge")


def drafted(text, judge=no_judge):
    """Each word's picture and usual translation."""
    words = draft_unit(text, None, judge).words
    return {word.targets["en"][0]: (word.art, word.targets.get("sk", ("",))[0]) for word in words}


@pytest.fixture
def own(gradebook, real_judge):
    return Teacher(gradebook.database, gradebook.owner, lambda *_: builtin_deck(), lambda: real_judge)


def quiz_of(teacher, text, language="en"):
    unit = teacher.units.add("Test", draft_unit(text, "en", teacher.judge).words, replacing=True)
    (form,), notes = teacher.compose(Order("naming", language, unit=unit.id, seed=1))
    return form, notes


def test_a_word_gets_only_a_picture_of_its_sense():
    assert drafted("table, tired, board, under, apples") == {
        "table": ("", "stôl"),
        "tired": ("", "unavený"),
        "board": ("", "tabuľa"),
        "under": ("", "pod"),
        "apples": ("1F34E", "jablko"),
    }


def test_a_translation_a_note_or_the_company_tells_the_sense(real_judge):
    assert drafted("bat")["bat"] == ("1F987", "netopier")
    assert drafted("bat - pálka", lambda: real_judge)["bat"] == ("", "pálka")
    assert drafted("cook (n.)")["cook"][1] == "kuchár"
    assert drafted("cook (v.)")["cook"][1] == "variť"
    assert drafted("pear, orange, lemon")["orange"][1] == "pomaranč"
    assert drafted("red, orange, blue")["orange"][1] == "oranžový"


def test_a_picture_that_fits_two_words_asks_for_neither():
    assert [art for art, _ in drafted("sofa, couch").values()] == ["", ""]


def test_diacritics_that_the_teacher_left_out_are_restored():
    assert drafted("giraffe - zirafa")["giraffe"] == ("1F992", "žirafa")


def test_beyond_the_bank_the_judge_checks_the_picture(real_judge):
    assert drafted("baby bottle", lambda: real_judge)["baby bottle"] == ("1F37C", "dojčenská fľaša")
    assert drafted("baby bottle - fľaštička na lieky", lambda: real_judge)["baby bottle"] == (
        "",
        "fľaštička na lieky",
    )
    assert drafted("cracker", lambda: real_judge)["cracker"][0] == ""
    assert drafted("pancreas", lambda: real_judge)["pancreas"] == ("", "pankreas")


def test_without_the_judge_the_word_is_asked_by_translation_and_the_teacher_is_told():
    def missing():
        raise JudgeUnavailableError(Message("errors.newer_release"))

    draft = draft_unit("baby bottle", None, missing)
    assert (draft.words[0].art, [note.key for note in draft.notes]) == ("", ["units.unchecked"])


def test_a_word_with_no_picture_is_asked_by_its_translation(own, real_judge):
    form, notes = quiz_of(own, "kitchen, have breakfast, sofa, big - veľký, large - veľký, Monday")
    assert notes == []
    assert {task.card: task.clue for task in form.tasks} == {
        "kitchen": "kuchyňa",
        "have breakfast": "raňajkovať",
        "sofa": "",
        "big": "veľký (b…)",
        "large": "veľký (l…)",
        "monday": "pondelok",
    }
    paper = PdfReader(io.BytesIO(quiz_pdf(form, builtin_deck(), "sk"))).pages[0].extract_text()
    assert "kuchyňa" in paper and "prelož" in paper and "kitchen" not in paper
    pairs = [("kitchen", "kičn"), ("have breakfast", "had breakfast"), ("big", "veľký"), ("monday", "dog")]
    rows = [Answer(row, "Ema", card, "", word) for row, (card, word) in enumerate(pairs)]
    marks = mark(real_judge, Terms().marker(builtin_deck(), [form], Grading()), AnswerSet(rows)).marks
    assert [each.verdict.code for each in marks] == ["misspelt", "right", "other_language", "wrong"]


def test_the_same_unit_can_be_asked_the_other_way_round(own):
    form, _ = quiz_of(own, "Monday, big - veľký, large - veľký", "sk")
    assert {task.card: task.clue for task in form.tasks} == {
        "pondelok": "Monday",
        "veľký": "big",
        "veľký-2": "large",
    }


@pytest.mark.parametrize(
    ("language", "clues"),
    [
        ("en", {"hotel": "h_t_l", "april": "A_r_l", "festival": "sviatok"}),
        ("sk", {"hotel": "h_t_l", "apríl": "a_r_l", "festival": "f_s_i_al"}),
    ],
)
def test_no_clue_spells_its_own_answer(own, language, clues):
    form, _ = quiz_of(own, "hotel, April, festival", language)
    assert {task.card: task.clue for task in form.tasks} == clues
    paper = PdfReader(io.BytesIO(quiz_pdf(form, builtin_deck(), "sk"))).pages[0].extract_text()
    assert "h_t_l" in paper and "chýbajú" in paper


def test_words_are_shown_as_they_are_written_and_saved_alike(own):
    text = "monday, t-shirt, how are you, it - ono, IT - informatika, dog"
    unit = own.units.add("Test", draft_unit(text, "en", no_judge).words)
    shown = unit.written()
    written = ["Monday", "T-shirt", "How are you?", "it", "IT", "dog"]
    assert [word.targets["en"][0] for word in shown.words] == written
    assert own.units.save(shown) == unit
    (form,), _ = own.compose(Order("naming", "en", unit=unit.id, seed=1))
    assert {form.kind.label(task, "en", "sk") for task in form.tasks} == set(written)


def test_a_name_keeps_the_teachers_capitals(own):
    draft = draft_unit("London - Londýn, Big Ben - Big Ben, Turkey - Turecko, Dog", "en", no_judge)
    unit = own.units.add("Places", draft.words)
    assert own.units.save(unit.written()) == unit
    (form,), _ = own.compose(Order("naming", "en", unit=unit.id, seed=1))
    shown = {form.kind.label(task, "en", "sk"): task.clue for task in form.tasks}
    assert shown == {"London": "Londýn", "Big Ben": "B_g B_n", "Turkey": "Turecko", "dog": ""}
    written = {"london": "london", "big ben": "BIG BEN", "turkey": "turky"}
    answers = AnswerSet([Answer(2, "Ema", card, "", word) for card, word in written.items()])
    marks = mark(None, Terms().marker(own.pictures([form]), [form], Grading()), answers).marks
    assert [each.verdict.code for each in marks] == ["right", "right", "misspelt"]
    assert "Turkey" in marks[2].verdict.reason


def test_a_word_with_no_translation_is_kept_but_not_asked(own):
    form, (note,) = quiz_of(own, "kitchen, blorf")
    assert ([task.card for task in form.tasks], len(own.units.all()[0].words)) == (["kitchen"], 2)
    assert "blorf" in str(note)
    with pytest.raises(BadInputError, match="add the translations"):
        quiz_of(own, "blorf")


def test_a_symbol_that_this_computer_lacks_gives_way_to_the_translation(own):
    form, _ = quiz_of(own, "sofa")
    moved = replace(form.tasks[0], art="mulberry-sofa")
    assert moved.picture_in(builtin_deck()).image(32).getcolors(1) is None
    word = replace(own.units.all()[0].words[0], art="mulberry-sofa")
    assert own.units.add("Moved", [word]).tasks("en", None)[0].clue == "pohovka"
    assert own.units.add("Bare", [replace(word, targets={"en": ("sofa",)})]).not_asked("en") == ["sofa"]

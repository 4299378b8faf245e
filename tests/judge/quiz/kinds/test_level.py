import io
import json
import random
from dataclasses import asdict, replace
from statistics import fmean

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader

from cards import builtin_deck
from judge import Question, documents
from judge.errors import BadInputError, RefusedError
from judge.language import LANGUAGES
from judge.quiz import symbols
from judge.quiz.art import art_card
from judge.quiz.bank import entries, entry
from judge.quiz.forms import Form
from judge.quiz.grading import Grading
from judge.quiz.lesson import Lesson
from judge.quiz.level.choices import wrong_pictures
from judge.quiz.level.picking import words_to_ask
from judge.quiz.level.scale import NOT_FOR_CHILDREN, next_words
from judge.quiz.level.scale import words_known as on_the_scale
from judge.quiz.papers import Edit
from judge.quiz.pupil import Device
from judge.quiz.teacher import Order, Teacher
from tests.judge.quiz.level.pupils import answer, entry_of, right_answer, words_known
from tests.judge.service.classes import ClassFake

MODES = pytest.mark.parametrize("kind", ["level", "level_naming"])


class School:
    """No verdict of a level test asks the judge, so it is a fake."""

    def __init__(self, gradebook):
        self.gradebook = gradebook
        self.teacher = Teacher(gradebook.database, gradebook.owner, lambda *_: builtin_deck(), ClassFake)
        self.seeds = iter(range(100))

    def open(self, kind="level", language="en", class_name="4.B", **options):
        order = Order(kind, language, seed=next(self.seeds), **options)
        self.id, self.token = self.teacher.create(
            order, deck=None, name="", class_name=class_name, grading=Grading()
        )
        return Lesson(self.teacher, self.id)

    def join(self, name="", code=""):
        # The start of a paper seeds its choice of words.
        door = Device(self.teacher.database, self.teacher.find_deck, self.id, self.token, lambda: len(name))
        return replace(door, token=door.join(name, code, None, wait=False).token)

    def sit(self, name, age, count=None, reply=answer):
        phone = self.join(name)
        quiz, _ = phone.read()
        for _ in range(count or quiz.recipe.tasks):
            place = phone.paper().next[0] - 1
            phone.edit([Edit(place, reply(phone.read()[1].tasks[place], quiz.recipe.language, age))])
        return phone


@pytest.fixture
def school(gradebook):
    return School(gradebook)


def about(words):
    """Within the usual interval. How often that holds is tested on the model alone."""
    return pytest.approx(words, abs=0.15 * len(entries()))


def asked(phone):
    quiz, paper = phone.read()
    return [task for task, _ in paper.asked(quiz.forms[0])]


@MODES
@pytest.mark.parametrize("language", LANGUAGES)
def test_each_pupil_gets_their_own_words_and_a_level_but_no_grade(school, kind, language):
    lesson = school.open(kind, language)
    phones = {age: school.sit(name, age) for name, age in (("Ema", 4), ("Ján", 8))}
    lesson.close()
    for (age, phone), score in zip(phones.items(), lesson.marks("en").pupils, strict=True):
        assert fmean(entry_of(task, language).ages[language] for task in asked(phone)) == pytest.approx(
            age, rel=0.25
        )
        assert score.level.value == about(words_known(language, age))
        assert (score.level.out_of, score.grade.grade, score.grade.percent) == (len(entries()), None, None)
    assert [len(each.written) for each in lesson.progress().pupils] == [len(asked(phone))] * 2
    assert "Ema" in lesson.file("report.html", language).decode()
    assert lesson.file("report.xlsx", language)


@MODES
def test_a_phone_is_told_no_answer_and_cannot_take_one_back(school, kind):
    school.open(kind)
    phone = school.sit("Ema", 5, count=3)
    tasks = phone.read()[1].tasks
    shown = phone.paper()
    assert [(each.card, each.title) for each in shown.tasks] == [(str(n + 1), {}) for n in range(len(tasks))]
    assert [each.caption for each in shown.tasks] == [task.card if task.choices else "" for task in tasks]
    assert not any(task.art in json.dumps(asdict(shown)["tasks"]) for task in tasks)
    first = shown.tasks[0].words
    after = phone.edit([Edit(0, first[0], remove=True), Edit(0, "other")]).paper
    assert (after.tasks[0].words, after.next) == (first, shown.next)


def test_a_phone_can_finish_on_what_it_was_first_given(school):
    lesson = school.open()
    phone = school.join("Ema")
    tasks = phone.read()[1].tasks
    edits = [Edit(n - 1, answer(tasks[n - 1], "en", 5), id=str(n)) for n in phone.paper().next]
    for _retry in range(2):
        assert phone.edit(edits).paper.late == 0
    (score,) = lesson.marks("en").pupils
    assert score.answers == 40
    assert score.level.value == about(words_known("en", 5))


def test_no_more_answers_count_than_the_test_is_long(school):
    lesson = school.open(cards=10)
    phone = school.sit("Ema", 5, count=11)
    assert (lesson.marks("en").pupils[0].answers, phone.paper().late) == (10, 1)


def test_a_few_answers_give_no_level_and_none_an_absence(school):
    lesson = school.open()
    school.sit("Ema", 5, count=3)
    school.join("Ján")
    lesson.close()
    marks = lesson.marks("en")
    assert ([each.level for each in marks.pupils], marks.absent, marks.next_words) == ([None], ["Ján"], [])
    assert lesson.file("report.html", "sk")


def test_a_retest_asks_other_words_and_finds_only_real_growth(school, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda _: 1)
    lesson = school.open()
    before = [asked(school.sit(name, 4)) for name in ("Ema", "Ján")]
    lesson.close()
    school.id, school.token = lesson.repeat()
    after = [asked(school.sit(name, age)) for name, age in (("Ema", 4), ("Ján", 7))]
    for first, second in zip(before, after, strict=True):
        assert not {task.card for task in first} & {task.card for task in second}
    marks = Lesson(school.teacher, school.id).marks("en")
    assert [each.change.direction for each in marks.pupils] == ["unclear", "up"]


def test_two_papers_of_one_pupil_are_joined(school):
    school.teacher.register.add_pupils("4.B", ["Ema Malá"])
    (ema,) = school.gradebook.school_class().pupils
    lesson = school.open()
    by_name = school.sit("Ema Malá", 5, count=12)
    words = {task.card for task in asked(by_name)}
    paper = by_name.read()[1].id
    by_code = school.join(code=ema.code)
    lesson.match(paper, ema.id, None, join=True)
    assert {task.card for task in asked(by_code)} == words
    assert len(by_code.paper().next) >= 40 - 12
    assert lesson.marks("en").pupils[0].level


def test_the_schools_answers_refine_a_word_and_move_no_result(school):
    lesson = school.open()
    form = school.join("Nobody").read()[0].forms[0]
    # Every child here knows one word that is labelled as hard.
    hard = form.tasks[-8]
    rows = [
        f"Pupil {n},{task.card},{right_answer(task) if task is hard else answer(task, 'en', 4 + n % 3)}"
        for n in range(24)
        for task in form.tasks
    ]
    lesson.type_in("\n".join(["pupil,card,word", *rows]).encode(), "en")
    lesson.close()
    levels = [each.level for each in lesson.marks("en").pupils]

    school.open(class_name="5.A")
    difficulty, doubt = school.join("Ema").read()[0].forms[0].refined[hard.card]
    assert difficulty < hard.item[0] - 2
    assert doubt < hard.item[1]
    lesson.close()
    assert [each.level for each in lesson.marks("en").pupils] == levels
    assert [each.under({}).score.level for each in school.gradebook.results()] == levels


def test_on_paper_it_is_printed_typed_in_and_corrected(school):
    school.teacher.register.add_pupils("4.B", ["Ema Malá", "Ján Novák"])
    lesson = school.open(language="sk")
    (form,) = school.gradebook.forms()
    pages = PdfReader(io.BytesIO(lesson.sheet(f"{form.code}.pdf", "sk"))).pages
    assert len(pages) == 2
    assert f"40. {form.tasks[39].card}" in pages[1].extract_text()
    assert documents.read(documents.write(form), Form) == form

    def typed(*letters):
        book = load_workbook(io.BytesIO(lesson.sheet(f"{form.code}.xlsx", "sk")))
        for row, letter in enumerate(letters, 3):
            book.active.cell(row, 5, letter)
        book.save(content := io.BytesIO())
        return content.getvalue()

    letters = [answer(task, "sk", 5).lower() for task in form.tasks]
    with pytest.raises(BadInputError, match=r"\(4\) “x” is no picture's letter"):
        lesson.type_in(typed("a", "x"), "en")
    assert lesson.progress().pupils == []
    assert lesson.type_in(typed(1, 2), "en").papers == 1
    assert lesson.type_in(typed(*letters), "en").papers == 1
    (score,) = lesson.marks("en").pupils
    assert (score.name, score.answers) == ("Ema Malá", 40)
    assert score.level.low <= words_known("sk", 5) <= score.level.high


def test_a_typed_sheet_never_replaces_what_a_phone_wrote(school):
    lesson = school.open()
    school.sit("Ema", 5, count=3)
    for _again in range(2):
        lesson.type_in(b"pupil,card,word\nEma,1,A", "en")
    assert {each.matched: sum(each.written) for each in lesson.progress().pupils} == {True: 3, False: 1}
    assert len(lesson.progress().pupils) == 2


def test_a_pupil_who_sat_on_a_phone_is_not_absent_from_the_typed_sheet(school):
    school.teacher.register.add_pupils("4.B", ["Ema Malá", "Ján Novák", "Ola Veľká"])
    lesson = school.open()
    school.sit("Ema Malá", 5, count=3)
    rows = "pupil,card,word\nEma Malá,1,\nJán Novák,1,A"
    assert lesson.type_in(rows.encode(), "en").notes == []
    assert lesson.type_in(f"{rows}\nOla Veľká,1,".encode(), "en").notes == [
        "One pupil with no answers was left out as absent."
    ]


def test_spelling_is_not_tested_and_a_teachers_decision_counts(school):
    lesson = school.open("level_naming")
    school.sit("Ema", 6)
    school.sit("Ján", 6, reply=lambda task, *who: (word := answer(task, *who)) + word[-1] * (len(word) > 6))
    (task, *_) = asked(school.sit("Ola", 6, reply=lambda *_: "qqq"))
    lesson.close()
    ema, jan, ola = lesson.marks("en").pupils
    assert jan.known > jan.valid
    assert ema.level.low < jan.level.value < ema.level.high
    assert lesson.decide(task.card, "qqq", "en", accept=True).pupils[2].level.value > ola.level.value


def test_next_words_lie_just_ahead_and_make_a_unit_and_a_parent_reads_the_cefr_shares(school):
    lesson = school.open()
    school.sit("Ema", 5)
    lesson.close()
    (result,) = school.gradebook.results()
    kind = school.gradebook.forms()[0].kind
    words = kind.next_words([result])
    assert len(words) == 12
    assert all(4.5 <= each.ages["en"] <= 6 for each in words)
    assert not any(result.measures["right"].get(each.written["en"]) for each in words)
    unit = lesson.next_unit()
    assert [each.targets["en"][0] for each in unit.words] == [each.answers["en"][0] for each in words]
    assert school.teacher.next_unit(result.pupil_id) == lesson.next_unit() == unit
    assert unit.title["en"].startswith("Next words 1 (")
    assert not any(each.written["en"] in unit.title["sk"].split() for each in words)
    assert school.teacher.compose(Order("naming", "en", unit=unit.id))[0][0].recipe.tasks == 12
    shares = kind.remarks(result)[0].values
    assert shares["A1"] > shares["A2"] > shares["B1"]


def test_its_words_are_never_practised_and_odd_orders_are_refused(school):
    lesson = school.open()
    school.sit("Ema", 5, count=10)
    lesson.close()
    for practise in (lesson.practise, lambda: lesson.configure(None, True)):
        with pytest.raises(RefusedError, match="not practised"):
            practise()
    for options in ({"cards": 9}, {"deck": "mine"}, {"hints": True}, {"kind": "level_naming", "voice": True}):
        with pytest.raises(BadInputError):
            school.open(**options)


def test_wrong_pictures_are_up_to_date_with_the_bank():
    """If not, run tools/build_wrong_pictures.py."""
    pictured = {(each.id, each.emoji or each.symbol) for each in entries() if each.emoji or each.symbol}
    pictures = {picture for _, picture in pictured}
    assert wrong_pictures().keys() <= pictured
    assert len(wrong_pictures()) > 0.9 * len(pictured)
    for (_, right), wrong in wrong_pictures().items():
        assert len({right, *wrong} & pictures) == 4
        assert len({code.startswith("mulberry") for code in (right, *wrong)}) == 1


def test_a_word_that_a_learner_knows_from_slovak_is_not_asked_in_english():
    english, slovak = ({each.text for each in words_to_ask(bool, code, {})} for code in ("en", "sk"))
    assert english & {"saxophone", "minaret", "kimono", "tiger", "dog", "harp"} == {"dog", "harp"}
    assert {"saxofón", "minaret", "tiger"} <= slovak


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_unfit_for_children_is_asked_shown_or_proposed(language):
    unfit = set(map(entry, NOT_FOR_CHILDREN))
    shown = {code for wrong in wrong_pictures().values() for code in wrong}
    shown |= {each.art for each in words_to_ask(bool, language, {})}
    assert not shown & {each.emoji for each in unfit}
    missed = {(each.written[language], each.emoji): 0.0 for each in unfit}
    assert not unfit & set(next_words(language, [(14.0, missed)]))


def test_the_judge_refuses_a_word_for_its_wrong_pictures(real_judge):
    with_emoji = sorted(key for key in wrong_pictures() if entry(key[0]).emoji)
    for word, right in random.Random(0).sample(with_emoji, 3):
        questions = [
            Question(art_card(code), entry(word).answers[language][0], language, exact_spelling=True)
            for code in wrong_pictures()[word, right]
            for language in LANGUAGES
        ]
        assert {each.verdict for each in real_judge.judge_batch(questions)} == {"reject"}


def test_the_scale_stays_where_it_is():
    """Stored results are abilities, so a new word or age in the bank changes the figures that they show."""
    figures = {code: [round(on_the_scale(code, ability)) for ability in (-4, 0, 4)] for code in ("en", "sk")}
    assert figures == {"en": [519, 1606, 2419], "sk": [503, 1593, 2426]}


def test_results_stand_when_the_symbols_are_gone(school, monkeypatch):
    every = frozenset(each.symbol for each in entries() if each.symbol)
    with monkeypatch.context() as installed:
        installed.setattr(symbols, "codes", lambda: every)
        lesson = school.open()
        assert any(task.art in every for task in asked(school.sit("Ema", 5)))
        (before,) = lesson.marks("en").pupils
    lesson.close()
    assert lesson.marks("en").pupils == [before]
    assert before.level.out_of == len(entries())

import csv
import datetime
import io
import json
import re
from dataclasses import replace

import openpyxl
import pytest

from judge import NotFoundError
from judge.quiz.gradebook import Comparison, Gradebook
from judge.quiz.history import Sitting
from judge.quiz.pupil import Seat
from judge.quiz.register import Register
from judge.quiz.reports.exports import report_files
from judge.quiz.reports.measures import MEASURES, links_in
from judge.quiz.reports.report import build_report, results_of
from judge.quiz.results import Results, Terms
from judge.quiz.sheets.answers import read_answers
from judge.quiz.sheets.printing import quiz_pdf

FIRST = "Ann,farmyard,C,cow\nAnn,safari,Z,\nBob,farmyard,C,cow\nBob,safari,Z,zebra"
SECOND = "Ann,farmyard,C,cloud\nAnn,safari,Z,zebra\nBob,farmyard,C,computer\nBob,safari,Z,-"
LONG = "\n".join(f"{name},farmyard,{w[0]},{w}" for name in ("Ann", "Bob") for w in ("cow", "pig", "barn"))


def reported(judge, marking, class_name="", name=""):
    linked = links_in(judge, marking)
    results = results_of(marking, linked, Sitting("", name, "2020-01-01", 0, marking.marker.language))
    return build_report(marking, linked, Comparison(results), class_name)


@pytest.fixture
def report(real_judge, deck, gradebook):
    def report(rows, book=gradebook, sources=(), **terms):
        answers = read_answers([f"pupil,card,letter,word\n{rows}".encode()])
        results = Results(book, lambda: real_judge, deck, [], answers, Terms("en", **terms), sources=sources)
        marking = results.mark()
        comparison = results.compare(marking)
        results.record(comparison)
        return results.report(marking, comparison)

    return report


def changes(report):
    return [pupil["change"] and pupil["change"]["measures"]["valid"] for pupil in report["pupils"]]


def quizzes(gradebook):
    return {pupil.name: pupil.results for pupil in Register(gradebook.database).entries()}


def test_change_is_against_the_quiz_before_however_often_either_is_marked(report, gradebook):
    assert changes(report(FIRST)) == changes(report(FIRST)) == [None, None]
    assert changes(report(SECOND)) == changes(report(SECOND)) == [1, -2]
    assert changes(report(FIRST, name="Renamed")) == [None, None]
    change = report(SECOND)["pupils"][0]["change"]
    assert change["comparable"] and change["since"]["name"] == "Renamed"
    assert not report(LONG)["pupils"][0]["change"]["comparable"]
    assert quizzes(gradebook) == {"Ann": 3, "Bob": 3}


def test_a_date_puts_a_quiz_in_its_place(report):
    report(SECOND)
    assert changes(report(FIRST, date=datetime.date(2020, 1, 1))) == [None, None]
    assert changes(report(SECOND)) == [1, -2]


def test_a_corrected_file_is_the_same_quiz_unless_it_is_named_anew(report, gradebook):
    mended, file = LONG.replace("pig", "pigs", 1), ["4b.csv"]
    report(LONG, sources=file)
    assert report(mended + "\nCyril,safari,Z,zebra", sources=file)["marked_before"]
    assert report(mended.replace("Bob", "Robert"), sources=["copy.csv"])["marked_before"]
    assert quizzes(gradebook) == {"Ann": 1, "Cyril": 1, "Robert": 1}
    assert not report(LONG.replace("Bob", "Robert"), name="June", sources=["copy.csv"])["marked_before"]


@pytest.mark.parametrize("first", [{}, {"name": "May"}, {"name": "May", "date": datetime.date(2020, 5, 1)}])
def test_the_same_answers_under_a_new_name_and_date_are_a_second_result(report, gradebook, first):
    report(FIRST, **first)
    assert not report(FIRST, name="June", date=datetime.date(2020, 6, 1))["marked_before"]
    assert report(FIRST, name="june")["marked_before"]
    assert quizzes(gradebook) == {"Ann": 2, "Bob": 2}


def test_other_answers_under_the_same_name_on_another_day_are_a_second_result(report, gradebook):
    report(FIRST, name="Farm", date=datetime.date(2020, 5, 1))
    report(SECOND, name="Farm", date=datetime.date(2020, 5, 8))
    assert quizzes(gradebook) == {"Ann": 2, "Bob": 2}


def test_a_picture_in_two_tasks_has_figures_for_each(report):
    cards = report("Ann,farmyard,C,cow\nAnn,farmyard,Z,-\nBob,farmyard,C,cow\nBob,farmyard,Z,-")["cards"]
    assert [(card["letters"], card["valid_per_pupil"]) for card in cards] == [(["Z"], 0), (["C"], 1)]


def test_a_misspelling_earns_credit_only_if_its_word_would_have_scored(real_judge, marked, form):
    form = replace(form, recipe=replace(form.recipe, words=3))
    rows = "Ann,1,C,chiken\nAnn,1,C,computr\nAnn,2,Z,zebrra\nAnn,2,Z,zebra"
    (ann,) = reported(real_judge, marked(rows, forms=[form]))["pupils"]
    assert [ann["measures"][name] for name in ("valid", "misspellings", "known")] == [1, 3, 2]
    assert ann["grade"] == {"points": 1.5, "out_of": 6, "percent": 25, "grade": "5"}


def test_a_slovak_teachers_exports_are_in_slovak_and_those_for_programs_are_not(real_judge, marked, form):
    marking = marked("Ann,1,C,cow\nBob,1,C,", forms=[form])
    marking = replace(marking, marker=replace(marking.marker, ui_language="sk"))
    files = report_files(marking, reported(real_judge, marking))
    pupils, answers, cards = (
        list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(files["report.xlsx"]))
    )
    title = marking.marker.deck.card("farmyard").title["sk"]
    assert pupils[0][:4] == ("Žiak", "Formulár", "Odpovede", "Platné")
    assert answers[1][1:6] == ("Ann", title, "C", "cow", "uznané") and cards[2][0] == title
    assert files["grades.csv"].decode("utf-8-sig").splitlines() == [
        "Žiak;Body;Plný počet;Percentá;Známka", "Ann;1;4;25;5", "Bob;;;;bez hodnotenia",
    ]  # fmt: skip
    assert files["report.csv"].decode("utf-8-sig").startswith("pupil,form,answers,valid,unsure,unrelated,")


def test_a_small_gain_in_another_file_is_a_new_quiz(report):
    report(LONG, sources=["before.csv"])
    assert changes(report(LONG + "\nBob,safari,Z,zebra", sources=["after.csv"])) == [0, 1]


def test_a_pupil_who_wrote_nothing_is_recorded_once(report, gradebook):
    report("Ann,safari,Z,-")
    assert report("Ann,safari,Z,-")["marked_before"] and quizzes(gradebook) == {"Ann": 1}


def test_classes_and_owners_keep_apart(report, gradebook, form):
    report(FIRST)
    gradebook.keep_forms([form])
    stranger = Gradebook(gradebook.database, "key:other", "4.B")
    assert Register(stranger.database, stranger.owner).entries() == stranger.forms() == []
    with pytest.raises(NotFoundError):
        Register(stranger.database, stranger.owner).delete_pupils([gradebook.school_class().pupils[0].id])
    for other in (stranger, Gradebook(gradebook.database, class_name="5.A")):
        assert changes(report(SECOND, other)) == [None, None]


def test_a_deleted_pupil_leaves_no_byte_behind(report, gradebook, form, tmp_path):
    report(FIRST.replace("Ann", "Xénia Zriedkavá"), files=["/reports/report.html"])
    Seat(gradebook, form, "default", "Xénia Zriedkavá").begin()

    def on_disk():
        return b"".join(file.read_bytes() for file in tmp_path.glob("school.sqlite3*")).lower()

    assert b"zriedkav" in on_disk()
    register = Register(gradebook.database)
    erased = register.delete_pupils([register.entries()[1].id])
    assert (erased.results, erased.papers, erased.files, erased.wiped) == (
        1,
        1,
        ("/reports/report.html",),
        True,
    )
    assert b"zriedkav" not in on_disk() and quizzes(gradebook) == {"Bob": 1}


def test_the_report_can_be_reproduced_and_ranks_the_cards(real_judge, marked, form):
    marking = marked("Ann,1,C,cow\nBob,1,C,cow\nBob,2,Z,zebra", forms=[form], strictness="lenient")
    files = report_files(marking, reported(real_judge, marking))
    report, page = json.loads(files["report.json"]), files["report.html"].decode()
    assert report["version"] == 1 and set(MEASURES) < set(report["formulas"])
    assert [(c["card"], c["valid_per_pupil"]) for c in report["cards"]] == [("safari", 0.5), ("farmyard", 1)]
    for named in (real_judge.version, marking.marker.deck.version, form.code, "lenient", "not a normed test"):
        assert named in page
    assert not re.search(r"""(src|href)="(?!data:|#)|<script|url\(""", page)


@pytest.mark.parametrize("language", ["en", "sk"])
def test_what_pupils_write_stays_text(real_judge, marked, language):
    marking = marked('<b>A;=2+2,farmyard,C,=1+1\n=B,farmyard,C,<b>\n=B,<b>,C,"@x\x1b"\n=B,farmyard,C,cow')
    marking = replace(marking, marker=replace(marking.marker, ui_language=language))
    files = report_files(marking, reported(real_judge, marking, class_name="<b>4", name="<b>5\u202e"))
    page = files["report.html"].decode()
    assert "\x1b" not in page and "\u202e" not in page
    assert "&lt;b&gt;A" in page and not re.search("<b>[A45“]\\D", page.replace("<b>4</b>", ""))
    for name in ("answers.csv", "report.csv"):
        for delimiter in ",;":
            rows = csv.reader(io.StringIO(files[name].decode("utf-8-sig")), delimiter=delimiter)
            assert not [cell for row in rows for cell in row if cell.startswith(("=", "@", "+"))]
    cells = [
        c for sheet in openpyxl.load_workbook(io.BytesIO(files["report.xlsx"])) for row in sheet for c in row
    ]
    assert "=1+1" in {cell.value for cell in cells} and "f" not in {cell.data_type for cell in cells}
    assert marked(files["answers.csv"]).marks[0].answer.word == "=1+1"


def test_the_sheet_grows_by_pages_and_has_slovak_letters(deck, form):
    from cards.pdf import Sheet

    assert Sheet("").printable("ľĺŕôäďťňČŠŽ „x“ 猫") == "ľĺŕôäďťňČŠŽ „x“ 猫"
    long = replace(form, tasks=form.tasks * 2, recipe=replace(form.recipe, tasks=4, words=20))
    assert [len(re.findall(rb"/Type /Page\b", quiz_pdf(each, deck, "sk"))) for each in (form, long)] == [1, 2]

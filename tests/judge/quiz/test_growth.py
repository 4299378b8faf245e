"""One mechanism for every kind: a score, its error and its scale."""

import csv
import datetime
import io
import random
from dataclasses import replace

import pytest

from judge import load_deck
from judge.quiz.findings import HALF
from judge.quiz.growth import Standing, change_of, lead_of, mean_level
from judge.quiz.history import Result, Sitting
from judge.quiz.kinds import KINDS
from judge.quiz.kinds.naming import Naming
from judge.quiz.reports.exports import report_file
from judge.quiz.reports.overview import overview
from judge.quiz.reports.parents import parents_pages
from judge.quiz.reports.progress import pupil_pages
from judge.quiz.results import Terms
from judge.quiz.scores import Scale, Score, reliability
from judge.quiz.settling import Decision, ruled_in
from judge.quiz.sheets.answers import read_answers
from judge.quiz.sheets.by_class import by_class
from judge.quiz.teacher import Order
from judge.quiz.units import Unit, UnitWord
from judge.store import quizzes

SEPTEMBER, JUNE = datetime.date(2025, 9, 15), datetime.date(2026, 6, 15)


def result(points, lines=12, conditions="same"):
    sitting = Sitting("", "", "2020-01-01", 0, "en")
    return Result(sitting, "", (), {"valid": points}, conditions, lines=lines, kind="naming")


def standing(points, **options):
    return Standing.of(result(points, **options))


@pytest.fixture
def sit(teacher, tmp_path):
    """Pupils who each name so many of a unit's pictures. Gives the rows of report.csv."""

    def sit(class_name, date, right, unit="farm-animals", kind="naming"):
        (form,), _ = teacher.compose(Order(kind, "en", unit=unit, seed=1))
        rows = [
            f"Pupil {number},{task.card},{task.card if place < count else '-'}"
            for number, count in enumerate(right)
            for place, task in enumerate(form.tasks)
        ]
        file = tmp_path / f"{class_name} {date} {unit}.csv"
        file.write_text("\n".join(["pupil,card,word", *rows]))
        results = teacher.mark(
            teacher.gradebook(class_name), [form], [file], Terms(date=date, name=unit), None
        )
        marking = results.mark()
        comparison = results.compare(marking)
        results.record(comparison)
        table = report_file("report.csv", marking, results.report(marking, comparison))
        return list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))

    return sit


@pytest.mark.parametrize("lines", [6, 12, 40])
def test_noise_is_seldom_called_a_change_and_large_growth_mostly_is(lines):
    chance = random.Random(lines)

    def pairs(growth):
        shares = [chance.uniform(0.1, 0.9 - growth) for _ in range(25)]
        scores = [
            [sum(chance.random() < each for _ in range(lines)) for each in (share, share + growth)]
            for share in shares
        ]
        return [(standing(then, lines=lines), standing(now, lines=lines)) for then, now in scores]

    classes = [pairs(0) for _ in range(80)]
    pupils = [change_of([pair]).direction for each in classes for pair in each]
    assert pupils.count("unclear") >= 0.94 * len(pupils)
    assert [change_of(each).direction for each in classes].count("unclear") >= 0.92 * len(classes)
    assert change_of(pairs(0.3)).direction == "up"
    assert [change_of([pair]).direction for pair in pairs(0.7)].count("up") > 12


def test_an_error_that_classmates_share_does_not_shrink_with_their_number():
    pairs = [(standing(5), standing(7))] * 25
    shared = [tuple(replace(each, shared=1) for each in pair) for pair in pairs]
    assert (change_of(pairs).direction, change_of(shared).direction) == ("up", "unclear")


def test_a_class_has_an_interval_even_if_all_scored_alike():
    full, middling = (mean_level([standing(points)] * 20) for points in (12, 6))
    assert full.low < full.value == full.high == 12
    assert middling.low < 5.5 and middling.high > 6.5
    assert (lead_of(full, middling), lead_of(middling, middling)) == ("up", "unclear")


def test_reliability_is_the_share_of_the_spread_that_is_no_error():
    scale = Scale("any", "points", None)
    scores = [Score(scale, value, 1) for value in (1, 3, 5, 7, 9)]
    assert reliability(scores) == 0.9
    assert reliability(scores[:1] * 5) == 0
    assert reliability(scores[:4]) is reliability([*scores, result(3).score]) is None


def test_the_report_says_up_down_or_unclear_and_only_of_like_quizzes(sit):
    assert {row["change"] for row in sit("4.B", SEPTEMBER, [1, 11, 6, 6, 3])} == {""}
    other = sit("4.B", datetime.date(2026, 1, 1), [12, 0, 0, 0, 0], unit="fruit")
    assert {(row["change"], row["change_score"], row["comparable"]) for row in other} == {
        ("unclear", "", "False")
    }
    rows = sit("4.B", JUNE, [8, 2, 8, 6, 12])
    assert [row["change"] for row in rows] == ["up", "down", "unclear", "unclear", "up"]
    assert (rows[0]["change_score"], rows[0]["change_valid"], rows[0]["previous_date"]) == (
        "7.0",
        "7",
        "2025-09-15",
    )
    assert 0.7 < float(rows[0]["reliability"]) < 0.9


def test_classes_stand_side_by_side_only_on_a_scale_that_they_share(teacher, sit):
    sit("4.A", SEPTEMBER, [2, 3, 4, 3, 3, 2])
    sit("4.A", JUNE, [10, 11, 9, 12, 10, 11])
    sit("4.A", JUNE, [1, 2], unit="fruit")
    sit("4.B", SEPTEMBER, [2, 3, 4, 3, 3, 2])
    sit("4.B", JUNE, [3, 3, 4, 2, 4, 2])
    classes = teacher.register.classes()
    both = overview(teacher.register, classes, "en")
    ((series,), unshared) = both.series, both.unshared
    assert [(each.class_name, each.change and each.change.direction) for each in series.results] == [
        ("4.A", None), ("4.B", None), ("4.A", "up"), ("4.B", "unclear"),
    ]  # fmt: skip
    assert (unshared, series.findings) == (
        1,
        ["4.A is ahead of 4.B. The gap in points is 7.5, which is beyond the error."],
    )
    alone = overview(teacher.register, classes[:1], "en").series
    assert [(len(each.results), bool(each.plot)) for each in alone] == [(2, True), (1, False)]


def test_a_lead_over_a_class_that_was_tested_months_earlier_gives_both_dates(teacher, sit):
    sit("4.A", JUNE, [10, 11, 9, 12, 10, 11])
    sit("4.B", SEPTEMBER, [2, 3, 4, 3, 3, 2])
    (series,) = overview(teacher.register, teacher.register.classes(), "sk").series
    assert series.findings[0].startswith("4.A (15. 6. 2026) má lepší výsledok ako 4.B (15. 9. 2025).")


def test_growth_follows_a_later_decision_and_otherwise_reads_no_result(
    teacher, gradebook, tmp_path, monkeypatch
):
    forms, _ = teacher.compose(Order("naming", "en", unit="farm-animals", seed=1))
    (tmp_path / "a.csv").write_text("pupil,card,word\nEma,cow,beast\nEma,pig,pig")
    results = teacher.mark(gradebook, forms, [tmp_path / "a.csv"], Terms(), None)
    marking = results.mark()
    results.record(results.compare(marking))
    read = []
    parse = quizzes.documents.read
    monkeypatch.setattr(quizzes.documents, "read", lambda data, kind: read.append(kind) or parse(data, kind))
    assert [each.value for _, each in gradebook.standings()] == [1] and Result not in read
    for accept, points in ((True, 2), (HALF, 1.5), (None, 1)):
        results.decide([Decision(marking.marks[0].place.card, "beast", accept)])
        read.clear()
        assert [gradebook.standings()[0][1].value for _ in range(2)] == [points, points]
        assert read.count(Result) == 1


def test_a_kind_with_a_scale_of_its_own_gets_growth_and_a_parents_page(teacher, sit, monkeypatch):
    class Ability(Naming):
        def score(self, result):
            scale = Scale("fixed", "words", 1500, lambda ability: 40 + 100 * ability)
            return Score(scale, result.measures["valid"], 0.4)

        def to_learn(self, result):
            return ["harbour"]

    monkeypatch.setitem(KINDS, "naming", Ability())
    sit("4.B", SEPTEMBER, [3], unit="fruit")
    assert sit("4.B", JUNE, [6])[0]["change_score"] == "300.0"
    (school_class,) = teacher.register.classes()
    page = parents_pages(pupil_pages(teacher.register, school_class, "en"), "en").decode()
    assert "Knows about 640 of these 1,500 words, between 560 and 720." in page
    assert "risen from 340 to 640" in page and "<li>harbour</li>" in page


@pytest.mark.parametrize(
    ("rows", "named", "expected"),
    [
        ("4.A,Ján;4.B,Ján;4. b,Ema", "", {"4.A": ["Ján"], "4.B": ["Ján", "Ema"]}),
        ("4.A,Ján;,Oto;4.B,Ema", "4.B", {"4.A": ["Ján", "Oto"], "4.B": ["Ema"]}),
        ("4.A,Ján;4.B,Ján", "English 1", {"English 1": ["Ján (4.A)", "Ján (4.B)"]}),
        ("4.A,Ján", "", {"": ["Ján"]}),
        ("4.b,Ján", "", {"4.B": ["Ján"]}),
    ],
)
def test_a_column_of_classes_keeps_them_apart(rows, named, expected):
    table = "class,pupil,card,word\n" + "".join(f"{row},1,cow\n" for row in rows.split(";"))
    parts = by_class(read_answers([table.encode()]), named, ["4.B"])
    assert {name: [each.pupil for each in own.answers] for name, own in parts.items()} == expected


def test_files_named_after_classes_are_kept_apart_but_groups_are_not(tmp_path):
    for name in ("4a", "4.B"):
        (tmp_path / f"{name}.csv").write_text("group,pupil,card,word\nA,Ján,1,cow\nB,Ema,1,cow")
    answers = read_answers(sorted(tmp_path.glob("*.csv")))
    assert list(by_class(answers, "", ["4.A", "4.B"])) == ["4.A", "4.B"]
    assert list(by_class(answers, "", [])) == [""]


def test_half_can_be_written_in_either_language():
    assert set(map(ruled_in, ["half", "Pol", "pol bodu", "½", "0,5", "1/2"])) == {HALF}
    assert (ruled_in("12"), ruled_in("0"), ruled_in("1")) == (None, False, True)


def test_a_form_that_names_no_unit_is_repeated_with_its_units_corrected_word(teacher, gradebook):
    def unit(word):
        words = (UnitWord({"en": (word,)}, "1F418"), UnitWord({"en": ("dog",)}, "1F415"))
        return Unit("ab12", {"en": "Zoo"}, words)

    teacher.units.save(unit("elefant"))
    (form,), _ = teacher.compose(Order("naming", "en", unit="Zoo"))
    as_released = replace(form, tasks=tuple(replace(task, unit="") for task in form.tasks))
    teacher.units.save(unit("elephant"))
    ((repeat, _),) = teacher.repeat(gradebook, [as_released], load_deck())
    assert sorted(task.card for task in repeat.tasks) == ["dog", "elephant"]


def test_a_class_has_not_grown_by_getting_a_slightly_easier_parallel_form(form):
    def letters(points):
        return Standing.of(replace(result(points, lines=40), kind="letters", tasks=form.tasks))

    gains = [change_of([(letters(16), letters(16 + gain))] * 25).direction for gain in (2, 5)]
    assert gains == ["unclear", "up"]

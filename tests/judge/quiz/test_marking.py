import io
from dataclasses import replace

import openpyxl
import pytest

from judge import BadInputError, JudgeUnavailableError
from judge.quiz.gradebook import Gradebook
from judge.quiz.kinds import KINDS
from judge.quiz.placing import CardFinder, DeckFinder
from judge.quiz.reports.measures import OUTCOMES, chains, links_in, measure, outcome
from judge.quiz.settling import Decision, open_cases, read_decisions
from judge.quiz.sheets.answer_sheet import answer_sheet

CLEAN = "Ľubica,farmyard,K,krava\nĽubica,safari,Ž,žirafa\nJán,safari,S,slon\nJán,farmyard,S,žirafa"


def outcomes(marking):
    return [outcome(each) for each in marking.marks]


def unlinked(one, other):
    return False


def marks(marking):
    return [(m.place.pupil, m.place.card.id, m.place.letter, m.verdict) for m in marking.marks]


class Watched:
    """Counts what it is asked, and doubts whatever the picture decided."""

    def __init__(self, judge):
        self.asked, self._judge = 0, judge

    def judge_batch(self, questions):
        self.asked += len(questions)
        verdicts = self._judge.judge_batch(questions)
        return [replace(v, verdict="unsure") if v.source == "model" else v for v in verdicts]


def test_each_answer_gets_one_outcome(marked):
    words = ["cow", "cows", "computer", "pig", "chiken", "very", "", "-"]
    marking = marked("\n".join(f"Ann,farmyard,{'V' if w == 'very' else 'C'},{w}" for w in words))
    assert outcomes(marking) == [
        "valid", "repeats", "unrelated", "wrong_letters", "misspellings", "unrelated", None, None,
    ]  # fmt: skip
    assert marking.marks[4].spelling == "chicken"
    counts = measure(marking.marks, "en", unlinked)
    assert counts["answers"] == sum(counts[name] for name in OUTCOMES) == 6
    assert counts["distinct_lemmas"] == 3
    assert (counts["band_common"], counts["band_rare"], counts["switches"]) == (1, 0, 2)


def test_only_a_word_that_counted_is_used_up_and_only_for_its_pupil(marked):
    marking = marked("Ann,office,Z,zebra\nAnn,safari,Z,zebra\nBob,safari,Z,zebra\n ANN ,office,Z,zebras")
    assert outcomes(marking) == ["unrelated", "valid", "valid", "repeats"]
    assert list(marking.pupils) == ["Ann", "Bob"]


def test_missing_diacritics_count_unless_spelling_must_be_exact(marked):
    lenient, exact = (marked("Ján,farmyard,K,kohut", "sk", exact_spelling=flag) for flag in (False, True))
    assert outcomes(lenient) + outcomes(exact) == ["valid", "misspellings"]
    assert lenient.marks[0].spelling == exact.marks[0].spelling == "kohút"
    assert measure(lenient.marks, "sk", unlinked)["missing_diacritics"] == 1


def test_slovak_excel_gives_the_same_marks(marked):
    text = "Kvíz 4.B;;;\r\n;;;\r\nŽiak;Karta;Písmeno;Slovo\r\n" + CLEAN.replace(",", ";").replace(
        "\n", "\r\n\r\n"
    )
    assert marks(marked(text.encode("cp1250"), "sk")) == marks(marked(CLEAN, "sk"))
    assert outcomes(marked(CLEAN, "sk")) == ["valid", "valid", "valid", "wrong_letters"]


def test_names_written_once_and_words_sharing_a_cell(marked):
    full = marked("Ann,farmyard,C,cow\nAnn,farmyard,C,cloud\nAnn,safari,Z,zebra\nAnn,safari,S,sun")
    short = marked('Ann,Farmyard.png,c,"cow, cloud"\n,safari,Z,zebra\n,safari,S,sun')
    assert marks(short) == marks(full)
    assert "Pupil" in short.notes[0]


def test_bad_rows_are_numbered_and_the_rest_marked(marked):
    rows = [
        "Ann,farmyard,C,cow",
        "Ann,nowhere,C,cow",
        ",safari,Z,zebra",
        "Ann,safari,7,zebra",
        "Ann,safari,,zebra",
    ]
    rows += ["Ann,safari,Z," + "z" * 99, "Lee, Ann,safari,Z", "Ann,,Z,zebra", "Ann,safari,Z,zebra"]
    marking = marked("\n".join(rows))
    assert [each.answer.row for each in marking.bad_rows] == [3, 4, 5, 6, 7, 8, 9]
    assert outcomes(marking) == ["valid", *[None] * 7, "valid"]


def test_a_form_numbers_its_own_cards_and_limits_the_words(marked, form):
    rows = "Ann,2,,zebra\nAnn,1,P,pig\nAnn,office,C,computer\nAnn,1,C,cow\nAnn,1,C,cloud\nAnn,1,C,calf"
    marking = marked(rows, forms=[form])
    assert marking.marks[0].verdict.card == "safari" and marking.marks[0].place.letter == "Z"
    assert [each.answer.row for each in marking.bad_rows] == [3, 4, 7]


def test_a_number_is_a_name_where_files_are_named_by_numbers(deck):
    cards = [replace(card, id=name) for card, name in zip(deck.cards, ("02", "07"), strict=False)]
    assert [CardFinder(cards).find(text) for text in ("2", "07", "07.jpg", "1")] == [*cards, cards[1], None]


def test_without_a_form_a_number_is_the_printed_one(deck):
    cards = [replace(card, number=number) for card, number in zip(deck.cards, (3, 1), strict=False)]
    finder = DeckFinder(replace(deck, cards=tuple(cards), gone={2: "lost"}))
    assert [finder.find(text) for text in ("3", "#1", "2", cards[0].id)] == [*cards, None, cards[0]]


def test_the_ready_spreadsheet_reads_back(marked, form):
    with pytest.raises(BadInputError, match="no words yet"):
        marked(answer_sheet(form, "sk"), forms=[form])
    book = openpyxl.load_workbook(io.BytesIO(answer_sheet(form, "sk", ["=Ann", "Absent", "Silent"])))
    book.active["E3"], book.active["E6"], book.active["E11"] = "cow", "zebra", "-"
    book.save(content := io.BytesIO())
    marking = marked(content.getvalue(), forms=[form])
    valid = {name: measure(own, "en", unlinked)["valid"] for name, own in marking.pupils.items()}
    assert valid == {"=Ann": 2, "Silent": 0} and not marking.bad_rows


def test_a_slovak_spreadsheet_names_the_cards_in_slovak_and_reads_back(marked, form, deck):
    form = replace(form, tasks=tuple(replace(task, title=deck.card(task.card).title) for task in form.tasks))
    book = openpyxl.load_workbook(io.BytesIO(answer_sheet(form, "sk", ["Ann"])))
    assert book.active["C3"].value == deck.card("farmyard").title["sk"]
    book.active["E3"] = "cow"
    book.save(content := io.BytesIO())
    assert outcomes(marked(content.getvalue(), forms=[form]))[0] == "valid"


def test_the_judge_hears_each_distinct_answer_once(marked, real_judge):
    judge = Watched(real_judge)
    marking = marked(
        "\n".join(f"P{n},farmyard,C,{word}" for n in range(300) for word in ("cow", "Cow ")), judge=judge
    )
    assert judge.asked == 1 and len(marking.pupils) == 300


def test_a_failing_judge_is_not_a_bad_row(marked):
    class Down:
        def judge_batch(self, questions):
            return [JudgeUnavailableError("down")] * len(questions)

    with pytest.raises(JudgeUnavailableError):
        marked("Ann,farmyard,C,cow", judge=Down())


def test_one_decision_settles_a_word_for_the_class(marked, real_judge, gradebook):
    judge = Watched(real_judge)
    rows = "Ann,farmyard,C,cow\nBob,farmyard,C,cows\nBob,farmyard,C,cow\nBob,safari,C,cow"
    farm, safari = open_cases(marked(rows, judge=judge))
    assert (farm.card.id, farm.pupils, safari.pupils) == ("farmyard", 2, 1)
    gradebook.settle([Decision(farm.card, farm.verdict.word, True)], "en", KINDS["letters"])
    assert outcomes(marked(rows, judge=judge, rulings=gradebook.rulings())) == [
        "valid",
        "valid",
        "repeats",
        "repeats",
    ]
    other_class = Gradebook(gradebook.database, class_name="5.A").rulings()
    assert len(open_cases(marked(rows, judge=judge, rulings=other_class))) == 2


def test_a_file_of_decisions(marked):
    text = "Karta;Slovo;Rozhodnutie\n"
    text += "safari;sun;ÁNO\nsafari;sand;\nsafari;sea;asi\nsafari;sky;nie\nsafari;skies;a"
    decisions, problems = read_decisions(text.encode("cp1250"), marked("Ann,safari,S,sun").marker)
    assert [(each.word, each.accept) for each in decisions] == [("sun", True)]
    assert [row for row, _ in problems] == [4, 6]


def test_clusters_and_switches_follow_the_stated_formulas(marked, real_judge):
    words = ["cow", "cat", "camel", "computer", "cherry", "coconut"]
    marking = marked("\n".join([*(f"Ann,farmyard,C,{word}" for word in words), "Ann,safari,Z,zebra"]))
    linked = links_in(real_judge, marking)
    assert chains(marking.marks, linked) == [[words[:3], ["computer"], words[4:]], [["zebra"]]]
    counts = measure(marking.marks, "en", linked)
    assert (counts["clusters"], counts["switches"], counts["mean_cluster_size"]) == (2, 2, 0.75)

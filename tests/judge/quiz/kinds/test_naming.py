from dataclasses import replace

import pytest

from cards import builtin_deck
from cards.builtin.art import art_card
from judge import BadInputError
from judge.language import LANGUAGES
from judge.quiz.drafting import pictures_for
from judge.quiz.forms import MAX_TASKS, Recipe
from judge.quiz.grading import Grading
from judge.quiz.kinds import KINDS
from judge.quiz.kinds.kind import Materials
from judge.quiz.marking import mark
from judge.quiz.reports.measures import counted
from judge.quiz.results import Terms
from judge.quiz.settling import Decision
from judge.quiz.sheets.answers import Answer, AnswerSet
from judge.quiz.units import Unit, UnitWord, ready_units

WORDS = {
    "elephant": ("1F418", "slon"), "giraffe": ("1F992", "žirafa"), "horse": ("1F40E", "kôň"),
    "house": ("1F3E0", "dom"), "sofa": ("1F6CB", "pohovka"), "cow": ("1F404", "krava"),
    "bear": ("1F43B", "medveď"), "ice cream": ("1F366", "zmrzlina"), "mouse": ("1F401", "myš"),
    "banana": ("1F34C", "banán"), "cat": ("1F408", "mačka"), "harbour": ("2693", "prístav"),
}  # fmt: skip
UNIT = Unit("test", {}, tuple(UnitWord({"en": (en,), "sk": (sk,)}, art) for en, (art, sk) in WORDS.items()))
ANSWERS = {
    "en": {
        "right": "elephant:Elephant elephant:an_elephant mouse:mice cow:cows "
        "ice_cream:ice-cream harbour:harbor",
        "misspelt": "elephant:elefant elephant:elifent giraffe:džiraf giraffe:girafe horse:hors house:haus "
        "mouse:maus cat:kat bear:bare ice_cream:ice_crem banana:bananna cow:kau",
        "synonym": "sofa:couch cow:brown_cow",
        "related": "cow:milk elephant:animal",
        "other_language": "cow:krava cat:macka banana:banán giraffe:žirafa",
        "wrong": "cow:c cow:co bear:be horse:ho "
        "horse:house house:mouse cat:car cow:kitchen cow:morning elephant:xqzt",
    },
    "sk": {
        "right": "žirafa:žirafa žirafa:zirafa krava:kravy medveď:medved",
        "misspelt": "myš:miš žirafa:žyrafa kôň:kuoň medveď:medvet zmrzlina:zmrzlna",
        "synonym": "pohovka:gauč",
        "related": "krava:mlieko",
        "other_language": "slon:elephant",
        "wrong": "krava:kniha",
    },
}


def composed(recipe, deck, unit=()):
    return KINDS["naming"].compose(recipe, Materials(deck, deck.name, None, unit))[0]


def naming(judge, language, pairs, rulings=None, **options):
    recipe = Recipe(language, 1, tasks=MAX_TASKS, kind="naming", **options)
    forms = composed(recipe, builtin_deck(), UNIT.tasks(language, None))
    rows = [Answer(row, f"P{row}", card, "", word) for row, (card, word) in enumerate(pairs)]
    return mark(judge, Terms().marker(builtin_deck(), forms, Grading()), AnswerSet(rows), rulings).marks


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_answer_is_of_one_kind(real_judge, language):
    cases = {
        tuple(pair.replace("_", " ").split(":")): code
        for code, pairs in ANSWERS[language].items()
        for pair in pairs.split()
    }
    marks = naming(real_judge, language, cases)
    assert dict(zip(cases, (each.verdict.code for each in marks), strict=True)) == cases
    codes = list(cases.values())
    measures = counted(marks, language)
    assert (measures["valid"], measures["known"]) == (
        codes.count("right"),
        codes.count("right") + codes.count("misspelt"),
    )


def test_exact_spelling_demands_diacritics(real_judge):
    (marked,) = naming(real_judge, "sk", [("žirafa", "zirafa")], exact_spelling=True)
    assert (marked.verdict.code, marked.spelling) == ("misspelt", "žirafa")


def test_a_decision_on_a_name_is_on_that_spelling_and_apart_from_other_rulings(real_judge, gradebook):
    pairs = [("sofa", "couch"), ("cow", "cows"), ("cow", "cow"), ("cow", "milk")]
    sofa, cow, *_ = (each.place.card for each in naming(real_judge, "en", pairs))
    gradebook.settle([Decision(sofa, "couch", True), Decision(cow, "cows", False)], "en", KINDS["naming"])
    gradebook.settle([Decision(cow, "milk", True)], "en", KINDS["letters"])
    codes = [each.verdict.code for each in naming(real_judge, "en", pairs, gradebook.rulings())]
    assert codes == ["right", "wrong", "right", "related"]


def test_a_deck_is_asked_picture_by_picture_with_or_without_hints(deck):
    cards = [
        replace(card, targets={"sk": (word,)})
        for card, word in zip(deck.cards, ("chlieb", "ťava"), strict=False)
    ]
    own = replace(deck, cards=(*cards, deck.cards[2]))
    recipe = Recipe("sk", 1, kind="naming", variants=2)
    plain, hinted = (composed(replace(recipe, hints=h), own) for h in (False, True))
    assert [sorted(task.letter for task in form.tasks) for form in plain + hinted] == [["", ""]] * 2 + [
        ["CH", "T"]
    ] * 2
    assert plain[0].family != hinted[0].family
    with pytest.raises(BadInputError, match="has a target"):
        composed(replace(recipe, language="en"), own)


def test_units_are_ready_in_both_languages():
    assert len(ready_units()) >= 40
    for unit in ready_units():
        for language in LANGUAGES:
            tasks = unit.tasks(language, None)
            assert (
                len({task.card for task in tasks})
                == len({task.fingerprint for task in tasks})
                == len(unit.words)
            )
    assert art_card(ready_units()[0].words[0].art).image(32).getcolors(1) is None


@pytest.mark.parametrize(
    ("word", "language", "code"),
    [
        ("Umbrellas", "en", "2602"),
        ("tulip", "en", "1F337"),
        ("dáždnik", "sk", "2602"),
        ("tucniak", "sk", "1F427"),
    ],
)
def test_the_built_in_art_is_found_by_a_word_of_either_language(word, language, code):
    assert code in pictures_for(word, language)[:3]
    assert pictures_for("qqzzx", language) == []


@pytest.mark.parametrize(
    ("valid", "known", "percent", "grade"),
    [(9, 9, 90, "1"), (8, 9, 85, "2"), (7, 8, 75, "2"), (0, 10, 50, "3"), (3, 3, 30, "4"), (2, 3, 25, "5")],
)
def test_grades_are_slovak_by_default(valid, known, percent, grade):
    found = Grading().grade(valid=valid, known=known, lines=10)
    assert (found.percent, found.grade) == (percent, grade)


def test_grading_can_be_set_and_is_exact_on_a_threshold():
    grading = Grading((70,), ("pass", "fail"), misspelling_credit=0.1, out_of=1)
    assert [grading.grade(valid=0, known=n, lines=99).grade for n in (6, 7, 30)] == ["fail", "pass", "pass"]
    assert Grading().grade(valid=3, known=3, lines=None).grade is None
    for wrong in (
        {"thresholds": (50, 90)},
        {"thresholds": (101,)},
        {"grades": ("A",)},
        {"misspelling_credit": 2},
    ):
        with pytest.raises(BadInputError):
            Grading(**wrong)


@pytest.mark.parametrize(("language", "card", "word"), [("en", "cat", "shit"), ("en", "cow", "hovno")])
def test_a_rude_word_is_wrong_and_no_reason_repeats_it(real_judge, language, card, word):
    (marked,) = naming(real_judge, language, [(card, word)])
    assert (marked.verdict.code, marked.verdict.reason) == ("wrong", f"The word is “{card}”.")

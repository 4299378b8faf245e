"""Misspellings, other languages and second spellings, before the real judge."""

import pytest

from judge import Question
from judge.language import LANGUAGES, get_language
from judge.scoring.concepts import knowledge
from tests.judge.referee.pictures import holding


@pytest.fixture
def ask(real_judge):
    return lambda thing, word, language, **more: real_judge.judge(
        Question(holding(thing), word, language, **more)
    )


@pytest.mark.parametrize(
    ("thing", "typed", "language", "letter", "meant"),
    [
        ("snail", "snale", "en", "S", "snail"),
        ("elephant", "elefant", "en", None, "elephant"),
        ("giraffe", "jiraf", "en", None, "giraffe"),
        ("tractor", "redtractor", "en", "R", "red tractor"),
        ("tractor", "guineapig", "en", "G", "guinea pig"),
        ("tractor", "a hosue", "en", "H", "a house"),
        ("tractor", "girafe", "en", "G", "giraffe"),
        ("tractor", "girafe", "en", "B", None),
        ("tractor", "snale", "en", None, None),
        ("tractor", "sdfsdflk", "en", None, None),
        ("tractor", "fuckk", "en", None, None),
        ("tractor", "žába", "sk", None, "žaba"),
        ("tractor", "bycikel", "sk", "B", "bicykel"),
        ("tractor", "riba", "sk", "R", "ryba"),
    ],
)
def test_the_likely_word(ask, thing, typed, language, letter, meant):
    verdict = ask(thing, typed, language, letter=letter)
    assert (verdict.verdict, verdict.likely_word) == ("reject", meant)
    assert meant is None or meant in verdict.reason


def test_missing_diacritics_are_offered_where_spelling_must_be_exact(ask):
    verdict = ask("tractor", "zaba", "sk", letter=None, exact_spelling=True)
    assert (verdict.code, verdict.likely_word) == ("unknown_word", "žaba")


@pytest.mark.parametrize(
    ("typed", "language", "named"),
    [
        (word, "en", "Slovak")
        for word in ("hroch", "krava", "macka", "koruna", "socha", "strom", "lev", "veľký pes")
    ]
    + [(word, "sk", "anglické") for word in ("dog", "horse", "London", "butterflies")],
)
def test_a_word_of_another_language_is_a_slip_that_names_it(ask, typed, language, named):
    verdict = ask("tractor", typed, language)
    assert (verdict.verdict, verdict.code) == ("reject", "other_language")
    assert named in verdict.reason


@pytest.mark.parametrize(
    ("typed", "language"),
    [
        ("most", "en"),
        ("brat", "en"),
        ("pizza", "en"),
        ("most", "sk"),
        ("hotel", "sk"),
        ("polygon", "sk"),
        ("detergent", "sk"),
        ("Mozart", "sk"),
        ("Pampers", "sk"),
    ],
)
def test_a_word_of_both_languages_is_heard(ask, typed, language):
    assert ask("tractor", typed, language).code not in ("other_language", "unknown_word")


def test_a_misspelling_does_not_pass_as_a_name(ask):
    assert (ask("lion", "Lyon", "en").code, ask("lion", "Lyon", "en").likely_word) == ("unknown_word", "lion")
    assert ask("tractor", "Lyon", "en").code != "unknown_word"


@pytest.mark.parametrize(
    ("first", "second"), [("plough", "plow"), ("hay stack", "haystacks"), ("e-mail", "email")]
)
def test_d8_a_second_spelling_is_a_repeat(ask, first, second):
    assert ask("tractor", second, "en", used=[first]).code == "repeated"
    assert ask("tractor", first, "en", used=[second]).code == "repeated"


def test_a_compound_typed_apart_is_not_judged_by_its_halves(ask):
    verdict = ask("cow", "cow boy", "en")
    assert (verdict.word, verdict.verdict) == ("cowboy", ask("cow", "cowboy", "en").verdict)


def test_every_reading_of_a_form_is_weighed(ask):
    assert ask("tractor", "pudla", "sk").lemma == "pudel"


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_judge_can_spell_what_it_knows(code):
    language = get_language(code)
    words = [
        word for word in knowledge().vocabulary(code) if len(word) > 3 and not any(map(str.isdigit, word))
    ]
    assert [word for word in words if language.read(word).problem] == [], "run make forms"

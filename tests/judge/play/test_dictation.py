import pytest

from cards import builtin_deck
from judge.errors import BadInputError
from judge.play.dictation import number_and_word
from judge.play.options import GameOptions
from tests.judge.play.fakes import FakeJudge, deal


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Three fox.", "en", (3, "fox")),
        ("Card twelve, red fox", "en", (12, "red fox")),
        ("For fox", "en", (4, "fox")),
        ("Twenty-one fox", "en", (21, "fox")),
        ("twenty one fox", "en", (21, "fox")),
        ("thirty fox", "en", (30, "fox")),
        ("3. Fox.", "en", (3, "fox")),
        ("Tri líška.", "sk", (3, "líška")),
        ("karta styri, liska", "sk", (4, "liska")),
        ("Dvadsať päť líška", "sk", (25, "líška")),
        ("tridsať líška", "sk", (30, "líška")),
        ("Three.", "en", None),
        ("red fox", "en", None),
        ("", "sk", None),
    ],
)
def test_a_spoken_number_names_the_card(text, language, expected):
    assert number_and_word(text, language) == expected


def claimed(letter, card, text, slip=None):
    session = deal(GameOptions(referee=True), builtin_deck(), FakeJudge())
    session.lay(["farmyard", "pond", "forest"])
    session.roll(letter, 2)
    if slip:
        session.play(0, card, slip)
        assert session.view().claims[-1].status == "slip"
    session.play(0, card, text)
    claim = session.view().claims[-1]
    return claim.card_number, claim.word


def test_a_touched_card_may_be_named_aloud_too_but_a_phrase_keeps_its_number():
    assert claimed("F", None, "Three fox.") == (3, "fox")
    assert claimed("F", "forest", "Three fox.") == (3, "fox")
    assert claimed("T", 3, "Three trees.") == (3, "trees")
    assert claimed("T", 3, "Three bears.") == (3, "three bears")
    assert claimed("T", 1, "Two cows") == (1, "two cows")


def test_a_word_with_no_card_is_refused():
    with pytest.raises(BadInputError, match="which card"):
        claimed("F", None, "Fox.")


@pytest.mark.parametrize(
    ("letter", "text", "expected"),
    [
        ("G", "Three glass.", (3, "glass")),
        ("T", "three trees", (3, "trees")),
        ("G", "green glass", (1, "green glass")),
        ("T", "two cows", (1, "two cows")),
        ("F", "to fly", (1, "to fly")),
    ],
)
def test_after_a_slip_a_spoken_number_outweighs_the_card_that_stayed_picked(letter, text, expected):
    assert claimed(letter, 1, text, slip="typo") == expected
    assert claimed(letter, "farmyard", text, slip="typo") == expected


def test_touching_one_card_and_saying_another_costs_no_try_on_either():
    with pytest.raises(BadInputError, match="picked card 1 but said card 2"):
        claimed("C", 1, "two cows")

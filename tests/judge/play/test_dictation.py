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


def claimed(letter, card, text):
    session = deal(GameOptions(referee=True), builtin_deck(), FakeJudge())
    session.lay(["farmyard", "pond", "forest"])
    session.roll(letter, 2)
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

"""The rules about words, in a game with the real judge."""

from dataclasses import replace

import pytest

from cards import builtin_deck
from judge.language import get_language
from tests.judge.play.fakes import start

CARDS = ("farmyard", "pasture", "picnic", "pond", "forest")


@pytest.fixture
def game(real_judge):
    """Starts a task of five for one letter, and gives a function that plays a word on a card."""

    def begin(language, letter, **options):
        deck = builtin_deck()
        others = [card for card in deck.cards if card.id not in CARDS]
        deck = replace(deck, cards=(*map(deck.card, CARDS), others[0]))
        out = [tile for tile in get_language(language).alphabet if tile != letter]
        session = start(5, judge=real_judge, deck=deck, language=language, letters_out=out, **options)

        def say(card, word):
            session.play(0, card, word)
            return session.view().claims[-1]

        return say

    return begin


def test_r9_the_word_must_relate_to_the_picture(game):
    say = game("en", "T")
    assert say("farmyard", "tractor").status == "accepted"
    assert say("pond", "trombone").status == "refused"


def test_r22_spelling_decides_the_letter_not_sound(game):
    assert game("en", "K")("farmyard", "cow").code == "wrong_letter"
    assert game("en", "C")("farmyard", "cow").status == "accepted"


@pytest.mark.parametrize(
    ("language", "letter", "word", "fits"),
    [
        ("sk", "C", "chlieb", False),
        ("sk", "CH", "chlieb", True),
        ("sk", "S", "šál", False),
        ("sk", "D", "džem", True),
        ("sk", "U", "úroda", True),
        ("en", "C", "chair", True),
    ],
)
def test_d5_which_words_a_tile_covers(game, language, letter, word, fits):
    assert (game(language, letter)("picnic", word).status != "slip") == fits


def test_d7_the_letter_is_that_of_the_form_played_after_any_article_or_preposition(game):
    assert game("sk", "L")("picnic", "ľudia").status != "slip"
    assert game("sk", "Č")("picnic", "ľudia").code == "wrong_letter"
    assert game("sk", "L")("forest", "v lese").status == "accepted"
    assert game("en", "D")("pasture", "a dog").status == "accepted"
    assert game("en", "Q")("pasture", "quite dog").status == "refused"


def test_d8_forms_of_a_word_are_one_word_and_a_derived_word_is_another(game):
    say = game("sk", "P")
    assert say("pasture", "pes").status == "accepted"
    assert say("farmyard", "psy").code == "repeated"
    assert say("farmyard", "psík").status != "slip"


def test_d9_any_part_of_speech_counts_but_only_a_word_of_the_language(game):
    say = game("en", "S")
    assert say("pond", "sdfsdflk").code == "unknown_word"
    assert say("pond", "swim").status == "accepted"


def test_d13_diacritics_are_restored_unless_spelling_must_be_exact(game):
    claim = game("sk", "Ž")("pond", "zaba")
    assert (claim.word, claim.status) == ("žaba", "accepted")
    assert game("sk", "K")("pasture", "koza").word == "koza"
    assert game("sk", "Ž", exact_spelling=True)("pond", "zaba").status == "slip"

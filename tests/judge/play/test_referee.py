"""The rules about words, in a game with the real judge."""

from contextlib import closing
from dataclasses import replace

import pytest

from cards import builtin_deck
from judge.language import get_language
from judge.rulings.book import StoredRulings
from judge.store import open_database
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


def test_d14_undoing_an_overrule_leaves_the_rulings_as_they_were(real_judge, tmp_path):
    with closing(open_database(f"sqlite:///{tmp_path}/rulings.sqlite3")) as database:
        book = StoredRulings(database, "home")
        out = [tile for tile in get_language("en").alphabet if tile != "T"]
        session = start(5, judge=real_judge.with_rulings(book), letters_out=out)

        def rulings():
            return [(ruling.lemma, ruling.accept) for ruling in book.all()]

        session.play(0, 1, "trombones")
        session.overrule()
        assert rulings() == [("trombone", True)]
        session.overrule()
        assert rulings() == []

        session.judge.remember(session.deck.card(session.view().cards[1].id), "tuba", "en", accept=True)
        session.play(0, 2, "tuba")
        session.overrule()
        assert rulings() == [("tuba", False)]
        session.overrule()
        assert rulings() == [("tuba", True)]

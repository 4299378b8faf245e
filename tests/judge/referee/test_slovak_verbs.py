"""A verb reaches its meaning through a prefix, an aspect or a participle, with the real model."""

import pytest

from judge import Question, load_deck
from judge.language import get_language
from judge.scoring.forms import forms_to_weigh, plain_word

DECK = load_deck()


@pytest.fixture
def ask(real_judge):
    return lambda card, word: real_judge.judge(Question(DECK.card(card), word, "sk"))


@pytest.mark.parametrize(
    ("card", "words"),
    [
        ("baking", "upiecť, dopiecť, upečený, upečenie"),
        ("stable", "osedlať, osedlaný, osedlanie, osedlávať"),
        ("fire-brigade", "zahasiť, uhasiť, zahasený, dohasiť"),
        ("bath-time", "namydliť, namydlený, okúpať sa, vykúpaný"),
        ("knitting", "upliesť, upletený"),
        ("snowman", "nasnežilo, zasnežený"),
    ],
)
def test_a_verbs_family_counts_on_its_card(ask, card, words):
    assert [word for word in words.split(", ") if ask(card, word).verdict != "accept"] == []


def test_and_on_few_others(ask):
    words = ["namydliť", "osedlať", "zahasiť", "upliesť"]
    assert sum(ask(card.id, word).verdict == "accept" for word in words for card in DECK.cards) < 7 * len(
        words
    )


@pytest.mark.parametrize(
    ("word", "root"),
    [("nájsť", "ísť"), ("zabiť", "biť"), ("zabitý", "biť"), ("predať", "dať"), ("vyhrať", "hrať")],
)
def test_a_prefix_that_changes_the_meaning_stays(word, root):
    slovak = get_language("sk")
    (forms,) = forms_to_weigh(plain_word(slovak.read(word), slovak), "sk")
    assert root not in forms


@pytest.mark.parametrize("word", ["sošnosť", "príhanlivý", "kustód"])
def test_a_word_that_is_not_understood_never_scores_high(ask, word):
    verdicts = [ask(card.id, word) for card in DECK.cards]
    assert max(verdict.probability for verdict in verdicts) < 0.5
    assert "nerozumiem" in verdicts[0].reason
    assert ask("farmyard", f"{word} traktor").probability < 0.5


def test_a_participle_is_a_word_though_no_dictionary_lists_it(ask):
    assert ask("farmyard", "podojených").code != "unknown_word"
    assert ask("farmyard", "podojkených").code == "unknown_word"

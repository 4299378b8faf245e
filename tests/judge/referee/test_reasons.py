"""Reasons and suggested words, from the real model."""

from dataclasses import replace

import pytest

from judge import Question, load_deck
from judge.language import get_language

DECK = load_deck()


@pytest.fixture
def ask(real_judge):
    def verdict(card, word, language="en", **more):
        card = DECK.card(card) if isinstance(card, str) else card
        return real_judge.judge(Question(card, word, language, **more))

    return verdict


@pytest.mark.parametrize(
    ("word", "language", "more", "code"),
    [
        ("ass", "en", {}, "vulgar"),
        ("horse shit", "en", {}, "vulgar"),
        ("hovno", "sk", {}, "vulgar"),
        ("ass", "en", {"letter": "D"}, "wrong_letter"),
        ("bullshit", "sk", {}, "other_language"),
    ],
)
def test_a_vulgar_word_is_refused_and_not_repeated(ask, word, language, more, code):
    verdict = ask("stable", word, language, ui_language="en", **more)
    assert (verdict.verdict, verdict.code, verdict.source) == ("reject", code, "rule")
    assert verdict.reason == "Let us keep the game polite; please choose another word."


def test_a_person_can_allow_a_vulgar_word(ask):
    verdict = ask(replace(DECK.card("stable"), accept={"en": ("ass",)}), "ass")
    assert (verdict.verdict, verdict.source) == ("accept", "human")
    assert not get_language("en").is_vulgar(verdict.reason)


@pytest.mark.parametrize(
    ("card", "language", "letter", "name"),
    [
        ("kitchen-mouse", "en", "J", "jerry"),
        ("beehive", "sk", "M", "maja"),
        ("ducks", "en", "D", "donald"),
        ("safari", "sk", "K", "keňa"),
        ("antarctic", "en", "P", "pingu"),
    ],
)
def test_a_name_is_not_suggested(real_judge, card, language, letter, name):
    found = real_judge.suggest(DECK.card(card), language, letter=letter, limit=100)
    assert name not in {each.word for each in found}

"""Reasons and suggested words, from the real model."""

import re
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


@pytest.mark.parametrize(
    ("card", "word", "language"),
    [
        ("art", "Picasso", "sk"),
        ("pasture", "adagio", "sk"),
        ("stable", "buttocks", "en"),
        ("concert", "Nirvana", "en"),
    ],
)
def test_a_reason_quotes_only_the_players_word_as_it_was_typed(ask, card, word, language):
    reason = ask(card, word, language, strictness="lenient").reason
    assert re.findall("[„“](\\w+)[“”]", reason) == [word]


def test_the_reason_for_a_phrase_names_its_thing(ask):
    assert (
        ask("wild-west", "wild horse").reason == "I see a horse, and the phrase “wild horse” goes with that."
    )


def test_a_close_call_can_be_settled_either_way_without_contradiction(ask):
    words = [
        "pond",
        "levitation",
        "biotope",
        "grass",
        "trigonometry",
        "halter",
        "aristocracy",
        "developer",
        "mosquito",
        "soup",
    ]
    verdicts = [ask(card, word, strictness="strict") for card in DECK.cards[:12] for word in words]
    reasons = [verdict.reason for verdict in verdicts if verdict.verdict == "unsure"]
    assert reasons
    assert all("borderline" in reason or "is related, but" in reason for reason in reasons)


@pytest.mark.parametrize("language", ["en", "sk"])
def test_a_refusal_gives_nothing_on_the_card_away(ask, language):
    words = {"en": ["violin", "goat", "submarine", "pond"], "sk": ["husle", "koza", "ponorka", "rybník"]}
    for word in words[language]:
        refusals = [
            verdict for card in DECK.cards[:24] if (verdict := ask(card, word, language)).verdict != "accept"
        ]
        assert len(refusals) > 10
        assert len({verdict.reason for verdict in refusals}) <= 3, "the same few sentences, whatever the card"


def test_an_acceptance_without_a_link_names_a_thing_or_a_place(ask):
    reasons = [ask("laboratory", word).reason for word in ("titration", "biochemist", "spectrometer")]
    assert all(re.match(r"I see .+“\w+” goes with that|What I see (at|on|in) the ", each) for each in reasons)


@pytest.mark.parametrize(("typed", "quoted"), [("Pariz", "Paríž"), ("PARIZ", "PARÍŽ"), ("paríž", "Paríž")])
def test_a_name_keeps_its_capitals(ask, typed, quoted):
    assert f"„{quoted}“" in ask("farmyard", typed, "sk").reason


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

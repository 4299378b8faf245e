"""Small parts, themes, phrases and photographs, with the real model."""

import io

import pytest
from PIL import Image
from skimage import data

from judge import Question, load_deck, load_picture


def photograph(pixels):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return load_picture(buffer.getvalue())


@pytest.fixture
def verdicts(real_judge):
    def verdicts(card, words, language="en"):
        card = load_deck().card(card) if isinstance(card, str) else card
        return {word: real_judge.judge(Question(card, word, language)).verdict for word in words}

    return verdicts


@pytest.mark.parametrize(
    ("card", "word", "language"),
    [
        ("snowman", "buttons", "en"),
        ("tea-time", "cherry", "en"),
        ("laboratory", "shelf", "en"),
        ("pizzeria", "lampa", "sk"),
        ("beaver-dam", "trstina", "sk"),
        ("bakery", "vôňa", "sk"),
        ("concert", "živá hudba", "sk"),
        ("rainforest", "dažďový prales", "sk"),
        ("pasture", "grazing sheep", "en"),
    ],
)
def test_small_parts_themes_and_phrases_count(verdicts, card, word, language):
    assert verdicts(card, [word], language) == {word: "accept"}


def test_a_small_part_does_not_bring_its_whole_world(verdicts):
    assert "accept" not in verdicts("tea-time", ["orchard", "blossom"]).values()


def test_a_photograph_is_read_closely(verdicts):
    cup = photograph(data.coffee())
    assert set(verdicts(cup, ["coffee", "spoon", "saucer", "table", "red"]).values()) == {"accept"}
    assert set(verdicts(cup, ["giraffe", "snow", "lonely", "green", "bicycle cup"]).values()) == {"reject"}


def test_a_wrong_word_is_not_carried_by_the_right_noun(verdicts):
    phrases = ["hours cow", "electric pig", "volcano tractor", "cow submarine"]
    assert "accept" not in verdicts("farmyard", phrases).values()

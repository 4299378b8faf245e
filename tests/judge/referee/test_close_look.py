"""Small parts, themes, phrases, photographs and pointing, with the real model."""

import io

import numpy as np
import pytest
from PIL import Image
from skimage import data

from judge import BadInputError, Question, load_deck, load_picture
from tests.judge.referee.pictures import lone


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


@pytest.fixture(scope="module")
def cluttered():
    """A photograph with two small drawn things on it: a key at the top right, a dog at the bottom left."""
    picture = Image.fromarray(data.coffee()).resize((1200, 800)).convert("RGBA")
    picture.alpha_composite(lone("1F511").resize((70, 70)), (1045, 85))
    picture.alpha_composite(lone("1F415").resize((110, 110)), (65, 625))
    return photograph(np.asarray(picture.convert("RGB")))


KEY = (0.9, 0.15)
DOG = (0.1, 0.85)


@pytest.mark.parametrize(("word", "language"), [("key", "en"), ("kľúč", "sk")])
def test_d21_a_small_thing_counts_where_it_is_pointed_at(real_judge, cluttered, word, language):
    def outcome(point):
        return real_judge.judge(Question(cluttered, word, language, point=point)).verdict

    assert outcome(None) != "accept"
    assert outcome(KEY) == "accept"
    assert outcome(DOG) != "accept"


@pytest.mark.parametrize("word", ["cat", "violin", "lonely", "green"])
def test_d21_pointing_wins_no_bluff(real_judge, cluttered, word):
    assert real_judge.judge(Question(cluttered, word, "en", point=DOG)).verdict != "accept"


@pytest.mark.parametrize("point", [(0, 0), (1, 1), KEY])
def test_a_point_never_lowers_a_verdict(real_judge, cluttered, point):
    for word in ("coffee", "table", "cake", "snow", "red cup", "brown"):
        plain = real_judge.judge(Question(cluttered, word, "en"))
        assert real_judge.judge(Question(cluttered, word, "en", point=point)).probability >= plain.probability


@pytest.mark.parametrize("point", [(2, 0), (0.5,), (float("nan"), 0)])
def test_a_point_is_inside_the_picture(real_judge, cluttered, point):
    with pytest.raises(BadInputError, match="two numbers from 0 to 1"):
        real_judge.judge(Question(cluttered, "key", "en", point=point))

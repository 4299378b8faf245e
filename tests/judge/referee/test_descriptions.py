"""A card's own labels, details and themes, and crossing out, with the real model."""

from dataclasses import replace

import pytest
from PIL import Image
from skimage import data

from judge.referee.deck_check import things_seen
from tests.judge.referee.pictures import saved


@pytest.fixture(scope="module")
def cup():
    return saved(Image.fromarray(data.coffee()))


@pytest.mark.parametrize(
    ("kind", "written", "played"),
    [
        ("details", ("ladder", "en"), ("rebríky", "sk")),
        ("details", ("obálka", "sk"), ("envelope", "en")),
        ("themes", ("loneliness", "en"), ("osamelosť", "sk")),
        ("themes", ("procrastination", "en"), ("procrastination", "en")),
        ("themes", ("procrastination", "en"), ("procrastinate", "en")),
    ],
)
def test_details_and_themes_are_evidence_in_both_languages(ask, cup, kind, written, played):
    word, language = written
    assert ask(cup, *played).verdict != "accept"
    verdict = ask(cup.with_words(language, {kind: (word,)}), *played)
    assert (verdict.verdict, verdict.source) == ("accept", "model")


def test_a_theme_hides_nothing_that_the_judge_saw(ask, cup):
    card = cup.with_words("en", {"themes": ("loneliness",)})
    assert {ask(card, word).verdict for word in ("coffee", "spoon", "saucer")} == {"accept"}
    assert ask(card, "loneliness").reason == "This card is about “loneliness”."


def test_a_label_lets_no_look_alike_in(ask, dog):
    card = dog.with_words("en", {"labels": ("dog",)})
    assert "accept" not in {ask(card, word).verdict for word in ("cat", "goat", "horse")}


@pytest.mark.parametrize("refused", [{"en": ("dog",)}, {"sk": ("pes",)}])
@pytest.mark.parametrize("labels", [("toy",), ("toy", "dog")])
def test_a_crossed_out_thing_is_gone_under_every_name(real_judge, ask, dog, refused, labels):
    names = [("dogs", "en"), ("doggy", "en"), ("pes", "sk"), ("psík", "sk"), ("bark", "en")]
    card = dog.with_words("en", {"labels": labels})
    before, _ = things_seen(real_judge, card, "en")
    assert {ask(card, *name).verdict for name in names} == {"accept"}
    card = replace(card, refuse=refused)
    assert {ask(card, *name).verdict for name in names[:-1]} == {"reject"}
    assert ask(card, *names[-1]).verdict != "accept"
    assert set(things_seen(real_judge, card, "en")[0]) == set(before) - {"dog"}


def test_a_word_that_is_refused_as_too_easy_leaves_its_thing(ask, dog):
    card = replace(dog, refuse={"en": ("dog",)})
    assert [ask(card, word).verdict for word in ("dog", "bark")] == ["reject", "accept"]


def test_only_what_the_judge_is_sure_of_is_clear(real_judge, cup):
    things, is_clear = things_seen(real_judge, cup, "en")
    assert is_clear and "coffee" in " ".join(things)
    blur = saved(
        Image.fromarray(data.astronaut()).resize((5, 5)).resize((400, 400), Image.Resampling.BICUBIC)
    )
    things, is_clear = things_seen(real_judge, blur, "en")
    assert (len(things), is_clear) == (1, False)

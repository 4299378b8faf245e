"""Verdicts, from the real model."""

import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

from judge import BadInputError, Question, load_deck
from judge.play.things import named_in
from tests.judge.referee.pictures import holding, lone, on_white, saved

FARM = load_deck().card("farmyard")


class Book(dict):
    def find(self, card, language, lemma):
        return self.get((card.fingerprint, language, lemma))

    def record(self, card, language, lemma, *, accept):
        self[card.fingerprint, language, lemma] = accept


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "cow pigs milk tail wheel animal green plough"),
        ("sk", "krava prasiatka mlieko koleso zviera zelená"),
    ],
)
def test_r9_imagination_is_welcome(ask, language, words):
    assert {word: ask(FARM, word, language).verdict for word in words.split()} == dict.fromkeys(
        words.split(), "accept"
    )


@pytest.mark.parametrize(("word", "language"), [("violin", "en"), ("submarine", "en"), ("husle", "sk")])
def test_an_unrelated_word_is_refused(ask, word, language):
    verdict = ask(FARM, word, language, ui_language="en")
    assert (verdict.verdict, verdict.code, verdict.source) == ("reject", "unrelated", "model")
    assert verdict.reason == f"I see nothing that goes with “{word}”."


@pytest.mark.parametrize("language", ["sk", "en"])
def test_every_built_in_thing_counts_by_its_name(ask, language):
    refused = [
        (card.id, name)
        for card in load_deck().cards
        for name in named_in(card.things, language)
        if ask(card, name, language).code not in ("related", "too_general")
    ]
    assert refused == []


@pytest.mark.parametrize(
    ("card", "word", "other"), [("moon-landing", "woman", "man"), ("paris", "man", "woman")]
)
def test_a_person_counts_as_drawn(ask, card, word, other):
    card = load_deck().card(card)
    assert ask(card, word).verdict == "accept"
    assert ask(card, other).probability < ask(card, word).probability


def test_the_picture_alone_decides(ask, dog):
    drum = saved(on_white(lone("1F941")))
    assert [ask(dog, word).verdict for word in ("dog", "drum")] == ["accept", "reject"]
    assert [ask(drum, word).verdict for word in ("dog", "drum")] == ["reject", "accept"]
    assert "accept" not in {ask(dog, "cat").verdict, ask(drum, "violin").verdict, ask(dog, "purple").verdict}
    assert {ask(dog, word, "sk").verdict for word in ("psík", "psy", "chvost", "štekať")} == {"accept"}


def test_case_spaces_and_neighbours_do_not_matter(real_judge, ask, dog):
    words = ["pes", "Pes", "PES", " pes ", "veľký hnedý pes beží po zelenej lúke"]
    batch = real_judge.judge_batch([Question(dog, word, "sk") for word in words])
    assert {verdict.probability for verdict in batch[:4]} == {ask(dog, "pes", "sk").probability}


def test_d13_diacritics_composed_decomposed_or_missing(ask):
    frog = holding("frog")
    verdicts = [
        ask(frog, word, "sk", letter="Ž") for word in ("žaba", unicodedata.normalize("NFD", "žaba"), "zaba")
    ]
    assert {(v.word, v.verdict, v.probability) for v in verdicts} == {
        ("žaba", "accept", verdicts[0].probability)
    }
    assert ask(frog, "zaba", "sk", exact_spelling=True).code == "unknown_word"


def test_d13_the_spelling_that_suits_the_card_is_taken(ask):
    assert ask(holding("goat"), "koza", "sk").word == "koza"
    assert ask(saved(on_white(lone("1F45C"))), "koza", "sk").word == "koža"


def test_a_word_means_what_it_means_in_the_games_language(ask):
    bridge = saved(on_white(lone("1F309")))
    assert (ask(bridge, "most", "sk").verdict, ask(bridge, "most", "en").verdict) == ("accept", "reject")


@pytest.mark.parametrize(
    ("word", "language", "more", "code"),
    [
        ("šál", "sk", {"letter": "S"}, "wrong_letter"),
        ("chlieb", "sk", {"letter": "C"}, "wrong_letter"),
        ("sdfsdflk", "en", {}, "unknown_word"),
        ("cows", "en", {"used": ["Cow"]}, "repeated"),
        ("psy", "sk", {"used": ["pes"]}, "repeated"),
        ("thing", "en", {}, "too_general"),
        ("obrázok", "sk", {}, "too_general"),
        ("quite cow", "en", {"letter": "Q"}, "too_general"),
    ],
)
def test_rules_decide_before_the_picture(ask, word, language, more, code):
    verdict = ask(FARM, word, language, **more)
    assert (verdict.verdict, verdict.code, verdict.source, verdict.probability) == ("reject", code, "rule", 0)


def test_d8_a_derived_word_is_no_repeat(ask, dog):
    assert ask(dog, "psík", "sk", used=["pes"]).verdict == "accept"


def test_both_spellings_of_english_are_words(ask):
    assert "unknown_word" not in {ask(FARM, word).code for word in ("colour", "color")}


def test_d7_the_first_word_of_a_phrase_must_belong(ask):
    assert ask(FARM, "a cow", letter="C").verdict == "accept"
    assert ask(FARM, "pink pig", letter="P").verdict == "accept"
    assert ask(FARM, "blue", letter="B").verdict == "accept"
    assert ask(FARM, "blue pig", letter="B").verdict != "accept"
    assert ask(FARM, "violin cow", letter="V").verdict == "reject"


def test_one_bad_question_does_not_spoil_a_batch(real_judge):
    long, good = real_judge.judge_batch([Question(FARM, "a" * 500, "en"), Question(FARM, "cow", "en")])
    assert isinstance(long, BadInputError)
    assert (long.code, good.verdict) == ("word_too_long", "accept")


def test_reasons_give_the_evidence_in_the_language_asked_for(ask):
    frog = saved(on_white(lone("1F438")))
    assert (
        ask(frog, "voda", "sk", ui_language="en").reason == "I see a frog, and “voda” is where you find that."
    )
    assert ask(frog, "frog", ui_language="sk").reason == "Vidím žabu."


def test_stricter_levels_accept_less(ask):
    words = [
        "cow",
        "farmer",
        "horse",
        "goat",
        "cheese",
        "garden",
        "truck",
        "dog",
        "bread",
        "forest",
        "summer",
        "wood",
        "boots",
        "city",
    ]
    accepted = [
        {word for word in words if ask(FARM, word, strictness=level).verdict == "accept"}
        for level in ("strict", "normal", "lenient")
    ]
    assert accepted[0] <= accepted[1] <= accepted[2]
    assert accepted[0] != accepted[2]


def test_a_ruling_holds_for_its_card_lemma_and_owner(real_judge):
    ours = real_judge.with_rulings(Book())
    ours.remember(FARM, "Violins", "en", accept=True)
    ours.remember(FARM, "moocow", "en", accept=True)
    question = Question(FARM, "violin", "en")
    verdict = ours.judge(question)
    assert (verdict.verdict, verdict.source, verdict.probability) == ("accept", "human", 1)
    assert ours.judge(replace(question, word="moocow")).verdict == "accept"
    assert ours.judge(replace(question, letter="B")).code == "wrong_letter"
    for other in (replace(question, use_rulings=False), replace(question, card=holding("frog"))):
        assert ours.judge(other).source == "model"
    assert real_judge.judge(question).source == "model"


def test_a_deck_makers_words_count(ask, dog):
    card = replace(
        dog, labels={"sk": ("husle", "synagóga")}, accept={"en": ("drums",)}, refuse={"en": ("tail",)}
    )
    assert [ask(card, word).verdict for word in ("drum", "tails", "music", "dog")] == [
        "accept",
        "reject",
        "accept",
        "accept",
    ]
    assert ask(card, "synagóga", "sk").verdict == "accept"
    assert ask(dog, "music").verdict == "reject"


@pytest.mark.parametrize("language", ["sk", "en"])
def test_suggestions_are_accepted_words_with_translations(real_judge, ask, language):
    found = real_judge.suggest(FARM, language, letter="T", limit=5)
    assert {ask(FARM, each.word, language, letter="T").verdict for each in found} == {"accept"}
    assert {("traktor", "tractor"), ("tractor", "traktor")} & {
        (each.word, each.translation) for each in found
    }


def black_on_transparency(image):
    ink = Image.new("RGBA", image.size)
    ink.putalpha(ImageOps.invert(image.convert("L")).point(lambda level: 255 * (level > 200)))
    return saved(ink)


def sixteen_bit_grey(image):
    return saved(Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257))


def cmyk(image):
    return saved(image.convert("CMYK"), "JPEG")


def on_its_side(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(image.rotate(90, expand=True), "JPEG", exif=exif)


@pytest.mark.parametrize("save", [black_on_transparency, sixteen_bit_grey, cmyk, on_its_side])
def test_odd_files_are_judged_as_a_person_sees_them(ask, save):
    card = save(on_white(lone("1F6B2")))
    assert ask(card, "bicycle").reason == "I see a bicycle."
    assert ask(card, "banana").verdict == "reject"

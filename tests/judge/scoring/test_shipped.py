"""The shipped vectors. If one of these fails, run `make vectors`."""

import random

import pytest

from cards import builtin_deck
from embeddings.model import CachedModel
from embeddings.spec import DEFAULT_MODEL
from judge import LocalJudge
from judge.language import get_language
from judge.scoring.concepts import knowledge
from judge.scoring.scorer import Scorer
from judge.scoring.shipped import FOLDER, shipped
from judge.scoring.vectors import VectorSource, caption, concept_captions


@pytest.fixture(scope="module")
def live():
    return VectorSource(DEFAULT_MODEL, print, use_shipped=False)


def test_they_cover_the_deck_and_the_table():
    words = knowledge().vocabulary("en")
    captions = [caption(word, "en") for word in words] + concept_captions()
    assert {card.fingerprint for card in builtin_deck().cards} == shipped("cards").rows.keys()
    assert set(words) - shipped("meanings").rows.keys() == set()
    assert set(captions) - shipped("looks").rows.keys() == set()


@pytest.mark.parametrize(("table", "method"), [("looks", "captions"), ("meanings", "raw_meanings")])
@pytest.mark.slow
def test_a_sample_of_words_matches_the_live_model(live, table, method):
    keys = random.Random(0).sample(sorted(shipped(table).rows), 40)
    cosines = (shipped(table).vectors(keys) * getattr(live, method)(keys)).sum(axis=1)
    # The live text tower works in whole numbers, which alone takes an odd word down to 0.997.
    assert cosines.mean() > 0.999
    assert cosines.min() > 0.996


@pytest.mark.slow
def test_a_sample_of_cards_matches_the_live_model(live):
    for card in random.Random(0).sample(builtin_deck().cards, 4):
        assert (shipped("cards").vectors([card.fingerprint])[0] * live.views(card)).sum(axis=1).min() > 0.99


def test_they_stay_under_25_megabytes():
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) < 25_000_000


@pytest.mark.parametrize("code", ["sk", "en"])
def test_no_word_that_the_computer_may_play_needs_a_model(code, monkeypatch):
    monkeypatch.setattr(CachedModel, "texts", lambda _, texts: pytest.fail(f"not shipped: {texts[:20]}"))
    language = get_language(code)
    readings = (language.read(text, exact=True) for text in knowledge().vocabulary(code))
    Scorer(None, print).learn_words((w, code) for each in readings for w in each.words if not w.general)


@pytest.mark.parametrize("code", ["sk", "en"])
def test_nor_does_any_suggestion(code, monkeypatch):
    monkeypatch.setattr(CachedModel, "texts", lambda _, texts: pytest.fail(f"not shipped: {texts[:20]}"))
    judge = LocalJudge()
    assert all(judge.suggest(card, code, limit=400) for card in builtin_deck().cards[::8])

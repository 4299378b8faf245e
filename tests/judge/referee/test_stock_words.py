"""The rule against stock words. If a count fails, run `python -m evaluation.stock --fit`."""

import pytest

from judge import Question, load_deck

CARDS = load_deck().cards
WIDE = {
    "en": "blue white green air sky shadow grass nature animal water light building clearing firmament",
    "sk": "modrý biela zelená tieň vzduch obloha tráva príroda zviera voda svetlo zelena žiara nos sad",
}


@pytest.fixture
def ask(real_judge):
    def ask(card, word, language="en", stock_words=False):
        card = load_deck().card(card) if isinstance(card, str) else card
        return real_judge.judge(Question(card, word, language, stock_words=stock_words))

    return ask


@pytest.mark.parametrize("language", WIDE)
def test_no_word_passes_on_more_than_a_fifth_of_the_cards(ask, language):
    passed = {w: sum(ask(c, w, language).probability >= 0.5 for c in CARDS) for w in WIDE[language].split()}
    assert max(passed.values()) <= len(CARDS) / 5, passed


def test_a_stock_word_counts_where_it_marks_the_card_out(ask):
    assert ask("whale", "blue").verdict == "accept"
    assert ask("farmyard", "blue", stock_words=True).verdict == "accept"
    verdict = ask("farmyard", "blue")
    assert (verdict.verdict, verdict.code, verdict.source) == ("reject", "too_general", "rule")


def test_other_words_are_judged_as_ever(ask):
    for word in ("cow", "tractor", "violin", "pink pig"):
        assert ask("farmyard", word) == ask("farmyard", word, stock_words=True)


def test_a_phrase_is_no_way_around_the_rule(ask):
    assert ask("farmyard", "blue sky", stock_words=True).verdict == "accept"
    assert ask("farmyard", "blue sky").code == "too_general"
    assert ask("farmyard", "sky violin whale cow").verdict == "reject"


@pytest.mark.parametrize("language", WIDE)
def test_suggestions_obey_the_rule(real_judge, ask, language):
    for card in CARDS[::24]:
        offered = real_judge.suggest(card, language, limit=60)
        assert {ask(card, each.word, language).verdict for each in offered} == {"accept"}

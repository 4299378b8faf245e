"""Rule D19. If a count fails, run `python -m evaluation.stock --fit`."""

import pytest

from judge import Question, load_deck
from judge.protocol import SLIP_CODES

CARDS = load_deck().cards
WIDE = {
    "en": "blue white green air sky shadow grass nature animal water light building clearing",
    "sk": "modrý biela zelená tieň vzduch obloha tráva príroda zviera voda svetlo zelena žiara nos sad",
}


@pytest.fixture
def ask(real_judge):
    def ask(card, word, language="en", stock_words=False):
        card = load_deck().card(card) if isinstance(card, str) else card
        return real_judge.judge(Question(card, word, language, stock_words=stock_words))

    return ask


@pytest.mark.parametrize("language", WIDE)
def test_with_the_stock_word_spent_no_word_passes_on_more_than_a_fifth_of_the_cards(ask, language):
    passed = {w: sum(ask(c, w, language).probability >= 0.5 for c in CARDS) for w in WIDE[language].split()}
    assert max(passed.values()) <= len(CARDS) / 5, passed


@pytest.mark.parametrize(
    ("card", "word", "language"),
    [("farmyard", "blue", "en"), ("farmyard", "grass", "en"), ("farmyard", "obloha", "sk")],
)
def test_a_true_stock_word_counts_and_a_second_is_a_slip(ask, card, word, language):
    first = ask(card, word, language, stock_words=True)
    assert (first.verdict, first.stock, first.source) == ("accept", True, "model")
    second = ask(card, word, language)
    assert (second.verdict, second.stock, second.code) == ("reject", True, "stock_spent")
    assert second.code in SLIP_CODES


def test_on_a_card_that_it_marks_out_it_is_an_ordinary_word(ask):
    verdict = ask("whale", "blue")
    assert (verdict.verdict, verdict.stock) == ("accept", False)


def test_a_stock_word_that_is_false_is_refused_like_any_other(ask):
    verdict = ask("space", "grass")
    assert (verdict.code, verdict.stock) == ("unrelated", False)


def test_other_words_are_judged_as_ever(ask):
    for word in ("cow", "tractor", "violin", "pink pig"):
        assert ask("farmyard", word) == ask("farmyard", word, stock_words=True)


def test_a_phrase_is_no_way_around_the_rule(ask):
    assert ask("farmyard", "blue sky", stock_words=True).verdict == "accept"
    assert ask("farmyard", "blue sky").code == "stock_spent"
    assert ask("farmyard", "sky violin whale cow").verdict == "reject"


@pytest.mark.parametrize("language", WIDE)
def test_suggestions_obey_the_rule(real_judge, ask, language):
    for card in CARDS[::24]:
        offered = real_judge.suggest(card, language, limit=60)
        assert {ask(card, each.word, language).verdict for each in offered} == {"accept"}

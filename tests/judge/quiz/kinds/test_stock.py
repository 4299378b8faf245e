import random
from dataclasses import replace
from itertools import product

import pytest

from judge import Question
from judge.quiz.findings import Finding
from judge.quiz.kinds import KINDS
from judge.quiz.marking import mark
from judge.quiz.reports.measures import counted
from judge.quiz.settling import Decision
from judge.quiz.sheets.answers import AnswerSet

LETTERS = KINDS["letters"]


def found(card, word, stock=True):
    return Finding(card, "B", word, word, word, "accept", "related", card, (word,), stock=stock)


def codes(*written):
    return [each.code for each in LETTERS.mark(written, {}, "en", "en")]


def test_a_task_keeps_its_first_stock_word_unless_that_can_score_elsewhere():
    assert codes(found("a", "blue"), found("a", "black"), found("a", "boat", False)) == [
        "related",
        "stock_spent",
        "related",
    ]
    for stock in (True, False):
        assert codes(found("a", "blue"), found("a", "black"), found("b", "blue", stock)) == [
            "repeated",
            "related",
            "related",
        ]


@pytest.mark.parametrize("seed", range(40))
def test_no_other_choice_of_stock_words_scores_more(seed):
    chance = random.Random(seed)
    words = ["blue", "black", "brown", "big", "bright"]
    tasks = [
        [found(card, word, chance.random() < 0.85) for word in chance.choices(words, k=3)] for card in "abcd"
    ]
    ordinary = {each.word for task in tasks for each in task if not each.stock}
    best = max(len(ordinary | {each.word for each in choice}) for choice in product(*tasks))
    verdicts = LETTERS.mark([each for task in tasks for each in task], {}, "en", "en")
    counting = [each for each in verdicts if each.verdict == "accept"]
    assert len(counting) == len({each.word for each in counting}) == best
    assert all(sum(each.stock for each in counting if each.card == card) <= 1 for card in "abcd")


def test_a_misspelt_stock_word_has_only_the_room_that_is_left():
    def misspelt(card, meant):
        return replace(
            found(card, "bxx"), verdict="reject", code="unknown_word", meant=meant, meant_counts=True
        )

    written = [misspelt("a", "blue"), found("a", "black"), misspelt("b", "brown"), misspelt("b", "big")]
    assert [each.meant_counts for each in LETTERS.mark(written, {}, "en", "en")] == [
        False,
        False,
        True,
        False,
    ]


@pytest.fixture
def stock_words(real_judge, deck):
    """A card, and two words that the real judge calls stock words on it."""
    for card in deck.cards:
        verdicts = [
            real_judge.judge(Question(card, word, "en")) for word in ("green", "grass", "grey", "ground")
        ]
        words = [each.word for each in verdicts if each.stock and each.verdict == "accept"]
        if len(words) > 1:
            return card, words[:2]
    raise AssertionError("No card has two stock words.")


def test_the_teacher_is_told_why_and_can_overrule_and_stored_findings_stand(
    marked, stock_words, gradebook, real_judge
):
    card, (first, second) = stock_words
    rows = f"Ann,{card.id},G,{first}\nAnn,{card.id},G,{second}\nBob,{card.id},G,{second}"
    marking = marked(rows)
    assert [each.verdict.code for each in marking.marks] == ["related", "stock_spent", "related"]
    assert first in marking.marks[1].verdict.reason and f"{card.id}:{second}" in marking.notes[0]
    assert [counted(marking.pupils["Ann"], "en")[name] for name in ("answers", "valid", "repeats")] == [
        2,
        1,
        1,
    ]

    gradebook.settle([Decision(card, second, True)], "en", LETTERS)
    assert {each.verdict.verdict for each in marked(rows, rulings=gradebook.rulings()).marks} == {"accept"}

    as_released = [replace(each.found, stock=False) for each in marking.marks]
    again = mark(real_judge, marking.marker, AnswerSet([m.answer for m in marking.marks]), kept=as_released)
    assert {each.verdict.verdict for each in again.marks} == {"accept"}

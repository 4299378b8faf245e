from datetime import date, timedelta

import pytest

from cards import builtin_deck
from judge.language import get_language
from judge.play.daily import ROLLS, SQUARES, Challenge
from judge.play.session import Session
from judge.play.summary import summarise
from tests.judge.play.fakes import Clock, FakeJudge

DAY = date(2026, 3, 14)


def challenge(day=DAY, language="en"):
    return Session(
        Challenge.of(day, language, "A", builtin_deck()), builtin_deck(), FakeJudge(), clock=Clock()
    )


def play(session, cards_named):
    """Gives what was dealt for each task."""
    dealt = []
    for count in cards_named:
        view = session.view()
        dealt.append((view.letter, view.roll, [(card.number, card.id) for card in view.cards]))
        for number in range(count):
            session.play(0, 12 - number, "abcde"[number])
        if count < view.roll:
            session.give_up(0)
        session.close_round()
    return dealt


def test_the_deal_depends_on_the_date_and_not_on_the_answers():
    perfect, idle = challenge(), challenge()
    dealt = play(perfect, ROLLS)
    assert dealt == play(idle, [0] * 5) == play(challenge(), [1, 3, 0, 2, 4])
    assert dealt != play(challenge(DAY + timedelta(1)), [0] * 5)
    assert len({card for *_, cards in dealt for _, card in cards}) == 60
    assert perfect.view().prompt == f"The challenge is over: {SQUARES} of {SQUARES} squares."
    assert (idle.view().phase, idle.game.state.squares) == ("over", (0,))


@pytest.mark.parametrize("language", ["en", "sk"])
def test_every_day_has_five_different_tiles_of_its_language(language):
    for days in range(30):
        game = challenge(DAY + timedelta(days), language).game
        assert game.day == DAY + timedelta(days)
        assert len(set(game.settings.tiles) & set(get_language(language).alphabet)) == 5


def test_the_result_to_paste_owns_up_to_hints_and_overrules_and_no_ruling_is_used_or_kept():
    session = challenge()
    session.hint(0)
    session.play(0, 1, "bad")
    session.overrule()
    session.play(0, 2, "maybe")
    session.close_round()
    play(session, [3, 2, 0, 5])
    assert summarise(session.game, session.hints).result_to_paste("en").splitlines() == [
        "wordjudge 2026-03-14 EN: 10/17, 1 hint, 1 overrule",
        "🟩🟩 💡",
        "🟩🟩🟩",
        "🟨🟨⬜",
        "⬜⬜⬜⬜",
        "🟩🟩🟩🟩🟩",
    ]
    assert session.judge.rulings == []
    assert not any(question.use_rulings for question in session.judge.questions)

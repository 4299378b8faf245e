from dataclasses import astuple
from datetime import date, datetime

import pytest

from judge.play.stats import statistics
from judge.play.summary import UNREADABLE, Listed, Score, Summary, summarise
from tests.judge.play.fakes import start


def listed(turns=10, *, rival=None, won=True, square=30, name="Ján", on="2026-03-14", **changes):
    seats = [Score([name], None, square, won, ["dog", "cat"])]
    seats += [Score(["Computer"], rival, 5, not won, ["robot"])] if rival else []
    usual = {"language": "en", "day": None, "length": 30, "standard": True, "finished": True}
    summary = Summary(**usual | {"turns": turns, "hints": 0, "overrules": 0, "seats": seats} | changes)
    return Listed("id", 1, datetime.fromisoformat(f"{on} 12:00").timestamp(), summary)


def gather(games, player=None, today=date(2026, 3, 14)):
    return {each.language: each for each in statistics(games, player, today).languages}


def test_a_best_needs_a_finished_unaided_win_by_the_standard_rules():
    spoilt = [{"hints": 1}, {"overrules": 1}, {"standard": False}, {"finished": False}]
    games = [listed(12), listed(9), listed(2, length=5), *(listed(3, **how) for how in spoilt)]
    games += [listed(4, rival="hard", won=False), listed(14, rival="hard")]
    stats = gather(games)["en"]
    assert [astuple(best) for best in stats.bests] == [(None, 5, 2), (None, 30, 9), ("hard", 30, 14)]
    assert (astuple(stats.rivals[0]), stats.games, stats.finished) == (("hard", 2, 1), 9, 8)


def test_vocabulary_is_the_peoples_own_by_language_and_by_player():
    games = [
        listed(rival="easy"),
        listed(name="Eva"),
        listed(language="sk"),
        Listed("other", 9, 0, UNREADABLE),
    ]
    assert gather(games)["en"].words == {"dog": 2, "cat": 2}
    assert {code: stats.games for code, stats in gather(games, "jan").items()} == {"en": 1, "sk": 1}
    assert gather(games, "Computer") == {}


def test_a_streak_counts_challenges_finished_on_their_day():
    games = [listed(day=f"2026-03-{day}", on=f"2026-03-{day}", square=5) for day in (10, 11, 12, 14, 15)]
    games += [
        listed(day="2026-03-13", on="2026-03-15", square=9),
        listed(day="2026-01-01", hints=1, square=17),
    ]
    days = [gather(games, today=date(2026, 3, day))["en"].daily for day in (15, 16, 17)]
    assert [daily.streak for daily in days] == [2, 2, 0]
    assert (days[0].longest_streak, days[0].best, days[0].best_day) == (3, 9, "2026-03-13")


def test_two_people_who_finish_one_days_challenge_both_count():
    games = [listed(day="2026-03-14", name="Eva", square=4), listed(day="2026-03-14", name="Ján", square=11)]
    daily = gather(games)["en"].daily
    assert (daily.played, daily.average, daily.best, daily.streak) == (2, 7.5, 11, 1)
    assert gather(games, "Eva")["en"].daily.average == 4


def test_a_summary_holds_only_words_that_counted_in_the_end():
    session = start(3, letters_out=["Z"])
    for card, word in enumerate(["dog", "bad", "duck"], 1):
        session.play(0, card, word)
    session.overrule()
    session.give_up(0)
    session.give_up(1)
    session.close_round()
    summary = summarise(session.game, [])
    assert ([seat.words for seat in summary.seats], summary.overrules) == ([["dog"], []], 1)
    assert not summary.standard
    assert summarise(start().game, []).standard


@pytest.mark.parametrize("help_", ["stock_words", "show_titles"])
def test_a_game_with_words_for_free_is_not_standard(help_):
    assert summarise(start(2).game, ()).standard
    assert not summarise(start(2, **{help_: True}).game, ()).standard

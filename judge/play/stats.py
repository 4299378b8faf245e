"""Personal bests, daily challenges and vocabulary, counted from the summaries of games."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, timedelta

from judge.language import get_language
from judge.language.text import fold
from judge.play.computer import LEVELS
from judge.play.daily import SQUARES
from judge.play.online import view
from judge.play.online.attempts import Attempt
from judge.play.summary import Listed, name_key

LATEST_MATCHES = 100


def statistics(matches: Sequence[Listed], player: str | None, today: date) -> view.Statistics:
    """For one player, or for everybody. `matches` come latest first."""
    names = {name_key(name): name for match in matches for name in match.summary.people}
    counted = [match for match in matches if match.summary.scores_of(player)]
    languages = sorted({match.summary.language for match in counted})
    return view.Statistics(
        players=[names[key] for key in sorted(names)],
        languages=[_in_language(counted, language, player, today) for language in languages],
        matches=[_match(match) for match in counted[:LATEST_MATCHES]],
    )


def daily_state(
    matches: Sequence[Listed], attempt: Attempt, ui_language: str | None, today: date
) -> view.DailyState:
    ui_language = get_language(ui_language or attempt.language).code
    match = attempt.among(matches)
    done = match.summary if match and match.summary.finished else None
    counted = statistics(matches, attempt.player, today).languages
    streaks = {each.language: each.daily.streak for each in counted if each.daily}
    return view.DailyState(
        day=attempt.day.isoformat(),
        language=attempt.language,
        player=attempt.player,
        status="finished" if done else "playing" if match else "open",
        game=match.id if match and match.has_moves else None,
        length=SQUARES,
        squares=done.seats[0].square if done else None,
        result=done.result_to_paste(ui_language) if done else None,
        streak=streaks.get(attempt.language, 0),
    )


def _in_language(
    matches: Sequence[Listed], language: str, player: str | None, today: date
) -> view.LanguageStatistics:
    matches = [match for match in matches if match.summary.language == language]
    finished = [match for match in matches if match.summary.finished]
    played: Counter[str | None] = Counter()
    won: Counter[str | None] = Counter()
    fewest: dict[tuple[str | None, int], int] = {}
    for game in (match.summary for match in finished if match.summary.is_lone_game):
        [score] = game.scores_of(player)
        played[game.rival] += 1
        won[game.rival] += score.won
        if score.won and game.unaided and game.standard:
            track = (game.rival, game.length)
            fewest[track] = min(game.turns, fewest.get(track, game.turns))
    tracks = sorted(fewest, key=lambda track: ([None, *LEVELS].index(track[0]), track[1]))
    words = Counter(
        word for match in matches for score in match.summary.scores_of(player) for word in score.words
    )
    return view.LanguageStatistics(
        language=language,
        games=len(matches),
        finished=len(finished),
        rivals=[view.Rival(level, played[level], won[level]) for level in LEVELS if played[level]],
        bests=[view.Best(level, length, fewest[level, length]) for level, length in tracks],
        daily=_challenges([match for match in finished if match.summary.day], today),
        words=dict(sorted(words.items(), key=lambda each: (-each[1], fold(each[0])))),
    )


def _challenges(finished: Sequence[Listed], today: date) -> view.DailyStatistics | None:
    """A best needs no hint and no overrule. Only challenges finished on their day make a streak."""
    if not finished:
        return None
    games = [match.summary for match in finished]
    unaided = [(game.seats[0].square, game.day) for game in games if game.unaided]
    best, best_day = max(unaided, default=(None, None))
    on_time = {day for match in finished if str(day := date.fromtimestamp(match.played)) == match.summary.day}
    return view.DailyStatistics(
        played=len(games),
        average=sum(game.seats[0].square for game in games) / len(games),
        length=SQUARES,
        best=best,
        best_day=best_day,
        streak=_streak(on_time, today),
        longest_streak=max((_streak(on_time, day) for day in on_time), default=0),
    )


def _streak(days: Collection[date], until: date) -> int:
    """Days in a row. One that is still to be played does not break it."""
    last = until if until in days else until - timedelta(1)
    count = 0
    while last - timedelta(count) in days:
        count += 1
    return count


def _match(match: Listed) -> view.Match:
    game = match.summary
    return view.Match(
        game=match.id,
        number=match.number,
        played=match.played,
        language=game.language,
        day=game.day,
        finished=game.finished,
        length=game.length,
        pawns=[score.name for score in game.seats],
        squares=[score.square for score in game.seats],
    )

"""What an owner's games add up to. The household's include those that were played in the terminal."""

from datetime import date

from judge.language.text import fold
from judge.play.computer import LEVELS
from judge.play.daily import SQUARES
from judge.play.online import view
from judge.play.saved import Listed, read_summary
from judge.play.stats import Stats, gather, name_key
from judge.store.database import Database
from judge.store.results import results_of
from judge.store.saved_games import SavedGames


def games_of(database: Database, owner: str) -> list[Listed]:
    """The terminal's games, and the finished online ones, which have no number."""
    saved = SavedGames(database, owner).rows()
    return [Listed(row.number, row.name, row.played, read_summary(row.summary)) for row in saved] + [
        Listed(0, None, result.played, read_summary(result.summary)) for result in results_of(database, owner)
    ]


def statistics(games: list[Listed], player: str | None, today: date) -> view.Statistics:
    """For one player, or for everybody."""
    scores = [score for game in games if game.summary for score in game.summary.seats if not score.computer]
    names = {name_key(name): name for score in scores for name in score.people}
    counted = gather(games, player)
    return view.Statistics(
        players=[names[key] for key in sorted(names)],
        languages=[_in_language(code, counted[code], today) for code in sorted(counted)],
    )


def _in_language(language: str, counted: Stats, today: date) -> view.LanguageStatistics:
    played = [level for level in LEVELS if counted.played[level]]
    bests = sorted(counted.fewest_turns, key=lambda best: ([None, *LEVELS].index(best[0]), best[1]))
    return view.LanguageStatistics(
        language=language,
        games=counted.games,
        finished=counted.finished,
        rivals=[view.Rival(level, counted.played[level], counted.won[level]) for level in played],
        bests=[view.Best(level, length, counted.fewest_turns[level, length]) for level, length in bests],
        daily=_challenges(counted, today) if counted.daily else None,
        words=dict(sorted(counted.words.items(), key=lambda each: (-each[1], fold(each[0])))),
    )


def _challenges(counted: Stats, today: date) -> view.DailyStatistics:
    best, best_day = counted.best_daily or (None, None)
    return view.DailyStatistics(
        played=len(counted.daily),
        average=sum(counted.daily.values()) / len(counted.daily),
        length=SQUARES,
        best=best,
        best_day=best_day.isoformat() if best_day else None,
        streak=counted.streak(today),
        longest_streak=counted.longest_streak,
    )

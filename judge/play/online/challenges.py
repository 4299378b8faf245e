"""The daily challenge as the service offers it."""

from contextlib import suppress
from datetime import date

from judge.language import get_language
from judge.play.archive import Archive
from judge.play.daily import SQUARES
from judge.play.online.attempts import Attempt
from judge.play.online.games import OnlineGames
from judge.play.online.room import Caller
from judge.play.online.view import DailyState, NewGame
from judge.play.online.viewer import Viewer
from judge.play.refusals import refused
from judge.play.stats import statistics
from judge.store import tokens
from judge.store.games import OvertakenError


def daily_state(archive: Archive, attempt: Attempt, ui_language: str | None, today: date) -> DailyState:
    ui_language = get_language(ui_language or attempt.language).code
    matches = archive.matches()
    match = attempt.among(matches)
    done = match.summary if match and match.summary.finished else None
    counted = statistics(matches, attempt.player, today).languages
    streaks = {each.language: each.daily.streak for each in counted if each.daily}
    return DailyState(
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


def begin_challenge(
    games: OnlineGames, archive: Archive, attempt: Attempt, request_id: str | None, viewer: Viewer
) -> NewGame:
    """Deal it, or go on with it under a new token. The same `request_id` gives the same token."""
    match = attempt.among(archive.matches())
    if match and match.summary.finished:
        raise refused("daily_done")
    game_id = match.id if match else attempt.game_id
    if match is None:
        with suppress(OvertakenError):  # Another request has just dealt it.
            room = attempt.room(viewer.language, tokens.new_token())
            games.repository.add(game_id, attempt.owner, room, start=True)
    return games.hand_over(game_id, Caller(owner=attempt.owner), request_id, viewer)

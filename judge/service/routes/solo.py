"""The daily challenge and statistics."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from judge.errors import BadInputError
from judge.messages import Message
from judge.play.archive import Archive
from judge.play.online.attempts import Attempt
from judge.play.online.view import DailyState, NewGame, Statistics
from judge.play.online.viewer import Viewer
from judge.play.stats import daily_state, statistics
from judge.service.context import Owner, TheService
from judge.service.http.site import site_of
from judge.service.routes.game_schemas import TokenRequest
from judge.service.routes.quizzes import keep_private
from judge.service.routes.schemas import Body, LanguageCode, Name, UiLanguageCode, with_example

router = APIRouter(prefix="/v1", tags=["games"], dependencies=[Depends(keep_private)])


class DailyQuery(Body):
    player: Name = Field(description="Each name has one attempt.", examples=["Anna"])
    language: LanguageCode = "en"
    day: date | None = Field(None, description="By default today, where the service runs.")
    ui_language: UiLanguageCode = Field(None, description="The language of messages; by default `language`.")


class DailyRequest(DailyQuery, TokenRequest):
    model_config = with_example({"player": "Anna", "language": "en"})


async def _archive(service: TheService, owner: Owner) -> Archive:
    return Archive(service.database, owner)


async def _today(service: TheService) -> date:
    return date.fromtimestamp(service.games.repository.clock())


TheArchive = Annotated[Archive, Depends(_archive)]
Today = Annotated[date, Depends(_today)]
Player = Annotated[Name | None, Query(examples=["Anna"])]


@router.get("/daily")
async def read_daily(
    service: TheService,
    archive: TheArchive,
    owner: Owner,
    today: Today,
    query: Annotated[DailyQuery, Query()],
) -> DailyState:
    """Whether a player has begun or finished a day's challenge, and with what result."""
    attempt = Attempt.of(owner, query.day, query.language, query.player, today)
    matches = await service.workers.run(archive.matches)
    return await service.workers.run(daily_state, matches, attempt, query.ui_language, today)


@router.post("/daily", status_code=201)
async def begin_daily(
    request: Request, service: TheService, owner: Owner, today: Today, body: DailyRequest
) -> NewGame:
    """Begin a player's challenge, or go on with it under a new token. It is played as any other game."""
    attempt = Attempt.of(owner, body.day, body.language, body.player, today)
    viewer = Viewer(body.ui_language, site=site_of(request, service.settings))
    return await service.workers.run(service.games.begin_challenge, attempt, body.id, viewer)


@router.get("/stats")
async def read_statistics(
    service: TheService, archive: TheArchive, today: Today, player: Player = None
) -> Statistics:
    """Games, personal bests, daily challenges and vocabulary, of one player or by default of everybody."""
    return await service.workers.run(lambda: statistics(archive.matches(), player or None, today))


@router.delete("/stats", status_code=204, response_class=Response)
async def erase_from_statistics(
    service: TheService,
    archive: TheArchive,
    player: Player = None,
    game: Annotated[Name | None, Query(description="A game's id.")] = None,
) -> None:
    """Erase one player or one game for good, from the games and from the statistics."""
    if player and not game:
        await service.workers.run(archive.erase_player, player)
    elif game and not player:
        await service.workers.run(archive.erase_game, game)
    else:
        raise BadInputError(Message("solo.erase_which"), code="invalid_request")

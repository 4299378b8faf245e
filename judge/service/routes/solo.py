"""The daily challenge and statistics."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from pydantic import Field

from judge.play.online.challenges import Challenges
from judge.play.online.results import games_of, statistics
from judge.play.online.view import DailyState, NewGame, Statistics
from judge.play.online.viewer import Viewer
from judge.service.context import Owner, TheService
from judge.service.http.site import site_of
from judge.service.routes.quizzes import keep_private
from judge.service.routes.schemas import Body, LanguageCode, Name, with_example

router = APIRouter(prefix="/v1", tags=["games"], dependencies=[Depends(keep_private)])


class DailyQuery(Body):
    player: Name = Field(description="Each name has one attempt.", examples=["Anna"])
    language: LanguageCode = "en"
    day: date | None = Field(None, description="By default today, where the service runs.")
    ui_language: str | None = Field(None, description="The language of messages; by default `language`.")


class DailyRequest(DailyQuery):
    model_config = with_example({"player": "Anna", "language": "en"})

    id: str | None = Field(
        None, min_length=16, max_length=64, description="Random and secret. The same one gets the same token."
    )


async def _challenges(service: TheService) -> Challenges:
    return Challenges(service.games, service.database)


TheChallenges = Annotated[Challenges, Depends(_challenges)]


@router.get("/daily")
async def read_daily(
    service: TheService, challenges: TheChallenges, owner: Owner, query: Annotated[DailyQuery, Query()]
) -> DailyState:
    """Whether a player has begun or finished a day's challenge, and with what result."""
    attempt = challenges.attempt(owner, query.day, query.language, query.player)
    return await service.workers.run(challenges.state, attempt, query.ui_language)


@router.post("/daily", status_code=201)
async def begin_daily(
    request: Request, service: TheService, challenges: TheChallenges, owner: Owner, body: DailyRequest
) -> NewGame:
    """Begin a player's challenge, or go on with it under a new token. It is played as any other game."""
    attempt = challenges.attempt(owner, body.day, body.language, body.player)
    viewer = Viewer(body.ui_language, site=site_of(request, service.settings))
    return await service.workers.run(challenges.begin, attempt, body.id, viewer)


@router.get("/stats")
async def read_statistics(
    service: TheService,
    challenges: TheChallenges,
    owner: Owner,
    player: Annotated[Name | None, Query(description="By default everybody.", examples=["Anna"])] = None,
) -> Statistics:
    """Games, personal bests, daily challenges and vocabulary, for each language."""
    return await service.workers.run(
        lambda: statistics(games_of(service.database, owner), player or None, challenges.today())
    )

"""The daily challenge and statistics."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import ConfigDict, Field

from judge.errors import BadInputError
from judge.messages import Message
from judge.play.archive import Archive
from judge.play.online.attempts import Attempt
from judge.play.online.view import DailyState, NewGame, Statistics
from judge.play.online.viewer import Viewer
from judge.play.stats import daily_state, statistics
from judge.service.context import Owner, TheService
from judge.service.http.site import site_of
from judge.service.routes.answers import keep_private
from judge.service.routes.game_schemas import TokenRequest
from judge.service.routes.schemas import Body, LanguageCode, Name, UiLanguageCode, with_example

router = APIRouter(prefix="/v1", tags=["solo"], dependencies=[Depends(keep_private)])


class DailyQuery(Body):
    # FastAPI makes parameters of these fields, and takes their descriptions from pydantic.
    model_config = ConfigDict(use_attribute_docstrings=True)

    player: Name = Field(examples=["Anna"])
    """Each name has one attempt for a day and language. Letter case and diacritics are ignored."""
    language: LanguageCode = "en"
    """The language of the words."""
    day: date | None = None
    """Today where the service runs, by default; or an earlier day."""
    ui_language: UiLanguageCode = None
    """The language of messages; by default `language`."""


class DailyRequest(DailyQuery, TokenRequest):
    """Whose challenge to begin, and which."""

    model_config = with_example({"player": "Anna", "language": "en"})


async def _archive(service: TheService, owner: Owner) -> Archive:
    return Archive(service.database, owner)


async def _today(service: TheService) -> date:
    return date.fromtimestamp(service.games.repository.clock())


TheArchive = Annotated[Archive, Depends(_archive)]
Today = Annotated[date, Depends(_today)]
Player = Annotated[Name | None, Query(description="A player's name.", examples=["Anna"])]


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
    """Begin a player's challenge, which is the terminal's too. It is played as any other game.

    Asking again goes on with the same attempt under a new token, wherever it was begun. Once it is
    finished, that and `rematch` get `daily_done`.
    """
    attempt = Attempt.of(owner, body.day, body.language, body.player, today)
    viewer = Viewer(body.ui_language, site=site_of(request, service.settings))
    return await service.workers.run(service.games.begin_challenge, attempt, body.id, viewer)


@router.get("/stats")
async def read_statistics(
    service: TheService, archive: TheArchive, today: Today, player: Player = None
) -> Statistics:
    """Games, personal bests, daily challenges and vocabulary, of one player or of everybody.

    The household's are those of `wordjudge stats`. A key keeps the results of its latest 10,000 matches.
    """
    return await service.workers.run(lambda: statistics(archive.matches(), player or None, today))


@router.delete("/stats", status_code=204, response_class=Response)
async def erase_from_statistics(
    service: TheService,
    archive: TheArchive,
    player: Player = None,
    game: Annotated[Name | None, Query(description="A game's id.")] = None,
) -> None:
    """Erase either one `player` or one `game` for good, from the games and from the statistics."""
    if player and not game:
        await service.workers.run(archive.erase_player, player)
    elif game and not player:
        await service.workers.run(archive.erase_game, game)
    else:
        raise BadInputError(Message("solo.erase_which"), code="invalid_request")

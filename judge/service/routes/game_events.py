"""A game as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from msgspec import to_builtins

from judge.errors import NotFoundError, WordJudgeError
from judge.play.online.view import GameState
from judge.play.online.viewer import Viewer
from judge.service.context import TheService
from judge.service.http.problems import Problem
from judge.service.http.streams import Follower
from judge.service.routes.games import GameId, Reader, TheViewer

router = APIRouter(prefix="/v1/games", tags=["games"])

# How often the host's stream shows that they are there.
_PRESENCE_SECONDS = 5.0
# How often a guest's stream looks whether the host is back on another replica.
_RETURN_SECONDS = 15.0


@dataclass(frozen=True)
class _Opened:
    follower: Follower
    first: GameState


async def _open(
    response: Response,
    service: TheService,
    caller: Reader,
    viewer: TheViewer,
    game: GameId,
    last_event_id: Annotated[int | None, Header(ge=0, description="Takes the place of `since`.")] = None,
) -> AsyncIterator[_Opened]:
    """What may be refused happens here, before the stream begins, so that an error gets its status."""
    response.headers["Cache-Control"] = "no-store"
    owner = await service.workers.run(service.games.owner, game, caller)
    if last_event_id is not None:
        viewer = replace(viewer, since=last_event_id)
    # Followed before it is first read, so that no change falls between.
    with service.streams.following(game, owner, caller.token) as follower:
        yield _Opened(follower, await service.workers.run(service.games.read, game, caller, viewer))


@router.get("/{game}/events", response_class=EventSourceResponse)
async def follow_game(
    service: TheService,
    caller: Reader,
    viewer: TheViewer,
    game: GameId,
    opened: Annotated[_Opened, Depends(_open)],
) -> AsyncIterator[ServerSentEvent]:
    """A `state` event at once and after each change, with its version as id; `gone` ends the stream."""
    follower = opened.follower
    state = opened.first
    # Somebody is at this table, whichever replica opened it.
    service.judge.get_ready(state.options.language)
    host_away = state.host_away
    yield ServerSentEvent(retry=1000)
    while not service.streams.closed:
        if state.version > follower.version or state.host_away != host_away:
            host_away = state.host_away
            follower.version = state.version
            # In ASCII, as some clients end a line at U+2028 and its like, which a card's title may hold.
            data = json.dumps(to_builtins(state), separators=(",", ":"))
            yield ServerSentEvent(event="state", id=str(state.version), raw_data=data)
        with suppress(TimeoutError):
            await asyncio.wait_for(follower.woken(), _patience(state, viewer))
        if service.streams.closed:
            return
        try:
            news = replace(viewer, since=follower.version)
            state = await service.workers.run(service.games.read, game, caller, news)
        except NotFoundError:
            yield ServerSentEvent(event="gone", data={})
            return
        except (WordJudgeError, Problem):
            continue  # The stream is still behind, so a later poll wakes it again.


def _patience(state: GameState, viewer: Viewer) -> float | None:
    """Seconds until the game is read again though it has not changed."""
    if state.you.host:
        return None if viewer.peek else _PRESENCE_SECONDS
    return max(1.0, state.host_away_in) if state.host_away_in else _RETURN_SECONDS

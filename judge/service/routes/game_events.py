"""A game as server-sent events."""

import json
from collections.abc import AsyncIterator
from dataclasses import asdict, replace

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from judge.errors import NotFoundError, WordJudgeError
from judge.play.online.room import Caller
from judge.play.online.view import GameState
from judge.play.online.viewer import Viewer
from judge.service.context import Service
from judge.service.http.problems import Problem
from judge.service.http.streams import Follower

MEDIA_TYPE = "text/event-stream"
# Keeps proxies from closing a quiet stream.
_HEARTBEAT_SECONDS = 15.0
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class GameEvents(StreamingResponse):
    """Each message is a whole state, so a client that missed some needs only the log lines between."""

    def __init__(self, service: Service, game_id: str, owner: str, caller: Caller, viewer: Viewer) -> None:
        super().__init__((), headers=_HEADERS, media_type=MEDIA_TYPE)
        self._service, self._game_id, self._owner = service, game_id, owner
        self._caller, self._viewer = caller, viewer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Followed before it is first read, so that no change falls between; errors still get their status.
        with self._service.streams.following(self._game_id, self._owner, self._caller.token) as follower:
            self.body_iterator = self._messages(follower, await self._read())
            await super().__call__(scope, receive, send)

    async def _messages(self, follower: Follower, state: GameState) -> AsyncIterator[bytes]:
        yield b"retry: 1000\n\n"
        while not self._service.streams.closed:
            if state.version > follower.version:
                follower.version = state.version
                self._viewer = replace(self._viewer, since=state.version)
                yield b"id: %d\nevent: state\ndata: %s\n\n" % (state.version, _ascii_json(state))
            if not await follower.woken_within(_HEARTBEAT_SECONDS):
                yield b": alive\n\n"
                continue
            if self._service.streams.closed:
                return
            try:
                state = await self._read()
            except NotFoundError:
                yield b"event: gone\ndata: {}\n\n"
                return
            except (WordJudgeError, Problem):
                continue  # The stream is still behind, so a later poll wakes it again.

    async def _read(self) -> GameState:
        service = self._service
        return await service.workers.run(service.games.read, self._game_id, self._caller, self._viewer)


def _ascii_json(state: GameState) -> bytes:
    """Some clients end a line at U+2028 and its like, which a card's title may hold."""
    return json.dumps(asdict(state), separators=(",", ":")).encode()

"""Running the application under uvicorn."""

import socket
from contextlib import suppress
from functools import partial

import uvicorn
from fastapi import FastAPI

from judge.service.http import limits
from judge.service.http.connection import Connection
from judge.service.http.network import Network


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._state = app.state

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        _allow_many_connections()
        assert sockets, "It is run on the socket from `listen`."
        connect = partial(Connection, self.config, self.server_state, self.lifespan.state)
        self._state.network = Network(sockets[0], connect)
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._state.network.stop_listening()
        # uvicorn waits for open responses, and an event stream never ends by itself.
        self._state.service.end_open_responses()
        await super().shutdown(sockets)


def _allow_many_connections() -> None:
    """Each stream is an open file, and many systems allow a process only 256 or 1,024 unless it asks."""
    with suppress(ImportError, OSError, ValueError):
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * limits.STREAMS if most == resource.RLIM_INFINITY else min(2 * limits.STREAMS, most)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def make_server(app: FastAPI) -> uvicorn.Server:
    # No access log: it would hold join links, and costs more than a verdict.
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        http=Connection,
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    return _Server(app, config)

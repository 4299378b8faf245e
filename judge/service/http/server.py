"""Listening on an address."""

import errno
import socket
from contextlib import suppress
from http import HTTPStatus

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from judge.errors import BadInputError
from judge.messages import Message
from judge.service.http import limits
from judge.service.http.problems import Problem

_LINGER_SECONDS = 10


class _Protocol(HttpToolsProtocol):
    """uvicorn's quick parser would take endless headers, and answers broken HTTP in plain text.

    It also hangs up on a client that is still sending, which then sees a broken pipe and not the answer.
    """

    _head_bytes: int | None = 0
    _closes = False
    _refused = False

    def data_received(self, data: bytes) -> None:
        if self._refused:
            return
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes is not None and self._head_bytes > limits.HEADER_BYTES:
            self._refuse(Problem(431, "headers_too_large"))

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        lines = sum(len(name) + len(value) + len(b": \r\n") for name, value in self.headers)
        if len(self.url) + lines > limits.HEADER_BYTES:
            self._refuse(Problem(431, "headers_too_large"))
            raise ValueError("The headers are too large.")  # Stops the parser.
        super().on_headers_complete()
        # A connection that is kept alive reads past the rest of a refused body, so each is, until that ends.
        self._closes = not self.cycle.keep_alive
        self.cycle.keep_alive = True

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()
        if self._closes:
            self.shutdown()

    def send_400_response(self, msg: str) -> None:
        self._refuse(Problem(400, "malformed_request", Message("service.not_http")))

    def _refuse(self, problem: Problem) -> None:
        if self._refused or self.transport.is_closing():
            return
        self._refused = True
        response = problem.response()
        status = f"HTTP/1.1 {problem.status_code} {HTTPStatus(problem.status_code).phrase}".encode()
        lines = [status, *map(b": ".join, response.raw_headers), b"connection: close", b"", response.body]
        self.transport.write(b"\r\n".join(lines))
        if self.cycle and not self.cycle.response_complete:
            self.transport.close()  # A request is being answered, and must learn that nobody listens.
        else:
            self.transport.write_eof()
            self.loop.call_later(_LINGER_SECONDS, self.transport.close)


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._state = app.state

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        _allow_many_connections()
        self._state.on_network = any(each.getsockname()[0] == "0.0.0.0" for each in sockets or ())
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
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


def listen(host: str, port: int) -> socket.socket:
    """Bound ahead of the server, so that a taken port is one clear sentence. Port 0 picks a free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family, backlog=2048)
    except (OSError, TypeError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        fault = {errno.EADDRINUSE: "port_in_use", errno.EACCES: "port_reserved"}.get(code or 0, "bad_host")
        raise BadInputError(Message(f"service.{fault}", host=host, port=port)) from error
    # Connections inherit this; without it, a small answer can be held back for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: FastAPI) -> uvicorn.Server:
    # No access log: it would hold join links, and costs more than a verdict.
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        http=_Protocol,
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    return _Server(app, config)

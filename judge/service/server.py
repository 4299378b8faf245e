"""Listening on an address."""

import errno
import socket

import uvicorn
from fastapi import FastAPI

from judge.errors import BadInputError


def listen(host: str, port: int) -> socket.socket:
    """Bound ahead of the server, so that a taken port is one clear sentence. Port 0 picks a free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family, backlog=2048)
    except (OSError, TypeError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code in (errno.EADDRINUSE, errno.EACCES):
            state = "already in use" if code == errno.EADDRINUSE else "reserved"
            raise BadInputError(f"Port {port} is {state}; choose another with --port.") from error
        raise BadInputError(
            f"{host!r} is not an address of this computer; try 127.0.0.1 or 0.0.0.0."
        ) from error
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
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    return uvicorn.Server(config)

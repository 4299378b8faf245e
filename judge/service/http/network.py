"""Where the service listens: on the address that it was started with, and on the network if told to."""

import asyncio
import errno
import socket
import sys
from collections.abc import Callable
from weakref import WeakSet

from judge.errors import BadInputError
from judge.messages import Message
from judge.service.http.connection import Connection
from judge.service.settings import is_loopback

EVERY_ADDRESS = "0.0.0.0"
_BACKLOG = 2048


def listen(host: str, port: int) -> socket.socket:
    """Bound ahead of the server, so that a taken port is one clear sentence. Port 0 picks a free one."""
    try:
        return _listener(host, port)
    except (OSError, TypeError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        fault = {errno.EADDRINUSE: "port_in_use", errno.EACCES: "port_reserved"}.get(code or 0, "bad_host")
        other_port = 8002 if port == 8001 else 8001
        raise BadInputError(
            Message(f"service.{fault}", host=host, port=port, other_port=other_port)
        ) from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _listener(host: str, port: int, *, shared: bool = False) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    address = (host.strip("[]"), port)
    listener = socket.create_server(address, family=family, backlog=_BACKLOG, reuse_port=shared)
    # Connections inherit this; without it, a small answer can be held back for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_free(address: str, port: int) -> None:
    """Windows and macOS allow listening on every address while another program gets one's callers."""
    try:
        _listener(address, port).close()
    except OSError as error:
        if error.errno != errno.EADDRNOTAVAIL:  # An address that is still being set up is nobody's.
            raise


class Network:
    """Lets other computers in as `--host 0.0.0.0` does. It adds a socket, and never lets the first go.

    Opening changes nothing about who needs a key: `access.is_local` goes by each connection's peer.
    """

    def __init__(self, listener: socket.socket, connect: Callable[[], Connection]) -> None:
        self._listener = listener
        self._connect = connect
        self._host, self.port = listener.getsockname()[:2]
        self.url = url_of(listener)
        self._server: asyncio.Server | None = None
        self._guests: WeakSet[Connection] = WeakSet()
        self._changing = asyncio.Lock()
        # Whether it listens on every address, which still holds when the Wi-Fi gives it a new one.
        self.is_open = self._host == EVERY_ADDRESS

    @property
    def is_set_by_host(self) -> bool:
        return not is_loopback(self._host)

    async def open(self, address: str) -> None:
        """`address` is the one that phones will be given. Raises OSError if the port is taken."""
        async with self._changing:
            if self.is_open:
                return
            _check_free(address, self.port)
            loop = asyncio.get_running_loop()
            listener = self._beside()
            self.is_open = True
            self._server = await loop.create_server(self._guest, sock=listener, backlog=_BACKLOG)

    async def close(self) -> None:
        """Stop listening, and hang up on all who came that way, even in the middle of an answer."""
        async with self._changing:
            self.stop_listening()
            for guest in list(self._guests):
                guest.hang_up()

    def stop_listening(self) -> None:
        if self._server:
            self._server.close()
            self._server = None
            self.is_open = False

    def _guest(self) -> Connection:
        guest = self._connect()
        self._guests.add(guest)
        if not self.is_open:  # It was accepted just before the close.
            guest.hang_up()
        return guest

    def _beside(self) -> socket.socket:
        """Every address, beside the first socket's one. Only Linux wants both sockets to agree to that."""
        if sys.platform != "linux":
            return _listener(EVERY_ADDRESS, self.port)
        self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        return _listener(EVERY_ADDRESS, self.port, shared=True)

"""Reading HTTP from one connection."""

import asyncio
from http import HTTPStatus

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from judge.messages import Message
from judge.service.http import limits
from judge.service.http.problems import Problem

_LINGER_SECONDS = 10


class Connection(HttpToolsProtocol):
    """uvicorn's quick parser would take endless headers, and answers broken HTTP in plain text.

    It also hangs up on a client that is still sending, which then sees a broken pipe and not the answer.
    And it drops the body of a request that offers another protocol, as Java's does with `Upgrade: h2c`.
    """

    _head_bytes: int | None = 0
    _closes = False
    _refused = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if self._refused:
            self.loop.call_soon(transport.abort)

    def hang_up(self) -> None:
        """End it at once, or as soon as it is made."""
        self._refused = True
        if self.transport:
            self.transport.abort()

    def data_received(self, data: bytes) -> None:
        if self._refused:
            return
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        self._unset_keepalive_if_required()
        try:
            self._parse(data)
        except httptools.HttpParserError:
            self._refuse(Problem(400, "malformed_request", Message("service.not_http")))
        if self._head_bytes is not None and self._head_bytes > limits.HEADER_BYTES:
            self._refuse(Problem(431, "headers_too_large"))

    def _parse(self, data: bytes | memoryview) -> None:
        """The parser stops after the head that offers an upgrade. A new one reads it without the offer."""
        while True:
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                data = memoryview(data)[upgrade.args[0] :]
            head = self._head_without_upgrade()
            self.parser = httptools.HttpRequestParser(self)
            self.parser.feed_data(head)

    def _head_without_upgrade(self) -> bytes:
        start = b"%b %b HTTP/%b" % (
            self.parser.get_method(),
            self.url,
            self.parser.get_http_version().encode(),
        )
        lines = [b": ".join(header) for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([start, *lines, b"", b""])

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        lines = sum(len(name) + len(value) + len(b": \r\n") for name, value in self.headers)
        if len(self.url) + lines > limits.HEADER_BYTES:
            self._refuse(Problem(431, "headers_too_large"))
            raise ValueError("The headers are too large.")  # Stops the parser.
        if self.parser.get_method() == b"CONNECT":
            raise ValueError("This is no proxy.")  # The parser counts it as an upgrade, whatever its headers.
        if self.parser.should_upgrade():
            return
        super().on_headers_complete()
        # A connection that is kept alive reads past the rest of a refused body, so each is, until that ends.
        self._closes = not self.cycle.keep_alive
        self.cycle.keep_alive = True

    def on_message_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        self._head_bytes = 0
        super().on_message_complete()
        if self._closes:
            self.shutdown()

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

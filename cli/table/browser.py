"""Showing the terminal's game in a browser, for this computer only."""

import socket
import threading
from collections.abc import Sequence
from functools import cached_property

from cli.desktop import show_page
from judge.errors import WordJudgeError
from judge.messages import Message, message
from judge.play.terminal import TerminalGame
from judge.store import tokens

_CLOSING_SECONDS = 2


class BrowserTable:
    """Follows the last game of `played`. It listens only once somebody asks to see it."""

    def __init__(self, played: Sequence[TerminalGame]) -> None:
        self._played = played
        self._secret = tokens.new_token()
        self._closed = threading.Event()
        self._server: threading.Thread | None = None

    @cached_property
    def url(self) -> str:
        try:
            listener = socket.create_server(("127.0.0.1", 0))
        except OSError as error:
            raise WordJudgeError(Message("table.browser_failed", cause=error.strerror)) from None
        self._server = threading.Thread(target=self._serve, args=(listener,), daemon=True)
        self._server.start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}/#watch={tokens.join_token(self._secret)}"

    def open(self) -> str:
        """Show the page if there is a desktop. Returns a sentence with its address."""
        show_page(self.url)
        return message(self._played[-1].session.ui_language, "table.browser_address", url=self.url)

    def close(self) -> None:
        self._closed.set()
        if self._server:
            self._server.join(_CLOSING_SECONDS)

    def _serve(self, listener: socket.socket) -> None:
        # The service's libraries load slowly; the game goes on meanwhile, and the browser waits.
        from judge.service.watching import serve

        serve(listener, self._played, self._secret, self._closed)

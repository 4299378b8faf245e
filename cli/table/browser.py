"""A read-only page that shows the numbered cards and follows the game, for this computer only."""

from __future__ import annotations

import json
import secrets
import threading
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cli.desktop import show_page
from cli.table.colours import PAWN_COLOURS
from judge.errors import WordJudgeError
from judge.messages import message

if TYPE_CHECKING:
    from cards import Card
    from judge.play.session import Session

PICTURE_SIDE = 720
_FILES = {
    "": ("index.html", "text/html"),
    "page.css": ("page.css", "text/css"),
    "page.js": ("page.js", "text/javascript"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class BrowserTable:
    """Listens only once somebody asks to see it. Set `session` to follow another game."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._secret = secrets.token_urlsafe(16)
        self._server: _Server | None = None

    @property
    def url(self) -> str:
        if self._server is None:
            try:
                self._server = _Server(self)
            except OSError as error:
                raise WordJudgeError(self._say("browser_failed", cause=error.strerror)) from None
            threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True).start()
        return f"http://127.0.0.1:{self._server.server_port}/{self._secret}/"

    def open(self) -> str:
        """Show the page if there is a desktop. Returns a sentence with its address."""
        url = self.url
        show_page(url)
        return self._say("browser_address", url=url)

    def close(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None

    def answer(self, path: str) -> tuple[str, bytes] | None:
        """The content type and body at a path, if there is anything."""
        secret, slash, name = path.removeprefix("/").partition("/")
        if not slash or not secrets.compare_digest(secret.encode(), self._secret.encode()):
            return None
        if name in _FILES:
            file, kind = _FILES[name]
            return f"{kind}; charset=utf-8", (Path(__file__).parent / "page" / file).read_bytes()
        if name == "state":
            return "application/json", json.dumps(self._state()).encode()
        session = self.session
        for card in (session.deck.card(card.id) for card in session.view().cards):
            if name == _picture_path(card):
                return "image/png", _png(card)
        return None

    def _state(self) -> dict[str, Any]:
        session = self.session
        view = session.view()
        verdicts = [claim for claim in view.claims if claim.reason]
        return {
            "language": session.ui_language,
            "letter": view.letter,
            "die": "★" if view.roll == "special" else view.roll,
            "prompt": view.prompt,
            "verdict": f"{verdicts[-1].word}: {verdicts[-1].reason}" if verdicts else "",
            "seconds": view.time_left,
            "length": view.length,
            "note": self._say("browser_note"),
            "gone": self._say("browser_gone"),
            "pawns": [
                {"name": pawn.name, "square": pawn.square, "colour": PAWN_COLOURS[pawn.index]}
                for pawn in view.pawns
            ],
            "cards": [
                {
                    "number": card.number,
                    "title": card.title,
                    "picture": _picture_path(session.deck.card(card.id)),
                    "word": card.word,
                    "colour": None if card.taken_by is None else PAWN_COLOURS[card.taken_by],
                }
                for card in view.cards
            ],
        }

    def _say(self, key: str, **values: object) -> str:
        return message(self.session.ui_language, f"table.{key}", **values)


def _picture_path(card: Card) -> str:
    return f"{card.fingerprint}.png"


@lru_cache(maxsize=32)
def _png(card: Card) -> bytes:
    return card.png(PICTURE_SIDE)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, table: BrowserTable) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.table = table

    def handle_error(self, request: object, client_address: object) -> None:
        """A closed tab or an unreadable picture must not print over the game."""


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def do_GET(self) -> None:
        # Another site may point its own name at this address.
        local = self.headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost")
        answer = self.server.table.answer(self.path) if local else None
        kind, body = answer or ("text/plain", b"Not found")
        self.send_response(200 if answer else 404)
        for name, value in {**_HEADERS, "Content-Type": kind, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not news."""

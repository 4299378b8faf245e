"""The service's own page, and the routes that it reads, for the one game that a terminal is playing.

They answer from the terminal's memory, so the page works when the disk does not, and reaches nothing else.
"""

import secrets
import socket
import threading
import time
from collections.abc import Sequence
from dataclasses import replace

from fastapi import FastAPI

from cards import Deck
from judge.play.online.loaded import LoadedGame, status_of
from judge.play.online.repository import HOST_AWAY_SECONDS
from judge.play.online.room import Room
from judge.play.online.shown import ShownGames
from judge.play.online.source import GameSource
from judge.play.refusals import unknown_game
from judge.play.session import Session
from judge.play.terminal import TerminalGame
from judge.service.context import GameService
from judge.service.http.guard import Guard
from judge.service.http.keys import Keyring
from judge.service.http.metrics import Metrics
from judge.service.http.problems import answer_errors_with_problems
from judge.service.http.server import make_server
from judge.service.routes import games
from judge.service.settings import Settings
from judge.service.web import pages

GAME_ID = "terminal"
_LOOK_SECONDS = 0.1


class _Sitting(GameSource):
    """The games of one sitting, as the matches of one room that only the secret's join token may see."""

    def __init__(self, played: Sequence[TerminalGame], secret: str, stop: threading.Event) -> None:
        super().__init__()
        self._played = played
        self._secret = secret
        self._stop = stop

    def find(self, game_id: str) -> LoadedGame:
        if game_id != GAME_ID or self._stop.is_set():
            raise unknown_game()
        *earlier, game = self._played
        log = game.session.log
        options = replace(game.room.options, players=[seat.name for seat in game.room.seats])
        room = replace(
            Room.of(options, self._secret),
            settings=log.game.settings,
            day=game.room.day,
            in_terminal=True,
            match=len(earlier) + 1,
            base=sum(each.session.log.size for each in earlier),
        )
        stored = LoadedGame.new(GAME_ID, "nobody", room, 0.0).stored
        return LoadedGame(replace(stored, version=room.base + log.size, status=status_of(log)), room, log)

    def deck(self, loaded: LoadedGame) -> Deck:
        return self._played[loaded.room.match - 1].session.deck

    def session(self, loaded: LoadedGame) -> Session:
        """A copy at the move that was found, as the terminal may play on while a page is answered."""
        assert loaded.log
        played = self._played[loaded.room.match - 1].session
        session = Session(loaded.log.game, played.deck, played.judge)
        session.log = loaded.log
        return session

    def note_host(self, loaded: LoadedGame) -> None:
        """The terminal is the host, and never away."""

    def host_away_in(self, loaded: LoadedGame) -> float:
        return HOST_AWAY_SECONDS


def serve(
    listener: socket.socket, played: Sequence[TerminalGame], secret: str, stop: threading.Event
) -> None:
    """Show the last game of `played`, which may grow, until `stop` is set."""
    service = GameService(Settings(public_url=""), ShownGames(_Sitting(played, secret, stop)))
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.service = service
    app.include_router(games.showing)
    app.include_router(pages.router)
    answer_errors_with_problems(app)
    # A key that nobody has, so that the link's token is the only way in.
    keyring = Keyring({secrets.token_urlsafe(): "nobody"})
    app.add_middleware(Guard, settings=service.settings, keyring=keyring, metrics=Metrics())
    server = make_server(app)
    running = threading.Thread(target=server.run, args=([listener],), daemon=True)
    running.start()
    while not stop.wait(_LOOK_SECONDS):
        service.streams.wake(GAME_ID, unless_at=sum(game.session.log.size for game in played))
    service.streams.wake(GAME_ID)
    time.sleep(_LOOK_SECONDS)  # For the pages to hear that the game is gone.
    server.should_exit = True
    running.join()

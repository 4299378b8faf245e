"""One game of a service, as typed Python calls."""

import secrets
import time
from collections.abc import Iterator
from typing import Any, Literal, TypedDict, TypeVar

from judge.errors import JudgeUnavailableError, NotFoundError
from judge.play.online.view import GameState, NewSeat, Review
from judge.protocol import Strictness
from judge.service.client.connection import Connection, path_of, without_none

T = TypeVar("T")
_ATTEMPTS = 4
_RETRY_SECONDS = 1.0
_RECONNECTIONS = 120


class GameOptions(TypedDict, total=False):
    language: str
    ui_language: str
    deck: str
    players: list[str]
    lobby: bool
    computer: Literal["easy", "medium", "hard"] | None
    solo: bool
    length: int
    table_size: int
    time_limit: float | None
    silence_limit: float | None
    letters_out: list[str]
    letters_in: list[str]
    narrow_r16: bool
    exact_spelling: bool
    strictness: Strictness
    use_rulings: bool
    seed: int


class RemoteGame:
    """What one token, or with none the API key, may do in one game. Each move returns the new state, and
    is sent again if its answer is lost; the service applies it once."""

    def __init__(self, service: Connection, game_id: str, token: str | None = None) -> None:
        self.id = game_id
        self.token = token
        self._game = service.below(path_of("v1", "games", game_id), token)

    def state(self, *, ui_language: str | None = None, since: int = 0) -> GameState:
        return self._game.ask(GameState, "GET", "", ui_language=ui_language, since=since)

    def join(self, *players: str) -> "RemoteGame":
        """With the join token: take seats in the lobby."""
        seat = self._post(NewSeat, "/seats", {"players": players})
        return RemoteGame(self._game, self.id, seat.token)

    def remove(self, player: str) -> GameState:
        return self._move("remove", player=player)

    def start(self) -> GameState:
        return self._move("start")

    def claim(
        self, card: int | str, word: str, *, pawn: int | None = None, round: int | None = None
    ) -> GameState:
        """`card` is a number on the table or an id. With `round`, a late move is refused."""
        return self._move("claim", card=card, word=word, pawn=pawn, round=round)

    def give_up(self, *, pawn: int | None = None, round: int | None = None) -> GameState:
        return self._move("pass", pawn=pawn, round=round)

    def hint(self, *, pawn: int | None = None) -> GameState:
        """The hint is a line of the log."""
        return self._move("hint", pawn=pawn)

    def decide(self, claim: int, *, accept: bool) -> GameState:
        return self._move("decide", claim=claim, accept=accept)

    def overrule(self, claim: int, *, accept: bool) -> GameState:
        return self._move("overrule", claim=claim, accept=accept)

    def pause(self) -> GameState:
        return self._move("pause")

    def resume(self) -> GameState:
        return self._move("resume")

    def close_round(self, *, round: int | None = None) -> GameState:
        return self._move("close", round=round)

    def rematch(self) -> GameState:
        return self._move("rematch")

    def review(self, *, ui_language: str | None = None) -> Review:
        return self._game.ask(Review, "GET", "/review", ui_language=ui_language)

    def image(self, card: str, *, size: int = 448) -> bytes:
        return self._game.send("GET", path_of("cards", card, "image"), size=size).content

    def delete(self) -> None:
        self._game.send("DELETE", "")

    def follow(self, *, ui_language: str | None = None, since: int = 0) -> Iterator[GameState]:
        """The state now and after each change, until the game is deleted. A lost connection is resumed."""
        failures = 0
        connected = False
        while True:
            try:
                for event in self._game.events("/events", ui_language=ui_language, since=since):
                    if event.event == "gone":
                        return
                    if event.event == "state":
                        state = self._game.read(GameState, event.data)
                        if state.version > since or not connected:
                            yield state
                        since = state.version
                        failures = 0
                        connected = True
            except NotFoundError:
                if not connected:
                    raise
                return
            except JudgeUnavailableError:
                failures += 1
                if not connected or failures > _RECONNECTIONS:
                    raise
            time.sleep(_RETRY_SECONDS)

    def _move(self, kind: str, **fields: object) -> GameState:
        return self._post(GameState, "/moves", {"type": kind, **without_none(fields)})

    def _post(self, kind: type[T], path: str, fields: dict[str, Any]) -> T:
        body = {**fields, "id": secrets.token_urlsafe(16)}
        attempts_left = _ATTEMPTS
        while True:
            try:
                return self._game.ask(kind, "POST", path, body)
            except JudgeUnavailableError as error:
                attempts_left -= 1
                if not attempts_left or error.code != JudgeUnavailableError.code:
                    raise
                time.sleep(_RETRY_SECONDS)

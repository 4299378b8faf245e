"""One game of a service, as typed Python calls."""

import json
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypedDict, TypeVar
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from judge.errors import JudgeUnavailableError, NotFoundError
from judge.play.online.view import GameState, GameSummary, NewGame, NewSeat, Review
from judge.protocol import Strictness
from judge.service.client.connection import Connection, authorization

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


@dataclass(frozen=True)
class _Games:
    games: list[GameSummary]


class RemoteGame:
    """What one token, or with none the API key, may do in one game. Each move returns the new state, and
    is sent again if its answer is lost; the service applies it once."""

    def __init__(self, service: Connection, game_id: str, token: str | None = None) -> None:
        self.id, self.token = game_id, token
        self._service = service
        self._path = f"/v1/games/{path_segment(game_id)}"
        self._headers = authorization(token, "a game's token; copy it again")

    def state(self, *, ui_language: str | None = None, since: int = 0) -> GameState:
        return self._get(GameState, "", ui_language=ui_language, since=since)

    def join(self, *players: str) -> "RemoteGame":
        """With the join token: take seats in the lobby."""
        seat = self._post(NewSeat, "/seats", {"players": players})
        return RemoteGame(self._service, self.id, seat.token)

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
        return self._get(Review, "/review", ui_language=ui_language)

    def image(self, card: str, *, size: int = 448) -> bytes:
        path = f"{self._path}/cards/{path_segment(card)}/image"
        return self._service.send("GET", path, params={"size": size}, headers=self._headers).content

    def delete(self) -> None:
        self._service.send("DELETE", self._path, headers=self._headers)

    def follow(self, *, ui_language: str | None = None, since: int = 0) -> Iterator[GameState]:
        """The state now and after each change, until the game is deleted. A lost connection is resumed."""
        failures, connected = 0, False
        while True:
            try:
                query = without_none({"ui_language": ui_language, "since": since})
                for line in self._service.lines(f"{self._path}/events", params=query, headers=self._headers):
                    if line == "event: gone":
                        return
                    if line.startswith("data: "):
                        state = read(self._service, GameState, json.loads(line.removeprefix("data: ")))
                        if state.version > since or not connected:
                            yield state
                        since, failures, connected = state.version, 0, True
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

    def _get(self, kind: type[T], path: str, **query: object) -> T:
        answer = self._service.json(
            "GET", self._path + path, params=without_none(query), headers=self._headers
        )
        return read(self._service, kind, answer)

    def _post(self, kind: type[T], path: str, fields: dict[str, Any]) -> T:
        body, attempts_left = {**fields, "id": secrets.token_urlsafe(16)}, _ATTEMPTS
        while True:
            try:
                return read(self._service, kind, self._service.post(self._path + path, body, self._headers))
            except JudgeUnavailableError as error:
                attempts_left -= 1
                if not attempts_left or error.code != JudgeUnavailableError.code:
                    raise
                time.sleep(_RETRY_SECONDS)


def create_game(service: Connection, options: GameOptions) -> NewGame:
    return read(service, NewGame, service.post("/v1/games", options))


def list_games(service: Connection) -> list[GameSummary]:
    return read(service, _Games, service.json("GET", "/v1/games")).games


def read(service: Connection, kind: type[T], answer: object) -> T:
    """Fields that a newer service added are ignored."""
    try:
        value: T = _adapter(kind).validate_python(answer)  # type: ignore[arg-type]
    except ValidationError:
        raise service.not_a_judge() from None
    return value


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def without_none(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def path_segment(text: str) -> str:
    return quote(text, safe="").replace(".", "%2E")

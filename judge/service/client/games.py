"""One game of a service, as typed Python calls."""

import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack

from game.events import Place, Point, Roll
from game.settings import Handicap
from judge.errors import JudgeUnavailableError, NotFoundError
from judge.play.online.view import GameState, NewSeat, Review
from judge.play.options import GameOptions
from judge.service.client.connection import Connection, path_of, without_none

T = TypeVar("T")
_ATTEMPTS = 4
_RETRY_SECONDS = 1.0
_RECONNECTIONS = 120


if TYPE_CHECKING:
    GameArguments = Any
else:
    # Made from the options' declaration, which a type checker cannot follow.
    _KINDS = {option.name: option.type for option in fields(GameOptions)}
    GameArguments = Unpack[TypedDict("GameArguments", {**_KINDS, "lobby": bool}, total=False)]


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
        """With the join token: take seats in the lobby, or later a vacant one."""
        seat = self._post(NewSeat, "/seats", {"players": players})
        return RemoteGame(self._game, self.id, seat.token)

    def unseat(self, player: str) -> GameState:
        """Free a seat. During a match the seat stays, vacant."""
        return self._move("unseat", player=player)

    def place(self, player: str, place: int) -> GameState:
        return self._move("place", player=player, place=place)

    def take_over(self) -> GameState:
        """Become the host, while `host_away`."""
        return self._move("take_over")

    def skip(self, pawn: int, *, moment: str | None = None) -> GameState:
        return self._move("skip", pawn=pawn, moment=moment)

    def start(self) -> GameState:
        return self._move("start")

    def set_handicaps(self, player: str, handicaps: Sequence[Handicap]) -> GameState:
        """In the lobby."""
        return self._move("handicap", player=player, handicaps=list(handicaps))

    def lay(self, cards: Sequence[int | str], places: Sequence[Place | None] = ()) -> GameState:
        """At a real table: the cards that lie face up, by id or printed number, and where each one lies."""
        return self._move("lay", cards=list(cards), places=list(places))

    def roll(self, letter: str | None = None, roll: Roll | None = None) -> GameState:
        """At a real table: begin a round. The service draws whatever is left out."""
        return self._move("roll", letter=letter, roll=roll)

    def take_back(self) -> GameState:
        """At a real table: undo `roll`, unless somebody has moved."""
        return self._move("take_back")

    def claim(
        self, card: int | str, word: str, *, pawn: int | None = None, moment: str | None = None
    ) -> GameState:
        """`card` is a number on the table or an id. With the state's `moment`, a late move is refused."""
        return self._move("claim", card=card, word=word, pawn=pawn, moment=moment)

    def give_up(self, *, pawn: int | None = None, moment: str | None = None) -> GameState:
        return self._move("pass", pawn=pawn, moment=moment)

    def hint(self, *, pawn: int | None = None, private: bool = False) -> GameState:
        """The hint is a line of the log; if `private`, only for this pawn's seats."""
        return self._move("hint", pawn=pawn, private=private)

    def appeal(self, claim: int, point: Point | None = None) -> GameState:
        """Show the judge where a doubted or refused word is. Without a `point`, only stop the clock."""
        return self._move("appeal", claim=claim, point=point)

    def drop_appeal(self, claim: int) -> GameState:
        return self._move("drop_appeal", claim=claim)

    def decide(self, claim: int, *, accept: bool) -> GameState:
        return self._move("decide", claim=claim, accept=accept)

    def overrule(self, claim: int, *, accept: bool) -> GameState:
        return self._move("overrule", claim=claim, accept=accept)

    def pause(self) -> GameState:
        return self._move("pause")

    def resume(self) -> GameState:
        return self._move("resume")

    def close_round(self, *, moment: str | None = None) -> GameState:
        return self._move("close", moment=moment)

    def rematch(self) -> GameState:
        return self._move("rematch")

    def reopen(self) -> GameState:
        """After the game: back to the lobby, for the same people and for new ones."""
        return self._move("reopen")

    def review(self, *, ui_language: str | None = None) -> Review:
        return self._game.ask(Review, "GET", "/review", ui_language=ui_language)

    def image(self, card: str, *, size: int = 448) -> bytes:
        return self._game.send("GET", path_of("cards", card, "image"), size=size).content

    def table_image(self, *, width: int = 1200) -> bytes:
        """The cards on the table as one PNG, each under its number."""
        return self._game.send("GET", "/image", width=width).content

    def delete(self) -> None:
        self._game.send("DELETE", "")

    def follow(self, *, ui_language: str | None = None, since: int = 0) -> Iterator[GameState]:
        """The state now and after each change, until the game is deleted. A lost connection is resumed."""
        failures = 0
        connected = False
        host_away = False
        while True:
            try:
                for event in self._game.events("/events", ui_language=ui_language, since=since):
                    if event.event == "gone":
                        return
                    if event.event == "state":
                        state = self._game.read(GameState, event.data)
                        if state.version > since or state.host_away != host_away or not connected:
                            yield state
                        since = state.version
                        host_away = state.host_away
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

    def _move(self, kind: str, **values: object) -> GameState:
        return self._post(GameState, "/moves", {"type": kind, **without_none(values)})

    def _post(self, kind: type[T], path: str, values: dict[str, Any]) -> T:
        body = {**values, "id": secrets.token_urlsafe(16)}
        attempts_left = _ATTEMPTS
        while True:
            try:
                return self._game.ask(kind, "POST", path, body)
            except JudgeUnavailableError as error:
                attempts_left -= 1
                if not attempts_left or error.code != JudgeUnavailableError.code:
                    raise
                time.sleep(_RETRY_SECONDS)

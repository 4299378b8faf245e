"""The bodies of requests about games."""

import dataclasses
from collections.abc import Sequence
from typing import Annotated, Any, Literal, get_origin

from pydantic import BaseModel, Field, StrictInt, create_model

from game.settings import MAX_PLAYERS
from judge.play.online.moves import Move
from judge.play.online.view import GameSummary
from judge.play.options import LOBBY_SILENCE_SECONDS, GameOptions, about
from judge.service.routes.schemas import Body, LanguageCode, Name, Word, with_example

Players = Annotated[list[Name], Field(max_length=MAX_PLAYERS)]

# In a request, text has a limit.
_REQUEST_TYPES: dict[object, object] = {str: Name, list[str]: list[Name], Sequence[str]: list[Name]}


def _request_field(option: dataclasses.Field[Any]) -> tuple[Any, Any]:
    told = about(option)
    kind: Any = Literal[told.choices] | None if told.choices else _REQUEST_TYPES.get(option.type, option.type)
    if get_origin(kind) is list:
        return kind, Field(default_factory=list, description=told.description, **told.limits)
    return kind, Field(option.default, description=told.description, **told.limits)


_OPTIONS: dict[str, Any] = {option.name: _request_field(option) for option in dataclasses.fields(GameOptions)}


class GameRequest(create_model("Options", __base__=Body, **_OPTIONS)):  # type: ignore[misc]
    model_config = with_example({"language": "en", "players": ["Anna"], "lobby": True, "length": 15})

    language: LanguageCode = "en"
    lobby: bool = Field(False, description="Wait for people to join, until the host starts the game.")

    def options(self) -> GameOptions:
        values = {name: getattr(self, name) for name in _OPTIONS}
        if self.lobby and "silence_limit" not in self.model_fields_set:
            values["silence_limit"] = LOBBY_SILENCE_SECONDS
        return GameOptions(**values)


class JoinRequest(Body):
    model_config = with_example({"players": ["Ben"]})

    players: Players = Field(min_length=1, description="Everybody who plays on this screen.")
    id: str | None = Field(
        None, min_length=16, max_length=64, description="Random and secret. A retry gets the same token."
    )


class _MoveRequest(Body):
    id: str | None = Field(None, min_length=1, max_length=64, description="A retry is applied once.")
    round: int | None = Field(None, description="`table.round`; in any other round the move is refused.")
    moment: Name | None = Field(None, description="The state's `moment`; at any other the move is refused.")

    def move(self) -> Move:
        return Move(**self.model_dump())


class _PawnMove(_MoveRequest):
    pawn: int | None = Field(None, description="Needed if several of the token's pawns may move.")


class ClaimMove(_PawnMove):
    model_config = with_example({"type": "claim", "card": 3, "word": "cow", "id": "5f1c9e", "round": 1})

    type: Literal["claim"]
    card: StrictInt | Name = Field(description="Its number on the table, or its id as a string.")
    word: Word


class PassOrHintMove(_PawnMove):
    model_config = with_example({"type": "pass"})

    type: Literal["pass", "hint"]
    private: bool | None = Field(None, description="For a hint: only this pawn's seats read it.")


class SkipMove(_MoveRequest):
    """The host passes for a pawn."""

    model_config = with_example({"type": "skip", "pawn": 1})

    type: Literal["skip"]
    pawn: int


class VerdictMove(_MoveRequest):
    """The host decides an unsure verdict, or overrules any other."""

    model_config = with_example({"type": "overrule", "claim": 1, "accept": True})

    type: Literal["decide", "overrule"]
    claim: int = Field(description="The claim's `id`.")
    accept: bool


class RemoveMove(_MoveRequest):
    model_config = with_example({"type": "remove", "player": "Ben"})

    type: Literal["remove", "unseat"]
    player: Name


class PlaceMove(_MoveRequest):
    """The host moves a seat in the lobby."""

    model_config = with_example({"type": "place", "player": "Ben", "place": 0})

    type: Literal["place"]
    player: Name
    place: int = Field(ge=0, lt=MAX_PLAYERS, description="Its new index in `seats`.")


class PlainMove(_MoveRequest):
    model_config = with_example({"type": "start"})

    type: Literal["start", "pause", "resume", "close", "rematch", "reopen", "take_over"]


MoveRequest = Annotated[
    ClaimMove | PassOrHintMove | VerdictMove | RemoveMove | PlainMove | SkipMove | PlaceMove,
    Field(discriminator="type"),
]


class Games(BaseModel):
    games: list[GameSummary]

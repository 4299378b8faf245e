"""The bodies of requests about games."""

import dataclasses
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self, get_origin

from pydantic import BaseModel, Field, create_model, model_validator

from game.events import Roll
from game.settings import HANDICAPS, MAX_PLAYERS, MAX_TABLE_SIZE, Handicap
from judge.errors import BadInputError
from judge.messages import Message
from judge.play.online.moves import Move
from judge.play.online.view import GameSummary
from judge.play.options import LOBBY_SILENCE_SECONDS, GameOptions, about
from judge.service.routes.schemas import Body, CardName, LanguageCode, Name, Word, with_example

Players = Annotated[list[Name], Field(max_length=MAX_PLAYERS)]
Handicaps = Annotated[list[Handicap], Field(max_length=len(HANDICAPS))]
Share = Annotated[float, Field(ge=0, le=1)]
Pixel = Annotated[float, Field(ge=-100_000, le=100_000)]
Corner = tuple[Pixel, Pixel]

# In a request, text has a limit.
_REQUEST_TYPES: dict[object, object] = {
    str: Name,
    list[str]: list[Name],
    Sequence[str]: list[Name],
    dict[str, list[Handicap]]: dict[Annotated[str, Field(max_length=200)], Handicaps],
}


def _request_field(option: dataclasses.Field[Any]) -> tuple[Any, Any]:
    told = about(option)
    kind: Any = Literal[told.choices] | None if told.choices else _REQUEST_TYPES.get(option.type, option.type)
    if get_origin(kind) in (list, dict):
        return kind, Field(default_factory=get_origin(kind), description=told.description, **told.limits)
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


class TokenRequest(Body):
    model_config = with_example({})

    id: str | None = Field(
        None, min_length=16, max_length=64, description="Random and secret. The same one gets the same token."
    )


class JoinRequest(TokenRequest):
    model_config = with_example({"players": ["Ben"]})

    players: Players = Field(min_length=1, description="Everybody who plays on this screen.")


class _MoveRequest(Body):
    id: str | None = Field(None, min_length=1, max_length=64, description="A retry is applied once.")
    moment: Name | None = Field(None, description="The state's `moment`; at any other the move is refused.")

    def move(self) -> Move:
        return Move(**self.model_dump())


class _PawnMove(_MoveRequest):
    pawn: int | None = Field(None, description="Needed if several of the token's pawns may move.")


class ClaimMove(_PawnMove):
    model_config = with_example({"type": "claim", "card": 3, "word": "cow", "id": "5f1c9e"})

    type: Literal["claim"]
    card: CardName | None = Field(
        None,
        description="Its id, or its number on the table. Without it, `word` is like `three fox`.",
    )
    word: Word


class PassOrHintMove(_PawnMove):
    model_config = with_example({"type": "pass"})

    type: Literal["pass", "hint"]
    private: bool = Field(False, description="For a hint: only this pawn's seats read it.")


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


class AppealMove(_MoveRequest):
    """A seat shows the judge where its doubted or refused word is."""

    model_config = with_example({"type": "appeal", "claim": 1, "point": [0.3, 0.7]})

    type: Literal["appeal"]
    claim: int = Field(description="The claim's `id`.")
    point: tuple[Share, Share] | None = Field(
        None,
        description="Shares of the picture, from its top left. Without it, the clock stops until it is sent.",
    )
    turns: int | None = Field(
        None, ge=0, le=3, description="The card's `turns` when `point` was chosen; by default as it is now."
    )


class DropAppealMove(_MoveRequest):
    """Its seat, or the host, gives up an appeal that has no point yet."""

    model_config = with_example({"type": "drop_appeal", "claim": 1})

    type: Literal["drop_appeal"]
    claim: int = Field(description="The claim's `id`.")


class UnseatMove(_MoveRequest):
    model_config = with_example({"type": "unseat", "player": "Ben"})

    type: Literal["unseat"]
    player: Name


class PlaceMove(_MoveRequest):
    """The host moves a seat in the lobby."""

    model_config = with_example({"type": "place", "player": "Ben", "place": 0})

    type: Literal["place"]
    player: Name
    place: int = Field(ge=0, lt=MAX_PLAYERS, description="Its new index in `seats`.")


class HandicapMove(_MoveRequest):
    """The host sets a player's handicaps in the lobby."""

    model_config = with_example({"type": "handicap", "player": "Ben", "handicaps": ["no_letter"]})

    type: Literal["handicap"]
    player: Name
    handicaps: Handicaps


class LayMove(_MoveRequest):
    """At a real table, between rounds: the cards that lie face up."""

    model_config = with_example({"type": "lay", "cards": ["farmyard", "castle"]})

    type: Literal["lay"]
    cards: list[CardName] = Field(
        max_length=MAX_TABLE_SIZE, description="Ids or printed numbers in the deck, or ids from `/v1/photos`."
    )
    places: list[tuple[Corner, Corner, Corner, Corner] | None] | None = Field(
        None,
        max_length=MAX_TABLE_SIZE,
        description="Where screens draw each card: its corners, clockwise, in pixels of a photo; or null.",
    )

    @model_validator(mode="after")
    def _one_place_for_each_card(self) -> Self:
        if self.places and len(self.places) != len(self.cards):
            raise BadInputError(Message("service.one_place_each"), code="invalid_request")
        return self


class RollMove(_MoveRequest):
    """At a real table: begin a round. The service draws whatever is left out."""

    model_config = with_example({"type": "roll", "letter": "K", "roll": 3})

    type: Literal["roll"]
    letter: Name | None = None
    roll: Roll | None = None


class PlainMove(_MoveRequest):
    model_config = with_example({"type": "start"})

    type: Literal["start", "pause", "resume", "close", "rematch", "reopen", "take_over", "take_back"]


MoveRequest = Annotated[
    ClaimMove
    | PassOrHintMove
    | VerdictMove
    | AppealMove
    | DropAppealMove
    | UnseatMove
    | PlainMove
    | SkipMove
    | PlaceMove
    | HandicapMove
    | LayMove
    | RollMove,
    Field(discriminator="type"),
]


class Games(BaseModel):
    games: list[GameSummary]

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
from judge.service.routes.schemas import Body, CardName, LanguageCode, Name, Share, Word, with_example

Players = Annotated[list[Name], Field(max_length=MAX_PLAYERS)]
Handicaps = Annotated[list[Handicap], Field(max_length=len(HANDICAPS))]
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
    """A new game's options."""

    model_config = with_example({"language": "en", "players": ["Anna"], "lobby": True, "length": 15})

    language: LanguageCode = "en"
    """The language of the words."""
    lobby: bool = False
    """Wait for people to join, until the host sends `start`."""

    def options(self) -> GameOptions:
        values = {name: getattr(self, name) for name in _OPTIONS}
        if self.lobby and "silence_limit" not in self.model_fields_set:
            values["silence_limit"] = LOBBY_SILENCE_SECONDS
        return GameOptions(**values)


class TokenRequest(Body):
    """A request for a token."""

    model_config = with_example({})

    id: str | None = Field(None, min_length=16, max_length=64)
    """Random and secret. The same one gets the same token, so that a lost answer can be asked for again."""


class JoinRequest(TokenRequest):
    """Who is joining."""

    model_config = with_example({"players": ["Ben"]})

    players: Players = Field(min_length=1)
    """Everybody who plays on this screen. After the start, the name of a vacant seat."""


class _MoveRequest(Body):
    id: str | None = Field(None, min_length=1, max_length=64)
    """Give each move a random one, and a retry is applied once."""
    moment: Name | None = None
    """The `moment` of the state that the person saw. The move gets `stale_move` once the match, the round,
    its phase or the pawn on turn has changed."""

    def move(self) -> Move:
        return Move(**self.model_dump())


class _PawnMove(_MoveRequest):
    pawn: int | None = None
    """The pawn's index; needed only if several of the token's pawns may move."""


class ClaimMove(_PawnMove):
    """A seat names a card. The answer has the verdict in `table.claims`, and a refused word is no error.

    Of two claims on one card, the first stored holds it, and the other gets `card_held` or `card_taken`. A
    round may have 400 claims.
    """

    model_config = with_example({"type": "claim", "card": 3, "word": "cow", "id": "5f1c9e"})

    type: Literal["claim"]
    """Which move it is."""
    card: CardName | None = None
    """Its number on the table, or its id. Without it, `word` begins with the number, as in `Three fox.`"""
    word: Word
    """As it was typed; up to 80 characters."""


class PassOrHintMove(_PawnMove):
    """A seat gives up, or asks for help."""

    model_config = with_example({"type": "pass"})

    type: Literal["pass", "hint"]
    """`pass` ends the pawn's part in the round. `hint` gets the next hint, which everybody sees."""
    private: bool = False
    """For a hint: only this pawn's seats read it."""


class SkipMove(_MoveRequest):
    """The host passes for a pawn."""

    model_config = with_example({"type": "skip", "pawn": 1})

    type: Literal["skip"]
    """Which move it is."""
    pawn: int
    """The pawn's index."""


class VerdictMove(_MoveRequest):
    """The host has the last word on a claim."""

    model_config = with_example({"type": "overrule", "claim": 1, "accept": True})

    type: Literal["decide", "overrule"]
    """`decide` settles the claim in `table.unsure`; any seat may while `host_away`. `overrule` changes any
    other verdict."""
    claim: int
    """The claim's `id`."""
    accept: bool
    """Whether the word counts."""


class AppealMove(_MoveRequest):
    """A seat shows the judge where its doubted or refused word is, if the claim has `may_appeal`.

    Send it without `point` when the card opens large. Every clock then stops, and `table.appeal` is the
    claim's id until the judge has answered; only in a shared round may the others play on. If
    `silence_limit` is set, an appeal that gets no point for 45 seconds is dropped. So is one that the
    judge fails to answer; neither costs anything.
    """

    model_config = with_example({"type": "appeal", "claim": 1, "point": [0.3, 0.7]})

    type: Literal["appeal"]
    """Which move it is."""
    claim: int
    """The claim's `id`."""
    point: tuple[Share, Share] | None = None
    """`[x, y]`, as shares of the picture from its top left. With it, the answer has the verdict."""
    turns: int | None = Field(None, ge=0, le=3)
    """The card's `turns` when `point` was chosen; by default as it is now."""


class DropAppealMove(_MoveRequest):
    """Its seat, or the host, gives up an appeal that has no point yet."""

    model_config = with_example({"type": "drop_appeal", "claim": 1})

    type: Literal["drop_appeal"]
    """Which move it is."""
    claim: int
    """The claim's `id`."""


class UnseatMove(_MoveRequest):
    """The host, or that seat, frees a seat.

    After the start the seat stays, `vacant`, and a pawn with nobody left passes at once. Joining under its
    name takes it.
    """

    model_config = with_example({"type": "unseat", "player": "Ben"})

    type: Literal["unseat"]
    """Which move it is."""
    player: Name
    """The seat's `name`."""


class PlaceMove(_MoveRequest):
    """The host moves a seat in the lobby, which decides turns and pairs."""

    model_config = with_example({"type": "place", "player": "Ben", "place": 0})

    type: Literal["place"]
    """Which move it is."""
    player: Name
    """The seat's `name`."""
    place: int = Field(ge=0, lt=MAX_PLAYERS)
    """Its new index in `seats`."""


class HandicapMove(_MoveRequest):
    """The host sets a player's handicaps in the lobby."""

    model_config = with_example({"type": "handicap", "player": "Ben", "handicaps": ["no_letter"]})

    type: Literal["handicap"]
    """Which move it is."""
    player: Name
    """The seat's `name`."""
    handicaps: Handicaps
    """They replace those that the player had."""


class LayMove(_MoveRequest):
    """At a real table, in `setup`, the host says which cards lie face up. Without this move, those that
    nobody named stay."""

    model_config = with_example({"type": "lay", "cards": ["farmyard", "castle"]})

    type: Literal["lay"]
    """Which move it is."""
    cards: list[CardName] = Field(max_length=MAX_TABLE_SIZE)
    """1 to 30 cards: ids or printed numbers in the game's deck, or ids from `/v1/photos`. They are
    numbered in this order."""
    places: list[tuple[Corner, Corner, Corner, Corner] | None] | None = Field(None, max_length=MAX_TABLE_SIZE)
    """Where screens draw each card: its corners, clockwise, in pixels of a photograph; or null."""

    @model_validator(mode="after")
    def _one_place_for_each_card(self) -> Self:
        if self.places and len(self.places) != len(self.cards):
            raise BadInputError(Message("service.one_place_each"), code="invalid_request")
        return self


class RollMove(_MoveRequest):
    """At a real table, in `setup`, the host begins a round. The service draws whatever is left out."""

    model_config = with_example({"type": "roll", "letter": "K", "roll": 3})

    type: Literal["roll"]
    """Which move it is."""
    letter: Name | None = None
    """The tile that was drawn: one of the state's `alphabet`."""
    roll: Roll | None = None
    """What the die showed; `special` is the star."""


class PlainMove(_MoveRequest):
    """A move with no fields of its own. It is the host's, unless it says otherwise."""

    model_config = with_example({"type": "start"})

    type: Literal["start", "pause", "resume", "close", "rematch", "reopen", "take_over", "take_back"]
    """`start` deals, in the lobby.

    `pause` stops every clock, until `resume` or the next claim or pass. Any seat may `resume` while
    `host_away`.

    `close` makes the round final. Every round waits for it, the winning one too, and any seat may send it
    after 15 quiet seconds.

    `rematch` deals again for the same seats, once it is over.

    `reopen` goes back to the lobby then, with the same seats and join link.

    `take_over` makes any seat, or the first host, the host while `host_away`; the former one keeps their
    seats. It also takes a game from a terminal, and everybody goes on with the tokens that they had.

    `take_back` returns a real table to `setup`, unless somebody has claimed or passed.
    """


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
    """A key's games."""

    games: list[GameSummary]
    """The newest first."""

"""The bodies of requests about games."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StrictInt

from game import settings as rules
from judge.play.online.moves import Move
from judge.play.online.view import GameSummary
from judge.play.options import GameOptions
from judge.protocol import Strictness
from judge.service.routes.schemas import Body, LanguageCode, Name, Word, with_example

LOBBY_SILENCE_SECONDS = 90

Seconds = Annotated[float, Field(ge=1, le=rules.MAX_SECONDS)]
Letters = Annotated[list[Name], Field(max_length=64)]
Players = Annotated[list[Name], Field(max_length=rules.MAX_PLAYERS)]


class GameRequest(Body):
    model_config = with_example({"language": "en", "players": ["Anna"], "lobby": True, "length": 15})

    language: LanguageCode = "en"
    ui_language: str | None = Field(None, description="The language of messages; by default `language`.")
    deck: Name = "default"
    players: Players = Field(default_factory=list, description="The seats that the host's token holds.")
    lobby: bool = Field(False, description="Wait for people to join, until the host starts the game.")
    computer: Literal["easy", "medium", "hard"] | None = Field(
        None, description="A lone player meets `easy`, unless `solo`."
    )
    solo: bool = Field(False, description="One player, for the fewest turns.")
    length: int = Field(rules.DEFAULT_LENGTH, description="Squares to the finish.")
    table_size: int = Field(rules.DEFAULT_TABLE_SIZE, description="Cards face up.")
    time_limit: Seconds | None = Field(None, description="For each task.")
    silence_limit: Seconds | None = Field(
        None, description=f"Until a silent seat passes. If left out, {LOBBY_SILENCE_SECONDS} with a lobby."
    )
    letters_out: Letters = Field(default_factory=list)
    letters_in: Letters = Field(default_factory=list)
    narrow_r16: bool = Field(False, description="After a shared round, keep the letter and do not refill.")
    exact_spelling: bool = False
    strictness: Strictness = "normal"
    use_rulings: bool = True
    seed: int | None = Field(None, ge=0, le=2**53, description="Whoever knows it can foresee the game.")

    def options(self) -> GameOptions:
        values = self.model_dump(exclude={"lobby"})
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


class VerdictMove(_MoveRequest):
    """The host decides an unsure verdict, or overrules any other."""

    model_config = with_example({"type": "overrule", "claim": 1, "accept": True})

    type: Literal["decide", "overrule"]
    claim: int = Field(description="The claim's `id`.")
    accept: bool


class RemoveMove(_MoveRequest):
    model_config = with_example({"type": "remove", "player": "Ben"})

    type: Literal["remove"]
    player: Name


class PlainMove(_MoveRequest):
    model_config = with_example({"type": "start"})

    type: Literal["start", "pause", "resume", "close", "rematch"]


MoveRequest = Annotated[
    ClaimMove | PassOrHintMove | VerdictMove | RemoveMove | PlainMove, Field(discriminator="type")
]


class Games(BaseModel):
    games: list[GameSummary]

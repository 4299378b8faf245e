"""An online game as one caller may see it. Nothing here tells the seed, the pile or the bag."""

from dataclasses import dataclass
from typing import Literal

from judge.play.advice import MissedWord
from judge.play.narration import Kind
from judge.play.options import OptionsView
from judge.play.view import TableView

GameStatus = Literal["lobby", "playing", "over"]


@dataclass(frozen=True)
class SeatView:
    """Seats have no `pawn` in the lobby. Above four people, two seats share one.

    A `vacant` seat's person has left the match, and the join link lets somebody else play on in it."""

    name: str
    pawn: int | None
    computer: str | None
    yours: bool
    vacant: bool = False


@dataclass(frozen=True)
class You:
    """`close_in` is the seconds until the caller may close the round; null if waiting will not help."""

    host: bool
    pawns: tuple[int, ...]
    close_in: float | None


@dataclass(frozen=True)
class LogLine:
    version: int
    kind: Kind
    text: str


@dataclass(frozen=True)
class HintView:
    pawn: int
    card_number: int
    text: str


@dataclass(frozen=True)
class GameState:
    """`version` goes up with every change, and `match` with every rematch. `silence_left` gives for each
    pawn the seconds until it passes by itself. `hint` is the latest, while it is of use. `things` names
    what each built-in card on the table shows, for screen readers. `moment` names what the game waits for;
    send it back with a move. `host_away` turns true after `host_away_in` seconds with no sign of the host."""

    id: str
    version: int
    status: GameStatus
    match: int
    ui_language: str
    options: OptionsView
    credit: str
    seats: tuple[SeatView, ...]
    you: You
    join_url: str | None
    silence_left: tuple[float | None, ...]
    table: TableView | None
    hint: HintView | None
    things: dict[str, tuple[str, ...]]
    log: tuple[LogLine, ...]
    moment: str = ""
    host_away: bool = False
    host_away_in: float | None = None


@dataclass(frozen=True)
class GameSummary:
    """Times are in seconds since 1970."""

    id: str
    status: GameStatus
    language: str
    deck: str
    players: tuple[str, ...]
    created: float
    updated: float


@dataclass(frozen=True)
class NewGame:
    """`token` is the host's. It cannot be shown again."""

    id: str
    token: str
    join_token: str
    join_url: str
    state: GameState


@dataclass(frozen=True)
class NewSeat:
    token: str
    state: GameState


@dataclass(frozen=True)
class Review:
    """Good words that nobody said in `round`; empty until it is over. `text` says them in a sentence."""

    round: int
    missed: tuple[MissedWord, ...]
    text: str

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
    send it back with a move. `host_away` turns true after `host_away_in` seconds with no sign of the host.
    At a real table, `alphabet` has the letters that people may draw."""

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
    moment: str
    host_away: bool
    host_away_in: float | None
    day: str | None
    in_terminal: bool
    alphabet: tuple[str, ...] = ()


@dataclass(frozen=True)
class GameSummary:
    """Times are in seconds since 1970. `day` is a daily challenge's."""

    id: str
    number: int
    status: GameStatus
    language: str
    deck: str
    players: tuple[str, ...]
    created: float
    updated: float
    day: str | None
    in_terminal: bool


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


@dataclass(frozen=True)
class DailyState:
    """One player's challenge of one day. `game` is its id, while the game is kept.

    Once it is finished, `squares` of `length` is the score, and `result` a text to share that gives no card
    or word away. `streak` counts the player's days in a row until today.
    """

    day: str
    language: str
    player: str
    status: Literal["open", "playing", "finished"]
    game: str | None
    length: int
    squares: int | None
    result: str | None
    streak: int


@dataclass(frozen=True)
class Rival:
    """The finished games of one person against the computer at that level."""

    level: str
    played: int
    won: int


@dataclass(frozen=True)
class Best:
    """The fewest turns in which a track was won, against that `level` of the computer or, if null, alone."""

    level: str | None
    length: int
    turns: int


@dataclass(frozen=True)
class DailyStatistics:
    """`average` and `best` are squares, of `length`. A best needs a day with no hint and no overrule."""

    played: int
    average: float
    length: int
    best: int | None
    best_day: str | None
    streak: int
    longest_streak: int


@dataclass(frozen=True)
class LanguageStatistics:
    """`words` says how often each lemma has taken a card, the most used first."""

    language: str
    games: int
    finished: int
    rivals: list[Rival]
    bests: list[Best]
    daily: DailyStatistics | None
    words: dict[str, int]


@dataclass(frozen=True)
class Match:
    """A match of the `game` with that id. Each of its `pawns` has reached its place in `squares`."""

    game: str
    number: int
    played: float
    language: str
    day: str | None
    finished: bool
    length: int
    pawns: list[str]
    squares: list[int]


@dataclass(frozen=True)
class Statistics:
    """`players` names everybody who has played, also when only one of them is counted.

    `matches` are the latest hundred that were counted, latest first."""

    players: list[str]
    languages: list[LanguageStatistics]
    matches: list[Match]

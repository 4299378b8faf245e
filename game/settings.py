"""Everything that is agreed before a game begins."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from game.errors import SettingsError

DEFAULT_LENGTH = 30
DEFAULT_TABLE_SIZE = 12
MAX_PLAYERS = 8
MAX_PAWNS = 4
MIN_CARDS = 6
MAX_TABLE_SIZE = 30
MAX_LENGTH = 1000
MAX_NAME_LENGTH = 40
MAX_SECONDS = 3600

# D20. Only "fewer_cards" concerns these rules; the others are for the referee.
Handicap = Literal["lenient", "fewer_cards", "spelling", "no_letter"]
HANDICAPS: tuple[Handicap, ...] = get_args(Handicap)


@dataclass(frozen=True)
class Player:
    """A person, or a computer of the given level."""

    name: str
    computer: str | None = None
    handicaps: tuple[Handicap, ...] = ()


@dataclass(frozen=True)
class Pawn:
    people: tuple[str, ...]
    computer: str | None
    handicaps: tuple[Handicap, ...] = ()

    @property
    def name(self) -> str:
        return " & ".join(self.people)


@dataclass(frozen=True)
class Settings:
    """`players` sit clockwise and `tiles` are in alphabetical order.

    In a `referee` game people deal, draw and roll at a real table, so it has no `cards` of its own.
    `silence_limit` is how long an online seat may stay silent (D17), and `stock_words` lifts the limit of
    D19. The language and the fields from `deck` on mean nothing to the rules; they are kept so that a resumed
    game is refereed as it began.
    """

    players: tuple[Player, ...]
    cards: tuple[str, ...]
    tiles: tuple[str, ...]
    language: str
    seed: int
    length: int = DEFAULT_LENGTH
    table_size: int = DEFAULT_TABLE_SIZE
    time_limit: float | None = None
    silence_limit: float | None = None
    narrow_r16: bool = False
    stock_words: bool = False
    deck: str = "default"
    deck_version: str = ""
    strictness: str = "normal"
    exact_spelling: bool = False
    use_rulings: bool = True
    show_titles: bool = False
    referee: bool = False

    def __post_init__(self) -> None:
        self._check_players()
        if len(self.cards) < MIN_CARDS and not self.referee:
            raise SettingsError("few_cards", least=MIN_CARDS, cards=len(self.cards))
        if not self.tiles:
            raise SettingsError("empty_bag")
        if len(set(self.cards)) < len(self.cards) or len(set(self.tiles)) < len(self.tiles):
            raise SettingsError("doubled")
        _check_range("length", self.length, 1, MAX_LENGTH)
        _check_range("table_size", self.table_size, MIN_CARDS, MAX_TABLE_SIZE)
        _check_range("time_limit", self.time_limit, 1, MAX_SECONDS)
        _check_range("silence_limit", self.silence_limit, 1, MAX_SECONDS)

    def _check_players(self) -> None:
        _check_range("players", len(self.players), 1, MAX_PLAYERS)
        seen = set()
        for player in self.players:
            _check_range("name", len(player.name.strip()), 1, MAX_NAME_LENGTH)
            if player.name.casefold() in seen:
                raise SettingsError("same_name", name=player.name)
            seen.add(player.name.casefold())
        if len(self.players) > MAX_PAWNS and any(player.computer for player in self.players):
            raise SettingsError("no_room_for_computer", most=MAX_PAWNS)

    @cached_property
    def pawns(self) -> tuple[Pawn, ...]:
        """R2, D3: above four players, neighbours pair up, and an odd one plays alone."""
        size = 1 if len(self.players) <= MAX_PAWNS else 2
        teams = [self.players[i : i + size] for i in range(0, len(self.players), size)]
        return tuple(map(_pawn_of, teams))

    @property
    def solo(self) -> bool:
        """Whether there is no second person to argue with."""
        return sum(player.computer is None for player in self.players) <= 1

    def judge_decides(self, pawn: int) -> bool:
        """D16: whether the pawn's unsure words are settled without people."""
        return self.solo or self.pawns[pawn].computer is not None


def _pawn_of(team: tuple[Player, ...]) -> Pawn:
    """A pair has the handicaps of both."""
    handicaps = tuple(each for each in HANDICAPS if any(each in player.handicaps for player in team))
    return Pawn(tuple(player.name for player in team), team[0].computer, handicaps)


def _check_range(code: str, value: float | None, low: int, high: int) -> None:
    if value is not None and not low <= value <= high:
        raise SettingsError(code, low=low, high=high, value=value)

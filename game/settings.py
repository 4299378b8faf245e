"""Everything that is agreed before a game begins."""

from dataclasses import dataclass
from functools import cached_property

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


@dataclass(frozen=True)
class Player:
    """A person, or a computer of the given level."""

    name: str
    computer: str | None = None


@dataclass(frozen=True)
class Pawn:
    people: tuple[str, ...]
    computer: str | None

    @property
    def name(self) -> str:
        return " & ".join(self.people)


@dataclass(frozen=True)
class Settings:
    """`players` sit clockwise and `tiles` are in alphabetical order.

    `silence_limit` is how long an online seat may stay silent (D17). The language and the fields from
    `deck` on mean nothing to the rules; they are kept so that a resumed game is refereed as it began.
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
    deck: str = "default"
    deck_version: str = ""
    strictness: str = "normal"
    exact_spelling: bool = False
    use_rulings: bool = True

    def __post_init__(self) -> None:
        self._check_players()
        if len(self.cards) < MIN_CARDS:
            raise SettingsError(
                f"A game needs at least {MIN_CARDS} cards, and this deck has {len(self.cards)}; add pictures."
            )
        if not self.tiles:
            raise SettingsError("The bag is empty; leave at least one letter in it.")
        if len(set(self.cards)) < len(self.cards) or len(set(self.tiles)) < len(self.tiles):
            raise SettingsError("No card and no letter may be in the game twice.")
        _check_range("The track's length", self.length, 1, MAX_LENGTH)
        _check_range("The number of cards on the table", self.table_size, MIN_CARDS, MAX_TABLE_SIZE)
        _check_range("The time limit in seconds", self.time_limit, 1, MAX_SECONDS)
        _check_range("The silence limit in seconds", self.silence_limit, 1, MAX_SECONDS)

    def _check_players(self) -> None:
        _check_range("The number of players", len(self.players), 1, MAX_PLAYERS)
        seen = set()
        for player in self.players:
            _check_range("The length of a player's name", len(player.name.strip()), 1, MAX_NAME_LENGTH)
            if player.name.casefold() in seen:
                raise SettingsError(f"Two players are called {player.name!r}; give each a different name.")
            seen.add(player.name.casefold())
        if len(self.players) > MAX_PAWNS and any(player.computer for player in self.players):
            raise SettingsError(f"The computer joins games of at most {MAX_PAWNS} players, itself included.")

    @cached_property
    def pawns(self) -> tuple[Pawn, ...]:
        """R2, D3: above four players, neighbours pair up, and an odd one plays alone."""
        size = 1 if len(self.players) <= MAX_PAWNS else 2
        teams = [self.players[i : i + size] for i in range(0, len(self.players), size)]
        return tuple(Pawn(tuple(player.name for player in team), team[0].computer) for team in teams)

    @property
    def solo(self) -> bool:
        """Whether there is no second person to argue with."""
        return sum(player.computer is None for player in self.players) <= 1


def _check_range(what: str, value: float | None, low: int, high: int) -> None:
    if value is not None and not low <= value <= high:
        raise SettingsError(f"{what} must be from {low} to {high}, not {value}.")

"""The options of a game, declared once. Flags, the request's schema and the stored form follow from them.

To add one, declare it here, give `game.Settings` a field of the same name, and use that.
"""

# `option` makes a field, and so shares no default.
# ruff: noqa: RUF009

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import Field, dataclass, field
from typing import Any, TypeVar

from game.settings import (
    DEFAULT_LENGTH,
    DEFAULT_TABLE_SIZE,
    MAX_LENGTH,
    MAX_NAME_LENGTH,
    MAX_PLAYERS,
    MAX_SECONDS,
    MAX_TABLE_SIZE,
    MIN_CARDS,
    Handicap,
)
from judge.protocol import Strictness

T = TypeVar("T")

LOBBY_SILENCE_SECONDS = 90

_SECONDS = {"ge": 1, "le": MAX_SECONDS}
_LETTERS = {"max_length": 64}


@dataclass(frozen=True)
class Flag:
    """An option of `wordjudge play`. With `parse`, the flag takes text.

    A switch is off unless it is given. Given, it makes the option `True`, or with `negates` `False`.
    """

    name: str
    metavar: str | None = None
    help: str | None = None
    panel: str = "Rules"
    parse: Callable[[str], object] | None = None
    negates: bool = False


@dataclass(frozen=True)
class About:
    """`limits` are those of a request, as `pydantic.Field` takes them; `choices` are its only values."""

    description: str
    flag: Flag | None = None
    limits: Mapping[str, Any] = field(default_factory=dict)
    choices: tuple[str, ...] = ()


def option(default: T, description: str, flag: Flag | None = None, **more: Any) -> T:
    # Pydantic takes the description for the schema of answers.
    metadata = {"about": About(description, flag, **more), "description": description}
    if isinstance(default, list | dict):
        return field(default_factory=type(default), metadata=metadata)
    return field(default=default, metadata=metadata)


def about(option: Field[Any]) -> About:
    found: About = option.metadata["about"]
    return found


def _names(text: str) -> list[str]:
    return [name for name in re.split("[,;]", text) if name.strip()]


def _letters(text: str) -> list[str]:
    return re.findall(r"[^,;\s]+", text)


def _handicaps(text: str) -> dict[str, list[str]]:
    """As in `Ema:no-letter,fewer-cards,Ben:lenient`. What comes before any name is the first player's."""
    given: dict[str, list[str]] = {}
    name = ""
    for part in _names(text):
        named, colon, handicaps = part.rpartition(":")
        name = named.strip() if colon else name
        given.setdefault(name, []).extend(re.findall(r"[^+\s]+", handicaps.lower().replace("-", "_")))
    return given


@dataclass(frozen=True, kw_only=True)
class OptionsView:
    """The options that every player may see."""

    language: str = option("en", "The language of the words.")
    deck: str = option("default", "The deck's name.")
    computer: str | None = option(
        None,
        "Add a computer, easy, medium or hard, to up to three people. A lone player gets an easy one.",
        Flag("--computer", "LEVEL", panel="Players", parse=str.lower),
        choices=("easy", "medium", "hard"),
    )
    solo: bool = option(False, "No opponent: finish in the fewest turns.", Flag("--solo", panel="Players"))
    length: int = option(DEFAULT_LENGTH, f"Squares to the finish, 1 to {MAX_LENGTH}.", Flag("--length"))
    table_size: int = option(
        DEFAULT_TABLE_SIZE, f"Cards face up, {MIN_CARDS} to {MAX_TABLE_SIZE}.", Flag("--table-size")
    )
    time_limit: float | None = option(
        None, "Seconds for a task; no limit by default.", Flag("--time-limit", "SECONDS"), limits=_SECONDS
    )
    silence_limit: float | None = option(
        None,
        "Seconds until a silent seat passes; null for never. "
        f"If left out, {LOBBY_SILENCE_SECONDS} with a lobby.",
        limits=_SECONDS,
    )
    letters_out: list[str] = option(
        [],
        "Take these letters out of the bag.",
        Flag("--letters-out", "F,G", parse=_letters),
        limits=_LETTERS,
    )
    letters_in: list[str] = option(
        [],
        "Put back letters that are out by default.",
        Flag("--letters-in", "W,X", parse=_letters),
        limits=_LETTERS,
    )
    narrow_r16: bool = option(False, "After a shared round: same letter, no new cards.", Flag("--narrow-r16"))
    exact_spelling: bool = option(False, "Demand diacritics.", Flag("--exact-spelling"))
    strictness: Strictness = option("normal", "How sure the judge must be.", Flag("--strictness"))
    use_rulings: bool = option(
        True,
        "Use people's rulings, and keep what the host decides as rulings of the key.",
        Flag("--no-rulings", help="Neither use nor remember people's rulings.", negates=True),
    )
    stock_words: bool = option(
        False,
        "Allow any number of words that fit many cards, such as 'blue', and not one to a pawn in each round.",
        Flag("--stock-words"),
    )
    show_titles: bool = option(
        False,
        "Whether a screen should show the cards' titles during play. The state always has them.",
        Flag("--show-titles", help="Show the cards' titles during play."),
    )
    handicaps: dict[str, list[Handicap]] = option(
        {},
        "Each player's handicaps, by name; with a lobby, also of somebody still to join. An empty name "
        "stands for the first player. `lenient` judges leniently, `fewer_cards` asks for one card fewer, "
        "`spelling` reads a word as it was likely meant, and `no_letter` takes any first letter.",
        Flag(
            "--handicaps",
            "NAME:KIND,KIND",
            "lenient, fewer-cards, spelling or no-letter, as in Ema:no-letter,lenient,Ben:spelling.",
            "Players",
            _handicaps,
        ),
        limits={"max_length": MAX_PLAYERS},
    )
    referee: bool = option(False, "People play at a real table, and give the cards, the letter and the roll.")


@dataclass(frozen=True, kw_only=True)
class GameOptions(OptionsView):
    """All that people can ask for. Options are stored, so give a new one a default and never rename one."""

    ui_language: str | None = option(None, "The language of messages and reasons; by default `language`.")
    players: Sequence[str] = option(
        (),
        "The seats that the host's token holds: everybody at a shared screen. "
        f"A name has up to {MAX_NAME_LENGTH} characters.",
        Flag(
            "--players", "A,B", "One to eight names, clockwise. Above four, they pair up.", "Players", _names
        ),
        limits={"max_length": MAX_PLAYERS},
    )
    seed: int | None = option(
        None,
        "The same number gives the same cards, letters and rolls. Whoever knows it can foresee the game. "
        "Without it, the cards that were shown longest ago come first.",
        Flag("--seed"),
        limits={"ge": 0, "le": 2**53},
    )

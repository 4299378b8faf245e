"""From what people ask for to the settings of a game."""

from __future__ import annotations

import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from game import Player, Settings, SettingsError
from game.settings import DEFAULT_LENGTH, DEFAULT_TABLE_SIZE
from judge.errors import BadInputError
from judge.language import get_language
from judge.messages import message
from judge.play.computer import LEVELS

if TYPE_CHECKING:
    from cards import Deck
    from judge.protocol import Strictness


@dataclass(frozen=True)
class GameOptions:
    """`computer` is a level. A lone player meets the computer unless `solo`; a group only if it asks.

    `deck` is the name or folder from which the deck can be loaded again; by default, the deck's name.
    """

    language: str = "en"
    ui_language: str | None = None
    players: Sequence[str] = ()
    computer: str | None = None
    solo: bool = False
    seed: int | None = None
    length: int = DEFAULT_LENGTH
    table_size: int = DEFAULT_TABLE_SIZE
    time_limit: float | None = None
    silence_limit: float | None = None
    letters_out: Sequence[str] = ()
    letters_in: Sequence[str] = ()
    narrow_r16: bool = False
    exact_spelling: bool = False
    strictness: Strictness = "normal"
    use_rulings: bool = True
    deck: str | None = None


def make_settings(options: GameOptions, deck: Deck) -> Settings:
    """Raises `BadInputError`."""
    try:
        return Settings(
            players=_players(options),
            cards=tuple(card.id for card in deck.cards),
            tiles=_tiles(options),
            language=get_language(options.language).code,
            seed=secrets.randbelow(1_000_000) if options.seed is None else options.seed,
            length=options.length,
            table_size=options.table_size,
            time_limit=options.time_limit,
            silence_limit=options.silence_limit,
            narrow_r16=options.narrow_r16,
            deck=options.deck or deck.name,
            deck_version=deck.version,
            strictness=options.strictness,
            exact_spelling=options.exact_spelling,
            use_rulings=options.use_rulings,
        )
    except SettingsError as error:
        raise BadInputError(str(error), code="bad_settings") from None


def _players(options: GameOptions) -> tuple[Player, ...]:
    ui_language = get_language(options.ui_language or options.language).code
    names = [unicodedata.normalize("NFC", " ".join(name.split())) for name in options.players]
    people = tuple(Player(name) for name in names or [message(ui_language, "play.default_player")])
    if options.solo:
        if len(people) > 1 or options.computer:
            raise SettingsError("A solo game is for one player and no computer; drop one of the options.")
        return people
    if len(people) > 1 and not options.computer:
        return people
    level = options.computer or "easy"
    if level not in LEVELS:
        raise SettingsError(f"There is no computer level {level!r}; choose from {', '.join(LEVELS)}.")
    name = message(ui_language, "play.computer")
    while name.casefold() in (person.name.casefold() for person in people):
        name += "*"
    return (*people, Player(name, computer=level))


def _tiles(options: GameOptions) -> tuple[str, ...]:
    """R3, D4."""
    language = get_language(options.language)
    taken_out = {language.tile(letter) for letter in options.letters_out}
    put_back = {language.tile(letter) for letter in options.letters_in}
    if both := taken_out & put_back:
        raise SettingsError(f"{', '.join(sorted(both))} cannot be both out of the bag and in it; choose one.")
    out = (language.default_out - put_back) | taken_out
    return tuple(tile for tile in language.alphabet if tile not in out)

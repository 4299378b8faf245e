"""From what people ask for to the settings of a game."""

import secrets
import unicodedata
from dataclasses import fields, replace
from typing import Any

from cards import Deck
from game import Player, Settings, SettingsError
from game.settings import HANDICAPS
from judge.errors import own_errors
from judge.language import get_language
from judge.messages import message
from judge.play.computer import LEVELS
from judge.play.options import GameOptions


def make_settings(options: GameOptions, deck: Deck) -> Settings:
    """An option goes to the setting of its name, unless it is worked out here. Raises `BadInputError`."""
    names = {setting.name for setting in fields(Settings)}
    chosen = {name: value for name, value in vars(options).items() if name in names}
    with own_errors():
        worked_out: dict[str, Any] = {
            "players": _with_handicaps(_players(options), options),
            "cards": () if options.referee else tuple(card.id for card in deck.cards),
            "tiles": _tiles(options),
            "language": get_language(options.language).code,
            "seed": secrets.randbelow(1_000_000) if options.seed is None else options.seed,
            "deck_version": deck.version,
        }
        return Settings(**chosen | worked_out)


def tidy_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _players(options: GameOptions) -> tuple[Player, ...]:
    """A lone player meets the computer unless `solo`; a group only if it asks."""
    ui_language = get_language(options.ui_language or options.language).code
    names = [tidy_name(name) for name in options.players]
    people = tuple(Player(name) for name in names or [message(ui_language, "play.default_player")])
    if options.referee and options.computer:
        raise SettingsError("computer_at_real_table")
    if options.solo:
        if len(people) > 1 or options.computer:
            raise SettingsError("not_solo")
        return people
    if (len(people) > 1 or options.referee) and not options.computer:
        return people
    level = options.computer or "easy"
    if level not in LEVELS:
        raise SettingsError("level", level=level, levels=", ".join(LEVELS))
    name = message(ui_language, "play.computer")
    while name.casefold() in (person.name.casefold() for person in people):
        name += "*"
    return (*people, Player(name, computer=level))


def _with_handicaps(players: tuple[Player, ...], options: GameOptions) -> tuple[Player, ...]:
    """D20."""
    people = {player.name.casefold(): player for player in players if not player.computer}
    given: dict[Player, set[str]] = {player: set() for player in players}
    for name, handicaps in options.handicaps.items():
        player = people.get(tidy_name(name).casefold()) if name else players[0]
        if player is None:
            names = ", ".join(person.name for person in people.values())
            raise SettingsError("handicap_name", name=name[:60], names=names)
        if unknown := [each for each in handicaps if each not in HANDICAPS]:
            known = ", ".join(HANDICAPS).replace("_", "-")
            raise SettingsError("handicap", handicap=unknown[0][:60], handicaps=known)
        given[player].update(handicaps)
    return tuple(
        replace(player, handicaps=tuple(each for each in HANDICAPS if each in given[player]))
        for player in players
    )


def _tiles(options: GameOptions) -> tuple[str, ...]:
    """R3, D4."""
    language = get_language(options.language)
    taken_out = {language.tile(letter) for letter in options.letters_out}
    put_back = {language.tile(letter) for letter in options.letters_in}
    if both := taken_out & put_back:
        raise SettingsError("out_and_in", letters=", ".join(sorted(both)))
    out = (language.default_out - put_back) | taken_out
    return tuple(tile for tile in language.alphabet if tile not in out)

"""What a game has besides its events: options, seats, and who may do what."""

from __future__ import annotations

import json
import secrets
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import ClassVar

from cards import Deck
from game import Game, Settings
from game.settings import MAX_NAME_LENGTH, MAX_PAWNS, MAX_PLAYERS, Handicap
from judge import documents
from judge.decks.dealt import pictures_in
from judge.errors import BadInputError, StoreError
from judge.language import get_language
from judge.messages import Message, message
from judge.play.daily import Challenge
from judge.play.log import Log
from judge.play.options import GameOptions
from judge.play.refusals import refused, unknown_game
from judge.play.setup import make_settings, tidy_name
from judge.play.summary import name_key
from judge.store import tokens

_EMOJI_JOINER = "\u200d"


@dataclass(frozen=True)
class Caller:
    """Whoever presents a game's token, or else the owner of an API key."""

    token: str = ""
    owner: str | None = None

    def __repr__(self) -> str:
        return "Caller(...)"


@dataclass(frozen=True)
class Seat:
    """`holder` is the hash of the token that moves for this person; empty once they have left the match."""

    name: str
    holder: str


@dataclass(frozen=True)
class Rights:
    """`seats` are places in `Room.seats`. `invitation` is the join token, for those who may pass it on."""

    host: bool = False
    seats: tuple[int, ...] = ()
    invitation: str | None = None
    first_host: bool = False

    @property
    def may_stand_in(self) -> bool:
        """Whether the caller may act for a host who is away. Onlookers may not."""
        return bool(self.seats) or self.first_host


@dataclass(frozen=True)
class Room:
    """`host` and `invited` are hashes of tokens. `settings` are those of the current match,
    and `base` is the game's version before that match's first event.

    Once somebody has taken over, the `first_host` is still admitted, and the new hosts' join links work
    beside the first.

    `pictures` are the fingerprints of the deck's cards by id, as it last was dealt, unless it is built in.

    While the game is `in_terminal`, the service only shows it. A terminal may also have named the `folder`
    of its deck, and a `model` or `judge_url` other than the default; no request can set those."""

    # Version 2 may have appeals among its events, which version 1 could not replay.
    FORMAT: ClassVar = documents.Format(version=2, upgrades={1: dict})

    options: GameOptions
    host: str
    invited: str
    seats: tuple[Seat, ...] = ()
    match: int = 0
    base: int = 0
    settings: Settings | None = None
    first_host: str = ""
    also_invited: tuple[str, ...] = ()
    day: date | None = None  # A daily challenge's.
    in_terminal: bool = False
    folder: str = ""
    model: str | None = None
    judge_url: str | None = None
    pictures: Mapping[str, str] = field(default_factory=dict)
    credit: str = ""

    @classmethod
    def of(cls, options: GameOptions, token: str, *, lobby: bool = False) -> Room:
        """A new room whose host has `token`, and the seats of the options' players."""
        language = get_language(options.language)
        ui_language = get_language(options.ui_language or language.code).code
        names = options.players or ([] if lobby else [message(ui_language, "play.default_player")])
        options = replace(
            options,
            language=language.code,
            ui_language=ui_language,
            players=(),
            handicaps={name or "".join(names[:1]): each for name, each in options.handicaps.items()},
            letters_out=[language.tile(letter) for letter in options.letters_out],
            letters_in=[language.tile(letter) for letter in options.letters_in],
        )
        return cls(options, "", "").handed_to(token).with_players(names, token)

    @property
    def ui_language(self) -> str:
        return self.options.ui_language or self.options.language

    @property
    def most_people(self) -> int:
        if self.options.solo:
            return 1
        return MAX_PAWNS - 1 if self.options.computer else MAX_PLAYERS

    def rights(self, caller: Caller, owner: str) -> Rights:
        if not caller.token:
            if caller.owner != owner:
                raise unknown_game()
            return Rights(host=True)
        holder = tokens.hashed(caller.token)
        seats = tuple(place for place, seat in enumerate(self.seats) if seat.holder == holder)
        if holder == self.host:
            return Rights(True, seats, tokens.join_token(caller.token))
        if holder in (self.invited, *self.also_invited):
            return Rights(invitation=caller.token)
        if not seats and holder != self.first_host:
            raise unknown_game()
        return Rights(seats=seats, first_host=holder == self.first_host)

    @property
    def has_guests(self) -> bool:
        return bool(self.first_host) or any(seat.holder != self.host for seat in self.seats)

    @property
    def absent_pawns(self) -> set[int]:
        """Those whose people have all left the match."""
        left = {seat.name for seat in self.seats if not seat.holder}
        pawns = self.settings.pawns if self.settings else ()
        return {index for index, pawn in enumerate(pawns) if left.issuperset(pawn.people)}

    def admits(self, caller: Caller) -> bool:
        """False for a token whose last seat was removed."""
        holders = (self.host, self.first_host, *(seat.holder for seat in self.seats))
        return not caller.token or tokens.hashed(caller.token) in holders

    def with_players(self, names: Sequence[str], token: str) -> Room:
        seats = (*self.seats, *(Seat(checked_name(name), tokens.hashed(token)) for name in names))
        if len({seat.name.casefold() for seat in seats}) < len(seats):
            raise refused("name_taken")
        if len(seats) > self.most_people:
            raise refused("game_full")
        return replace(self, seats=seats)

    def place_of(self, name: str) -> int:
        wanted = tidy_name(name).casefold()
        for place, seat in enumerate(self.seats):
            if seat.name.casefold() == wanted:
                return place
        raise refused("no_such_pawn")

    def without(self, place: int) -> Room:
        return replace(self, seats=self.seats[:place] + self.seats[place + 1 :])

    def without_name(self, player: str) -> Room:
        """Without their seat and their handicaps, however the name is spelt there."""
        key = name_key(player)
        seats = tuple(seat for seat in self.seats if name_key(seat.name) != key)
        handicaps = {name: each for name, each in self.options.handicaps.items() if name_key(name) != key}
        return replace(self, seats=seats, options=replace(self.options, handicaps=handicaps))

    def with_seat_at(self, place: int, new_place: int) -> Room:
        others = self.without(place).seats
        return replace(self, seats=(*others[:new_place], self.seats[place], *others[new_place:]))

    @property
    def handicaps(self) -> dict[str, list[Handicap]]:
        """Of those who are seated. The options may also name people who have left, or never came."""
        given = {tidy_name(name).casefold(): each for name, each in self.options.handicaps.items()}
        return {seat.name: each for seat in self.seats if (each := given.get(seat.name.casefold()))}

    def with_handicaps(self, name: str, handicaps: list[Handicap]) -> Room:
        seat = self.seats[self.place_of(name)]
        others = {
            each: given
            for each, given in self.options.handicaps.items()
            if tidy_name(each).casefold() != seat.name.casefold()
        }
        chosen = others | ({seat.name: handicaps} if handicaps else {})
        return replace(
            self, options=replace(self.options, handicaps=dict(list(chosen.items())[-MAX_PLAYERS:]))
        )

    def with_holder(self, place: int, token: str | None) -> Room:
        """With None, the seat is vacant."""
        seat = Seat(self.seats[place].name, tokens.hashed(token) if token else "")
        return replace(self, seats=(*self.seats[:place], seat, *self.seats[place + 1 :]))

    def hosted_by(self, token: str) -> Room:
        invited = dict.fromkeys((*self.also_invited, tokens.hashed(tokens.join_token(token))))
        return replace(
            self,
            host=tokens.hashed(token),
            first_host=self.first_host or self.host,
            also_invited=tuple(invited)[-MAX_PLAYERS:],
        )

    def handed_to(self, token: str) -> Room:
        """`token` takes the place of the host's, with its seats. The old one and its join link end."""
        host = tokens.hashed(token)
        seats = tuple(replace(seat, holder=host) if seat.holder == self.host else seat for seat in self.seats)
        return replace(self, host=host, invited=tokens.hashed(tokens.join_token(token)), seats=seats)

    def with_deck(self, source: str) -> Room:
        """`source` is a deck's name, or a folder's whole path. Players are shown only the folder's name."""
        if not Path(source).is_absolute():
            return replace(self, folder="", options=replace(self.options, deck=source))
        return replace(self, folder=source, options=replace(self.options, deck=Path(source).name))

    def with_pictures(self, deck: Deck) -> Room:
        """By these, the game goes on whatever becomes of the deck."""
        pictures = pictures_in(deck)
        return replace(self, pictures=pictures, credit=deck.credit if pictures else "")

    def between_matches(self) -> Room:
        """Those who left the last match are not in the next."""
        return replace(self, settings=None, seats=tuple(seat for seat in self.seats if seat.holder))

    def dealt(self, deck: Deck, base: int, at: float, seen: Mapping[str, float]) -> tuple[Room, Log]:
        """The next match. With no seed given, the cards `seen` longest ago come first."""
        if self.day:
            game = Challenge.of(self.day, self.options.language, self.seats[0].name, deck, at)
        else:
            game = Game.start(self._next_settings(deck), at, seen if self.options.seed is None else None)
        return replace(
            self.with_pictures(deck), match=self.match + 1, base=base, settings=game.settings
        ), Log(game)

    def empty_log(self) -> Log:
        """The current match before its first event."""
        if self.settings is None:
            raise refused("not_started")
        return Log((Challenge if self.day else Game).replay(self.settings))

    def _next_settings(self, deck: Deck) -> Settings:
        # A short seed could be found from the cards on the table, and would give away the pile and the die.
        seed = secrets.randbits(128) if self.options.seed is None else self.options.seed + self.match
        options = replace(
            self.options,
            deck=self.folder or self.options.deck,
            players=[seat.name for seat in self.seats],
            seed=seed,
            handicaps=self.handicaps,
        )
        return make_settings(options, deck)


def write_room(room: Room) -> str:
    return json.dumps(documents.write(room))


def read_room(text: str) -> Room:
    try:
        return documents.read(json.loads(text), Room)
    except BadInputError as error:  # No fault of the caller's.
        raise StoreError(error.message) from error
    except ValueError as error:
        raise StoreError(Message("play.saved_damaged")) from error


def pawn_of(settings: Settings, name: str) -> int:
    return next(index for index, pawn in enumerate(settings.pawns) if name in pawn.people)


def checked_name(given: str) -> str:
    name = tidy_name(given)
    visible = name.replace(_EMOJI_JOINER, "").strip()
    # Not isprintable(), which refuses every emoji newer than this Python.
    hidden = any(unicodedata.category(character) in ("Cc", "Cf", "Cs") for character in visible)
    if hidden or not visible or len(name) > MAX_NAME_LENGTH:
        raise BadInputError(Message("play.error_bad_name", most=MAX_NAME_LENGTH), code="bad_name")
    return name

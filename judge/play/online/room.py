"""What an online game has besides its events: options, seats, and who may do what."""

from __future__ import annotations

import json
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

from game import Settings
from game.settings import MAX_NAME_LENGTH, MAX_PAWNS, MAX_PLAYERS
from judge.errors import BadInputError, StoreError
from judge.play.online.refusals import RefusedError, unknown_game
from judge.play.options import GameOptions, make_settings
from judge.store import tokens

if TYPE_CHECKING:
    from cards import Deck

FORMAT = 1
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
    """`holder` is the hash of the token that moves for this person."""

    name: str
    holder: str


@dataclass(frozen=True)
class Rights:
    """`seats` are places in `Room.seats`. `invitation` is the join token, for those who may pass it on."""

    host: bool = False
    seats: tuple[int, ...] = ()
    invitation: str | None = None


@dataclass(frozen=True)
class Room:
    """`host` and `invited` are hashes of tokens. `settings` are those of the current match, as stored,
    and `base` is the game's version before that match's first event."""

    options: GameOptions
    host: str
    invited: str
    seats: tuple[Seat, ...] = ()
    match: int = 0
    base: int = 0
    settings: dict[str, Any] | None = None

    @property
    def ui_language(self) -> str:
        return self.options.ui_language or self.options.language

    def rights(self, caller: Caller, owner: str) -> Rights:
        if not caller.token:
            if caller.owner != owner:
                raise unknown_game()
            return Rights(host=True)
        holder = tokens.hashed(caller.token)
        seats = tuple(place for place, seat in enumerate(self.seats) if seat.holder == holder)
        if holder == self.host:
            return Rights(True, seats, tokens.join_token(caller.token))
        if holder == self.invited:
            return Rights(invitation=caller.token)
        if not seats:
            raise unknown_game()
        return Rights(seats=seats)

    def admits(self, caller: Caller) -> bool:
        """False for a token whose last seat was removed."""
        holders = (self.host, self.invited, *(seat.holder for seat in self.seats))
        return not caller.token or tokens.hashed(caller.token) in holders

    def with_players(self, names: Sequence[str], token: str) -> Room:
        seats = (*self.seats, *(Seat(_checked_name(name), tokens.hashed(token)) for name in names))
        if len({seat.name.casefold() for seat in seats}) < len(seats):
            raise RefusedError("name_taken")
        if len(seats) > (1 if self.options.solo else MAX_PAWNS - 1 if self.options.computer else MAX_PLAYERS):
            raise RefusedError("game_full")
        return replace(self, seats=seats)

    def place_of(self, name: str) -> int:
        wanted = _tidy(name).casefold()
        for place, seat in enumerate(self.seats):
            if seat.name.casefold() == wanted:
                return place
        raise RefusedError("no_such_pawn")

    def without(self, place: int) -> Room:
        return replace(self, seats=self.seats[:place] + self.seats[place + 1 :])

    def next_settings(self, deck: Deck) -> Settings:
        # A short seed could be found from the cards on the table, and would give away the pile and the die.
        seed = secrets.randbits(128) if self.options.seed is None else self.options.seed + self.match
        players = [seat.name for seat in self.seats]
        return make_settings(replace(self.options, players=players, seed=seed), deck)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **vars(self)}, default=asdict)

    @classmethod
    def from_json(cls, text: str) -> Room:
        data = json.loads(text)
        if data.pop("format") > FORMAT:
            raise StoreError("A game was stored by a newer wordjudge; upgrade this replica.")
        seats = tuple(Seat(**seat) for seat in data["seats"])
        return cls(**{**data, "options": GameOptions(**data["options"]), "seats": seats})


def pawn_of(settings: Settings, name: str) -> int:
    return next(index for index, pawn in enumerate(settings.pawns) if name in pawn.people)


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _checked_name(given: str) -> str:
    name = _tidy(given)
    visible = name.replace(_EMOJI_JOINER, "").strip()
    # Not isprintable(), which refuses every emoji newer than this Python.
    hidden = any(unicodedata.category(character) in ("Cc", "Cf", "Cs") for character in visible)
    if hidden or not visible or len(name) > MAX_NAME_LENGTH:
        raise BadInputError(
            f"A player's name has 1 to {MAX_NAME_LENGTH} visible characters.", code="bad_name"
        )
    return name

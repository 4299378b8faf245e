"""A game's cards: those that it was dealt, and at a real table also any that people have photographed."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING

from cards import Card, Deck, UnknownCardError
from judge.decks import PHOTOGRAPHED, card_in
from judge.decks.dealt import Blank, as_dealt, holds
from judge.decks.library import MOST_PHOTOGRAPHED, Library, Picture
from judge.decks.lists import OwnDecks
from judge.errors import NotFoundError, own_errors
from judge.language import LANGUAGES
from judge.messages import Message, message
from judge.play.refusals import refused

if TYPE_CHECKING:
    from judge.play.online.room import Room

_ID = re.compile("photo-([0-9a-f]{32})")


def game_deck(room: Room, named: Deck | None, library: Library) -> Deck:
    """`named` is the deck that now has the name or folder which the room gives, if any.

    A match keeps the pictures that it was dealt. Between matches, it is their deck as that is now. Raises
    `RefusedError` if nothing is left to play with.
    """
    current = named
    is_folder = bool(room.folder)
    if room.pictures and not is_folder and not (named and holds(named, room.pictures)):
        own = OwnDecks(library)
        current = own.holding(room.options.deck, room.pictures.values()) or named
        is_folder = current is not None and own.find(current.name) is None
    if current is None and (is_folder or not room.pictures):
        raise refused("deck_changed")
    current = current or Deck(room.options.deck, (), room.credit)
    deck = current
    if room.settings or not current.cards:
        deck = as_dealt(current, room.pictures, library, edited=is_folder)
    left = {card.id for card in deck.cards if not isinstance(card, Blank)}
    if room.settings is None and deck is not current:
        deck = replace(deck, cards=tuple(card for card in deck.cards if card.id in left))
    if room.options.referee:
        return RealDeck.of(deck, library, current=current, dealt=room.pictures)
    dealt = room.settings.cards if room.settings else ()
    if not left or (dealt and left.isdisjoint(dealt)) or any(each not in deck.fingerprints for each in dealt):
        raise refused("deck_changed")
    return deck


@dataclass(frozen=True)
class RealDeck(Deck):
    """`cards` are the known deck's, and `card` finds any other picture of the library too.

    `current` is the known deck as it is now, and `dealt` the pictures that it had when the game began.
    """

    library: Library = field(kw_only=True, compare=False)
    current: Deck = field(kw_only=True, compare=False)
    dealt: Mapping[str, str] = field(kw_only=True, compare=False)
    _found: dict[str, Card] = field(default_factory=dict, kw_only=True, compare=False)

    @classmethod
    def of(
        cls,
        deck: Deck,
        library: Library,
        *,
        current: Deck | None = None,
        dealt: Mapping[str, str] | None = None,
    ) -> RealDeck:
        values = {each.name: getattr(deck, each.name) for each in fields(Deck)}
        return cls(**values, library=library, current=current or deck, dealt=dealt or deck.fingerprints)

    def card(self, id: str) -> Card:
        if id not in self._found and (found := _ID.fullmatch(id)):
            picture = self.library.find([found[1]]).get(found[1])
            self._found[id] = photographed(picture, found[1]) if picture else Blank.of(id, PHOTOGRAPHED)
        return self._found.get(id) or super().card(id)

    def has(self, table: Sequence[str | None]) -> bool:
        """False if a card on the table has left a folder, and was not in it when the game began."""
        return all(card is None or card in self.fingerprints or _ID.fullmatch(card) for card in table)

    def known(self) -> list[Card]:
        """Every card that a photograph may show again. A picture of the deck is there only as its card."""
        cards = [self.card(card.id) for card in self.cards if not isinstance(card, Blank)]
        others = (each for each in self.library.all(2 * MOST_PHOTOGRAPHED) if not self.picture(each.id))
        return [*cards, *(photographed(each, each.id) for each in others)]

    def keep(self, jpeg: bytes) -> Card:
        """A new card, for this table and later ones."""
        picture = self.library.keep_photographed(jpeg)
        return self.picture(picture.id) or photographed(picture, picture.id)

    def turn(self, card_id: str) -> Card:
        """A quarter turn clockwise, for good."""
        card = self.card(card_id)
        picture = self.library.adopt(card)
        self.library.turn(picture.id, picture.stored.turns + 1)
        turned = self.library.picture(picture.id).known_as(card.fingerprint)
        self._found[card.id] = card.drawn_as(turned)
        return self._found[card.id]

    def to_lay(self, ids: Sequence[int | str], staying: Collection[str | None] = ()) -> tuple[str, ...]:
        """The ids under which this game knows the cards. Raises `NotFoundError`.

        Those `staying` on the table are the game's own ids; others are ids or printed numbers of the deck
        as it is now.
        """
        with own_errors():
            cards = [self.card(str(each)) if each in staying else self._from_now(each) for each in ids]
        if any(isinstance(card, Blank) and card.id not in staying for card in cards):
            raise _forgotten()
        self.library.note_on_table([card.fingerprint for card in cards if not card.things])
        return tuple(card.id for card in cards)

    def _from_now(self, named: int | str) -> Card:
        if isinstance(named, str) and named not in self.current.fingerprints:
            with suppress(UnknownCardError):
                return self.card(named)
        card = card_in(self.current, named)
        if card.things or self.dealt.get(card.id) == card.fingerprint:
            return card
        # It joined the deck after the game began, perhaps under an id that here means another picture.
        picture = self.library.find([card.fingerprint]).get(card.fingerprint)
        return photographed(picture, card.fingerprint) if picture else card


def photographed(picture: Picture, fingerprint: str) -> Card:
    """The picture as a card at a real table. Its id holds the fingerprint, so a game needs no list."""
    title = {language: message(language, "referee.your_card") for language in LANGUAGES}
    return picture.known_as(
        fingerprint, id=f"photo-{fingerprint}", deck=PHOTOGRAPHED, title={**title, **picture.card.title}
    )


def find_photographed(library: Library, card_id: str) -> Card:
    """Raises `NotFoundError` unless the owner has the card."""
    found = _ID.fullmatch(card_id)
    picture = library.find([found[1]]).get(found[1]) if found else None
    if not found or picture is None:
        raise _forgotten()
    return photographed(picture, found[1])


def _forgotten() -> NotFoundError:
    return NotFoundError(Message("referee.card_forgotten"), code="unknown_card")

"""The cards of a game at a real table: those of a known deck, and any that people have photographed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import partial

from PIL.Image import Image

from cards import Card, Deck
from cards.deck import digest
from cards.pictures import read_picture
from judge.decks import PHOTOGRAPHED
from judge.errors import NotFoundError, own_errors
from judge.language import LANGUAGES
from judge.messages import Message, message
from judge.store import HOUSEHOLD, open_database, photographed
from judge.store.database import Database

MOST_PHOTOGRAPHED = 2000
_ID = re.compile("photo-([0-9a-f]{32})")


class PhotographedCards:
    """One owner's. A card's id holds its fingerprint, so only drawing it needs the database."""

    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self._owner = owner

    @classmethod
    def of_household(cls) -> "PhotographedCards":
        return cls(open_database(), HOUSEHOLD)

    def keep(self, jpeg: bytes) -> Card:
        fingerprint = digest(jpeg)
        photographed.save_card(self._database, self._owner, fingerprint, jpeg, most=MOST_PHOTOGRAPHED)
        return self.card(fingerprint)

    def all(self) -> list[Card]:
        return [self.card(each) for each in photographed.list_fingerprints(self._database, self._owner)]

    def find(self, card_id: str) -> Card:
        """Raises `NotFoundError` unless the owner has the card."""
        found = _ID.fullmatch(card_id)
        if not found or photographed.read_card(self._database, self._owner, found[1]) is None:
            raise _forgotten()
        return self.card(found[1])

    def forget(self) -> int:
        """Delete every picture, and say how many there were."""
        return photographed.delete_cards(self._database, self._owner)

    def note_on_table(self, cards: Sequence[Card]) -> None:
        """Raises `NotFoundError` for a photographed card that the owner does not have."""
        fingerprints = [card.fingerprint for card in cards if _ID.fullmatch(card.id)]
        if fingerprints and not photographed.note_seen(self._database, self._owner, fingerprints):
            raise _forgotten()

    def card(self, fingerprint: str) -> Card:
        title = {language: message(language, "referee.your_card") for language in LANGUAGES}
        read = partial(self._content, fingerprint)

        def draw(side: int) -> Image:
            return read_picture(read(), PHOTOGRAPHED, side)

        return Card(f"photo-{fingerprint}", PHOTOGRAPHED, fingerprint, draw, title, _read=read)

    def _content(self, fingerprint: str) -> bytes:
        content = photographed.read_card(self._database, self._owner, fingerprint)
        if content is None:
            raise _forgotten()
        return content


@dataclass(frozen=True)
class RealDeck(Deck):
    """`cards` are the known deck's, and `card` finds the photographed ones too."""

    photographed: PhotographedCards = field(kw_only=True, compare=False)

    @classmethod
    def of(cls, deck: Deck, photographed: PhotographedCards) -> "RealDeck":
        return cls(
            **{each.name: getattr(deck, each.name) for each in fields(Deck)}, photographed=photographed
        )

    def card(self, id: str) -> Card:
        found = _ID.fullmatch(id)
        return self.photographed.card(found[1]) if found else super().card(id)

    def has(self, table: Sequence[str | None]) -> bool:
        """False if a card on the table has since left the known deck."""
        ids = {card.id for card in self.cards}
        return all(card is None or card in ids or _ID.fullmatch(card) for card in table)

    def known(self) -> list[Card]:
        """Every card that a photograph may show again."""
        return [*self.cards, *self.photographed.all()]

    def to_lay(self, ids: Sequence[str]) -> tuple[str, ...]:
        """The ids as the deck spells them. Raises `NotFoundError`."""
        with own_errors():
            cards = [self.card(each) for each in ids]
        self.photographed.note_on_table(cards)
        return tuple(card.id for card in cards)


def _forgotten() -> NotFoundError:
    return NotFoundError(Message("referee.card_forgotten"), code="unknown_card")

"""The cards that a game or a quiz handed out, whatever has become of their deck since."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cards import Card, Deck
from cards.deck import digest, id_key
from judge.language import LANGUAGES
from judge.messages import message

if TYPE_CHECKING:
    from PIL.Image import Image

    from judge.decks.library import Library

_BLANK = digest(b"blank")


@dataclass(frozen=True)
class Blank(Card):
    """In place of a picture that is gone, so that its game goes on."""

    @classmethod
    def of(cls, card_id: str, deck: str) -> Card:
        title = {language: message(language, "library.blank") for language in LANGUAGES}
        return cls(card_id, deck, _BLANK, _draw_blank, title)


def pictures_in(deck: Deck) -> dict[str, str]:
    """What to store in order to find its cards again: each one's fingerprint, by id."""
    return {card.id: card.fingerprint for card in deck.cards if not card.things}


def holds(deck: Deck, pictures: Mapping[str, str]) -> bool:
    return pictures.items() <= deck.fingerprints.items()


def as_dealt(deck: Deck, pictures: Mapping[str, str], library: Library, *, edited: bool = False) -> Deck:
    """The deck as it is now, but with these `pictures` under the ids that they had.

    Nobody has a copy of a folder's file that was `edited`, so there the new one serves.
    """
    if holds(deck, pictures):
        return deck
    lost = {card_id: each for card_id, each in pictures.items() if deck.fingerprints.get(card_id) != each}
    kept = library.find(lost.values())

    def found(card_id: str, fingerprint: str) -> Card:
        if card := deck.picture(fingerprint):
            return replace(card, id=card_id)
        if fingerprint in kept:
            return kept[fingerprint].known_as(fingerprint, id=card_id, deck=deck.name)
        if edited and card_id in deck.fingerprints:
            return deck.card(card_id)
        return Blank.of(card_id, deck.name)

    replaced = set(map(id_key, lost))
    others = (card for card in deck.cards if id_key(card.id) not in replaced)
    return replace(deck, cards=(*others, *(found(*pair) for pair in lost.items())))


def _draw_blank(side: int) -> Image:
    from PIL import Image

    return Image.new("RGB", (side, side), (225, 222, 214))

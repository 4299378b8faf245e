"""Decks and pictures for other people's programs, which print what they are given.

`cards` has only codes for its faults. These decks and cards raise the referee's own errors instead, and
their notes are English sentences.
"""

from dataclasses import fields
from pathlib import Path
from typing import Any

import cards
from judge import decks
from judge.errors import note_message, own_errors


class Card(cards.Card):
    image = own_errors()(cards.Card.image)
    file_content = own_errors()(cards.Card.file_content)


class Deck(cards.Deck):
    card = own_errors()(cards.Deck.card)


def load_deck(name_or_folder: str | Path = decks.DEFAULT_DECK) -> Deck:
    """The built-in deck, a folder of pictures, or any name that `wordjudge deck list` shows.

    >>> load_deck().card("Farmyard").number
    1
    """
    deck = decks.load_deck(name_or_folder)
    values = _values(deck)
    values["cards"] = tuple(Card(**_values(card)) for card in deck.cards)
    values["notes"] = tuple(str(note_message(note)) for note in deck.notes)
    return Deck(**values)


def load_picture(source: str | Path | bytes, name: str | None = None) -> Card:
    """One picture, from a file or from its bytes, as a card."""
    return Card(**_values(decks.load_picture(source, name)))


def _values(record: cards.Card | cards.Deck) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}

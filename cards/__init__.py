"""Decks of picture cards: the built-in scenes, and any folder of pictures."""

from cards.builtin import builtin_deck
from cards.deck import Card, Deck
from cards.errors import CardsError, UnknownCardError
from cards.folder import folder_deck, picture_card

__all__ = ["Card", "CardsError", "Deck", "UnknownCardError", "builtin_deck", "folder_deck", "picture_card"]

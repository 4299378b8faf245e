"""A game to cut out: rules, board, letter tiles, die, pawns and numbered cards, as one PDF."""

from collections.abc import Callable

from cards.deck import Deck
from cards.kit.board import board_page
from cards.kit.pages import card_pages, credit_pages, rules_page
from cards.kit.pieces import pieces_page
from cards.kit.sheet import Kit, KitSheet

__all__ = ["Kit", "kit_pdf"]


def kit_pdf(deck: Deck, kit: Kit, progress: Callable[[int, int], None] | None = None) -> bytes:
    sheet = KitSheet(kit, deck.credit)
    rules_page(sheet, deck)
    board_page(sheet)
    pieces_page(sheet)
    card_pages(sheet, deck, progress)
    credit_pages(sheet, deck.credit)
    return sheet.content()

"""The pages of rules, cards and credit."""

import io
import math
from collections.abc import Callable

from cards.deck import Card, Deck
from cards.kit.sheet import SAND, TEAL, WHITE, WIDTH, KitSheet
from cards.pdf import FOOTER_HEIGHT, MARGIN, QUIET

_CARD, _BORDER = 60, 2.5
_COLUMNS, _ROWS = 3, 4
# About 250 dots an inch, as fine as an office printer shows colour.
_PIXELS, _JPEG_QUALITY = 540, 80
_LONGEST_FOOTER = 450
_LONGEST_CREDIT = 50_000
_RULE_COLUMNS = (("setup", "turn", "words"), ("star", "next", "winning"))


def rules_page(sheet: KitSheet, deck: Deck) -> None:
    sheet.new_page(sheet.say("rules"))
    left = sheet.left
    sheet.pen(28, bold=True, colour=TEAL)
    sheet.label(left, MARGIN, WIDTH, 12, sheet.say("title"))
    sheet.pen(11, colour=QUIET)
    sheet.label(left, MARGIN + 12, WIDTH, 6, sheet.say("subtitle"))
    for index, card in enumerate(deck.cards[:: max(len(deck.cards) // 5, 1)][:5]):
        _picture(sheet, card, left + index * 36.5, MARGIN + 22, 34)

    ends = []
    for column, keys in enumerate(_RULE_COLUMNS):
        x, y = left + column * 94, MARGIN + 61.0
        for key in keys:
            sheet.heading(sheet.say(key), x, y, 86)
            sheet.pen(11)
            y = sheet.paragraph(sheet.say(f"{key}_text"), x, y + 7, 86, 5) + 3
        ends.append(y)
    _referee(sheet, max(ends) + 2)


def _referee(sheet: KitSheet, top: float) -> None:
    x, width = sheet.left + 5, WIDTH - 10
    command = sheet.printable(sheet.say("command"))
    sheet.pen(12, bold=True)
    # A folder's path can be long, and is of no use if cut short.
    size = max(min(12, 12 * (width - 7) / sheet.get_string_width(command)), 7)
    sheet.pen(size, bold=True)
    box = 5.5 + 3.5 * len(sheet.multi_cell(width - 6, 3.5, command, dry_run=True, output="LINES"))  # type: ignore[arg-type]
    sheet.panel(sheet.left, top, WIDTH, 34 + box, SAND)
    sheet.heading(sheet.say("referee"), x, top + 3)
    sheet.pen(10.5)
    y = sheet.paragraph(sheet.say("referee_text"), x, top + 10, width) + 2
    sheet.panel(x, y, width, box, WHITE)
    sheet.pen(size, bold=True)
    sheet.paragraph(command, x + 3, y + 2.75, width - 6, 3.5)
    sheet.pen(10.5)
    sheet.paragraph(sheet.say("referee_after"), x, y + box + 2, width)


def card_pages(sheet: KitSheet, deck: Deck, progress: Callable[[int, int], None] | None) -> None:
    cards = sorted(deck.cards, key=lambda card: card.number)
    for start in range(0, len(cards), _COLUMNS * _ROWS):
        sheet.new_page(None if start else sheet.say("cards"))
        top = (sheet.h - FOOTER_HEIGHT - _ROWS * _CARD) / 2 + 2
        page = cards[start : start + _COLUMNS * _ROWS]
        for index, card in enumerate(page):
            row, column = divmod(index, _COLUMNS)
            _card(sheet, card, sheet.left + column * _CARD + _BORDER, top + row * _CARD + _BORDER)
            if progress:
                progress(start + index + 1, len(cards))
        sheet.cut_grid(top, _CARD, _COLUMNS, math.ceil(len(page) / _COLUMNS))


def _card(sheet: KitSheet, card: Card, x: float, y: float) -> None:
    """No title: it would give a word away."""
    _picture(sheet, card, x, y, _CARD - 2 * _BORDER)
    number = str(card.number)
    width = max(7.5, 3.5 + 2.3 * len(number))
    sheet.panel(x - 1.2, y - 1.2, width + 1.2, 8.2, WHITE)
    sheet.panel(x - 0.6, y - 0.6, width, 7, TEAL)
    sheet.centred(number, x - 0.6 + width / 2, y + 2.9, 12.5, WHITE)


def _picture(sheet: KitSheet, card: Card, x: float, y: float, side: float) -> None:
    """Uncropped, because the judge sees all of it."""
    image, jpeg = card.image(_PIXELS), io.BytesIO()
    image.save(jpeg, "JPEG", quality=_JPEG_QUALITY, subsampling=0, optimize=True)
    if image.width != image.height:
        sheet.panel(x, y, side, side, SAND)
    sheet.image(jpeg, x, y, side, side, keep_aspect_ratio=True)


def credit_pages(sheet: KitSheet, credit: str) -> None:
    """A credit too long for the foot of a page, such as one that names every photographer."""
    if len(credit) > _LONGEST_FOOTER:
        sheet.new_page(sheet.say("credit"))
        sheet.heading(sheet.say("credit"), sheet.left, MARGIN)
        sheet.set_auto_page_break(True, FOOTER_HEIGHT + 4)
        sheet.pen(9)
        sheet.paragraph(credit[:_LONGEST_CREDIT], sheet.left, MARGIN + 9, WIDTH, 4.2)

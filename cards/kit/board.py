"""The board: a road that winds up the page from START to the finish."""

import math

from cards.kit.sheet import BRIGHT, GOLD, PALE, TEAL, WHITE, WIDTH, KitSheet
from cards.pdf import FOOTER_HEIGHT, INK, MARGIN

_ROWS = 6
_STRAIGHT = 112
_SQUARE_RADIUS, _END_RADIUS = 12, 18
_ROAD = (232, 222, 198)


def board_page(sheet: KitSheet) -> None:
    sheet.new_page(sheet.say("board"))
    bottom = sheet.h - FOOTER_HEIGHT - _END_RADIUS - 4
    pitch = (bottom - MARGIN - _END_RADIUS) / (_ROWS - 1)
    left = sheet.left + (WIDTH - _STRAIGHT) / 2

    def place(share: float) -> tuple[float, float]:
        along, up = _on_road(share, pitch)
        return left + along, bottom - up

    sheet.stroke(_ROAD, 14)
    sheet.polyline([place(step / 600) for step in range(601)])
    length = sheet.kit.length
    sheet.stroke(INK, 0.35)
    for square in range(1, length):
        x, y = place(square / length)
        sheet.disc(x, y, _SQUARE_RADIUS, PALE[(square - 1) % len(PALE)], "DF")
        sheet.centred(str(square), x, y, 22)

    x, y = place(0)
    sheet.disc(x, y, _END_RADIUS, TEAL, "DF")
    sheet.centred(sheet.say("start"), x, y, 24, WHITE)
    x, y = place(1)
    sheet.disc(x, y, _END_RADIUS, BRIGHT[0], "DF")
    sheet.five_point_star(x, y - 9.5, 5, GOLD)
    sheet.centred(sheet.say("finish"), x, y + 1.5, 24, WHITE)
    sheet.centred(str(length), x, y + 11, 13, WHITE)


def _on_road(share: float, pitch: float) -> tuple[float, float]:
    """How far right and up the road is after this share of it. Half circles join its straight rows."""
    radius = pitch / 2
    lap = _STRAIGHT + math.pi * radius
    row, distance = divmod(share * (_ROWS * lap - math.pi * radius), lap)
    angle = max(distance - _STRAIGHT, 0) / radius
    along = min(distance, _STRAIGHT) + radius * math.sin(angle)
    return _STRAIGHT - along if row % 2 else along, row * pitch + radius * (1 - math.cos(angle))

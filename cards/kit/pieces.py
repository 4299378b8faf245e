"""The page of small pieces: letter tiles, a die to fold, and pawns."""

import math

from cards.kit.sheet import BRIGHT, PALE, SAND, TEAL, WHITE, WIDTH, KitSheet
from cards.pdf import INK, MARGIN, QUIET, RULE

_TILE, _TILES_IN_A_ROW = 22.5, 8
_FACE, _TAB = 25, 6
# The die's net is a cross on its side: each face's column and row.
_FACES = ((0, 1), (1, 1), (2, 1), (3, 1), (1, 0), (1, 2))
# A cube has seven edges to glue: a face, and the direction in which its tab sticks out.
_TABS = ((0, 1, 0, -1), (0, 1, 0, 1), (2, 1, 0, -1), (2, 1, 0, 1), (3, 1, 0, -1), (3, 1, 0, 1), (3, 1, 1, 0))
_PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}


def pieces_page(sheet: KitSheet) -> None:
    sheet.new_page(sheet.say("pieces"))
    top = _tiles(sheet, _titled(sheet, "tiles", sheet.left, MARGIN, WIDTH) + 7) + 10
    beside = sheet.left + 120
    _die(sheet, _titled(sheet, "die", sheet.left, top, 110) + 5)
    below = _key(sheet, beside, _titled(sheet, "key", beside, top, 60) + 3)
    _pawns(sheet, beside, _titled(sheet, "pawns", beside, below + 6, 60) + 3)


def _titled(sheet: KitSheet, key: str, x: float, y: float, width: float) -> float:
    sheet.heading(sheet.say(key), x, y, width)
    sheet.pen(9.5, colour=QUIET)
    return sheet.paragraph(sheet.say(f"{key}_hint"), x, y + 7, width, 4.2)


def _tiles(sheet: KitSheet, top: float) -> float:
    tiles = [*sheet.kit.tiles, *sheet.kit.spare_tiles]
    rows = math.ceil(len(tiles) / _TILES_IN_A_ROW)
    for index, tile in enumerate(tiles):
        row, column = divmod(index, _TILES_IN_A_ROW)
        x, y = sheet.left + (column + 0.5) * _TILE, top + (row + 0.5) * _TILE
        spare = tile in sheet.kit.spare_tiles
        sheet.panel(x - 9.75, y - 9.75, 19.5, 19.5, (236, 237, 240) if spare else PALE[3])
        sheet.centred(tile, x, y - 0.5, 30, QUIET if spare else INK)
        # The line tells N from Z, and M from W.
        sheet.stroke(QUIET if spare else TEAL, 0.6)
        sheet.line(x - 4, y + 7, x + 4, y + 7)
    sheet.cut_grid(top, _TILE, _TILES_IN_A_ROW, rows)
    return top + rows * _TILE


def _die(sheet: KitSheet, top: float) -> None:
    half = _FACE / 2

    def middle(column: int, row: int) -> tuple[float, float]:
        return sheet.left + column * _FACE + half, top + row * _FACE + half

    sheet.stroke(QUIET, 0.25)
    sheet.set_fill_color(226, 228, 232)
    corners = ((half, -half), (half + _TAB, _TAB - half), (half + _TAB, half - _TAB), (half, half))
    for column, row, dx, dy in _TABS:
        x, y = middle(column, row)
        sheet.polygon(
            [(x + dx * out + dy * aside, y + dy * out + dx * aside) for out, aside in corners], style="DF"
        )
    for (column, row), value in zip(_FACES, sheet.kit.die, strict=True):
        x, y = middle(column, row)
        sheet.set_fill_color(*SAND)
        sheet.rect(x - half, y - half, _FACE, _FACE, "DF")
        _face(sheet, value, x, y, 8)


def _face(sheet: KitSheet, value: int | None, x: float, y: float, radius: float) -> None:
    if value is None:
        sheet.five_point_star(x, y, radius)
    else:
        sheet.centred(str(value), x, y, radius * 5, TEAL)


def _key(sheet: KitSheet, left: float, top: float) -> float:
    """An ordinary die's faces, over what each stands for."""
    for pips, places in _PIPS.items():
        x = left + (pips - 1) * 10.2
        sheet.stroke(INK, 0.25)
        sheet.rect(x, top, 8.6, 8.6, round_corners=True, corner_radius=1.4)
        for row, column in (divmod(int(place), 3) for place in places):
            sheet.disc(x + 2.1 + column * 2.2, top + 2.1 + row * 2.2, 0.75, INK)
        _face(sheet, pips if pips in sheet.kit.die else None, x + 4.3, top + 13.5, 3.2)
    return top + 17


def _pawns(sheet: KitSheet, left: float, top: float) -> None:
    """Strips that fold into tents. Their letters tell them apart in black and white."""
    for index, colour in enumerate(BRIGHT):
        x = left + index * 15.3
        sheet.set_fill_color(*colour)
        sheet.rect(x, top, 14, 40, "F")
        for turn in (0, 180):
            with sheet.rotation(turn, x + 7, top + 20):
                sheet.centred("ABCD"[index], x + 7, top + 31, 20, WHITE)
        sheet.stroke(RULE, 0.3)
        sheet.line(x, top + 20, x + 14, top + 20)

"""The card of an appeal: large, with a ruler on two sides, and then as the judge's close-up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.events import Click
from textual.message import Message
from textual.widget import Widget

from cards import Card, CardsError
from cards.spots import COLUMNS, ROWS, Point
from cli.table.colours import FAINT, GOLD, PANEL
from cli.table.label import Label
from cli.table.painter import Look, Painter, drawn
from cli.table.picture import Picture

_RULER_WIDTH = 2
_THUMBNAIL = 128


class Pointer(Widget):
    @dataclass
    class Pointed(Message):
        point: Point

    def __init__(self, painter: Painter) -> None:
        super().__init__()
        self.picture = Picture(painter)
        self._graphics = painter.graphics
        self._letters = Label("letters")
        self._numbers = Label("numbers")

    def compose(self) -> ComposeResult:
        yield self._letters
        yield self._numbers
        yield self.picture

    def show(self, card: Card, look: Look, room: tuple[int, int]) -> None:
        """`room` is the most columns and rows that it may take."""
        cell = self._graphics.cell_now()
        columns_to_a_row = (1.0 if look.close else _shape(card)) * cell[1] / cell[0]
        rows = max(1, min(room[1] - 1, int((room[0] - _RULER_WIDTH) / columns_to_a_row)))
        columns = max(1, round(rows * columns_to_a_row))
        self.styles.width = columns + _RULER_WIDTH
        self.styles.height = rows + 1
        self._letters.styles.width = self.picture.styles.width = columns
        self._numbers.styles.height = self.picture.styles.height = rows
        self._letters.show(Text() if look.close else Text().join(_ruler(COLUMNS, columns, 1)))
        self._numbers.show(Text() if look.close else Text("\n").join(_ruler(ROWS, rows, _RULER_WIDTH)))
        self.picture.show(card, look=look)

    def on_click(self, event: Click) -> None:
        region = self.picture.region
        if region.contains(event.screen_x, event.screen_y):
            across = (event.screen_x - region.x + 0.5) / region.width
            down = (event.screen_y - region.y + 0.5) / region.height
            self.post_message(self.Pointed((across, down)))


def _shape(card: Card) -> float:
    """Its width over its height."""
    try:
        width, height = drawn(card, _THUMBNAIL).size
    except CardsError:  # The picture itself will say so.
        return 1.0
    return width / height


def _ruler(names: Sequence[str], cells: int, width: int) -> list[Text]:
    """One text for each cell: bands of two colours, each with its name in the middle."""
    named = {int((place + 0.5) * cells / len(names)): name for place, name in enumerate(names)}
    bands = (int((cell + 0.5) * len(names) / cells) for cell in range(cells))
    return [
        Text(named.get(cell, "").ljust(width), f"bold {GOLD} on {FAINT if band % 2 else PANEL}")
        for cell, band in enumerate(bands)
    ]

"""One card's picture on the screen."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from rich.segment import Segment
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from cards import Card
from cli.table.painter import Look, Order, Painter, Painting
from judge.errors import translated


class Picture(Widget):
    """Blank until the painter is done. The app sends `escapes()` to the terminal after each frame."""

    @dataclass
    class Painted(Message, bubble=False):
        order: Order
        painting: Painting

    @dataclass
    class Unreadable(Message):
        reason: str

    def __init__(self, painter: Painter) -> None:
        super().__init__()
        self.painting = Painting([])
        self._painter = painter
        self._card: Card | None = None
        self._faded = False
        self._look: Look | None = None
        self._order: Order | None = None
        self._unsent = ""
        self._overwritten = self._visible = False

    def show(self, card: Card | None, *, faded: bool = False, look: Look | None = None) -> None:
        self._card, self._faded = card, faded
        self._look = look
        self._place_order()

    def on_resize(self) -> None:
        self._place_order()

    def on_unmount(self) -> None:
        self._order = None

    def _place_order(self) -> None:
        old, (columns, rows) = self._order, self.size
        if self._card is None:
            self._order = None
        elif columns and rows:
            cell = self._painter.graphics.cell_now()
            self._order = Order(self._card, columns, rows, cell, self._faded, self._look)
        elif old and old.card != self._card:  # Hidden just now; it is resized when it comes back.
            self._order = None
        new = self._order
        if new == old:
            return
        if not (new and old) or new != replace(old, faded=new.faded, look=new.look):
            self._hang(Painting([]))
        if new:
            self._painter.later(partial(self._paint, new))

    def _paint(self, order: Order) -> None:
        if order != self._order:
            return
        with suppress(RuntimeError):  # The app has closed meanwhile.
            try:
                self.post_message(self.Painted(order, self._painter.paint(order)))
            except Exception as error:  # One bad file must not cost the other cards their painter.
                self.post_message(self.Unreadable(str(translated(error))))

    def on_picture_painted(self, event: Painted) -> None:
        if event.order == self._order:
            self._hang(event.painting)

    def _hang(self, painting: Painting) -> None:
        self._unsent += self.painting.release + painting.upload
        self.painting = painting
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._overwritten = True
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        rows, style = self.painting.rows, self.rich_style
        row = Segment.apply_style(rows[y], style) if y < len(rows) else []
        return Strip(row).adjust_cell_length(self.size.width, style)

    def escapes(self, *, visible: bool) -> str:
        escapes, self._unsent = self._unsent, ""
        if self._visible and not visible:
            escapes += self.painting.conceal
        self._visible = visible
        if visible and self._overwritten and self.painting.overlay and self._order:
            x, y, *size = self.region
            # An image that reached the last line would scroll the screen.
            fits = self.region.bottom < self.screen.size.height
            if fits and size == [self._order.columns, self._order.rows]:
                escapes += f"\x1b7\x1b[{y + 1};{x + 1}H{self.painting.overlay}\x1b8"
        self._overwritten = False
        return escapes

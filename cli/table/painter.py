"""Turning cards into what a terminal can show, off the screen's thread."""

from __future__ import annotations

import base64
import io
import queue
import random
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from rich.segment import Segment

from cards import spots
from cli.table.colours import FELT
from cli.table.terminal import Graphics

if TYPE_CHECKING:
    from PIL.Image import Image

    from cards import Card

FADE = 0.5
MAX_STRETCH = 1.12
# textual-image takes a definition to select its colour as well, but xterm needs telling.
_COLOUR_DEFINITION = re.compile(r"(#\d+);2;\d+;\d+;\d+")
KITTY_CHUNK = 4096


@dataclass(frozen=True)
class Look:
    """An appeal's card: with the grid and a frame around any `point`, or only the `close` part."""

    side: float
    point: spots.Point | None
    close: bool


@dataclass(frozen=True)
class Order:
    card: Card
    columns: int
    rows: int
    cell: tuple[int, int]
    faded: bool
    look: Look | None = None


@dataclass(frozen=True)
class Painting:
    """Either `rows` of text, or an `overlay` that is sent after each repaint.

    A terminal that stores images also needs `upload` first, `conceal` to hide it and `release` at the end.
    """

    rows: list[list[Segment]]
    overlay: str = ""
    upload: str = ""
    conceal: str = ""
    release: str = ""


class Painter:
    def __init__(self, graphics: Graphics) -> None:
        self.graphics = graphics
        # Newest first, so that an enlarged card does not wait for the table.
        self._orders: queue.LifoQueue[Callable[[], None] | None] = queue.LifoQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._orders.put(None)
        if self._thread.is_alive():
            self._thread.join(timeout=2)

    def later(self, job: Callable[[], None]) -> None:
        self._orders.put(job)

    def _work(self) -> None:
        while job := self._orders.get():
            job()

    def paint(self, order: Order) -> Painting:
        """Slow."""
        width, height = order.columns * order.cell[0], order.rows * order.cell[1]
        if self.graphics.method == "sixel":
            from textual_image._sixel import SixelOptions, image_to_sixels

            # Sixels come in bands of six, and some terminals fill up the last one.
            side = self.graphics.max_side
            picture = _framed(order, min(width, side), min(height, side) // 6 * 6, lines=True)
            options = SixelOptions(colors=self.graphics.colours, quantize="maxcoverage")
            return Painting([], overlay=_COLOUR_DEFINITION.sub(r"\g<0>\1", image_to_sixels(picture, options)))
        # Blocks are too coarse for the lines of a grid.
        picture = _framed(order, width, height, lines=self.graphics.method != "blocks")
        if self.graphics.method == "kitty":
            return _for_kitty(picture, order)
        from cli.table.blocks import block_rows

        return Painting(block_rows(picture, order.columns, order.rows))


def _for_kitty(picture: Image, order: Order) -> Painting:
    """Plain placements. textual-image's Unicode placeholders show as boxes in kitty before 0.28."""
    image = f"i={random.randrange(1, 1 << 31)},q=2"
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=1)
    data = base64.b64encode(png.getvalue()).decode()
    upload, keys = "", f"a=t,f=100,{image}"
    for start in range(0, len(data), KITTY_CHUNK):
        end = start + KITTY_CHUNK
        upload += f"\x1b_G{keys},m={int(end < len(data))};{data[start:end]}\x1b\\"
        keys = "q=2"
    return Painting(
        [],
        overlay=f"\x1b_Ga=p,{image},p=1,c={order.columns},r={order.rows},C=1\x1b\\",
        upload=upload,
        conceal=f"\x1b_Ga=d,d=i,{image}\x1b\\",
        release=f"\x1b_Ga=d,d=I,{image}\x1b\\",
    )


def _framed(order: Order, width: int, height: int, *, lines: bool) -> Image:
    from PIL import Image, ImageOps

    size = max(1, width), max(1, height)
    look = order.look
    if look and look.point and look.close:
        picture = spots.close_up(order.card, look.point, look.side)
    else:
        picture = drawn(order.card, min(max(size), 2048))
    if look and not look.close:
        # It fills its place exactly, for the rulers beside it and a click on it to be right.
        picture = picture.resize(size, Image.Resampling.LANCZOS)
        picture = spots.with_grid(picture) if lines else picture
        return spots.with_frame(picture, look.point, look.side) if look.point else picture
    # Whole cells seldom make an exact square, and a slight stretch looks better than a sliver of margin.
    if 1 / MAX_STRETCH < size[0] * picture.height / (size[1] * picture.width) < MAX_STRETCH:
        picture = picture.resize(size, Image.Resampling.LANCZOS)
    else:
        picture = ImageOps.pad(picture, size, Image.Resampling.LANCZOS, FELT)
    return Image.blend(picture, Image.new("RGB", size, FELT), FADE) if order.faded else picture


@lru_cache(maxsize=40)
def drawn(card: Card, side: int) -> Image:
    return card.image(side)

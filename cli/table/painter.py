"""Turning cards into what a terminal can show, off the screen's thread."""

from __future__ import annotations

import base64
import io
import queue
import random
import re
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from rich.color import Color
from rich.segment import Segment
from rich.style import Style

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
KITTY_PLACEHOLDER = "\U0010eeee"


@dataclass(frozen=True)
class Order:
    card: Card
    columns: int
    rows: int
    cell: tuple[int, int]
    faded: bool


@dataclass(frozen=True)
class Painting:
    """`rows` are ordinary text. `overlay` is drawn over them each time; `upload` is sent once, before."""

    rows: list[list[Segment]]
    overlay: str = ""
    upload: str = ""
    release: str = ""


class Painter:
    def __init__(self, graphics: Graphics) -> None:
        self.graphics = graphics
        self._marks = _kitty_marks() if graphics.method == "kitty" else []
        self._orders: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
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
            picture = _framed(order, min(width, side), min(height, side) // 6 * 6)
            options = SixelOptions(colors=self.graphics.colours, quantize="maxcoverage")
            return Painting([], overlay=_COLOUR_DEFINITION.sub(r"\g<0>\1", image_to_sixels(picture, options)))
        picture = _framed(order, width, height)
        if self.graphics.method == "kitty":
            return self._for_kitty(picture, order)
        from cli.table.blocks import block_rows

        return Painting(block_rows(picture, order.columns, order.rows))

    def _for_kitty(self, picture: Image, order: Order) -> Painting:
        """Kitty's Unicode placeholders: text whose colour names an image, and whose marks name a row."""
        number = random.randrange(1, 1 << 24)
        png = io.BytesIO()
        picture.save(png, "PNG", compress_level=1)
        data = base64.b64encode(png.getvalue()).decode()
        upload, keys = "", f"a=T,U=1,f=100,i={number},c={order.columns},r={order.rows},"
        for start in range(0, len(data), KITTY_CHUNK):
            end = start + KITTY_CHUNK
            upload += f"\x1b_G{keys}q=2,m={int(end < len(data))};{data[start:end]}\x1b\\"
            keys = ""
        style = Style.from_color(Color.from_rgb(*number.to_bytes(3)))
        rows = [
            [Segment(KITTY_PLACEHOLDER + mark + KITTY_PLACEHOLDER * (order.columns - 1), style)]
            for mark in self._marks[: order.rows]
        ]
        return Painting(rows, upload=upload, release=f"\x1b_Ga=d,d=I,i={number},q=2\x1b\\")


def _kitty_marks() -> list[str]:
    # Without a terminal in sight, the import asks it no questions.
    terminal = sys.__stdout__
    setattr(sys, "__stdout__", None)  # noqa: B010
    try:
        from textual_image.renderable.tgp import _NUMBER_TO_DIACRITIC
    finally:
        setattr(sys, "__stdout__", terminal)  # noqa: B010
    return [chr(code) for code in _NUMBER_TO_DIACRITIC]


def _framed(order: Order, width: int, height: int) -> Image:
    from PIL import Image, ImageOps

    size = max(1, width), max(1, height)
    picture = _drawn(order.card, min(max(size), 2048))
    # Whole cells seldom make an exact square, and a slight stretch looks better than a sliver of margin.
    if 1 / MAX_STRETCH < size[0] * picture.height / (size[1] * picture.width) < MAX_STRETCH:
        picture = picture.resize(size, Image.Resampling.LANCZOS)
    else:
        picture = ImageOps.pad(picture, size, Image.Resampling.LANCZOS, FELT)
    return Image.blend(picture, Image.new("RGB", size, FELT), FADE) if order.faded else picture


@lru_cache(maxsize=40)
def _drawn(card: Card, side: int) -> Image:
    return card.image(side)

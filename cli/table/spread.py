"""The face-up cards, each as large as the room allows."""

from __future__ import annotations

import math
from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.events import Click
from textual.message import Message
from textual.widget import Widget

from cards import Deck
from cli.output import printable
from cli.table.colours import BAD, GOLD, PANEL, PAWN_COLOURS, QUIET, TEXT, chip
from cli.table.label import Label
from cli.table.painter import Painter
from cli.table.picture import Picture
from judge.play.view import CardView, TableView


@dataclass(frozen=True)
class Grid:
    """`width` and `height` are a card's, in cells, with its caption."""

    columns: int
    rows: int
    width: int
    height: int


def best_grid(count: int, width: int, height: int, cell: tuple[int, int]) -> Grid:
    """The arrangement with the largest square pictures; of equals, that with the fewest gaps."""
    shape = cell[1] / cell[0]
    options = []
    for columns in range(1, count + 1):
        rows = math.ceil(count / columns)
        room = (width + 1) // columns - 1
        tall = max(0, min(height // rows - 1, int((room + 1) / shape)))
        wide = min(room, max(round(tall * shape), 4))
        if rows * (tall + 1) <= height or columns == count:
            options.append((tall, -columns * rows, Grid(columns, rows, max(1, wide), tall + 1)))
    return max(options, key=lambda option: option[:2])[2]


class Caption(Label):
    def wrap(self, width: int) -> list[Text]:
        line = self.text.copy()
        line.truncate(max(1, width), overflow="ellipsis", pad=bool(line))
        return [line]


class CardFace(Widget):
    @dataclass
    class Chosen(Message):
        number: int
        enlarge: bool

    def __init__(self, painter: Painter, number: int = 0, id: str | None = None) -> None:
        super().__init__(id=id)
        self.number = number
        self.caption, self.picture = Caption(), Picture(painter)

    def compose(self) -> ComposeResult:
        yield self.caption
        yield self.picture

    def show(
        self, view: TableView, deck: Deck, pointed_at: int | None, *, title: bool, fade: bool = True
    ) -> None:
        card = next((card for card in view.cards if card.number == self.number), None)
        self.caption.show(_caption(card, view, pointed_at, title=title) if card else Text())
        taken = card is not None and card.taken_by is not None
        self.picture.show(deck.card(card.id) if card else None, faded=taken and fade)

    def on_click(self, event: Click) -> None:
        self.post_message(self.Chosen(self.number, enlarge=event.chain > 1 or event.button == 3))


def _caption(card: CardView, view: TableView, pointed_at: int | None, *, title: bool) -> Text:
    latest = view.claims[-1] if view.claims else None
    number, label, style = chip(TEXT), card.title if title else "", f"{QUIET} on {PANEL}"
    if card.taken_by is not None:
        label, style = f"✓ {card.word}", chip(PAWN_COLOURS[card.taken_by])
        number = style
    elif card.held_by is not None:
        label, style = f"? {card.word}", f"bold {GOLD} on {PANEL}"
        number = chip(PAWN_COLOURS[card.held_by])
    elif card.number == pointed_at:
        number = style = chip(GOLD)
    elif latest and latest.card == card.id and latest.status == "refused":
        label, style = f"✗ {latest.word}", f"bold {BAD} on {PANEL}"
    return Text.assemble((f" {card.number} ", number), f" {printable(label)}", style=style)


class Spread(Widget):
    def __init__(self, painter: Painter, places: int) -> None:
        super().__init__()
        self.faces = [CardFace(painter, number) for number in range(1, places + 1)]
        self.picture_rows = 0

    def compose(self) -> ComposeResult:
        yield from self.faces

    def arrange_in(self, width: int, height: int, cell: tuple[int, int]) -> None:
        grid = best_grid(len(self.faces), width, height, cell)
        self.picture_rows = grid.height - 1
        gap = 2 if grid.columns * (grid.width + 2) <= width else 1
        row_gap = int(grid.rows * (grid.height + 1) <= height)
        left = (width + gap - grid.columns * (grid.width + gap)) // 2
        self.styles.height = grid.rows * (grid.height + row_gap)
        for place, face in enumerate(self.faces):
            row, column = divmod(place, grid.columns)
            face.styles.width, face.styles.height = grid.width, grid.height
            face.styles.offset = (left + column * (grid.width + gap), row * (grid.height + row_gap))

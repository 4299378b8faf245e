"""Everything on the screen, laid out for its size and drawn from the state of `Controls`."""

from __future__ import annotations

from typing import Literal

from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.widget import Widget

from cli.table import guide
from cli.table.controls import Controls
from cli.table.entry import Entry
from cli.table.feed import Feed
from cli.table.header import header, header_height
from cli.table.label import Label
from cli.table.pages import help_page, winners_page
from cli.table.painter import Look, Painter
from cli.table.pointer import Pointer
from cli.table.spread import CardFace, Spread

FOOT_ROWS = 3
MIN_FEED_ROWS = 4
# In fewer rows, coloured blocks are no picture.
MIN_BLOCK_ROWS = 7

Panel = Literal["cards", "zoom", "appeal", "help", "winner"]


class Board(Widget):
    """`panel` is what fills the middle; the header and the foot stay whatever it is."""

    def __init__(self, controls: Controls, painter: Painter, entry: Entry, *, rematch: bool) -> None:
        super().__init__()
        self.spread = Spread(painter, len(controls.session.game.state.table))
        self.zoom, self.feed = CardFace(painter, id="zoom"), Feed(controls.session)
        self.pointer = Pointer(painter)
        self._labels = {name: Label(name) for name in ("header", "page", "prompt", "speaker", "keys")}
        self._middle = Container(
            self.spread, self.zoom, self.pointer, self._labels["page"], self.feed, id="middle"
        )
        self._graphics, self._entry, self._rematch = painter.graphics, entry, rematch
        self._width = self._header_rows = 0
        self._room_to_point = (0, 0)
        self.follow(controls)

    def follow(self, controls: Controls) -> None:
        self.panel: Panel = "cards"
        self.feed.follow(controls.session)
        self._controls = controls
        self._began, self._played = controls.session.clock(), 0.0
        self._squares = [pawn.square for pawn in controls.view.pawns]
        self._drawn: object = None

    def compose(self) -> ComposeResult:
        yield self._labels["header"]
        yield self._middle
        yield self._labels["prompt"]
        yield Horizontal(self._labels["speaker"], self._entry, id="line")
        yield self._labels["keys"]

    def lay_out(self, width: int, height: int) -> None:
        cell = self._graphics.cell_now()
        self._width, self._header_rows = width - 2, header_height(len(self._squares), width, height)
        self._labels["header"].styles.height = self._header_rows
        room = max(4, height - self._header_rows - FOOT_ROWS)
        self.spread.arrange_in(width, max(2, room - MIN_FEED_ROWS), cell)
        # One row stays free for a longer prompt, so that the picture keeps its size.
        self.zoom.styles.max_height = room - 1
        self.zoom.styles.width = min(round((room - 2) * cell[1] / cell[0]), width * 2 // 3)
        self._room_to_point = (width * 2 // 3, room - 1)

    def walk_pawns(self) -> None:
        """One square nearer to where each stands."""
        for pawn in self._controls.view.pawns:
            drawn = self._squares[pawn.index]
            self._squares[pawn.index] += (drawn < pawn.square) - (drawn > pawn.square)

    def draw(self) -> None:
        controls, labels, width = self._controls, self._labels, self._width
        view = controls.view
        if view.phase != "over":
            self._played = controls.session.clock() - self._began
        elif self.panel != "help":
            self.panel = "winner"
        if controls.appeal_in_view and self.panel in ("cards", "zoom"):
            self.panel = "appeal"
        elif self.panel == "appeal" and not controls.appeal_in_view:
            self.panel = "cards"
        prompt = guide.prompt(controls, self.panel)
        clocks = int(self._played), int(view.time_left or 0)
        choices = self.panel, self.zoom.number, self._entry.card, controls.chosen, len(controls.in_wait)
        spot = controls.spot, self._room_to_point
        game = view.version, view.hints, tuple(self._squares)
        state = game, width, self._header_rows, self.spread.picture_rows, choices, clocks, prompt, spot
        if state == self._drawn:
            return
        self._drawn = state
        labels["header"].show(
            header(view, self._squares, self._played, controls.say, width, self._header_rows)
        )
        labels["prompt"].show(prompt)
        labels["speaker"].show(guide.speaker_tag(controls))
        labels["keys"].show(guide.keys(controls, self.panel, width, rematch=self._rematch))
        self._entry.placeholder = " " + guide.placeholder(
            controls, self.panel
        )  # The cursor sits on the space.
        self.feed.catch_up(controls.chosen)
        self._draw_middle()

    def _draw_middle(self) -> None:
        session, view, say = self._controls.session, self._controls.view, self._controls.say
        if not self._middle.has_class(self.panel):
            self._middle.set_classes(self.panel)
            if self.panel == "help":
                self._labels["page"].show(help_page(say))
            elif self.panel == "winner":
                self._labels["page"].show(winners_page(session, view, say))
        # A title is a word that counts for its card, so it waits for the review, unless there is no picture.
        titles = session.game.settings.show_titles or view.played_out
        too_coarse = self._graphics.method == "blocks" and self.spread.picture_rows < MIN_BLOCK_ROWS
        for face in self.spread.faces:
            face.show(view, session.deck, self._entry.card, title=titles or too_coarse)
        if self.panel == "zoom":
            self.zoom.show(view, session.deck, None, title=titles, fade=False)
        if (claim := self._controls.appeal_in_view) and (appeal := claim.appeal):
            look = Look(appeal.side, appeal.point or self._controls.spot, close=appeal.point is not None)
            self.pointer.show(session.deck.card(claim.card), look, self._room_to_point)

    def escapes(self) -> str:
        """What the terminal needs, beyond the text just drawn, to show the pictures."""
        spread = (face.picture.escapes(visible=self.panel == "cards") for face in self.spread.faces)
        zoom = self.zoom.picture.escapes(visible=self.panel == "zoom")
        return "".join(spread) + zoom + self.pointer.picture.escapes(visible=self.panel == "appeal")

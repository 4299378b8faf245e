"""The table's screen: it lays out the parts, hands keys to `Controls` and redraws."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.events import Resize

from cli.plain.commands import Command, parse
from cli.table import colours, guide
from cli.table.browser import BrowserTable
from cli.table.controls import BUZZERS, Controls
from cli.table.entry import Entry
from cli.table.feed import Feed
from cli.table.header import header, header_height
from cli.table.label import Label
from cli.table.launch import INTERRUPTED
from cli.table.pages import help_page, winners_page
from cli.table.painter import Painter
from cli.table.picture import Picture
from cli.table.spread import CardFace, Spread
from cli.table.terminal import Graphics
from judge.errors import WordJudgeError
from judge.play import Session

BEAT_SECONDS = 0.1
FOOT_ROWS = 3
MIN_FEED_ROWS = 4
_KEYS = {
    "enter": "enter",
    "escape": "back",
    "tab": "enlarge(1)",
    "shift+tab": "enlarge(-1)",
    "up": "choose_next(-1)",
    "down": "choose_next(1)",
    "ctrl+o": "overrule",
    "ctrl+n": "give_up",
    "ctrl+l": "look",
    "f1": "help",
    "ctrl+d": "quit",
    "ctrl+q": "quit",
    **{key: f"buzz({pawn})" for pawn, key in enumerate(BUZZERS)},
}


class TableApp(App[None], inherit_bindings=False):
    """`panel` is what fills the middle: "cards", "zoom", "help" or "winner"."""

    CSS_PATH = "table.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "leave", priority=True)]

    def __init__(
        self,
        session: Session,
        graphics: Graphics,
        rematch: Callable[[], Session] | None = None,
        typed_ahead: str = "",
    ) -> None:
        super().__init__()
        self.browser, self.painter = BrowserTable(session), Painter(graphics)
        self.spread = Spread(self.painter, len(session.game.state.table))
        self.zoom = CardFace(self.painter, id="zoom")
        self.feed, self.entry = Feed(session), Entry(typed_ahead, _KEYS)
        self.labels = {name: Label(name) for name in ("header", "page", "prompt", "speaker", "keys")}
        self.middle = Container(self.spread, self.zoom, self.labels["page"], self.feed, id="middle")
        self._rematch = rematch
        self._had_terminal = os.isatty(0)
        self._header_rows = 0
        self._sit_down(session)

    def _sit_down(self, session: Session) -> None:
        self.controls, self.panel = Controls(session), "cards"
        self.browser.session = session
        self._began = session.clock()
        self._played = 0.0
        self._squares = [pawn.square for pawn in self.controls.view.pawns]
        self._drawn: object = None

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"felt": colours.FELT, "raised": colours.PANEL, "ink": colours.TEXT, "quiet": colours.QUIET}

    def compose(self) -> ComposeResult:
        yield self.labels["header"]
        yield self.middle
        yield self.labels["prompt"]
        yield Horizontal(self.labels["speaker"], self.entry, id="line")
        yield self.labels["keys"]

    def on_mount(self) -> None:
        self.entry.focus()
        self._lay_out(*self.size)
        self._redraw()
        blocks = self.painter.graphics.method == "blocks"
        self.feed.add(self.controls.say("welcome_blocks" if blocks else "welcome"))
        self.set_interval(BEAT_SECONDS, self._beat)
        self.call_after_refresh(self.painter.start)

    def on_unmount(self) -> None:
        self.painter.stop()

    def on_resize(self, event: Resize) -> None:
        self._lay_out(*event.size)

    def _lay_out(self, width: int, height: int) -> None:
        cell = self.painter.graphics.cell_now()
        self._header_rows = header_height(len(self._squares), width, height)
        self.labels["header"].styles.height = self._header_rows
        room = max(2, height - self._header_rows - FOOT_ROWS)
        self.spread.arrange_in(width, max(2, room - MIN_FEED_ROWS), cell)
        # One row stays free for a longer prompt, so that the picture keeps its size.
        self.zoom.styles.max_height = room - 1
        self.zoom.styles.width = min(round((room - 2) * cell[1] / cell[0]), width * 2 // 3)

    def post_display_hook(self) -> None:
        escapes = "".join(face.picture.escapes() for face in (*self.spread.faces, self.zoom))
        if escapes and self._driver and not self.is_headless:
            self._driver.write(escapes)

    def _beat(self) -> None:
        if self._had_terminal and not os.isatty(0):  # It hung up, and there is nobody to say goodbye to.
            os._exit(INTERRUPTED)
        for pawn in self.controls.view.pawns:
            drawn = self._squares[pawn.index]
            self._squares[pawn.index] += (drawn < pawn.square) - (drawn > pawn.square)
        self._catch_up()

    def _catch_up(self) -> None:
        try:
            line = self.controls.advance()
        except WordJudgeError as error:
            line, self.controls.notice = None, str(error)
        if line == "":
            self.entry.clear()
            self.panel = "cards" if self.panel == "zoom" else self.panel
        elif line and not self.entry.value:
            self.entry.offer(line)
        self._redraw()

    def _redraw(self) -> None:
        controls, labels, width = self.controls, self.labels, self.size.width
        session, view, say = controls.session, controls.view, controls.say
        if view.phase != "over":
            self._played = session.clock() - self._began
        elif self.panel != "help":
            self.panel = "winner"
        prompt = guide.prompt(controls, self.panel)
        clocks = int(self._played), view.time_left is not None and int(view.time_left)
        seen = view.version, self.size, self.panel, self.zoom.number, self.entry.card, controls.chosen
        if self._drawn == (now := (seen, clocks, prompt, tuple(self._squares))):
            return
        self._drawn = now
        labels["header"].show(header(view, self._squares, self._played, say, width - 2, self._header_rows))
        labels["prompt"].show(prompt)
        labels["speaker"].show(guide.speaker_tag(controls))
        labels["keys"].show(guide.keys(controls, self.panel, width, rematch=self._rematch is not None))
        self.entry.placeholder = guide.placeholder(controls, self.panel)
        self.feed.catch_up(controls.chosen)
        if not self.middle.has_class(self.panel):
            self.middle.set_classes(self.panel)
            if self.panel in ("help", "winner"):
                page = help_page(say) if self.panel == "help" else winners_page(session.game, view, say)
                labels["page"].show(page)
        for face in self.spread.faces:
            face.show(view, session.deck, self.entry.card)
        if self.panel == "zoom":
            self.zoom.show(view, session.deck, None, fade=False)

    @contextmanager
    def _move(self) -> Iterator[None]:
        """Whatever goes wrong is said under the prompt, and the game goes on."""
        self.controls.notice = ""
        try:
            yield
        except WordJudgeError as error:
            self.controls.notice = str(error)
        self._catch_up()

    def on_input_changed(self) -> None:
        self.controls.keep_floor()
        if self.panel == "zoom" and any(card.number == self.entry.card for card in self.controls.view.cards):
            self.zoom.number = self.entry.card or 0
        self._redraw()

    def on_card_face_chosen(self, event: CardFace.Chosen) -> None:
        if event.enlarge and self.panel == "zoom":
            self.panel = "cards"
        elif event.enlarge:
            self.panel, self.zoom.number = "zoom", event.number
        self.entry.point_at(event.number)
        self._redraw()

    def on_picture_unreadable(self, event: Picture.Unreadable) -> None:
        self.controls.notice = event.reason

    def action_enter(self) -> None:
        controls = self.controls
        if self.panel == "help":
            self.action_back()
            return
        with self._move():
            command = parse(self.entry.value)
            if self.panel == "winner" and command.verb not in ("quit", "help"):
                self._play_again()
            elif command.verb == "blank" and controls.view.paused:
                controls.resume()
            else:
                self._obey(command)

    def _obey(self, command: Command) -> None:
        controls = self.controls
        if command.verb == "unclear":
            raise WordJudgeError(controls.say("unclear" if controls.view.unsure is None else "decide_first"))
        if command.verb == "claim" and controls.view.phase == "review":
            self.entry.clear()
        if command.verb == "claim":
            controls.name_card(command)
            self.panel = "cards"
        self.entry.clear()
        match command.verb:
            case "blank":
                controls.close_round()
            case "pass":
                controls.give_up(command)
            case "yes" | "no":
                controls.decide(accept=command.verb == "yes")
            case "overrule":
                controls.overrule(command.number)
            case "pause":
                controls.session.pause()
            case "cards":
                self.panel = "cards"
            case "look":
                self.feed.add(self.browser.open())
            case "help":
                self.action_help()
            case "quit":
                self.exit()

    def _play_again(self) -> None:
        if self._rematch and self.controls.settled():
            self._sit_down(self._rematch())
            self.feed.follow(self.controls.session)
            self.entry.clear()

    def action_back(self) -> None:
        with self._move():
            if self.panel != "help" and not self.controls.view.paused:
                self.entry.clear()
                self.controls.floor = None if self.panel == "cards" else self.controls.floor
            self.panel = "cards"
            self.controls.resume()

    def action_help(self) -> None:
        if self.panel == "help":
            self.action_back()
            return
        with self._move():
            self.panel = "help"
            self.controls.session.pause()

    def action_enlarge(self, step: int) -> None:
        numbers = [card.number for card in self.controls.view.cards]
        if self.panel in ("help", "winner") or not numbers:
            return
        if self.panel == "zoom" and self.zoom.number in numbers:
            number = numbers[(numbers.index(self.zoom.number) + step) % len(numbers)]
        else:
            number = next((number for number in numbers if number == self.entry.card), numbers[0])
        self.panel, self.zoom.number = "zoom", number
        if self.controls.people_to_move and self.controls.view.unsure is None:
            self.entry.point_at(number)
        self._redraw()

    def action_look(self) -> None:
        with self._move():
            self.feed.add(self.browser.open())

    def action_give_up(self) -> None:
        with self._move():
            self.controls.give_up(Command("pass"))

    def action_decide(self, accept: bool) -> None:
        with self._move():
            self.controls.decide(accept=accept)

    def action_overrule(self) -> None:
        with self._move():
            self.controls.overrule()

    def action_choose(self, claim_id: int) -> None:
        with self._move():
            self.controls.choose(claim_id)

    def action_choose_next(self, step: int) -> None:
        with self._move():
            self.controls.choose_next(step)

    def action_buzz(self, pawn: int) -> None:
        with self._move():
            self.controls.buzz(pawn)

    def action_leave(self) -> None:
        self.exit(return_code=0 if self.controls.view.phase == "over" else INTERRUPTED)

"""The running table: it hands keys and clicks to `Controls`, and has the `Board` redrawn."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.events import Resize

from cards.spots import square_at
from cli.plain.commands import Command, parse
from cli.table import colours
from cli.table.board import Board
from cli.table.controls import BUZZERS, Controls
from cli.table.entry import Entry
from cli.table.painter import Painter
from cli.table.picture import Picture
from cli.table.pointer import Pointer
from cli.table.spread import CardFace
from cli.table.terminal import INTERRUPTED, Graphics
from judge.errors import WordJudgeError
from judge.messages import Message
from judge.play.session import Session

BEAT_SECONDS = 0.1
_KEYS = {
    "enter": "enter",
    "escape": "go_back",
    "tab": "enlarge(1)",
    "shift+tab": "enlarge(-1)",
    "up": "choose_next(-1)",
    "down": "choose_next(1)",
    "ctrl+o": "do('overrule')",
    "ctrl+p": "appeal",
    "ctrl+n": "do('pass')",
    "ctrl+t": "do('hint')",
    "ctrl+l": "do('look')",
    "f1": "help",
    "ctrl+d": "end_of_input",
    **{key: f"buzz({pawn})" for pawn, key in enumerate(BUZZERS)},
}
_ALWAYS_ALLOWED = ("enter", "go_back", "help", "leave", "end_of_input")


class TableApp(App[None], inherit_bindings=False):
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
        show_pictures: Callable[[], str] = str,
    ) -> None:
        super().__init__()
        self.painter = Painter(graphics)
        self._show_pictures = show_pictures
        self.controls, self.entry = Controls(session), Entry(typed_ahead, _KEYS)
        self.board = Board(self.controls, self.painter, self.entry, rematch=rematch is not None)
        self._rematch = rematch
        self._had_terminal = os.isatty(0)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return {"felt": colours.FELT, "raised": colours.PANEL, "ink": colours.TEXT, "quiet": colours.QUIET}

    def compose(self) -> ComposeResult:
        yield self.board

    def on_mount(self) -> None:
        self.entry.focus()
        self.board.lay_out(*self.size)
        self.board.draw()
        blocks = self.painter.graphics.method == "blocks"
        self.board.feed.add(self.controls.say("welcome_blocks" if blocks else "welcome"))
        self.set_interval(BEAT_SECONDS, self._beat)
        self.call_after_refresh(self.painter.start)

    def on_unmount(self) -> None:
        self.painter.stop()

    def on_resize(self, event: Resize) -> None:
        self.board.lay_out(*event.size)

    def post_display_hook(self) -> None:
        escapes = self.board.escapes()
        if escapes and self._driver and not self.is_headless:
            self._driver.write(escapes)

    def _beat(self) -> None:
        if self._had_terminal and not os.isatty(0):  # It hung up, and there is nobody to say goodbye to.
            os._exit(INTERRUPTED)
        self.board.walk_pawns()
        self._catch_up()

    def _catch_up(self) -> None:
        try:
            line = self.controls.advance()
        except WordJudgeError as error:
            line, self.controls.notice = None, error.text(self.controls.session.ui_language)
        if line == "":
            self.entry.clear()
            self.board.panel = "cards" if self.board.panel == "zoom" else self.board.panel
        elif line and not self.entry.value:
            self.entry.offer(line)
        self.board.draw()
        while self.controls.session.notes:
            self.board.feed.add(self.controls.session.notes.popleft())

    @contextmanager
    def _move(self) -> Iterator[None]:
        """Whatever goes wrong is said under the prompt, and the game goes on."""
        self.controls.notice = ""
        try:
            yield
        except WordJudgeError as error:
            self.controls.notice = error.text(self.controls.session.ui_language)
        self._catch_up()

    def on_input_changed(self) -> None:
        self.controls.note_typing(self.entry.value)
        for card in self.controls.view.cards:
            if self.board.panel == "zoom" and card.number == self.entry.card:
                self.board.zoom.number = card.number
        self.board.draw()

    def on_card_face_chosen(self, event: CardFace.Chosen) -> None:
        if event.enlarge and self.board.panel == "zoom":
            self.board.panel = "cards"
        elif event.enlarge:
            self.board.panel, self.board.zoom.number = "zoom", event.number
        self.entry.point_at(event.number)
        self.board.draw()

    def on_pointer_pointed(self, event: Pointer.Pointed) -> None:
        if self.controls.pointing:
            self.controls.spot = event.point
            self.entry.offer(square_at(event.point))
            self.board.draw()

    def on_picture_unreadable(self, event: Picture.Unreadable) -> None:
        self.controls.notice = event.reason

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.controls.pointing:
            return action in _ALWAYS_ALLOWED or parameters == ("look",)
        return self.board.panel in ("cards", "zoom", "appeal") or action in _ALWAYS_ALLOWED

    def action_enter(self) -> None:
        controls = self.controls
        if self.board.panel == "help":
            self.action_go_back()
            return
        with self._move():
            controls.refuse_late_line()
            command = parse(self.entry.value, controls.view.language)
            if self.board.panel == "winner" and command.verb not in ("quit", "help"):
                self._play_again()
            elif controls.pointing and command.verb not in ("quit", "help", "look"):
                self._point(command)
            elif command.verb == "blank" and controls.view.paused:
                controls.resume()
            else:
                self._obey(command)

    def _point(self, command: Command) -> None:
        # A quick Enter overtakes the news that the line has changed.
        self.controls.note_typing(self.entry.value)
        point = command.point or self.controls.spot
        if point is None:
            self.entry.offer(self.entry.value)
            raise WordJudgeError(Message("play.plain_no_square"))
        self.entry.clear()
        self.controls.appeal(point=point)

    def _obey(self, command: Command) -> None:
        controls = self.controls
        if command.verb == "no_square":
            raise WordJudgeError(Message("play.plain_no_square"))
        if command.verb == "unclear":
            raise WordJudgeError(controls.say("unclear" if controls.view.unsure is None else "decide_first"))
        if command.verb == "claim" and controls.view.phase == "review":
            self.entry.clear()
        if command.verb == "claim":
            self._name_card(command)
            self.board.panel = "cards"
        self.entry.clear()
        self._do(command)

    def _do(self, command: Command) -> None:
        controls = self.controls
        match command.verb:
            case "blank" if controls.appeal_in_view and controls.view.phase != "review":
                controls.leave_close_up()
            case "blank":
                controls.close_round()
            case "appeal":
                controls.appeal(command.number, command.point)
            case "pass":
                controls.give_up(command.speaker)
            case "hint":
                controls.hint(command.speaker)
            case "yes" | "no":
                controls.decide(accept=command.verb == "yes")
            case "overrule":
                controls.overrule(command.number)
            case "pause":
                controls.session.pause()
            case "cards":
                controls.leave_close_up()
                self.board.panel = "cards"
            case "look":
                self.board.feed.add(self._show_pictures())
            case "help":
                self.action_help()
            case "quit":
                self.exit()

    def _name_card(self, command: Command) -> None:
        try:
            self.controls.name_card(command)
        except WordJudgeError:
            self.entry.offer(self.entry.value)  # Or the next claim would be typed onto this one.
            raise

    def _play_again(self) -> None:
        if self._rematch and self.controls.is_seen():
            self.controls = Controls(self._rematch())
            self.board.follow(self.controls)
            self.entry.clear()
        elif self.controls.is_seen():
            self.exit()

    def action_go_back(self) -> None:
        with self._move():
            if self.board.panel != "help" and not self.controls.view.paused:
                self.entry.clear()
                self.controls.in_wait.clear()
                self.controls.leave_close_up()
                self.controls.floor = None if self.board.panel == "cards" else self.controls.floor
            self.board.panel = "cards"
            self.controls.resume()

    def action_help(self) -> None:
        if self.board.panel == "help":
            self.action_go_back()
            return
        with self._move():
            self.board.panel = "help"
            self.controls.session.pause()

    def action_enlarge(self, step: int) -> None:
        self.controls.leave_close_up()
        numbers = [card.number for card in self.controls.view.cards]
        if self.board.panel == "zoom" and self.board.zoom.number in numbers:
            number = numbers[(numbers.index(self.board.zoom.number) + step) % len(numbers)]
        else:
            number = next((number for number in numbers if number == self.entry.card), numbers[0])
        self.board.panel, self.board.zoom.number = "zoom", number
        if self.controls.view.people_to_move and self.controls.view.unsure is None:
            self.entry.point_at(number)
        self.board.draw()

    def action_do(self, verb: str) -> None:
        """A key that stands for a command leaves the line as it is."""
        with self._move():
            self._do(Command(verb))

    def action_appeal(self) -> None:
        with self._move():
            self.controls.appeal()
            self.entry.clear()

    def action_choose(self, claim_id: int) -> None:
        with self._move():
            self.controls.choose(claim_id)

    def action_choose_next(self, step: int) -> None:
        with self._move():
            self.controls.choose_next(step)

    def action_buzz(self, pawn: int) -> None:
        with self._move():
            self.controls.buzz(pawn)

    def action_end_of_input(self) -> None:
        if self.entry.value:
            self.entry.action_delete_right()
        else:
            self.exit()

    def action_leave(self) -> None:
        self.exit(return_code=0 if self.controls.view.phase == "over" else INTERRUPTED)

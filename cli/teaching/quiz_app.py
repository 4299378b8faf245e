"""A quiz on the full screen: one large card, its letter, and the pupil's words. No verdict is shown."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from rich.text import Text
from textual.app import App, ComposeResult
from textual.containers import Vertical
from textual.events import Event, Key, Paste, Resize
from textual.widgets import Static

from cli.output import printable
from cli.table import art
from cli.table.colours import BAD, FAINT, FELT, GOLD, GOOD, PANEL, QUIET, TEXT
from cli.table.painter import Painter
from cli.table.picture import Picture
from cli.table.terminal import Graphics
from cli.teaching.desk import Desk
from judge.errors import WordJudgeError
from judge.language import MAX_WORD_LENGTH

_SIDE_WIDTH = 38
_HURRY_SECONDS = 30
_TURNS = {"pageup": -1, "up": -1, "shift+tab": -1, "pagedown": 1, "down": 1, "tab": 1}
# The large letter and the keys give way to the words on a low screen.
_ROWS_FOR_TILE, _ROWS_FOR_KEYS = 20, 14


class QuizApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = f"""
    Screen {{ background: {FELT}; color: {TEXT}; layout: horizontal; align: center middle; }}
    #side {{ width: {_SIDE_WIDTH}; height: auto; padding-left: 2; }}
    #entry {{ padding: 0 1; background: {PANEL}; }}
    #note {{ color: {GOLD}; min-height: 1; }}
    #keys {{ color: {QUIET}; }}
    """

    def __init__(self, desk: Desk, graphics: Graphics) -> None:
        super().__init__()
        self.failure: WordJudgeError | None = None
        self._desk, self._painter = desk, Painter(graphics)
        self._picture, self._entry = Picture(self._painter), Static(id="entry")
        self._line = ""
        self._head, self._task_text = Static(), Static()
        self._note, self._keys = Static(id="note"), Static(Text(desk.printer.text("keys")), id="keys")
        self._had_terminal = os.isatty(0)

    def compose(self) -> ComposeResult:
        yield self._picture
        yield Vertical(self._head, self._task_text, self._entry, self._note, self._keys, id="side")

    def on_mount(self) -> None:
        self._show()
        self.set_interval(0.25, self._beat)
        self.call_after_refresh(self._painter.start)

    def on_unmount(self) -> None:
        self._painter.stop()

    def on_resize(self, event: Resize) -> None:
        cell_width, cell_height = self._painter.graphics.cell_now()
        columns = max(
            1, min(event.size.width - _SIDE_WIDTH, (event.size.height - 1) * cell_height // cell_width)
        )
        self._picture.styles.width = columns
        self._picture.styles.height = max(1, columns * cell_width // cell_height)
        self.call_after_refresh(self._show)

    def post_display_hook(self) -> None:
        escapes = self._picture.escapes(visible=self._picture.display)
        if escapes and self._driver and not self.is_headless:
            self._driver.write(escapes)

    def on_picture_unreadable(self, event: Picture.Unreadable) -> None:
        self._show(event.reason)

    async def on_event(self, event: Event) -> None:
        # Textual's Input and its bindings have separate queues, which reorders a quick typist's keys.
        if isinstance(event, Key | Paste):
            with self._saving():
                self._show(self._press(event))
        else:
            await super().on_event(event)

    def _press(self, event: Key | Paste) -> str:
        """Returns a note for the pupil, if any."""
        desk, key = self._desk, event.key if isinstance(event, Key) else ""
        if key in ("ctrl+c", "ctrl+q"):
            self._leave()
        elif desk.paper is None:
            if key == "enter":
                desk.begin()
        elif key == "enter":
            if self._line.strip():
                return self._save_line()
            desk.go_on()
        elif key in _TURNS:
            self._save_line()
            desk.turn(_TURNS[key])
        elif key == "backspace":
            self._line = self._line[:-1] if self._line else desk.take_back()
        elif key == "f2":
            return desk.show_in_browser()
        else:
            typed = event.text.replace("\n", ",") if isinstance(event, Paste) else event.character or ""
            self._line = (self._line + "".join(filter(str.isprintable, typed)))[:MAX_WORD_LENGTH]
        return ""

    def _leave(self) -> None:
        with self._saving():
            self._save_line()
        self.exit()

    def _beat(self) -> None:
        if self._had_terminal and not os.isatty(0):  # It hung up; every entered word is saved.
            os._exit(1)
        if self._desk.paper and not self._desk.is_open:
            self._leave()
        elif self._desk.seconds_left is not None:
            self._show_head()

    def _save_line(self) -> str:
        line, self._line = self._line, ""
        return self._desk.write(line) if line.strip() else ""

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except WordJudgeError as error:
            self.failure = error
            self.exit()

    def _show(self, note: str = "") -> None:
        desk, printer = self._desk, self._desk.printer
        spare_rows = self.size.height - desk.form.recipe.words
        self._picture.display = self._entry.display = desk.paper is not None
        self._entry.update(Text.assemble(self._line, (" ", "reverse")))
        self._keys.display = desk.paper is not None and spare_rows >= _ROWS_FOR_KEYS
        if desk.paper is None:
            self._head.update(Text(printer.text("title") + "\n", f"bold {GOLD}"))
            self._task_text.update(Text("\n\n".join(map(printable, desk.welcome)) + "\n"))
            self._note.update(Text(printer.text("press_enter")))
            return
        self._picture.show(desk.cards[desk.task])
        self._show_head()
        lines = [*art.tile(desk.letter), Text()] if desk.letter and spare_rows >= _ROWS_FOR_TILE else []
        lines.append(Text(desk.prompt, f"bold {GOLD}"))
        for line in range(desk.form.recipe.words):
            word = printable(desk.words[line]) if line < len(desk.words) else ""
            lines.append(Text.assemble((f"{line + 1:>2}. ", QUIET), (word, "bold") if word else ("…", FAINT)))
        self._task_text.update(Text("\n").join(lines))
        full = printer.text("card_full") if len(desk.words) == desk.form.recipe.words else ""
        self._note.update(Text(printable(note or (printer.text("confirm") if desk.at_end else full))))

    def _show_head(self) -> None:
        desk = self._desk
        head = Text(desk.printer.text("task", number=desk.task + 1, count=len(desk.cards)) + "  ", "bold")
        head.append(desk.clock_face, BAD if (desk.seconds_left or 0) < _HURRY_SECONDS else QUIET)
        head.append("\n")
        for task, words in enumerate(desk.paper.words if desk.paper else ()):
            head.append("●" if words else "○", GOLD if task == desk.task else GOOD if words else FAINT)
        self._head.update(head + "\n")

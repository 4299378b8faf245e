"""Text on the screen. It is built as `Text`, so nothing that people type is read as markup."""

from __future__ import annotations

from rich.style import Style
from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from cli.table.colours import GOLD


class Label(Widget):
    """Repaints only on a change, because a repaint may mean sending pictures again."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.text = Text()
        self.auto_links = False
        self._wrapped: dict[tuple[int, int], list[Text]] = {}

    def show(self, text: Text) -> None:
        if (text, text.style) != (self.text, self.text.style):
            self.text = text
            self.forget_lines()
            height = self.styles.height
            self.refresh(layout=height is not None and height.is_auto)

    def forget_lines(self) -> None:
        self._wrapped.clear()

    def lines(self, width: int) -> list[Text]:
        room = width, self.size.height
        if room not in self._wrapped:
            self._wrapped[room] = self.wrap(width)
        return self._wrapped[room]

    def wrap(self, width: int) -> list[Text]:
        return list(self.text.wrap(self.app.console, max(1, width))) if self.text else []

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.lines(width))

    def render_line(self, y: int) -> Strip:
        lines = self.lines(self.size.width)
        row = Text.assemble(lines[y]).render(self.app.console) if y < len(lines) else []
        return Strip(row).apply_style(self.rich_style).adjust_cell_length(self.size.width, self.rich_style)


def button(key: str, meaning: str, action: str, style: str | None = None) -> Text:
    """A key and what it does; a click does the same."""
    text = Text.assemble((f" {key} ", style) if style else (key, f"bold {GOLD}"), f" {meaning}")
    text.stylize(Style(meta={"@click": f"app.{action}"}))
    return text

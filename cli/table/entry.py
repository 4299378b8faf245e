"""The line that people type into. It always has the keyboard."""

import re
from collections.abc import Mapping

from textual.binding import Binding
from textual.events import Key
from textual.widgets import Input

from cli.output import printable

MAX_LENGTH = 1000
# What Textual makes of a slow terminal's late answer to `detect_graphics`.
_LATE_ANSWER = re.compile(r"\^?\[(\?[\d;]+[cS]|6;\d+;\d+t)")
_CARD = re.compile(r"\s*([0-9]{1,3})(?![0-9])\s*")
_EDITING = {binding.key: binding.action for binding in Binding.make_bindings(Input.BINDINGS)}


class Entry(Input):
    """`keys` maps the table's keys to the app's actions."""

    def __init__(self, typed_ahead: str, keys: Mapping[str, str]) -> None:
        super().__init__(max_length=MAX_LENGTH, select_on_focus=False, compact=True)
        self.cursor_blink = False
        self._typed_ahead, self._actions = typed_ahead, keys

    def on_mount(self) -> None:
        self.insert_text_at_cursor(self._typed_ahead)

    async def on_key(self, event: Key) -> None:
        # Not bindings: those run apart from typing, so that quick keys overtake one another.
        action = self._actions.get(event.key)
        if event.character == "?" and not self.value.endswith("["):
            action = "help"
        if event.key.isdigit() and self.value.endswith(" ") and _CARD.fullmatch(self.value):
            self.clear()  # A click or Tab filled in a number, and now people type their own.
        if action:
            event.stop()
            event.prevent_default()
            await self.app.run_action(action)
        elif editing := _EDITING.get(event.key):
            event.stop()
            event.prevent_default()
            await self.run_action(editing)

    def validate_value(self, value: str) -> str:
        return printable(_LATE_ANSWER.sub("", value))

    @property
    def card(self) -> int | None:
        found = _CARD.match(self.value)
        return int(found[1]) if found else None

    def point_at(self, number: int) -> None:
        """Change the card and keep the word, unless that was only offered for correction."""
        found = _CARD.match(self.value)
        word = "" if self.selected_text else self.value[found.end() if found else 0 :]
        self.value = f"{number} {word}"
        self.cursor_position = len(self.value)

    def offer(self, line: str) -> None:
        """Typing replaces the line; an arrow key keeps it for correction."""
        self.value = line
        self.select_all()

"""What `cards` has to say about a file: a code and values, which the message catalogue words."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar


class Note(str):
    """As text, it is what `wording` made of its code and values. `judge.decks` sets that to English."""

    wording: ClassVar[Callable[[str, Mapping[str, object]], str]] = "{} {}".format
    code: str
    values: dict[str, object]

    def __new__(cls, code: str, /, **values: object) -> "Note":
        note = super().__new__(cls, cls.wording(code, values))
        note.code = code
        note.values = values
        return note

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Note, self.code, **self.values), ()


class CardsError(Exception):
    """A picture, folder or spreadsheet cannot be used. Its `note` names the cause and the fix."""

    def __init__(self, code: str, /, **values: object) -> None:
        self.note = Note(code, **values)
        super().__init__(self.note)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.note.code, **self.note.values), ()


class UnknownCardError(CardsError):
    """The deck has no card with that id."""

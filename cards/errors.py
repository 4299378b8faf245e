"""What `cards` has to say about a file: a code and its values, which the caller puts into words."""

from copy import copy
from functools import partial
from typing import Any


class CardsError(Exception):
    """A fault of a picture, folder or spreadsheet. A value may be the fault that caused this one.

    One that stops nothing is not raised, but listed in the `notes` of what was read.
    """

    def __init__(self, code: str, /, **values: object) -> None:
        self.code = code
        # A copy of a cause has no traceback, which would keep a whole file's content in memory.
        self.values = {name: copy(value) for name, value in values.items()}
        super().__init__(code, self.values)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.code, **self.values), ()


class UnknownCardError(CardsError):
    """The deck has no card with that id."""

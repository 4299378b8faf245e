"""What this package has to tell people: a code and its values, which the caller puts into words."""

from collections.abc import Callable

# Is told the code and values of a wait, or of a second-best way being taken.
Notify = Callable[[str, dict[str, object]], None]


class ModelError(Exception):
    """A model is missing, damaged or of the wrong kind, or cannot run on this machine."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values


def cause_of(error: BaseException) -> str:
    """A library's own words for a fault, short enough to quote."""
    return str(error).strip().partition("\n")[0][:160] or type(error).__name__

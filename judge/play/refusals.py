"""Why a move is not possible. Each code has its sentence in `play.toml`, as `error_CODE`."""

from judge.errors import ForbiddenError, NotFoundError, RefusedError
from judge.messages import Message


def refused(code: str) -> RefusedError:
    return RefusedError(Message(f"play.error_{code}"), code=code)


def forbidden(code: str) -> ForbiddenError:
    return ForbiddenError(Message(f"play.error_{code}"), code=code)


def in_terminal() -> RefusedError:
    return RefusedError(Message("solo.in_terminal"), code="in_terminal")


def unknown_game() -> NotFoundError:
    """The same for a game that exists, so that a stranger learns nothing."""
    return NotFoundError(Message("play.error_unknown_game"), code="unknown_game")

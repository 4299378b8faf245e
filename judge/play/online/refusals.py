"""Why a caller may not do something in an online game."""

from judge import errors
from judge.errors import NotFoundError
from judge.language import MAX_WORD_LENGTH
from judge.messages import message, messages_of


class RefusedError(errors.RefusedError):
    """The game, as it stands, does not allow this. Nothing has changed."""

    def __init__(self, code: str) -> None:
        super().__init__(explain(code, "en"), code=code)


class ForbiddenError(RefusedError, errors.ForbiddenError):
    """The caller's token does not allow this."""


def explain(code: str, language: str) -> str:
    """The sentence for a refusal, or for a session's `MoveError`."""
    area = "online" if f"error_{code}" in messages_of(language, "online") else "play"
    return message(language, f"{area}.error_{code}", limit=MAX_WORD_LENGTH)


def unknown_game() -> NotFoundError:
    """The same for a game that exists, so that a stranger learns nothing."""
    return NotFoundError(
        "There is no such game for this token or key; it may have expired or been deleted.",
        code="unknown_game",
    )

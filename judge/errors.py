"""The errors that the referee raises. Each message is one sentence that names the cause and the fix."""


class WordJudgeError(Exception):
    """The base of every error that a caller can act on; `code` is stable, the message is not."""

    code = "error"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        if code is not None:
            self.code = code


class BadInputError(WordJudgeError):
    """A word, letter, language, picture, deck or file cannot be used as given."""

    code = "bad_input"


class NotFoundError(BadInputError):
    """There is no such card, deck or stored item."""

    code = "not_found"


class JudgeUnavailableError(WordJudgeError):
    """The model is missing or damaged, or the service cannot be reached. Asking again later may work."""

    code = "judge_unavailable"

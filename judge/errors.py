"""The errors that the referee raises, each with the HTTP status that the service gives it.

WordJudgeError                  500
├── BadInputError               422  a word, file or option cannot be used as given
│   ├── NotFoundError           404  no such card, deck or stored item
│   └── RefusedError            409  the game or quiz, as it stands, does not allow it
│       └── ForbiddenError      403  the caller's token does not allow it
├── JudgeUnavailableError       503  no model, or no service
├── DescriberError              424  the vision model that describes cards failed
├── DownloadError               424  the Mulberry symbols cannot be fetched or saved
├── StoreError                  503  no database
└── TakenOverError              409  another terminal has resumed the game

`cards`, `embeddings` and `game` raise coded errors of their own, which `own_errors` turns into these.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from judge.messages import Message

if TYPE_CHECKING:
    from cards.errors import CardsError


class WordJudgeError(Exception):
    """The base of every error that a caller can act on.

    `code` is stable. The message is not: it names the cause and the fix, and `str` gives it in English.
    """

    code = "error"
    status = 500

    def __init__(self, message: str | Message, *, code: str | None = None) -> None:
        super().__init__(str(message))
        self.message = message
        if code is not None:
            self.code = code

    def text(self, language: str) -> str:
        """The message in the reader's language."""
        return self.message.text(language) if isinstance(self.message, Message) else self.message


class BadInputError(WordJudgeError):
    """A word, letter, language, picture, deck or file cannot be used as given."""

    code = "bad_input"
    status = 422


class NotFoundError(BadInputError):
    """There is no such card, deck or stored item."""

    code = "not_found"
    status = 404


class RefusedError(BadInputError):
    """The game or quiz, as it stands, does not allow this. Nothing has changed."""

    status = 409


class ForbiddenError(RefusedError):
    """The caller's token does not allow this."""

    status = 403


class JudgeUnavailableError(WordJudgeError):
    """The model is missing or damaged, or the service cannot be reached. Asking again later may work."""

    code = "judge_unavailable"
    status = 503


class DescriberError(WordJudgeError):
    """The vision model that describes cards cannot be used. The message says what to mend."""

    code = "describer_failed"
    status = 424


class DownloadError(WordJudgeError):
    """The Mulberry symbols cannot be fetched or saved. The message says what to do."""

    code = "download_failed"
    status = 424


class StoreError(WordJudgeError):
    """The database cannot be reached, is damaged, or comes from a newer release."""

    code = "database_unavailable"
    status = 503


class TakenOverError(WordJudgeError):
    """The saved game was resumed in another terminal, which alone may go on with it."""

    code = "taken_over"
    status = 409


@contextmanager
def own_errors(code: str = "bad_picture") -> Iterator[None]:
    """Turn the lower packages' errors into this tree's. `code` is given to a file that cannot be used."""
    try:
        yield
    except Exception as error:
        translation = translated(error, code)
        if translation is error:
            raise
        raise translation from error


def translated(error: Exception, code: str = "bad_picture") -> Exception:
    """This tree's error for one of a lower package; any other error is returned as it is."""
    # Only a failure pays for these imports.
    from cards.errors import CardsError, UnknownCardError
    from embeddings.errors import ModelError
    from game.errors import IllegalMoveError, SettingsError

    match error:
        case UnknownCardError():
            return NotFoundError(note_message(error), code="unknown_card")
        case CardsError():
            return BadInputError(note_message(error), code=code)
        case ModelError():
            return JudgeUnavailableError(Message(f"model.{error.code}", **error.values))
        case IllegalMoveError():
            return RefusedError(Message(f"play.error_{error.code}"), code=error.code)
        case SettingsError():
            return BadInputError(Message(f"play.settings_{error.code}", **error.values), code="bad_settings")
    return error


def note_message(note: "CardsError") -> Message:
    """What `cards` raised or noted, to be worded in its reader's language."""
    from cards.errors import CardsError

    causes = {name: note_message(each) for name, each in note.values.items() if isinstance(each, CardsError)}
    return Message(f"cards.{note.code}", **note.values | causes)

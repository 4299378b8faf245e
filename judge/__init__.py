"""An impartial referee for a picture-and-word game. These names are the public API; all else is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from judge.errors import BadInputError, JudgeUnavailableError, NotFoundError, WordJudgeError
from judge.protocol import Judge, Question, Suggestion, Verdict

if TYPE_CHECKING:
    from judge.decks.public import load_deck, load_picture
    from judge.referee.local import LocalJudge
    from judge.service.client import HttpJudge

__all__ = [
    "BadInputError",
    "HttpJudge",
    "Judge",
    "JudgeUnavailableError",
    "LocalJudge",
    "NotFoundError",
    "Question",
    "Suggestion",
    "Verdict",
    "WordJudgeError",
    "load_deck",
    "load_picture",
]

# These bring numpy or httpx with them, which `wordjudge --help` should not wait for.
_LAZY = {
    "HttpJudge": "service.client",
    "LocalJudge": "referee.local",
    "load_deck": "decks.public",
    "load_picture": "decks.public",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'judge' has no attribute {name!r}")
        return getattr(import_module(f"judge.{_LAZY[name]}"), name)

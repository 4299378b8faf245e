"""A game joined to a referee. Terminal and browser drive the same `Session`."""

from judge.play.advice import Hint, MissedWord, hint_text, review_text
from judge.play.computer import LEVELS
from judge.play.narration import Line, Narrator
from judge.play.options import GameOptions, make_settings
from judge.play.session import MoveError, Session
from judge.play.view import CardView, ClaimView, PawnView, TableView

__all__ = [
    "LEVELS",
    "CardView",
    "ClaimView",
    "GameOptions",
    "Hint",
    "Line",
    "MissedWord",
    "MoveError",
    "Narrator",
    "PawnView",
    "Session",
    "TableView",
    "hint_text",
    "make_settings",
    "review_text",
]

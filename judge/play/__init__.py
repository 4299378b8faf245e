"""A game joined to a referee. Terminal and browser drive the same `Session`."""

from judge.play.computer import LEVELS
from judge.play.narration import Line, Narrator
from judge.play.session import MoveError, Session
from judge.play.setup import GameOptions, make_settings
from judge.play.view import CardView, ClaimView, PawnView, TableView

__all__ = [
    "LEVELS",
    "CardView",
    "ClaimView",
    "GameOptions",
    "Line",
    "MoveError",
    "Narrator",
    "PawnView",
    "Session",
    "TableView",
    "make_settings",
]

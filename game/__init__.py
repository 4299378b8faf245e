"""The rules as a pure state machine: no input, output, clock or model. See docs/rules.en.md.

That page's source marks each rule with the code that is cited here: R for the printed game's, and D for
wordjudge's own decisions.
"""

from game.errors import GameError, IllegalMoveError, SettingsError
from game.record import Game
from game.settings import Pawn, Player, Settings
from game.state import State

__all__ = [
    "Game",
    "GameError",
    "IllegalMoveError",
    "Pawn",
    "Player",
    "Settings",
    "SettingsError",
    "State",
]

"""What the rules refuse."""

from typing import Literal

Obstacle = Literal[
    "game_over",
    "out_of_order",
    "no_such_pawn",
    "round_over",
    "round_not_over",
    "not_your_turn",
    "out_of_round",
    "claim_open",
    "no_such_card",
    "card_taken",
    "card_held",
    "repeated",
    "stock_spent",
    "withdrawn",
    "too_many_claims",
    "no_such_claim",
    "already_judged",
    "not_judged",
    "not_unsure",
    "claim_void",
    "appeal_open",
    "appeal_lost",
    "not_appealable",
    "bad_point",
    "bad_table",
    "empty_table",
    "round_begun",
]


class GameError(Exception):
    """The base of this package's errors. Callers word them, from `code` and `values`."""

    def __init__(self, code: str, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.values = values


class SettingsError(GameError):
    """No game can be played with these settings."""


class IllegalMoveError(GameError):
    """The rules do not allow this event now. Nothing has changed."""

    def __init__(self, code: Obstacle) -> None:
        super().__init__(code)

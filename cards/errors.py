class CardsError(Exception):
    """A picture, folder or spreadsheet cannot be used. The message names the cause and the fix."""


class UnknownCardError(CardsError):
    """The deck has no card with that id."""


class TooSlowError(CardsError):
    """A drawing ran out of time."""

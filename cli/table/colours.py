"""The table's colours. Each survives being rounded to a terminal's 256."""

FELT = "#23262d"
PANEL = "#363a43"
TEXT = "#eeeeee"
QUIET = "#a4a8b0"
FAINT = "#5c606a"
GOLD = "#ffd75f"
GOOD = "#87d787"
BAD = "#ff8787"
PAWN_COLOURS = ("#5fd7ff", "#ffaf5f", "#d7afff", "#afd75f")


def chip(colour: str) -> str:
    """The style of dark text on a coloured label."""
    return f"bold {FELT} on {colour}"

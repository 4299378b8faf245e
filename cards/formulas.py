"""Text in a CSV cell that a spreadsheet must not compute, and that reads back unchanged."""

# The apostrophe is here too, so that one typed by the user survives the round trip.
_ESCAPED_STARTS = ("=", "+", "-", "@", "'", "\t", "\r")


def escaped(text: str) -> str:
    return f"'{text}" if text.startswith(_ESCAPED_STARTS) else text


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_ESCAPED_STARTS) else cell

"""Writing to a terminal without letting anybody's text control it."""

import sys
import unicodedata


def printable(text: str) -> str:
    """One line of text, with control characters (escape codes, direction overrides) made visible."""
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in text)


def print_note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_error(text: str) -> None:
    print_note(f"wordjudge: {text}")

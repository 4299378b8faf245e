"""The one CSV writer, and the guard that keeps people's text harmless in every export."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

LONGEST_CELL = 1000
# The apostrophe is here too, so that one typed by the user survives the round trip.
_FORMULA_STARTS = ("=", "+", "-", "@", "'")
# Excel splits a line at the separator of its own locale, which may lie inside one of our cells.
_FORMULA_AHEAD = r"""(?=[ "']*[=+@-])"""
_CONTROL_CODE = re.compile(r"_x(00[0189][0-9A-F]|007F)_")


def write_csv(rows: Iterable[Iterable[object]], delimiter: str = ",") -> bytes:
    """UTF-8 with a byte order mark, without which Excel garbles diacritics. No cell can run as a formula.

    >>> write_csv([["=1+1", "a;=b", -2]]).decode("utf-8-sig").strip()
    "'=1+1,a;'=b,-2"
    """
    text = io.StringIO()
    cells = ([_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=delimiter).writerows(cells)
    return text.getvalue().encode("utf-8-sig")


def plain_text(text: str) -> str:
    """One line, with no escape code or direction override to act on a terminal, a page or a sheet."""
    text = text[:LONGEST_CELL]
    return text if text.isprintable() else "".join(map(_plain_character, text))


def unguarded(cell: str) -> str:
    """A cell's text before `write_csv` guarded it. Excel spells control codes the same way: `_x000D_`."""
    if "'" in cell:
        cell = cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell
        cell = re.sub(f"([,;])'{_FORMULA_AHEAD}", r"\1", cell)
    return _CONTROL_CODE.sub(lambda code: chr(int(code[1], 16)), cell) if "_x" in cell else cell


def _guarded(text: str) -> str:
    text = re.sub(f"([,;]){_FORMULA_AHEAD}", r"\1'", plain_text(text).strip())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _plain_character(char: str) -> str:
    if char.isprintable():
        return char
    return f"_x{ord(char):04X}_" if unicodedata.category(char) == "Cc" and not char.isspace() else " "

"""The visible sheets of an Excel workbook, as rows of text."""

import io
import re
import warnings
import zipfile
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils.cell import column_index_from_string

from cards.errors import CardsError
from cards.files import MEGABYTE

MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_CELLS = 5_000_000
MERGED_RANGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')

# It warns of every Excel feature that it would drop on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def read_sheets(content: bytes, name: str, max_rows: int) -> dict[str, list[list[str]]]:
    too_big = CardsError("workbook_too_big", name=name)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_big
        computed, typed = (
            openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
            for data_only in (True, False)
        )
        sheets: dict[str, list[list[str]]] = {}
        cells = 0
        for sheet in computed.worksheets:
            if sheet.sheet_state != "visible":
                continue
            grid = sheets[sheet.title] = []
            rows = zip(_values(sheet), _values(typed[sheet.title]), strict=True)
            for values, formulas in islice(rows, max_rows):
                cells += len(values) + 1
                if cells > MAX_CELLS:
                    raise too_big
                # A formula that was never computed is text that somebody typed, such as "=1+1".
                grid.append([_text(v) or _text(f) for v, f in zip(values, formulas, strict=True)])
            # In read-only mode, which alone streams, openpyxl does not tell which cells are merged.
            _fill_merged(grid, archive.read(sheet._worksheet_path))
    except CardsError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise CardsError("workbook_damaged", name=name) from error
    return sheets


def _values(sheet: Any) -> Any:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    return sheet.values


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _fill_merged(grid: list[list[str]], sheet_xml: bytes) -> None:
    """A name merged over several rows belongs to each of them."""
    budget = MAX_CELLS
    for letters, top, bottom in MERGED_RANGE.findall(sheet_xml):
        column = column_index_from_string(letters.decode()) - 1
        rows = grid[int(top) - 1 : int(bottom)]
        budget -= len(rows) * (column + 1)
        if budget < 0:
            raise ValueError("merged cells overlap")
        for row in rows:
            row += [""] * (column + 1 - len(row))
            if any(row):
                row[column] = rows[0][column]

"""The visible sheets of a workbook, as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError, iterparse

import python_calamine

from cards import confined
from cards.errors import CardsError
from cards.files import MEGABYTE

MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_CELLS = 5_000_000
MERGED_RANGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# How the main part of an ordinary XLSX starts. Strict Open XML, which openpyxl reads as empty, has another.
ORDINARY_XLSX = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

# It warns of every Excel feature that it would drop on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module=r"openpyxl\.")

Sheets = dict[str, list[list[str]]]
# The column, first row and last row of a merged cell, counted from 0.
Merged = tuple[int, int, int]


def read_sheets(content: bytes, name: str, max_rows: int) -> Sheets:
    is_ods = False
    try:
        if content.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise CardsError("workbook_too_big", name=name)
            if "xl/workbook.xml" in archive.namelist() and ORDINARY_XLSX in archive.read("xl/workbook.xml"):
                return _read_xlsx(content, archive, name, max_rows)
            is_ods = "content.xml" in archive.namelist()
        # calamine makes room for every cell up to the last filled one, however far away that is.
        return confined.call(_read_other, content, name, max_rows, is_ods)
    except CardsError:
        raise
    except (TimeoutError, ChildProcessError):
        raise CardsError("workbook_too_big", name=name) from None
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
        raise CardsError("workbook_damaged", name=name) from error


def _read_xlsx(content: bytes, archive: zipfile.ZipFile, name: str, max_rows: int) -> Sheets:
    """openpyxl streams, and alone shows a formula that was never computed."""
    import openpyxl
    from openpyxl.utils.cell import range_boundaries

    computed, typed = (
        openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
        for data_only in (True, False)
    )
    sheets: Sheets = {}
    count = 0
    for sheet in computed.worksheets:
        if sheet.sheet_state != "visible":
            continue
        grid = sheets[sheet.title] = []
        for cells, formulas in islice(zip(_rows(sheet), _rows(typed[sheet.title]), strict=True), max_rows):
            count += len(cells) + 1
            if count > MAX_CELLS:
                raise CardsError("workbook_too_big", name=name)
            grid.append(list(map(_shown, cells, formulas)))
        # In read-only mode, which alone streams, openpyxl does not tell which cells are merged.
        ranges = (
            range_boundaries(text.decode())
            for text in MERGED_RANGE.findall(archive.read(sheet._worksheet_path))
        )
        _fill_merged(grid, ((left - 1, top - 1, bottom - 1) for left, top, _, bottom in ranges))
    return sheets


def _read_other(content: bytes, name: str, max_rows: int, is_ods: bool) -> Sheets:
    """ODS, XLS, XLSB and Strict Open XML."""
    sheets: Sheets = {}
    count = 0
    try:
        book = python_calamine.load_workbook(io.BytesIO(content))
        merged = _merged_in_ods(content) if is_ods else {}
        for each in book.sheets_metadata:
            is_table = each.typ == python_calamine.SheetTypeEnum.WorkSheet
            if not is_table or each.visible != python_calamine.SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(each.name, load_merged_cells=not is_ods)
            last_row, last_column = sheet.end or (0, 0)
            count += (last_row + 1) * (last_column + 1)
            if count > MAX_CELLS:
                raise CardsError("workbook_too_big", name=name)
            rows = sheet.to_python(skip_empty_area=False, nrows=max_rows, preserve_errors=True)
            grid = sheets[each.name] = [list(map(_text, row)) for row in rows]
            if not is_ods:
                ranges = sheet.merged_cell_ranges
                merged[each.name] = [(left, top, bottom) for (top, left), (bottom, _) in ranges]
            _fill_merged(grid, merged[each.name])
    except python_calamine.PasswordError:
        raise CardsError("workbook_locked", name=name) from None
    except (python_calamine.CalamineError, ParseError, KeyError, ValueError):
        raise CardsError("workbook_damaged", name=name) from None
    return sheets


def _merged_in_ods(content: bytes) -> dict[str, list[Merged]]:
    """Each sheet's cells that are merged downwards, which calamine does not tell of an ODS."""
    sheets = {}
    merged: list[Merged] = []
    row = 0
    markup = zipfile.ZipFile(io.BytesIO(content)).read("content.xml")
    for _, element in iterparse(io.BytesIO(markup)):
        if element.tag == f"{ODS_TABLE}table-row":
            column = 0
            for cell in element:
                if spanned := cell.get(f"{ODS_TABLE}number-rows-spanned"):
                    merged.append((column, row, row + int(spanned) - 1))
                column += int(cell.get(f"{ODS_TABLE}number-columns-repeated", 1))
            row += int(element.get(f"{ODS_TABLE}number-rows-repeated", 1))
            element.clear()
        elif element.tag == f"{ODS_TABLE}table":
            sheets[element.get(f"{ODS_TABLE}name", "")] = merged
            merged = []
            row = 0
    return sheets


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # Some programs record a wrong size.
    return sheet.rows


def _shown(cell: Any, formula: Any) -> str:
    """A formula that was never computed is text that somebody typed, such as "=1+1"."""
    gave_empty_text = cell.data_type == "str"
    return _text(formula.value if cell.value is None and not gave_empty_text else cell.value)


def _text(value: object) -> str:
    if isinstance(value, python_calamine.CellError):
        return value.value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _fill_merged(grid: list[list[str]], merged: Iterable[Merged]) -> None:
    """A name merged over several rows belongs to each."""
    budget = MAX_CELLS
    for column, top, bottom in merged:
        rows = grid[top : bottom + 1]
        budget -= len(rows) * (column + 1)
        if budget < 0:
            raise ValueError("merged cells overlap")
        for row in rows:
            row += [""] * (column + 1 - len(row))
            if any(row):
                row[column] = rows[0][column]

"""The visible sheets of a workbook, as rows of text."""

import io
import re
import zipfile
from collections.abc import Iterable
from xml.etree.ElementTree import iterparse

import python_calamine

from cards import confined
from cards.errors import CardsError
from cards.files import MEGABYTE, FileName

MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_CELLS = 5_000_000
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# A cell of an XLSX with a formula and no result. One of the type `str` did give a result, an empty text.
UNCOMPUTED = re.compile(rb'<c (r="\w+")(?![^<>]*t="str")[^<>]*><f>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>')

Sheets = dict[str, list[list[str]]]
# The column, first row and last row of a merged cell, counted from 0.
Merged = tuple[int, int, int]


def read_sheets(content: bytes, name: FileName, max_rows: int) -> Sheets:
    try:
        # calamine makes room for every cell up to the last filled one, however far away that is.
        return confined.call(_read, content, name, max_rows)
    except (TimeoutError, ChildProcessError):
        raise CardsError("workbook_too_big", name=name) from None


def _read(content: bytes, name: FileName, max_rows: int) -> Sheets:
    sheets: Sheets = {}
    count = 0
    try:
        is_ods = False
        if content.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise CardsError("workbook_too_big", name=name)
            is_ods = "content.xml" in archive.namelist()
            content = _with_typed_formulas(archive) or content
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
    except (CardsError, MemoryError):
        raise
    except Exception:  # A damaged archive raises whatever its zip, zlib or XML reader does.
        raise CardsError("workbook_damaged", name=name) from None
    return sheets


def _with_typed_formulas(archive: zipfile.ZipFile) -> bytes | None:
    """A formula that was never computed is typed text, such as "=1+1", which calamine would drop."""
    parts = {name: archive.read(name) for name in archive.namelist()}
    if not any(map(UNCOMPUTED.search, parts.values())):
        return None
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as mended:
        for name, part in parts.items():
            mended.writestr(name, UNCOMPUTED.sub(rb'<c \1 t="inlineStr"><is><t>=\2</t></is></c>', part))
    return content.getvalue()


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


def _text(value: object) -> str:
    if isinstance(value, python_calamine.CellError):
        return value.value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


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

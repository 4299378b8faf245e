"""Reading a table as people really save one: CSV in any of Excel's dialects, or XLSX."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from cards.errors import CardsError, Note
from cards.exports import unguarded
from cards.files import MEGABYTE, decode_text, read_limited

MAX_BYTES = 20 * MEGABYTE
MAX_ROWS = 200_000
HEADER_WITHIN_ROWS = 50
DELIMITERS = ",;\t|"
INVISIBLE = str.maketrans({"\ufeff": None, "\u200b": None, "\xad": None, "\xa0": " "})

Grid = list[list[str]]


@dataclass(frozen=True)
class Row:
    """`number` is the one that a spreadsheet shows. A row with a `problem` must not be trusted."""

    number: int
    cells: Mapping[str, str]
    problem: Note | None = None

    def __getitem__(self, column: str) -> str:
        return self.cells[column]


@dataclass(frozen=True)
class Table:
    """`columns` are those found; `other_headers` are the headings that meant nothing."""

    name: str
    rows: tuple[Row, ...]
    columns: tuple[str, ...]
    other_headers: tuple[str, ...]


def read_table(
    source: Path | bytes,
    columns: Mapping[str, Sequence[str]],
    *,
    optional: Collection[str] = (),
    name: str | None = None,
) -> Table:
    """Read the rows under the header, skipping titles, empty rows and repeats of the header.

    `columns` maps each column's name to the other headings that it may have, such as
    {"word": ["slovo", "answer"]}; case, diacritics and punctuation do not matter. Every row has every
    column, as trimmed NFC text, "" where absent. Raises CardsError if the file as a whole is unusable.
    """
    name = name or (source.name if isinstance(source, Path) else "the table")
    content = read_limited(source, name, MAX_BYTES)
    header = _Header(name, columns, optional)
    if content.startswith(b"PK\x03\x04"):
        return header.table(_choose_sheet(_sheets(content, name), header))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise CardsError("old_workbook", name=name)
    return header.table(_csv_grid(decode_text(content, name), header), cells_can_split=True)


def fold(text: str) -> str:
    """Text without case, diacritics, spaces or punctuation, for matching headings and fixed values."""
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if char.isalnum())


class _Header:
    """Finds the wanted columns in a grid."""

    def __init__(self, name: str, columns: Mapping[str, Sequence[str]], optional: Collection[str]) -> None:
        self.name = name
        self.columns = columns
        self.required = [column for column in columns if column not in optional]
        self.meaning = {fold(alias): column for column, aliases in columns.items() for alias in aliases}
        self.meaning |= {fold(column): column for column in columns}

    def score(self, row: Sequence[str]) -> tuple[int, int]:
        found = {self.meaning.get(fold(cell)) for cell in row} - {None}
        return len(found.intersection(self.required)), len(found)

    def best_score(self, grid: Grid) -> tuple[int, int]:
        return max(map(self.score, grid[:HEADER_WITHIN_ROWS]), default=(0, 0))

    def is_in(self, grid: Grid) -> bool:
        required, found = self.best_score(grid)
        return required == len(self.required) and found > 0

    def table(self, grid: Grid, *, cells_can_split: bool = False) -> Table:
        if len(grid) > MAX_ROWS:
            raise CardsError("too_many_rows", name=self.name, most=MAX_ROWS)
        top = max(grid[:HEADER_WITHIN_ROWS], key=self.score, default=[])
        places = self._places(top)
        start = grid.index(top) + 1
        width = max(index for index, cell in enumerate(top) if cell) + 1
        rows = []
        for number, row in enumerate(grid[start:], start + 1):
            cells = dict.fromkeys(self.columns, "") | {c: row[i] for c, i in places.items() if i < len(row)}
            if not any(cells.values()) or all(fold(cells[c]) == fold(top[i]) for c, i in places.items()):
                continue
            # Spreadsheets pad the header to the widest row, so only a split cell makes a row longer.
            split = cells_can_split and len(row) > len(top) and any(row[width:])
            rows.append(Row(number, cells, Note("row_split") if split else None))
        others = tuple(cell for index, cell in enumerate(top) if cell and index not in places.values())
        return Table(self.name, tuple(rows), tuple(places), others)

    def _places(self, top: Sequence[str]) -> dict[str, int]:
        places: dict[str, int] = {}
        for index, cell in enumerate(top):
            column = self.meaning.get(fold(cell))
            if column in places:
                raise CardsError(
                    "two_columns", name=self.name, column=column, first=top[places[column]], second=cell
                )
            if column:
                places[column] = index
        missing = [column for column in self.required if column not in places]
        if missing or not places:
            raise CardsError(
                "no_column",
                name=self.name,
                missing=" / ".join(map(repr, missing or self.columns)),
                needed=", ".join(self.required or self.columns),
            )
        return places


def _tidy(cells: Iterable[str]) -> list[str]:
    return [unicodedata.normalize("NFC", unguarded(cell).translate(INVISIBLE)).strip() for cell in cells]


def _csv_grid(text: str, header: _Header) -> Grid:
    delimiters = DELIMITERS
    if declared := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(\r\n|\r|\n)', text, re.IGNORECASE):
        text, delimiters = text[declared.end() :], declared[1] + DELIMITERS

    def rows(delimiter: str, limit: int) -> Grid:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        return [_tidy(row) for row in islice(reader, limit)]

    try:
        best = max(delimiters, key=lambda delimiter: header.best_score(rows(delimiter, HEADER_WITHIN_ROWS)))
        _check_quotes(text, best, header.name)
        return rows(best, MAX_ROWS + 1)
    except csv.Error:
        raise CardsError("endless_cell", name=header.name) from None


def _check_quotes(text: str, delimiter: str, name: str) -> None:
    """A stray quote is harmless within its line; one left open silently swallows the next rows."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    for number in range(1, MAX_ROWS + 1):
        first_line = reader.line_num + 1
        try:
            next(reader)
        except StopIteration:
            return
        except csv.Error:
            if reader.line_num > first_line:
                raise CardsError("open_quote", name=name, row=number) from None


def _sheets(content: bytes, name: str) -> dict[str, Grid]:
    from cards.workbook import read_sheets

    sheets = read_sheets(content, name, MAX_ROWS + 1)
    return {title: [_tidy(row) for row in grid] for title, grid in sheets.items()}


def _choose_sheet(sheets: Mapping[str, Grid], header: _Header) -> Grid:
    fitting = [title for title, grid in sheets.items() if header.is_in(grid)]
    filled = [title for title in fitting if header.table(sheets[title]).rows]
    if len(filled) > 1:
        raise CardsError("several_sheets", name=header.name, sheets=", ".join(map(repr, filled)))
    return sheets[filled[0]] if filled else max(sheets.values(), key=header.best_score, default=[])

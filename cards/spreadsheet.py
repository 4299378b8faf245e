"""Reading a table as people really save one: CSV in any of Excel's dialects, XLSX, XLS or ODS."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from cards.errors import CardsError
from cards.exports import unguarded
from cards.files import MEGABYTE, FileName, decode_text, read_limited

MAX_BYTES = 20 * MEGABYTE
MAX_ROWS = 200_000
HEADER_WITHIN_ROWS = 50
DELIMITERS = ",;\t|"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
INVISIBLE = str.maketrans({"\ufeff": None, "\u200b": None, "\xad": None, "\xa0": " "})
# What stands around a table that was copied from a chat.
FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_NAMED_AT_MOST = 12
BETWEEN_ITEMS = re.compile(
    r"""[,;|\t\r\n•◦▪‣●·]
    | (?<=\s)/ | /(?=\s) | (?<=\w\w)/(?=\w\w)   # a slash, but not that of n/a
    | (?<!\S) [-–—*+] (?=\s)                    # a dash as a bullet, or between two items
    | (?<![^\s,;]) [-–*] (?=[^\W\d])            # the same with no space after it
    | (?<![^\s,;]) \(? (?: \d{1,2} (?:\.\)?|\)) | [a-z]\) ) (?!\d)   # 1.  2)  (3)  a)
    """,
    re.VERBOSE,
)

Grid = list[list[str]]


@dataclass(frozen=True, slots=True)
class Row:
    """`number` is the one that a spreadsheet shows. A row with a `problem` must not be trusted."""

    number: int
    cells: Mapping[str, str]
    problem: CardsError | None = None

    def __getitem__(self, column: str) -> str:
        return self.cells[column]


@dataclass(frozen=True)
class Table:
    """`columns` has the heading of each column found; `other_headers` are the headings that meant nothing.

    `notes` name whatever is filled in and is in no row.
    """

    name: FileName
    rows: tuple[Row, ...]
    columns: Mapping[str, str]
    other_headers: tuple[str, ...]
    notes: tuple[CardsError, ...]


def read_table(
    source: Path | bytes,
    columns: Mapping[str, Sequence[str]],
    *,
    optional: Collection[str] = (),
    lists: Collection[str] = (),
    name: str | None = None,
) -> Table:
    """The table in a file; see `Spreadsheet.table`."""
    return Spreadsheet(source, name).table(columns, optional=optional, lists=lists)


class Spreadsheet:
    """A file of rows, in which tables can be looked for. Raises `CardsError` if it is unusable as a whole."""

    def __init__(self, source: Path | bytes, name: str | None = None) -> None:
        self.name: FileName = name or (source.name if isinstance(source, Path) else CardsError("unnamed"))
        content = read_limited(source, self.name, MAX_BYTES)
        self._text = ""
        self._sheets: dict[str, Grid] | None = None
        if content.startswith(WORKBOOK_SIGNATURES):
            from cards.workbook import read_sheets

            sheets = read_sheets(content, self.name, MAX_ROWS + 1)
            self._sheets = {title: [_tidy(row) for row in grid] for title, grid in sheets.items()}
        else:
            self._text = FENCE.sub("", decode_text(content, self.name))

    def table(
        self,
        columns: Mapping[str, Sequence[str]],
        *,
        optional: Collection[str] = (),
        one_of: Collection[str] = (),
        lists: Collection[str] = (),
    ) -> Table:
        """The rows under the header, without titles, empty rows and repeats of the header.

        `columns` maps each column's name to the other headings that it may have, such as
        {"word": ["slovo", "answer"]}; case, diacritics and punctuation do not matter. The table needs all but
        the `optional` ones, and of `one_of` any. Every row has every column, as trimmed NFC text, "" where
        absent. A column in `lists` may come many times (Word 1, Word 2) and run on under empty headings to
        its right; its cells are joined by line breaks.
        """
        header = _Header(self.name, columns, optional, one_of, lists)
        if self._sheets is None:
            return header.table(self._csv_grid(header.best_score), cells_can_split=True)
        sheets = self._sheets
        tables = {title: header.table(grid) for title, grid in sheets.items() if header.is_in(grid)}
        if not tables:
            return header.table(max(sheets.values(), key=header.best_score, default=[]))
        title = self._only_sheet([title for title in tables if tables[title].rows] or [next(iter(tables))])
        table = tables[title]
        others = [other for other, grid in sheets.items() if other not in tables and any(map(any, grid))]
        notes = (*table.notes, CardsError("sheets_unused", name=self.name, sheets=named(others)))
        return replace(table, notes=notes) if others else table

    def grid(self) -> Grid:
        """Every row, for a file with no header."""
        if self._sheets is None:
            grid = self._csv_grid(lambda rows: (sum(len(row) > 1 for row in rows),))
        else:
            filled = [title for title, grid in self._sheets.items() if any(map(any, grid))]
            grid = self._sheets[self._only_sheet(filled)] if filled else []
        return _within_limit(grid, self.name)

    def _only_sheet(self, titles: list[str]) -> str:
        if len(titles) > 1:
            raise CardsError("several_sheets", name=self.name, sheets=named(titles))
        return titles[0]

    def _csv_grid(self, score: Callable[[Grid], tuple[int, ...]]) -> Grid:
        """Split at the delimiter under which the first rows score best."""
        text = self._text
        delimiters = DELIMITERS
        if declared := re.match(r'"?sep=([^"\r\n])"?[,;\t]*(\r\n|\r|\n)', text, re.IGNORECASE):
            text = text[declared.end() :]
            delimiters = declared[1] + DELIMITERS

        def rows(delimiter: str, limit: int) -> Grid:
            reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
            return [_tidy(row) for row in islice(reader, limit)]

        try:
            best = max(delimiters, key=lambda delimiter: score(rows(delimiter, HEADER_WITHIN_ROWS)))
            _check_quotes(text, best, self.name)
            return rows(best, MAX_ROWS + 1)
        except csv.Error:
            raise CardsError("endless_cell", name=self.name) from None


def split_items(cell: str, most_splits: int = 0) -> list[str]:
    """The items of a list, however it is punctuated, bulleted or numbered. Spaces never part them.

    >>> split_items("1) cow 2) ice cream / calf")
    ['cow', 'ice cream', 'calf']
    """
    return [item for piece in BETWEEN_ITEMS.split(cell, most_splits) if (item := piece.strip())]


def phrase_notes(name: str, cells: Iterable[str]) -> list[CardsError]:
    """With no letter to go by, `cow cattle calf` stays one phrase. Three words are more likely a list."""
    phrases = [item for cell in cells for item in split_items(cell) if len(item.split()) > 2]
    return [CardsError("long_phrases", name=name, phrases=named(phrases))] if phrases else []


def fold(text: str) -> str:
    """Text without case, diacritics, spaces or punctuation, for matching headings and fixed values."""
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if char.isalnum())


def named(texts: Iterable[str], quoted: bool = True) -> str:
    """A few of them, for a note."""
    few = list(islice(dict.fromkeys(texts), _NAMED_AT_MOST + 1))
    shown = [repr(text[:60]) if quoted else text for text in few[:_NAMED_AT_MOST]]
    return ", ".join(shown + ["…"] * (len(few) > _NAMED_AT_MOST))


class _Header:
    """Finds the wanted columns in a grid."""

    def __init__(
        self,
        name: FileName,
        columns: Mapping[str, Sequence[str]],
        optional: Collection[str],
        one_of: Collection[str],
        lists: Collection[str],
    ) -> None:
        self.name = name
        self.columns = columns
        self.lists = lists
        required = [[column] for column in columns if column not in optional and column not in one_of]
        self.needed = [list(one_of), *required] if one_of else required
        self._meanings = {_key(alias): column for column, aliases in columns.items() for alias in aliases}
        self._meanings |= {_key(column): column for column in columns}

    def meaning(self, heading: str) -> str | None:
        unnumbered = self._meanings.get(_stem(heading))
        return self._meanings.get(_key(heading)) or (unnumbered if unnumbered in self.lists else None)

    def score(self, row: Sequence[str]) -> tuple[int, int]:
        found = set(filter(None, map(self.meaning, row)))
        return sum(not found.isdisjoint(choice) for choice in self.needed), len(found)

    def best_score(self, grid: Grid) -> tuple[int, int]:
        return max(map(self.score, grid[:HEADER_WITHIN_ROWS]), default=(0, 0))

    def is_in(self, grid: Grid) -> bool:
        needed, found = self.best_score(grid)
        return needed == len(self.needed) and found > 0

    def table(self, grid: Grid, *, cells_can_split: bool = False) -> Table:
        top = max(_within_limit(grid, self.name)[:HEADER_WITHIN_ROWS], key=self.score, default=[])
        start = grid.index(top) + 1 if top else 0
        body = [(number, row) for number, row in enumerate(grid[start:], start + 1) if any(row)]
        places = self._places(top, [row for _, row in body])
        width = max(index for index, cell in enumerate(top) if cell) + 1
        # After the last column, if it is the only list, a row's surplus cells can only be more of that list.
        open_ended = [column for column in places.values() if column in self.lists]
        runs_on = places.get(width - 1) in open_ended and len(set(open_ended)) == 1
        rows = []
        unused: dict[tuple[int, int], str] = {}
        beside: list[str] = []
        for number, row in body:
            if all(index < len(row) and _key(row[index]) == _key(top[index]) for index in places):
                continue
            cells = dict.fromkeys(self.columns, "")
            # Spreadsheets pad the header to the widest row, so only a split cell makes a row longer.
            split = cells_can_split and len(row) > len(top) and any(row[width:]) and not runs_on
            column = None
            for index, cell in enumerate(row):
                has_heading = index < len(top) and top[index]
                if has_heading or column not in self.lists:
                    column = places.get(index)
                if column and cell and (has_heading or any(map(str.isalpha, cell))):
                    cells[column] = f"{cells[column]}\n{cell}" if cells[column] else cell
                    beside += [] if has_heading or split else [_address(number, index)]
                elif cell and not split:
                    unused[number, index] = top[index] if has_heading else ""
            if any(cells.values()):
                rows.append(Row(number, cells, CardsError("row_split") if split else None))
        headings = {column: top[index] for index, column in places.items()}
        others = tuple(cell for index, cell in enumerate(top) if cell and index not in places)
        return Table(self.name, tuple(rows), headings, others, self._notes(grid[: start - 1], unused, beside))

    def _places(self, top: Sequence[str], body: Grid) -> dict[int, str]:
        """The column at each place in the header. Of two that mean the same, an empty one gives way."""
        places: dict[int, str] = {}
        for index, heading in enumerate(top):
            if not (column := self.meaning(heading)):
                continue
            rival = next((place for place in places if places[place] == column), None)
            # Word 2 continues Word, but Answer beside Word may be something else.
            if rival is not None and not (column in self.lists and _stem(top[rival]) == _stem(heading)):
                filled = [any(row[place] for row in body if place < len(row)) for place in (rival, index)]
                if all(filled) or not body:
                    raise CardsError(
                        "two_columns", name=self.name, column=column, first=top[rival], second=heading
                    )
                if not filled[1]:
                    continue
                del places[rival]
            places[index] = column
        missing = [choice[0] for choice in self.needed if set(choice).isdisjoint(places.values())]
        if missing or not places:
            needed = ", ".join([choice[0] for choice in self.needed] or self.columns)
            raise CardsError(
                "no_column", name=self.name, missing=named(missing or self.columns), needed=needed
            )
        return places

    def _notes(
        self, above: Grid, unused: Mapping[tuple[int, int], str], beside: list[str]
    ) -> tuple[CardsError, ...]:
        notes = []
        # A row of one cell above the header is plainly a title.
        if rows := [str(number) for number, row in enumerate(above, 1) if sum(map(bool, row)) > 1]:
            notes.append(CardsError("rows_above_header", name=self.name, rows=named(rows, quoted=False)))
        if headings := list(filter(None, unused.values())):
            notes.append(
                CardsError(
                    "columns_unused", name=self.name, columns=named(headings), count=len(set(headings))
                )
            )
        if cells := [_address(*place) for place, heading in unused.items() if not heading]:
            notes.append(CardsError("cells_unused", name=self.name, cells=named(cells, quoted=False)))
        if beside:
            notes.append(CardsError("cells_beside", name=self.name, cells=named(beside, quoted=False)))
        return tuple(notes)


@lru_cache(maxsize=1024)
def _key(heading: str) -> str:
    """A heading of punctuation alone, such as #, is itself."""
    return fold(heading[:200]) or heading


def _stem(heading: str) -> str:
    return _key(heading).strip("0123456789")


def _address(number: int, index: int) -> str:
    """As a spreadsheet shows it: E3."""
    letters = ""
    while index >= 0:
        letters = chr(ord("A") + index % 26) + letters
        index = index // 26 - 1
    return f"{letters}{number}"


def _tidy(cells: Iterable[str]) -> list[str]:
    return [unicodedata.normalize("NFC", unguarded(cell).translate(INVISIBLE)).strip() for cell in cells]


def _within_limit(grid: Grid, name: FileName) -> Grid:
    if len(grid) > MAX_ROWS:
        raise CardsError("too_many_rows", name=name, most=MAX_ROWS)
    return grid


def _check_quotes(text: str, delimiter: str, name: FileName) -> None:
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

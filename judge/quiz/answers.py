"""Reading a class's answers as a teacher keeps them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from cards.spreadsheet import Row, Table, read_table
from judge.errors import BadInputError, own_errors

COLUMNS = {
    "pupil": ["student", "name", "child", "pupil name", "student name", "žiak", "žiačka", "meno",
              "meno žiaka", "meno a priezvisko", "priezvisko a meno", "študent", "dieťa"],
    "card": ["picture", "card id", "card number", "image", "karta", "kartička", "obrázok", "číslo karty"],
    "letter": ["initial", "first letter", "písmeno", "písmenko", "hláska", "začiatočné písmeno"],
    "word": ["answer", "words", "answers", "response", "slovo", "slová", "odpoveď", "odpovede"],
    "form": ["formulár", "quiz", "kvíz"],
}  # fmt: skip
_BETWEEN_WORDS = re.compile(r"[,;\r\n]")
_MOST_WORDS_IN_A_CELL = 50


@dataclass(frozen=True)
class Answer:
    """One word, as written; `word` is empty for a line left blank. `row` is the spreadsheet's number.

    A `split` row had more cells than the header, and cannot be trusted.
    """

    row: int
    pupil: str
    card: str
    letter: str
    word: str
    form: str = ""
    file: str = ""
    split: bool = False


@dataclass
class AnswerSet:
    """`carried` are the columns whose empty cells were read as the cell above."""

    answers: list[Answer] = field(default_factory=list)
    carried: list[str] = field(default_factory=list)


def read_answers(sources: Sequence[Path | bytes]) -> AnswerSet:
    """Raises only if a file as a whole is unusable. What is wrong with a row shows when it is marked."""
    found = AnswerSet()
    for source in sources:
        with own_errors("bad_answers"):
            table = read_table(source, COLUMNS, optional=["letter", "form"])
        if not any(row["word"] for row in table.rows):
            raise BadInputError(
                f"{table.name!r} has no words yet; fill in its word column and save it.", code="bad_answers"
            )
        _add(found, table, table.name if len(sources) > 1 else "")
    return found


def _add(found: AnswerSet, table: Table, file: str) -> None:
    carried = [column for column in ("pupil", "card", "letter") if _is_written_once(table.rows, column)]
    found.carried += [column for column in carried if column not in found.carried]
    above: dict[str, str] = {}
    for row in table.rows:
        cells = {column: row[column] for column in COLUMNS}
        above = cells = cells | {column: cells[column] or above[column] for column in carried}
        if not cells["word"] and not cells["pupil"] and not row.problem:
            continue
        pieces = [piece.strip() for piece in _BETWEEN_WORDS.split(cells["word"], _MOST_WORDS_IN_A_CELL)]
        split = bool(row.problem)
        found.answers += [
            Answer(
                row.number, cells["pupil"], cells["card"], cells["letter"], word, cells["form"], file, split
            )
            for word in [piece for piece in pieces if piece] or [cells["word"]]
        ]


def _is_written_once(rows: Sequence[Row], column: str) -> bool:
    """Whether a value heads a block of rows that leave it out, and is not just forgotten here and there."""
    values = [row[column] for row in rows if row["word"]]
    repeats = any(value and value == below for value, below in pairwise(values))
    return bool(rows[0][column]) and not repeats and values.count("") >= max(2, len(values) / 2)

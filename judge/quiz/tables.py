"""The marks as CSV and XLSX, in which whatever a pupil wrote stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from cards.formulas import escaped
from judge.messages import message
from judge.quiz.answers import Answer
from judge.quiz.marking import Marking
from judge.quiz.measures import MEASURES
from judge.quiz.report import Report, answer_record
from judge.quiz.settling import open_cases

Rows = list[list[Any]]
_LONGEST_CELL = 1000
_WIDEST_COLUMN = 50
# Excel splits a line at the separator of its own locale, which may lie inside one of our cells.
_AFTER_A_SEPARATOR = re.compile(r'([,;])(?=[ "]*[=+@-])')


def typed_rows(answers: Iterable[Answer]) -> Rows:
    """Unmarked answers, in the columns that `read_answers` takes."""
    header = ["pupil", "card", "letter", "word", "form"]
    return [header, *([getattr(answer, column) for column in header] for answer in answers)]


def answer_rows(marking: Marking) -> Rows:
    records = [answer_record(each) for each in marking.marks]
    return [list(records[0]), *(list(record.values()) for record in records)]


def pupil_rows(report: Report) -> Rows:
    """Each row also says how it was marked, so that rows of several reports can be pooled."""
    setting = {name: report["conditions"][name] for name in ("judge", "deck", "deck_version", "strictness")}
    setting |= {"date": report["quiz"]["date"], "report_version": report["version"]}
    changes = [f"change_{name}" for name in MEASURES]
    rows: Rows = [["pupil", "form", *MEASURES, "previous_date", "comparable", *changes, *setting]]
    for pupil in report["pupils"]:
        change = pupil["change"] or {"since": {"date": None}, "comparable": None, "measures": {}}
        rows.append(
            [
                pupil["name"],
                " ".join(pupil["forms"]),
                *(pupil["measures"][name] for name in MEASURES),
                change["since"]["date"],
                change["comparable"],
                *(change["measures"].get(name) for name in MEASURES),
                *setting.values(),
            ]
        )
    return rows


def card_rows(report: Report) -> Rows:
    cards = [card | {"letters": " ".join(card["letters"])} for card in report["cards"]]
    return [list(cards[0]), *(list(card.values()) for card in cards)]


def unsure_rows(marking: Marking) -> Rows:
    """With an empty column for the teacher; `settling.read_decisions` reads it back."""
    language = marking.marker.ui_language
    header = [
        message(language, f"report.column_{name}")
        for name in ("card", "word", "decision", "pupils", "reason")
    ]
    cases = open_cases(marking)
    return [
        header,
        *([case.card.id, case.verdict.word, "", case.pupils, case.verdict.reason] for case in cases),
    ]


def as_csv(rows: Rows, delimiter: str = ",") -> bytes:
    """With a byte order mark, without which Excel garbles diacritics."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(sheets: dict[str, Rows]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for index, column in enumerate(zip(*rows[:200], strict=True), 1):
            width = max(len(str(cell)) for cell in column) + 3
            sheet.column_dimensions[get_column_letter(index)].width = min(width, _WIDEST_COLUMN)
        for number, row in enumerate(rows):
            sheet.append(_cells(sheet, row, bold=number == 0))
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def keep_as_text(cell: Any, text: str) -> None:
    """openpyxl would store `=1+1` as a formula."""
    cell.value = _one_line(text)
    cell.data_type = "s"


def _cells(sheet: Any, row: Sequence[Any], *, bold: bool) -> list[Any]:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font

    cells = list(row)
    for index, value in enumerate(row):
        if isinstance(value, str):
            cells[index] = WriteOnlyCell(sheet)
            keep_as_text(cells[index], value)
            if bold:
                cells[index].font = Font(bold=True)
    return cells


def _one_line(text: str) -> str:
    text = text[:_LONGEST_CELL]
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)


def _inert(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return escaped(_AFTER_A_SEPARATOR.sub(r"\1'", _one_line(cell).strip()))

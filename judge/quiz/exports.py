"""Every file that marking gives a teacher. Whatever a pupil wrote stays text in each."""

import io
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from cards.exports import plain_text, write_csv
from judge.errors import BadInputError
from judge.messages import Message, message
from judge.quiz.answers import Answer
from judge.quiz.marking import Marking
from judge.quiz.measures import MEASURES
from judge.quiz.page import report_page
from judge.quiz.report import Report, answer_record
from judge.quiz.settling import open_cases

Rows = list[list[Any]]
ANSWERS = "answers.csv"
UNSURE = "unsure.csv"
PAGE = "report.html"
WITH_NAMES = (ANSWERS, PAGE, "report.csv", "report.json", "report.xlsx")
NAMES = (*WITH_NAMES, "cards.csv", UNSURE)
_WIDEST_COLUMN = 50


def check_folder(folder: Path, sources: Sequence[Path]) -> None:
    """Raises if writing the reports there would overwrite the teacher's own answers."""
    targets = [folder / name for name in NAMES if (folder / name).exists()]
    overlap = any(source.exists() and target.samefile(source) for source in sources for target in targets)
    try:
        with (folder / ANSWERS).open("rb") as file:
            foreign = b"verdict" not in file.read(300)
    except OSError:
        foreign = False
    if overlap or foreign:
        raise BadInputError(Message("quiz.error_overwrite", folder=folder))


def report_files(marking: Marking, report: Report) -> dict[str, bytes]:
    return {name: report_file(name, marking, report) for name in NAMES}


def report_file(name: str, marking: Marking, report: Report) -> bytes:
    language = marking.marker.ui_language
    if name == PAGE:
        return report_page(report, marking.marker.deck).encode()
    if name == "report.json":
        return (json.dumps(report, ensure_ascii=False, indent=1) + "\n").encode()
    if name == UNSURE:
        # This one is edited by hand, so it must open in columns in the teacher's own Excel.
        return write_csv(unsure_rows(marking), message(language, "report.csv_separator"))
    rows: dict[str, Callable[[], Rows]] = {
        "report.csv": lambda: pupil_rows(report),
        ANSWERS: lambda: answer_rows(marking),
        "cards.csv": lambda: card_rows(report),
    }
    if name in rows:
        return write_csv(rows[name]())
    titles = [message(language, f"report.sheet_{kind}") for kind in ("pupils", "answers", "cards")]
    return as_xlsx({title: make() for title, make in zip(titles, rows.values(), strict=True)})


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
    cell.value = plain_text(text)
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

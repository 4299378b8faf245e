"""Every file that marking gives a teacher. Whatever a pupil wrote stays text in each."""

import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from cards.exports import plain_text, write_csv
from judge.errors import BadInputError
from judge.messages import DEFAULT_LANGUAGE, Message, message, messages_of
from judge.quiz.marking import Marking
from judge.quiz.reports.measures import ADDED_MEASURES, MEASURES
from judge.quiz.reports.page import report_page
from judge.quiz.reports.report import Report, answer_record
from judge.quiz.settling import open_cases
from judge.quiz.sheets.answers import Answer
from judge.quiz.wording import grade_cells

Rows = list[list[Any]]
ANSWERS = "answers.csv"
UNSURE = "unsure.csv"
PAGE = "report.html"
WITH_NAMES = (ANSWERS, PAGE, "report.csv", "report.json", "report.xlsx", "grades.csv")
NAMES = (*WITH_NAMES, "cards.csv", UNSURE)
_GRADE = ("points", "out_of", "percent", "grade")
# Columns whose cells are codes, with the prefix of the messages that word them.
_CODED = {
    "verdict": "verdict_",
    "outcome": "short_",
    "kind": "short_",
    "source": "source_",
    "strictness": "strictness_",
}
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
    """Three of the CSV files are for programs, and the same in any language; the rest is for the teacher."""
    language = marking.marker.ui_language
    match name:
        case "report.html":
            return report_page(report, marking.marker).encode()
        case "report.json":
            return (json.dumps(report, ensure_ascii=False, indent=1) + "\n").encode()
        case "report.csv":
            return write_csv(pupil_rows(report))
        case "answers.csv":
            return write_csv(answer_rows(marking))
        case "cards.csv":
            return write_csv(card_rows(report))
        case "grades.csv":
            return teachers_csv(grade_rows(report), language)
        case "unsure.csv":
            return teachers_csv(unsure_rows(marking), language)
    sheets = {"pupils": pupil_rows(report), "answers": answer_rows(marking), "cards": card_rows(report)}
    return as_xlsx(
        {message(language, f"report.sheet_{kind}"): _worded(rows, language) for kind, rows in sheets.items()}
    )


def teachers_csv(rows: Rows, language: str) -> bytes:
    """It opens in columns in the teacher's own Excel."""
    return write_csv(rows, message(language, "report.csv_separator"))


def typed_rows(answers: Iterable[Answer]) -> Rows:
    """Unmarked answers, in the columns that `read_answers` takes."""
    header = ["pupil", "card", "letter", "word", "form"]
    return [header, *([getattr(answer, column) for column in header] for answer in answers)]


def answer_rows(marking: Marking) -> Rows:
    records = [answer_record(each, marking.marker.ui_language) for each in marking.marks]
    return [list(records[0]), *(list(record.values()) for record in records)]


def pupil_rows(report: Report) -> Rows:
    """Each row also says how it was marked, so that rows of several reports can be pooled."""
    setting = {name: report["conditions"][name] for name in ("judge", "deck", "deck_version", "strictness")}
    setting |= {"date": report["quiz"]["date"], "report_version": report["version"]}
    changes = [f"change_{name}" for name in MEASURES]
    rows: Rows = [
        [
            "pupil",
            "form",
            *MEASURES,
            "previous_date",
            "comparable",
            *changes,
            *setting,
            *ADDED_MEASURES,
            *_GRADE,
        ]
    ]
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
                *(pupil["measures"][name] for name in ADDED_MEASURES),
                *(pupil["grade"][name] for name in _GRADE),
            ]
        )
    return rows


def grade_rows(report: Report) -> Rows:
    language = report["conditions"]["ui_language"]
    rows: Rows = [[message(language, f"report.column_{name}") for name in ("pupil", *_GRADE)]]
    rows += [[pupil["name"], *grade_cells(pupil["grade"], language)] for pupil in report["pupils"]]
    return rows + [[name, "", "", "", message(language, "report.absent")] for name in report["absent"]]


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
    finder = marking.marker.finder
    rows = [
        [
            finder.label(case.card, language),
            case.verdict.word,
            "",
            case.pupils,
            case.verdict.explained(language),
        ]
        for case in open_cases(marking)
    ]
    return [header, *rows]


def _worded(rows: Rows, language: str) -> Rows:
    """A table for programs, with its headings, codes and cards in the teacher's language."""
    if language == DEFAULT_LANGUAGE:
        return rows
    words = messages_of(language, "report")
    header, *body = rows

    def heading(name: str) -> str:
        if name.startswith("change_"):
            return f"{words['column_change']}: {heading(name.removeprefix('change_'))}"
        return str(words.get(f"column_{name}") or words[name])

    def cell(name: str, row: dict[str, Any]) -> Any:
        if name == "card":
            return row.get("title") or row[name]
        return words.get(f"{_CODED[name]}{row[name]}", row[name]) if name in _CODED else row[name]

    columns = [name for name in header if name != "title"]
    records = (dict(zip(header, row, strict=True)) for row in body)
    return [list(map(heading, columns)), *([cell(name, record) for name in columns] for record in records)]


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
        for place, row in enumerate(rows):
            sheet.append(_cells(sheet, row, bold=place == 0))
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

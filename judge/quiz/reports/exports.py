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
from judge.quiz.reports.polite import HIDDEN, polite_marking
from judge.quiz.reports.report import Report, answer_record
from judge.quiz.settling import open_cases
from judge.quiz.sheets.answers import Answer
from judge.quiz.wording import GRADE_COLUMNS, Rows, grade_cells, headings

# A table's row, by the names of its columns.
Record = dict[str, Any]
ANSWERS = "answers.csv"
UNSURE = "unsure.csv"
PAGE = "report.html"
WITH_NAMES = (ANSWERS, PAGE, "report.csv", "report.json", "report.xlsx", "grades.csv")
NAMES = (*WITH_NAMES, "cards.csv", UNSURE)
# Columns whose cells are codes, with the prefix of the messages that word them.
_CODED = {
    "verdict": "verdict_",
    "outcome": "short_",
    "kind": "short_",
    "source": "source_",
    "strictness": "strictness_",
    "change": "direction_",
    "score_unit": "unit_",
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
            return write_csv(_rows(_pupils(report)))
        case "answers.csv":
            return write_csv(_rows(_answers(marking)))
        case "cards.csv":
            return write_csv(_rows(_cards(report)))
        case "grades.csv":
            return teachers_csv(grade_rows(report), language)
        case "unsure.csv":
            return teachers_csv(unsure_rows(marking), language)
    sheets = {"pupils": _pupils(report), "answers": _answers(marking), "cards": _cards(report)}
    return as_xlsx(
        {message(language, f"report.sheet_{kind}"): _worded(own, language) for kind, own in sheets.items()}
    )


def teachers_csv(rows: Rows, language: str) -> bytes:
    """It opens in columns in the teacher's own Excel."""
    return write_csv(rows, message(language, "report.csv_separator"))


def typed_rows(answers: Iterable[Answer]) -> Rows:
    """Unmarked answers, in the columns that `read_answers` takes."""
    header = ["pupil", "card", "letter", "word", "form"]
    return [header, *([getattr(answer, column) for column in header] for answer in answers)]


def _rows(records: Sequence[Record]) -> Rows:
    return [list(records[0]), *(list(record.values()) for record in records)]


def _answers(marking: Marking) -> list[Record]:
    return [answer_record(each, marking.marker) for each in polite_marking(marking).marks]


def _cards(report: Report) -> list[Record]:
    return [card | {"letters": " ".join(card["letters"])} for card in report["cards"]]


def _pupils(report: Report) -> list[Record]:
    """Each row also says how it was marked, so that rows of several reports can be pooled."""
    records = []
    for pupil in report["pupils"]:
        change = pupil["change"] or {"since": {"date": None}, "comparable": None, "measures": {}}
        level = pupil["level"] or {}
        record = {
            "pupil": pupil["name"],
            "form": " ".join(pupil["forms"]),
            **{name: pupil["measures"][name] for name in MEASURES},
            "previous_date": change["since"]["date"],
            "comparable": change["comparable"],
            **{f"change_{name}": change["measures"].get(name) for name in MEASURES},
            **{name: report["conditions"][name] for name in ("judge", "deck", "deck_version", "strictness")},
            "date": report["quiz"]["date"],
            "report_version": report["version"],
            **{name: pupil["measures"][name] for name in ADDED_MEASURES},
            **{name: pupil["grade"][name] for name in GRADE_COLUMNS},
            "change": change.get("direction"),
            "change_score": change.get("amount"),
            "score": level.get("value"),
            "score_low": level.get("low"),
            "score_high": level.get("high"),
            "score_unit": level.get("unit"),
            "reliability": report["class"]["reliability"],
            "practice": report["practice"],
            "class": report["quiz"]["class"],
        }
        records.append(record)
    return records


def grade_rows(report: Report) -> Rows:
    language = report["conditions"]["ui_language"]
    rows = [headings(language, "pupil", *GRADE_COLUMNS)]
    for pupil in report["pupils"]:
        rows.append([pupil["name"], *grade_cells(pupil["grade"], language, practice=report["practice"])])
    return rows + [[name, "", "", "", message(language, "report.absent")] for name in report["absent"]]


def unsure_rows(marking: Marking) -> Rows:
    """With an empty column for the teacher; `settling.read_decisions` reads it back."""
    language = marking.marker.ui_language
    finder = marking.marker.finder
    rows = [headings(language, "card", "word", "decision", "pupils", "reason")]
    for case in open_cases(polite_marking(marking)):
        if case.verdict.word != HIDDEN:
            reason = case.verdict.explained(marking.marker.language, language)
            rows.append([finder.label(case.card, language), case.verdict.word, "", case.pupils, reason])
    return rows


def _worded(records: Sequence[Record], language: str) -> Rows:
    """A table for programs, with its headings, codes and cards in the teacher's language."""
    if language == DEFAULT_LANGUAGE:
        return _rows(records)
    words = messages_of(language, "report")

    def heading(name: str) -> str:
        if name.startswith("change_"):
            return f"{words['column_change']}: {heading(name.removeprefix('change_'))}"
        return str(words.get(f"column_{name}") or words[name])

    def cell(name: str, row: Record) -> Any:
        if name == "card":
            return row.get("title") or row[name]
        return words.get(f"{_CODED[name]}{row[name]}", row[name]) if name in _CODED else row[name]

    columns = [name for name in records[0] if name != "title"]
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

"""Every file that marking gives a teacher, by name."""

import json
from collections.abc import Callable

from judge.messages import message
from judge.quiz import tables
from judge.quiz.marking import Marking
from judge.quiz.page import report_page
from judge.quiz.report import Report

ANSWERS, UNSURE, PAGE = "answers.csv", "unsure.csv", "report.html"
WITH_NAMES = (ANSWERS, PAGE, "report.csv", "report.json", "report.xlsx")
NAMES = (*WITH_NAMES, "cards.csv", UNSURE)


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
        return tables.as_csv(tables.unsure_rows(marking), message(language, "report.csv_separator"))
    rows: dict[str, Callable[[], tables.Rows]] = {
        "report.csv": lambda: tables.pupil_rows(report),
        ANSWERS: lambda: tables.answer_rows(marking),
        "cards.csv": lambda: tables.card_rows(report),
    }
    if name in rows:
        return tables.as_csv(rows[name]())
    titles = [message(language, f"report.sheet_{kind}") for kind in ("pupils", "answers", "cards")]
    return tables.as_xlsx({title: make() for title, make in zip(titles, rows.values(), strict=True)})

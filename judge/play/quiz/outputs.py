"""Every file that marking gives a teacher, by name."""

import json

from judge.language import message
from judge.play.quiz import tables
from judge.play.quiz.marking import Marking
from judge.play.quiz.page import report_page
from judge.play.quiz.report import Report

ANSWERS, UNSURE, PAGE = "answers.csv", "unsure.csv", "report.html"
WITH_NAMES = (ANSWERS, PAGE, "report.csv", "report.json", "report.xlsx")
NAMES = (*WITH_NAMES, "cards.csv", UNSURE)


def report_files(marking: Marking, report: Report) -> dict[str, bytes]:
    language = marking.marker.ui_language
    answers, pupils, cards = tables.answer_rows(marking), tables.pupil_rows(report), tables.card_rows(report)
    sheets = {"sheet_pupils": pupils, "sheet_answers": answers, "sheet_cards": cards}
    return {
        ANSWERS: tables.as_csv(answers),
        PAGE: report_page(report, marking.marker.deck).encode(),
        "report.csv": tables.as_csv(pupils),
        "report.json": (json.dumps(report, ensure_ascii=False, indent=1) + "\n").encode(),
        "report.xlsx": tables.as_xlsx(
            {message(language, f"report.{key}"): rows for key, rows in sheets.items()}
        ),
        "cards.csv": tables.as_csv(cards),
        # This one is edited by hand, so it must open in columns in the teacher's own Excel.
        UNSURE: tables.as_csv(tables.unsure_rows(marking), message(language, "report.csv_separator")),
    }

"""The spreadsheet into which a teacher types the answers from paper."""

import io
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

from judge.errors import BadInputError
from judge.messages import Message
from judge.quiz.forms import Form
from judge.quiz.pictures import StandIn
from judge.quiz.placing import CardFinder
from judge.quiz.reports.exports import keep_as_text
from judge.quiz.wording import headings

UNNAMED_PUPILS = 30
MAX_PUPILS = 200
_WIDTHS = {"pupil": 26, "task": 7, "card": 22, "letter": 9, "word": 28, "form": 12}
_TO_FILL = PatternFill("solid", fgColor="FFF8DC")
_TEXT_FORMAT = "@"


def answer_sheet(form: Form, ui_language: str, pupils: Sequence[str] = ()) -> bytes:
    """A block of rows for each pupil, a row for each line of the sheet. A name is typed once."""
    if len(pupils) > MAX_PUPILS:
        raise BadInputError(Message("quiz.error_sheet_full", most=MAX_PUPILS))
    book = Workbook()
    sheet = book.active
    sheet.title = form.code
    sheet.append([form.kind.typing_help.text(ui_language)])
    sheet.merge_cells("A1:F1")
    sheet["A1"].alignment = Alignment(wrap_text=True, vertical="center")
    sheet.row_dimensions[1].height = 48
    sheet.append(headings(ui_language, *_WIDTHS))
    for cell, width in zip(sheet[2], _WIDTHS.values(), strict=True):
        cell.font = Font(bold=True, color="FFFFFF")
        cell.fill = PatternFill("solid", fgColor="23262D")
        sheet.column_dimensions[cell.column_letter].width = width
    sheet.freeze_panes = "A3"

    cards = {task.card: StandIn.of(task, form.deck) for task in form.tasks}
    finder = CardFinder(list(cards.values()))
    lines = [(number, task) for number, task in enumerate(form.tasks, 1) for _ in range(form.recipe.words)]
    between_tasks, between_pupils = (Border(top=Side(style)) for style in ("hair", "medium"))
    centred = Alignment(horizontal="center")
    for block, pupil in enumerate(pupils or [""] * UNNAMED_PUPILS):
        top = 3 + block * len(lines)
        for offset, (number, task) in enumerate(lines):
            name, place, card, letter, word, code = cells = [sheet.cell(top + offset, c) for c in range(1, 7)]
            place.value, letter.value, code.value = number, task.letter or None, form.code
            keep_as_text(card, finder.label(cards[task.card], ui_language))
            place.alignment = letter.alignment = centred
            # As text, so that Excel neither computes `=1+1` nor turns a word into a date.
            word.number_format, word.fill = _TEXT_FORMAT, _TO_FILL
            if offset % form.recipe.words == 0:
                for cell in cells[bool(offset) :]:
                    cell.border = between_tasks if offset else between_pupils
        name = sheet.cell(top, 1)
        if pupil:
            keep_as_text(name, pupil)
        name.number_format, name.fill, name.font = _TEXT_FORMAT, _TO_FILL, Font(bold=True)
        name.alignment = Alignment(vertical="top")
        if len(lines) > 1:
            sheet.merge_cells(start_row=top, end_row=top + len(lines) - 1, start_column=1, end_column=1)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()

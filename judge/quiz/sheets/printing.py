"""What a pupil gets on paper: a form's sheet to write on, and a slip with their code."""

import textwrap
from collections.abc import Sequence
from itertools import product

from cards import Card, Deck
from cards.pdf import FOOTER_HEIGHT, INK, MARGIN, QUIET, RULE, Sheet
from judge.errors import own_errors
from judge.messages import message
from judge.quiz.classes import SchoolClass
from judge.quiz.forms import Form, Task
from judge.quiz.wording import instructions

_GUTTER, _HEAD = 8, 36
_LINE, _TILE, _GAP = 8, 9, 4
_CAPTION = 6
_CLUE_SIZE = 14
_CLUE_LETTERS = 14
_SLIP_COLUMNS = 3
_SLIP_HEIGHT = 26
_GOLD = (255, 226, 140)


def quiz_pdf(form: Form, deck: Deck, ui_language: str) -> bytes:
    """Cards bear no titles, which would give answers away."""
    sheet = Sheet(f"{form.kind.title.text(ui_language)} {form.code}", form.credit(deck), ui_language)
    lines = form.recipe.words
    side = form.kind.picture_side
    columns = form.kind.sheet_columns
    has_captions = any(map(form.kind.caption, form.tasks))
    height = (side + _CAPTION if has_captions else max(side, _TILE + lines * _LINE)) + _GAP
    width = (sheet.epw - _GUTTER * (columns - 1)) / columns
    rows = int((sheet.h - MARGIN - _HEAD - FOOTER_HEIGHT + _GAP) // height)
    spots = list(product(range(rows), range(columns)))
    tasks = list(enumerate(zip(form.cards(deck), form.tasks, strict=True), 1))
    pages = [tasks[start : start + len(spots)] for start in range(0, len(tasks), len(spots))]
    with own_errors():
        for page, own in enumerate(pages, 1):
            sheet.add_page()
            _head(sheet, form, ui_language, (page, len(pages)))
            for (row, column), (number, (card, task)) in zip(spots, own, strict=False):
                box = (MARGIN + column * (width + _GUTTER), MARGIN + _HEAD + row * height, width, side)
                if has_captions:
                    _captioned_task(sheet, box, f"{number}. {form.kind.caption(task)}", card)
                else:
                    _task(sheet, box, number, card, task, lines)
    return sheet.content()


def codes_pdf(school_class: SchoolClass, ui_language: str) -> bytes:
    """Slips to cut apart."""
    sheet = Sheet(school_class.name, language=ui_language)
    width = sheet.epw / _SLIP_COLUMNS
    spots = list(product(range(int(sheet.eph // _SLIP_HEIGHT)), range(_SLIP_COLUMNS)))
    sheet.add_page()
    for index, pupil in enumerate(school_class.pupils):
        if index and index % len(spots) == 0:
            sheet.add_page()
        row, column = spots[index % len(spots)]
        x = MARGIN + column * width
        y = MARGIN + row * _SLIP_HEIGHT
        sheet.set_draw_color(*RULE)
        sheet.rect(x, y, width, _SLIP_HEIGHT)
        sheet.pen(11)
        sheet.label(x + 2, y + 2, width - 4, 6, pupil.name, "C")
        sheet.pen(20, bold=True)
        sheet.label(x + 2, y + 8, width - 4, 10, pupil.code, "C")
        sheet.pen(8, colour=QUIET)
        sheet.label(
            x + 2, y + 18, width - 4, 5, message(ui_language, "quiz.slip", name=school_class.name), "C"
        )
    return sheet.content()


def _head(sheet: Sheet, form: Form, language: str, page: tuple[int, int]) -> None:
    sheet.pen(21, bold=True)
    sheet.label(MARGIN - 1, MARGIN - 3, 110, 10, form.kind.title.text(language))
    code = message(language, "quiz.form_named", form=form.code)
    sheet.pen(11, colour=QUIET)
    paged = f"{code}  ·  {page[0]}/{page[1]}" if page[1] > 1 else code
    sheet.label(sheet.w - MARGIN - 79, MARGIN - 2, 80, 10, paged, "R")
    sheet.set_draw_color(*RULE)
    sheet.set_line_width(0.25)
    x = float(MARGIN)
    for key, width in (("name", 100), ("class", 37), ("date", 45)):
        text = message(language, f"quiz.blank_{key}")
        sheet.label(x - 1, MARGIN + 10, width, 7, text)
        end = min(x + width - 4 * (key != "date"), sheet.w - MARGIN)
        sheet.line(x + sheet.get_string_width(text) + 2, MARGIN + 15.5, end, MARGIN + 15.5)
        x += width
    sheet.pen(11)
    sheet.set_xy(MARGIN - 1, MARGIN + 20)
    sheet.multi_cell(sheet.epw + 2, 4.8, instructions(form, language), align="L")


def _captioned_task(sheet: Sheet, box: Sequence[float], caption: str, card: Card) -> None:
    """The answer is marked in the picture, so there is no line."""
    x, y, width, side = box
    sheet.pen(12, bold=True)
    # A long word is set smaller, since one that is cut short cannot be answered.
    sheet.pen(min(12, 12 * width / sheet.get_string_width(caption)), bold=True)
    sheet.label(x - 1, y, width + 2, _CAPTION, caption)
    sheet.card(card, x, y + _CAPTION, side, side)
    sheet.set_draw_color(*QUIET)
    sheet.rect(x, y + _CAPTION, side, side)


def _clue(sheet: Sheet, x: float, y: float, side: float, text: str) -> None:
    """In the middle of the picture's place, set smaller until it fits."""
    lines = textwrap.wrap(sheet.printable(text), _CLUE_LETTERS, break_long_words=False)
    sheet.pen(_CLUE_SIZE, bold=True)
    widest = max(map(sheet.get_string_width, lines), default=0)
    scale = min(1, (side - _GAP) / max(widest, len(lines) * _CAPTION, 1))
    sheet.pen(_CLUE_SIZE * scale, bold=True)
    leading = _CAPTION * scale
    for place, line in enumerate(lines):
        sheet.label(x, y + side / 2 + (place - len(lines) / 2) * leading, side, leading, line, "C")


def _task(sheet: Sheet, box: Sequence[float], number: int, card: Card, task: Task, lines: int) -> None:
    x, y, width, side = box
    if task.clue:
        _clue(sheet, x, y, side, task.clue)
    else:
        sheet.card(card, x, y, side, side)
    sheet.set_draw_color(*RULE)
    sheet.rect(x, y, side, side)
    left = x + side + 3
    for line in range(1, lines + 1):
        level = y + _TILE + (line + (lines == 1)) * _LINE
        sheet.line(left, level, x + width, level)
    sheet.pen(13, colour=QUIET)
    sheet.label(left - 1, y, 10, _TILE, f"{number}.")
    if not task.letter:
        return
    sheet.set_draw_color(*INK)
    sheet.set_fill_color(*_GOLD)
    sheet.rect(left + 8, y, _TILE + 3, _TILE, "DF", round_corners=True, corner_radius=1.5)
    sheet.pen(17, bold=True)
    sheet.label(left + 8, y + 0.3, _TILE + 3, _TILE, task.letter, "C")

"""`wordjudge quiz units`: finding one unit among many."""

import shutil
import sys
import textwrap
from typing import Annotated

import typer

from cli.options import Lang, UiLang
from cli.teaching.common import Printer, open_teacher
from judge.errors import NotFoundError
from judge.messages import Message

_FEWEST_LETTERS = 24
# Room for the level, and the gaps between columns.
_BESIDE_THE_TITLE = 11


def list_units(
    lang: Lang,
    text: Annotated[str, typer.Argument(help="Only those with this level, title or word, such as A1.")] = "",
    ui_lang: UiLang = None,
) -> None:
    """Show your own units, and the ready ones by level, for 'quiz new --unit'."""
    from judge.language import get_language
    from judge.language.text import fold, tidy

    printer = Printer(ui_lang or lang)
    language = get_language(lang).code
    with open_teacher() as teacher:
        units = teacher.units.all()
    rows = []
    for unit in units:
        answers = [answer for word in unit.words for listed in word.targets.values() for answer in listed]
        searched = fold(tidy(" ".join([unit.level, *unit.title.values(), *answers])))
        words = [word.targets[language][0] for word in unit.written().words if language in word.targets]
        if words and f" {fold(tidy(text))}" in f" {searched}":
            rows.append([unit.level, unit.title[printer.language], ", ".join(words)])
    if not rows:
        raise NotFoundError(Message("bank.no_unit_found", text=text))
    rows.sort(key=lambda row: (row[0], fold(row[1].casefold())))
    if sys.stdout.isatty() and not text:
        room = shutil.get_terminal_size().columns - max(len(row[1]) for row in rows) - _BESIDE_THE_TITLE
        for row in rows:
            row[2] = textwrap.shorten(row[2], max(room, _FEWEST_LETTERS), placeholder=" …")
    printer.table("units_header", rows)

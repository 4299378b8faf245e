"""`wordjudge quiz add-unit`."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from cli.options import Model, UiLang
from cli.output import print_note, print_table, printable, spoken
from cli.teaching.common import Printer, open_teacher
from judge.errors import own_errors
from judge.messages import Message, message

_FILE_NAME = re.compile(r"\.(txt|[ct]sv|xlsx?|ods|docx?|pdf)$", re.IGNORECASE)


def add_unit(
    title: Annotated[str, typer.Argument(metavar="NAME", help="The unit's name.")],
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="WORDS|FILE", help="Such as 'fridge, table - stôl'; a file of them; or - for the input."
        ),
    ],
    lang: Annotated[
        str | None, typer.Option(metavar="sk|en", help="The words' language, where they leave it open.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace your unit of that name.")] = False,
    ui_lang: UiLang = None,
    model: Model = None,
) -> None:
    """Make a unit of a list of words. A word that no picture shows is asked by its translation."""
    from judge.language import get_language
    from judge.quiz import symbols
    from judge.quiz.drafting import draft_unit
    from judge.quiz.kinds.naming import GAP

    language = Printer(ui_lang or spoken()).language
    text = "\n".join(map(_text_of, words))
    with open_teacher(model) as teacher:
        draft = draft_unit(text, lang, teacher.judge)
        unit = teacher.units.add(title, draft.words, replacing=replace)
    other = get_language(draft.language).translated_into
    rows = [message(language, "units.header").split("|")]
    for word in unit.written().words:
        clue = word.clue(draft.language) if draft.language in word.targets else ""
        in_words = "gaps" if GAP in clue else "translation" if clue else "nothing"
        way = "picture" if word.has_picture else in_words
        sides = (" / ".join(word.targets.get(code, ())) for code in (draft.language, other))
        rows.append([*sides, message(language, f"units.by_{way}")])
    print_table(rows)
    for note in (*draft.notes, *unit.notes(draft.language)):
        print_note(note)
    if not symbols.installed() and not all(word.has_picture for word in unit.words):
        print_note(Message("units.more_pictures"))
    name = unit.title[language]
    print(
        printable(
            message(language, "units.saved", title=name, name=shlex.quote(name), language=draft.language)
        )
    )


def _text_of(argument: str) -> str:
    """What looks like a file's name and cannot be read is an error, and no word."""
    from cards.files import decode_text
    from judge.quiz.sheets.vocabulary import MAX_TEXT, text_in

    if argument == "-":
        with own_errors("bad_unit"):
            return decode_text(sys.stdin.buffer.read(4 * MAX_TEXT + 4), "-")
    path = os.path.expanduser(argument)  # noqa: PTH111 (Path's own raises on `~nobody`)
    is_file = os.path.isfile(path)  # noqa: PTH113 (False for a name that is too long)
    return text_in(Path(path)) if is_file or _FILE_NAME.search(path) else argument

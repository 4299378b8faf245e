"""`wordjudge symbols`: installing the Mulberry symbols."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import UiLang
from cli.output import print_note, worded
from judge.messages import Message

Archive = Annotated[Path | None, typer.Argument(help="Their ZIP archive, in place of a download.")]


def add_symbols(file: Archive = None, ui_lang: UiLang = None) -> None:
    """Download the Mulberry symbols, once: pictures of furniture, clothes, actions and more, for units."""
    from judge.quiz import symbols

    if not (file or symbols.installed()):
        print_note(Message("bank.symbols_downloading"))
    count = symbols.install(file, file.name) if file else symbols.download()
    print(worded(Message("bank.symbols_ready", count=count)))
    print(symbols.CREDIT)

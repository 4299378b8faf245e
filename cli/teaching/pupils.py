"""`wordjudge pupils`."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import UiLang
from cli.output import printable
from cli.teaching.common import ClassName, Printer, open_gradebook
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message

app = typer.Typer(no_args_is_help=True, help="See which pupils have stored results, or delete one.")


@app.command("list")
def list_pupils(class_name: ClassName = None, ui_lang: UiLang = None) -> None:
    """Show every pupil of whom something is stored."""
    printer = Printer(ui_lang or "en")
    with open_gradebook(class_name) as gradebook:
        pupils = [
            each
            for each in gradebook.pupils()
            if class_name is None or each.class_name == gradebook.class_name
        ]
    rows = []
    for pupil in pupils:
        last = [(each.sitting.date, each.measures["valid"]) for each in pupil.results[-1:]] or [("-", "-")]
        rows.append((pupil.name, pupil.class_name.upper() or "-", len(pupil.results), pupil.papers, *last[0]))
    if rows:
        printer.table("pupils_header", rows)
    else:
        printer.note("no_pupils")


@app.command()
def delete(
    pupil: Annotated[str, typer.Argument(help="The name, as listed.")],
    class_name: ClassName = None,
    all_classes: Annotated[bool, typer.Option("--all-classes", help="Everybody of this name.")] = False,
    ui_lang: UiLang = None,
) -> None:
    """Delete a pupil's answers and results for good, and list the files that may still name them."""
    from judge.quiz.pupils import pupil_key

    printer = Printer(ui_lang or "en")
    if class_name is not None and all_classes:
        raise BadInputError(Message("quiz.error_class_or_all"))
    with open_gradebook(class_name) as gradebook:
        classes = [each.class_name for each in gradebook.pupils() if pupil_key(each.name) == pupil_key(pupil)]
        if class_name is None and len(classes) > 1 and not all_classes:
            listed = ", ".join(name.upper() or "-" for name in classes)
            raise BadInputError(printer.text("pupil_in_classes", pupil=pupil, classes=listed))
        # Even with nothing to delete this wipes the file, which an earlier try may have failed to do.
        erased = gradebook.delete_pupil(pupil, every_class=class_name is None)
        is_sqlite = gradebook.database.is_sqlite
    if not erased.results and not erased.papers:
        raise NotFoundError(printer.text("unknown_pupil", pupil=pupil))
    printer.say("deleted", pupil=pupil, results=erased.results, papers=erased.papers)
    printer.say("wiped" if erased.wiped else "not_wiped_sqlite" if is_sqlite else "not_wiped_server")
    if files := [file for file in erased.files if Path(file).exists()]:
        printer.say("files_left")
        for file in files:
            print(printable(f"  {file}"))
    printer.say("out_of_reach")

"""`wordjudge pupils`."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import UiLang
from cli.output import print_table, printable, spoken
from cli.teaching.common import ClassName, Printer, at_a_terminal, names_in, open_teacher, write_file
from cli.teaching.growth import classes_named, growth
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message, message

if TYPE_CHECKING:
    from judge.quiz.classes import Pupil, SchoolClass
    from judge.quiz.teacher import Teacher
    from judge.quiz.view import PupilPage, PupilSummary
    from judge.quiz.wording import Rows

app = typer.Typer(no_args_is_help=True, help="Keep a class's list, see how pupils do, or delete one.")

PupilName = Annotated[str, typer.Argument(help="The name as listed, with a namesake's tag; or the code.")]
Export = Annotated[Path | None, typer.Option("--out", metavar="FILE", help="Also write it as CSV.")]
_SIGNS = {"known": "+", "misspelt": "~", "unsure": "?", "missed": "x", None: "."}


@app.command("list")
def list_pupils(class_name: ClassName = None, ui_lang: UiLang = None) -> None:
    """Show every pupil of whom something is stored."""
    printer = Printer(ui_lang or spoken())
    rows = []
    with open_teacher() as teacher:
        last_in = cache(lambda key: teacher.register.gradebook(key).last_results())
        for entry in _entries(teacher, class_name):
            result = last_in(entry.class_name).get(entry.id)
            last = (result.sitting.date, result.measures["valid"]) if result else ("-", "-")
            rows.append((entry.name, entry.class_name.upper() or "-", entry.results, entry.papers, *last))
    if rows:
        printer.table("pupils_header", rows)
    else:
        printer.note("no_pupils")


@app.command()
def add(
    pupils: Annotated[str, typer.Argument(metavar="A,B|FILE", help="Names, or a table of them.")],
    class_name: Annotated[str, typer.Option("--class", metavar="NAME", help="The class, such as 4.B.")],
    ui_lang: UiLang = None,
) -> None:
    """Put pupils on a class's list, and show the codes with which they join quizzes in a browser."""
    printer = Printer(ui_lang or spoken())
    with open_teacher() as teacher:
        listed = teacher.register.add_pupils(class_name, names_in(pupils))
    printer.table("codes_header", [(pupil.name, pupil.code) for pupil in listed.pupils])


@app.command()
def show(pupil: PupilName, class_name: ClassName = None, out: Export = None, ui_lang: UiLang = None) -> None:
    """Show every result of a pupil, a plot over time, and the words known and missed."""
    from judge.quiz.reports import progress
    from judge.quiz.reports.exports import teachers_csv

    printer = Printer(ui_lang or spoken())
    with open_teacher() as teacher:
        _, found = find_pupil(teacher, pupil, class_name)
        page = progress.pupil_page(teacher.register, found.id, printer.language)
    print(printable(f"{page.name}  {page.class_name}"), end="\n\n")
    if page.results:
        # The last column, a level in words, stands beside its plot.
        _print_rows([row[:-1] for row in progress.result_rows(page, printer.language)])
        _plot(page, printer)
    else:
        printer.say("no_results")
    for state in ("known", "misspelt", "unsure", "missed"):
        if words := [each.word for each in page.words if each.state == state]:
            print()
            printer.say(f"words_{state}", count=len(words), words=", ".join(words))
    if out:
        write_file(out, teachers_csv(progress.page_rows(page, printer.language), printer.language))
        printer.say("wrote", file=out)


app.command()(growth)


@app.command()
def parents(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The page to write, such as parents.html.")],
    pupil: Annotated[
        str | None, typer.Argument(help="The name, as listed; by default the whole class.")
    ] = None,
    class_name: ClassName = None,
    ui_lang: UiLang = None,
) -> None:
    """Write a page to print for a parent: level, growth, words known and words to learn."""
    from judge.quiz.reports import progress
    from judge.quiz.reports.parents import parents_pages

    printer = Printer(ui_lang or spoken())
    with open_teacher() as teacher:
        if pupil:
            _, found = find_pupil(teacher, pupil, class_name)
            pages = [progress.pupil_page(teacher.register, found.id, printer.language)]
        elif class_name:
            (school_class,) = classes_named(teacher.register, [class_name])
            pages = progress.pupil_pages(teacher.register, school_class, printer.language)
        else:
            raise BadInputError(Message("marks.parents_usage"))
    file = out if out.suffix.lower() in (".html", ".htm") else out.with_name(f"{out.name}.html")
    write_file(file, parents_pages(pages, printer.language))
    printer.say("wrote", file=file)


@app.command()
def words(class_name: ClassName = None, out: Export = None, ui_lang: UiLang = None) -> None:
    """Show who in a class knows which word."""
    from judge.quiz.reports import progress
    from judge.quiz.reports.exports import teachers_csv

    printer = Printer(ui_lang or spoken())
    with open_teacher() as teacher:
        grid = progress.class_words(teacher.gradebook(class_name), printer.language)
    if not grid.words:
        raise NotFoundError(Message("quiz.error_no_results"))
    _print_rows([["", *grid.words], *([row.name, *map(_SIGNS.get, row.states)] for row in grid.pupils)])
    printer.say("grid_legend")
    if out:
        write_file(out, teachers_csv(progress.grid_rows(grid, printer.language), printer.language))
        printer.say("wrote", file=out)


@app.command()
def rename(
    pupil: PupilName,
    new_name: Annotated[str, typer.Argument(help="The new name.")],
    class_name: ClassName = None,
    ui_lang: UiLang = None,
) -> None:
    """Give a pupil another name. Their results and their code stay theirs."""
    printer = Printer(ui_lang or spoken())
    with open_teacher() as teacher:
        _, found = find_pupil(teacher, pupil, class_name)
        renamed = teacher.register.rename_pupil(found.id, new_name)
    printer.say("renamed", old=found.name, new=renamed.name)


@app.command()
def merge(
    pupil: PupilName,
    into: Annotated[str, typer.Argument(help="The name that stays.")],
    class_name: ClassName = None,
    ui_lang: UiLang = None,
) -> None:
    """Join the results of one child who is listed twice, or say whose waiting work it is."""
    printer = Printer(ui_lang or spoken())
    with open_teacher() as teacher:
        school_class, found = find_pupil(teacher, pupil, class_name)
        if not school_class.without([found.id]).called(into):
            raise NotFoundError(Message("quiz.unknown_pupil", pupil=into))
        kept = teacher.register.rename_pupil(found.id, into, merge=True)
    printer.say("merged", old=found.name, new=kept.name)


@app.command()
def delete(
    pupil: PupilName,
    class_name: ClassName = None,
    all_classes: Annotated[bool, typer.Option("--all-classes", help="Everybody of this name.")] = False,
    doubtful: Annotated[
        bool, typer.Option("--doubtful", help="Also the waiting work that may be theirs, without asking.")
    ] = False,
    ui_lang: UiLang = None,
) -> None:
    """Delete a pupil's answers and results for good, and list the files that may still name them."""
    printer = Printer(ui_lang or spoken())
    if class_name is not None and all_classes:
        raise BadInputError(Message("quiz.error_class_or_all"))
    with open_teacher() as teacher:
        found = _called(teacher, pupil, class_name)
        if len({each.id for each, _ in found}) > 1 and not all_classes:
            listed = ", ".join(each.name or "-" for each, _ in found)
            raise BadInputError(Message("quiz.pupil_in_classes", pupil=pupil, classes=listed))
        ids = [each.id for _, each in found]
        offered = {each.id: each for pupil_id in ids for each in teacher.register.doubtful(pupil_id)}
        ids += [
            key
            for key, each in offered.items()
            if key not in ids and (each.waiting if doubtful else _agrees(each, printer))
        ]
        erased = teacher.register.delete_pupils(ids)
        is_sqlite = teacher.database.is_sqlite
    if not found:
        raise NotFoundError(Message("quiz.unknown_pupil", pupil=pupil))
    printer.say("deleted", pupil=pupil, results=erased.results, papers=erased.papers)
    printer.say("wiped" if erased.wiped else "not_wiped_sqlite" if is_sqlite else "not_wiped_server")
    if erased.doubtful:
        printer.say("doubtful_left")
        _print_rows([[each.name, each.class_name.upper() or "-"] for each in erased.doubtful])
    if files := [file for file in erased.files if Path(file).exists()]:
        printer.say("files_left")
        for file in files:
            print(printable(f"  {file}"))
    printer.say("out_of_reach")


def _entries(teacher: Teacher, class_name: str | None) -> list[PupilSummary]:
    key = teacher.gradebook(class_name).class_name
    return [each for each in teacher.register.entries() if class_name is None or each.class_name == key]


def _agrees(work: PupilSummary, printer: Printer) -> bool:
    from judge.quiz.settling import ruled_in

    question = printer.text("ask_doubtful", pupil=work.name, results=work.results, papers=work.papers)
    return at_a_terminal() and ruled_in(input(printable(question))) is True


def _called(teacher: Teacher, name: str, class_name: str | None) -> list[tuple[SchoolClass, Pupil]]:
    """The one pupil of this name or code in the class, or with no class named, in each that has one."""
    register = teacher.register
    found = []
    for each in register.classes() if class_name is None else [register.gradebook(class_name).school_class()]:
        pupils = each.called(name) or list(filter(None, [each.with_code(name)]))
        if len(pupils) > 1:
            listed = ", ".join(pupil.name for pupil in pupils)
            raise BadInputError(Message("quiz.error_which_namesake", pupils=listed))
        found += [(each, pupil) for pupil in pupils]
    return found


def find_pupil(teacher: Teacher, name: str, class_name: str | None) -> tuple[SchoolClass, Pupil]:
    """Without a class, in whichever one has the name."""
    found = _called(teacher, name, class_name)
    if len(found) > 1:
        listed = ", ".join(each.name or "-" for each, _ in found)
        raise BadInputError(Message("quiz.error_which_class", pupil=name, classes=listed))
    if not found:
        raise NotFoundError(Message("quiz.unknown_pupil", pupil=name))
    return found[0]


def _print_rows(rows: Rows) -> None:
    print_table([[str(cell) for cell in row] for row in rows])


def _plot(page: PupilPage, printer: Printer) -> None:
    from judge.quiz.reports.plot import text_plot, top_of
    from judge.quiz.wording import level_figures

    for series in page.series:
        levels = [(each.date, each.level) for each in series.results if each.level]
        most = top_of([level for _, level in levels])
        print()
        print(printable(f"{series.title}: {series.level}"))
        for date, level in levels:
            figures = "{value} ({low}–{high})".format(**level_figures(level, printer.language))
            print(printable(f"{date}  {text_plot(level, most)}  {figures}"))
        print(printable(series.growth))
    if page.to_learn:
        print()
        words = ", ".join(page.to_learn)
        print(printable(message(printer.language, "marks.to_learn", count=len(page.to_learn), words=words)))

"""`wordjudge pupils growth`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import UiLang
from cli.output import print_table, printable, spoken
from cli.teaching.common import Printer, open_teacher, write_file
from judge.errors import NotFoundError
from judge.messages import Message, message

if TYPE_CHECKING:
    from judge.quiz.classes import SchoolClass
    from judge.quiz.register import Register
    from judge.quiz.view import Growth


def growth(
    class_names: Annotated[
        list[str] | None,
        typer.Option("--class", metavar="NAME", help="Once for each class to compare; by default all."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write it as CSV.")] = None,
    ui_lang: UiLang = None,
) -> None:
    """Show a class over the year, or classes side by side, with intervals."""
    from judge.quiz.reports.exports import teachers_csv
    from judge.quiz.reports.overview import growth_rows, overview

    printer = Printer(ui_lang or spoken())
    with open_teacher() as teacher:
        classes = classes_named(teacher.register, class_names or ())
        found = overview(teacher.register, classes, printer.language)
    if not found.series:
        raise NotFoundError(Message("marks.nothing_shared" if found.unshared else "marks.no_scores"))
    print_growth(found, printer.language)
    if out:
        write_file(out, teachers_csv(growth_rows(found, printer.language), printer.language))
        printer.say("wrote", file=out)


def classes_named(register: Register, names: Sequence[str]) -> list[SchoolClass]:
    """With no names, every class."""
    from judge.quiz.classes import class_key

    by_key = {class_key(each.name): each for each in register.classes()}
    for name in names:
        if class_key(name) not in by_key:
            known = ", ".join(each.name for each in by_key.values() if each.name) or "–"
            raise NotFoundError(Message("marks.unknown_class", name=name, classes=known))
    return [by_key[class_key(name)] for name in names] or list(by_key.values())


def print_growth(found: Growth, language: str) -> None:
    from judge.quiz.reports.overview import change_text
    from judge.quiz.reports.plot import text_plot, top_of
    from judge.quiz.wording import figure, headings, level_figures

    for series in found.series:
        most = top_of([each.level for each in series.results])
        unit = series.results[0].level.unit
        axis = f"{message(language, f'report.unit_{unit}')} 0–{figure(round(most, 1), unit, language)}"
        rows = [[*headings(language, "date", "class", "pupils", "mean", "interval", "change"), axis]]
        for each in series.results:
            shown = level_figures(each.level, language)
            figures = (str(each.pupils), shown["value"], f"{shown['low']}–{shown['high']}")
            change = change_text(each.change, language)
            rows.append([each.date, each.class_name, *figures, change, text_plot(each.level, most)])
        print(printable(series.title))
        print_table(rows)
        print(*map(printable, series.findings), "", sep="\n")
    print(message(language, "marks.interval_about"))
    if found.unshared:
        print(message(language, "marks.unshared", count=found.unshared))

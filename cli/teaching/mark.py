"""`wordjudge mark`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.options import Model, UiLang
from cli.output import print_note, print_table, printable, progress
from cli.teaching.common import (
    ClassName,
    FormDeck,
    Printer,
    at_a_terminal,
    find_forms,
    make_folder,
    open_teacher,
    source_of,
    write_file,
)
from cli.teaching.growth import print_growth
from judge.errors import BadInputError, StoreError
from judge.messages import Message, message
from judge.protocol import Strictness

if TYPE_CHECKING:
    from judge.quiz.findings import Ruled
    from judge.quiz.marking import Marking
    from judge.quiz.reports.report import Report
    from judge.quiz.results import Results
    from judge.quiz.settling import Decision
    from judge.quiz.teacher import Teacher

_BAD_ROWS_SHOWN = 50
_last_word = partial(typer.Option, rich_help_panel="The teacher's last word")
_grades = partial(typer.Option, rich_help_panel="Grades")
_results = partial(typer.Option, rich_help_panel="Results")


def mark(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for answers.csv and the reports.")],
    answers: Annotated[
        list[Path] | None,
        typer.Argument(help="CSV or XLSX files with the columns pupil, card, word and perhaps letter."),
    ] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="sk|en", help="The language of the words; a form knows its own.")
    ] = None,
    deck: FormDeck = None,
    form: Annotated[
        str | None,
        typer.Option(help="A form's code or file. With no ANSWERS, mark the class's latest papers on it."),
    ] = None,
    class_name: ClassName = None,
    strictness: Annotated[
        Strictness | None,
        typer.Option(case_sensitive=False, help="How sure the judge must be; the form's, or normal."),
    ] = None,
    exact_spelling: Annotated[bool, typer.Option("--exact-spelling", help="Demand diacritics.")] = False,
    accept: Annotated[list[str] | None, _last_word(metavar="CARD:WORD", help="This word counts.")] = None,
    reject: Annotated[list[str] | None, _last_word(metavar="CARD:WORD", help="This word does not.")] = None,
    half: Annotated[
        list[str] | None, _last_word(metavar="CARD:WORD", help="It earns what a misspelt word does.")
    ] = None,
    undo: Annotated[
        list[str] | None, _last_word(metavar="CARD:WORD", help="Back to the judge's mark.")
    ] = None,
    decisions: Annotated[
        Path | None, _last_word(metavar="FILE", help="A table of card, word and decision, like unsure.csv.")
    ] = None,
    no_ask: Annotated[bool, _last_word("--no-ask", help="Do not ask about unsure words.")] = False,
    grades: Annotated[
        str, _grades(metavar="90,75,50,30", help="The lowest per cent of grades 1, 2, …; or A=90,B=70,C.")
    ] = "",
    misspelling_credit: Annotated[
        float | None, _grades(help="Points for the right word misspelt, 0 to 1; by default 0.5.")
    ] = None,
    out_of: Annotated[int | None, _grades(help="Points for 100%; by default the form's full marks.")] = None,
    name: Annotated[str | None, _results(help="A name for this quiz; the same name replaces it.")] = None,
    date: Annotated[
        datetime | None,
        _results(
            formats=["%Y-%m-%d", "%d.%m.%Y"], metavar="DATE", help="When it was taken; today by default."
        ),
    ] = None,
    no_save: Annotated[bool, _results("--no-save", help="Neither keep results nor compare them.")] = False,
    ui_lang: UiLang = None,
    model: Model = None,
) -> None:
    """Mark a class's answers, settle the unsure ones, and write the reports."""
    from cli.teaching.deciding import written_decisions
    from judge.quiz.reports import exports
    from judge.quiz.results import Terms

    terms = Terms(
        language=lang,
        ui_language=ui_lang,
        strictness=strictness,
        exact_spelling=exact_spelling,
        grading=_grading(grades, misspelling_credit, out_of),
        name=name or "",
        date=date.date() if date else None,
    )
    flags: dict[Ruled | None, Sequence[str]] = {
        True: accept or (),
        "half": half or (),
        False: reject or (),
        None: undo or (),
    }
    files = list(dict.fromkeys(path.expanduser().resolve() for path in answers or ()))
    exports.check_folder(out, files)
    with _teacher(model, out) as teacher:
        forms = find_forms(teacher.gradebook(class_name), form) if form else []
        classes = teacher.classes_in(files, class_name)
        folders = _folders(out, [gradebook.title for gradebook, _ in classes])
        # Whatever is wrong with one class's answers stops the command before another's are kept.
        ready = []
        for (gradebook, own), folder in zip(classes, folders, strict=True):
            exports.check_folder(folder, files)
            named = replace(terms, files=[str(folder.resolve() / each) for each in exports.WITH_NAMES])
            results = teacher.mark(gradebook, forms, files, named, source_of(deck), own)
            decided = written_decisions(results.marker, folder / exports.UNSURE, decisions, flags)
            ready.append((gradebook.title, results, decided, folder))
        for title, results, decided, folder in ready:
            if len(ready) > 1:
                print(printable(title or message(results.marker.ui_language, "marks.no_class")))
            _mark_class(results, decided, folder, ask=at_a_terminal() and not no_ask, save=not no_save)
            if len(ready) > 1:
                print()
        if len(ready) > 1 and not no_save:
            _side_by_side(teacher, [title for title, *_ in ready], results.marker.ui_language)


def _mark_class(results: Results, decided: Sequence[Decision], out: Path, *, ask: bool, save: bool) -> None:
    from cli.teaching.deciding import ask_teacher
    from judge.quiz.gradebook import Comparison
    from judge.quiz.reports import exports

    printer = Printer(results.marker.ui_language)
    unkept: list[StoreError] = []
    make_folder(out)

    def settle(made: Sequence[Decision]) -> None:
        with _noting(unkept):
            results.decide(made)

    def marked() -> Marking:
        with progress(printer.text("marking")) as advance:
            return results.mark(advance)

    settle(decided)
    marking = marked()
    _list_problems(marking, printer)
    count = len(decided)
    if ask:
        marking, asked = ask_teacher(marking, settle, marked)
        count += asked
    if count and not unkept:
        printer.say("decisions_kept", count=count)

    comparison = results.compare(marking) if save else Comparison(results.of_pupils(marking))
    report = results.report(marking, comparison)
    if save:
        with _noting(unkept):
            results.record(comparison)
    if unkept:
        print_note(Message("quiz.not_kept", cause=unkept[0].message))
    for file, content in exports.report_files(marking, report).items():
        write_file(out / file, content)
    _sum_up(report, out, printer)


def _folders(out: Path, classes: Sequence[str]) -> list[Path]:
    """Of several classes, each has a folder of its own."""
    if len(classes) == 1:
        return [out]
    names: list[str] = []
    for title in classes:
        name = re.sub(r"[^\w.-]+", "_", title).strip(".") or "_"
        is_taken = name.casefold() in map(str.casefold, names)
        names.append(f"{name}_{len(names) + 1}" if is_taken else name)
    return [out / name for name in names]


def _side_by_side(teacher: Teacher, titles: Sequence[str], language: str) -> None:
    from judge.quiz.reports.overview import overview

    classes = [teacher.register.gradebook(title).school_class() for title in titles]
    found = overview(teacher.register, classes, language)
    if found.series:
        print_growth(replace(found, series=found.series[:1], unshared=0), language)


@contextmanager
def _teacher(model: str | None, out: Path) -> Iterator[Teacher]:
    """Where the data folder can hold no database, an empty one beside the report serves for this run."""
    from judge.store.location import database_url

    with ExitStack() as stack:
        try:
            teacher = stack.enter_context(open_teacher(model))
        except StoreError as error:
            if database_url() or error.code != StoreError.code:
                raise
            print_note(Message("quiz.no_gradebook", cause=error.message))
            make_folder(out)
            scratch = Path(stack.enter_context(TemporaryDirectory(dir=out))).resolve()
            teacher = stack.enter_context(open_teacher(model, f"sqlite:///{scratch}/scratch.sqlite3"))
        yield teacher


@contextmanager
def _noting(failures: list[StoreError]) -> Iterator[None]:
    """A full disk must not cost the teacher the report."""
    try:
        yield
    except StoreError as error:
        failures.append(error)


def _grading(scale: str, misspelling_credit: float | None, out_of: int | None) -> dict[str, object]:
    """The fields of a `Grading` that were given. The `scale` is like `90,75,50,30` or `A=90,B=70,C`."""
    steps = [step.strip().rpartition("=") for step in scale.split(",") if step.strip()]
    names = tuple(name.strip() for name, _, _ in steps if name)
    if names:
        last, _, lowest = steps.pop()
        names = names if last else (*names, lowest)
    try:
        thresholds = tuple(float(lowest.rstrip("% ")) for _, _, lowest in steps)
    except ValueError:
        raise BadInputError(Message("quiz.error_thresholds"), code="bad_grading") from None
    given: dict[str, object] = {"misspelling_credit": misspelling_credit, "out_of": out_of}
    if scale:
        given |= {"thresholds": thresholds, "grades": names}
    return {name: value for name, value in given.items() if value is not None}


def _list_problems(marking: Marking, printer: Printer) -> None:
    bad_rows = marking.bad_rows
    for each in bad_rows[:_BAD_ROWS_SHOWN]:
        text = printer.text("bad_row", row=each.answer.row, problem=each.problem)
        print_note(f"{each.answer.file}: {text}" if each.answer.file else text)
    if len(bad_rows) > _BAD_ROWS_SHOWN:
        printer.note("more_bad_rows", count=len(bad_rows) - _BAD_ROWS_SHOWN)
    for note in marking.notes:
        print_note(note)


def _change_of(pupil: dict[str, Any], language: str) -> str:
    from judge.quiz.wording import change_cell

    change = pupil["change"]
    return (
        change_cell(change["amount"], change["direction"], pupil["level"]["unit"], language)
        if change
        else "–"
    )


def _is_in_words(report: Report) -> bool:
    return any(pupil["level"] and pupil["level"]["unit"] == "words" for pupil in report["pupils"])


def _print_levels(report: Report, language: str) -> None:
    from judge.quiz.scores import Level
    from judge.quiz.wording import headings, level_figures

    rows = [headings(language, "pupil", "level", "interval", "change")]
    for pupil in report["pupils"]:
        shown = level_figures(Level(**pupil["level"]), language) if pupil["level"] else None
        figures = (shown["value"], f"{shown['low']}–{shown['high']}") if shown else ("–", "–")
        rows.append([pupil["name"], *figures, _change_of(pupil, language)])
    print_table(rows)
    if words := report["class"]["next_words"]:
        print(message(language, "level.next_words", words=", ".join(words)))


def _sum_up(report: Report, out: Path, printer: Printer) -> None:
    from judge.quiz.reports.exports import PAGE, UNSURE
    from judge.quiz.wording import day, grade_cells, number

    rows: list[list[Any]] = []
    for pupil in report["pupils"]:
        since = _change_of(pupil, printer.language)
        counts = [pupil["measures"][name] for name in ("valid", "unsure", "answers")]
        points, _, percent, grade = grade_cells(pupil["grade"], printer.language)
        graded = (points, percent, grade) if grade else ()
        rows.append([pupil["name"], *counts, since, *graded])
    if _is_in_words(report):
        _print_levels(report, printer.language)
    else:
        printer.table("graded_header" if report["class"]["grades"] else "summary_header", rows)
    printer.say("marked", pupils=len(rows), answers=sum(r[3] for r in rows), valid=sum(r[1] for r in rows))
    if report["practice"]:
        print(message(printer.language, "report.practice_note"))
    elif (reliability := report["class"]["reliability"]) is not None:
        print(
            message(
                printer.language, "marks.reliability", value=number(reliability, printer.language, digits=2)
            )
        )
    if report["marked_before"]:
        printer.note("marked_before", date=day(report["quiz"]["date"], printer.language))
    if report["unsure"]:
        printer.say("still_unsure", count=len(report["unsure"]), file=out / UNSURE)
    printer.say("report_at", file=out / PAGE)

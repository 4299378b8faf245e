"""`wordjudge mark`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.options import Model, UiLang
from cli.output import print_note, progress
from cli.teaching.common import (
    ClassName,
    FormDeck,
    Printer,
    at_a_terminal,
    deck_of,
    find_forms,
    local_judge,
    make_folder,
    open_gradebook,
    write_file,
)
from judge.errors import BadInputError, StoreError
from judge.messages import Message
from judge.protocol import Strictness

if TYPE_CHECKING:
    from cards import Deck
    from judge.quiz.forms import Form
    from judge.quiz.gradebook import Gradebook
    from judge.quiz.grading import Grading
    from judge.quiz.marking import Marking
    from judge.quiz.reports.report import Report
    from judge.quiz.settling import Decision
    from judge.quiz.sheets.answers import AnswerSet

_BAD_ROWS_SHOWN = 50


def _last_word(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="The teacher's last word", **more)


def _grades(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Grades", **more)


def _results(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Results", **more)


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
        typer.Option(help="A form's code or file. With no ANSWERS, mark what 'quiz take' saved for it."),
    ] = None,
    class_name: ClassName = None,
    strictness: Annotated[
        Strictness | None,
        typer.Option(case_sensitive=False, help="How sure the judge must be; the form's, or normal."),
    ] = None,
    exact_spelling: Annotated[bool, typer.Option("--exact-spelling", help="Demand diacritics.")] = False,
    accept: Annotated[list[str] | None, _last_word(metavar="CARD:WORD", help="This word counts.")] = None,
    reject: Annotated[list[str] | None, _last_word(metavar="CARD:WORD", help="This word does not.")] = None,
    decisions: Annotated[
        Path | None, _last_word(metavar="FILE", help="A table of card, word and decision, like unsure.csv.")
    ] = None,
    no_ask: Annotated[bool, _last_word("--no-ask", help="Do not ask about unsure words.")] = False,
    grades: Annotated[
        str, _grades(metavar="90,75,50,30", help="The lowest per cent of grades 1, 2, …; or A=90,B=70,C.")
    ] = "",
    misspelling_credit: Annotated[float, _grades(help="Points for the right word misspelt, 0 to 1.")] = 0.5,
    out_of: Annotated[int | None, _grades(help="Points for 100%; by default the form's lines.")] = None,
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
    from cli.teaching.deciding import ask_teacher, written_decisions
    from judge.quiz.findings import ruling_key
    from judge.quiz.gradebook import Comparison
    from judge.quiz.marking import mark as mark_answers
    from judge.quiz.placing import Marker
    from judge.quiz.reports import exports
    from judge.quiz.reports.measures import links_in
    from judge.quiz.reports.report import build_report, on_equal_terms, results_of

    grading = _grading(grades, misspelling_credit, out_of)
    files = list(dict.fromkeys(path.expanduser().resolve() for path in answers or ()))
    exports.check_folder(out, files)
    with _gradebook(class_name, out) as gradebook:
        forms, written = _gather(gradebook, files, form)
        marker = Marker.of(
            _pictures(forms, deck),
            forms,
            language=lang,
            ui_language=ui_lang,
            strictness=strictness,
            exact_spelling=exact_spelling,
            grading=grading,
        )
        printer = Printer(marker.ui_language)
        decided = written_decisions(marker, out / exports.UNSURE, decisions, accept or (), reject or ())
        make_folder(out)

        judge = local_judge(model)
        written = gradebook.school_class().identify(written)
        rulings = dict(gradebook.rulings())
        unkept: list[StoreError] = []

        def settle(made: Sequence[Decision]) -> None:
            for each in made:
                picture, lemma = ruling_key(each.card, each.word, marker.language, naming=marker.naming)
                rulings[picture, marker.language, lemma] = bool(each.accept)
            with _noting(unkept):
                gradebook.settle(made, marker.language, naming=marker.naming)

        def marked() -> Marking:
            with progress(printer.text("marking")) as advance:
                return mark_answers(judge, marker, written, rulings, progress=advance)

        settle(decided)
        marking = marked()
        _list_problems(marking, printer)
        count = len(decided)
        if at_a_terminal() and not no_ask:
            marking, asked = ask_teacher(marking, settle, marked)
            count += asked
        if count and not unkept:
            printer.say("decisions_kept", count=count)

        sources = [str(path) for path in files]
        named = [*sources, *(str(out.resolve() / each) for each in exports.WITH_NAMES)]
        linked = links_in(judge, marking)
        day = date.date() if date else None
        results = results_of(marking, linked, name=name or "", date=day, files=named, sources=sources)
        comparison = Comparison(results)
        if not no_save:
            with _noting(unkept):
                comparison = gradebook.record(results, dated=bool(date))
            if unkept:
                comparison = gradebook.compare(results, dated=bool(date))
            comparison = on_equal_terms(judge, marking, comparison, rulings)
    if unkept:
        print_note(Message("quiz.not_kept", cause=unkept[0].message))
    report = build_report(marking, linked, comparison, class_name or "")
    for file, content in exports.report_files(marking, report).items():
        write_file(out / file, content)
    _sum_up(report, out, printer)


@contextmanager
def _gradebook(class_name: str | None, out: Path) -> Iterator[Gradebook]:
    """Where the data folder can hold no database, an empty one beside the report serves for this run."""
    from judge.store.location import database_url

    with ExitStack() as stack:
        try:
            gradebook = stack.enter_context(open_gradebook(class_name))
        except StoreError as error:
            if database_url() or error.code != StoreError.code:
                raise
            print_note(Message("quiz.no_gradebook", cause=error.message))
            make_folder(out)
            scratch = Path(stack.enter_context(TemporaryDirectory(dir=out))).resolve()
            gradebook = stack.enter_context(
                open_gradebook(class_name, f"sqlite:///{scratch}/scratch.sqlite3")
            )
        yield gradebook


@contextmanager
def _noting(failures: list[StoreError]) -> Iterator[None]:
    """A full disk must not cost the teacher the report."""
    try:
        yield
    except StoreError as error:
        failures.append(error)


def _grading(scale: str, misspelling_credit: float, out_of: int | None) -> Grading:
    """From `90,75,50,30`, or from `A=90,B=70,C`."""
    from judge.quiz.grading import Grading

    steps = [step.strip().rpartition("=") for step in scale.split(",") if step.strip()]
    names = tuple(name.strip() for name, _, _ in steps if name)
    if names:
        last, _, lowest = steps.pop()
        names = names if last else (*names, lowest)
    try:
        thresholds = tuple(float(lowest.rstrip("% ")) for _, _, lowest in steps)
    except ValueError:
        raise BadInputError(Message("quiz.error_thresholds"), code="bad_grading") from None
    return Grading(thresholds if scale else Grading.thresholds, names, misspelling_credit, out_of)


def _pictures(forms: Sequence[Form], name: str | None) -> Deck:
    """A naming form holds its own targets, so it can be marked on a computer that lacks its pictures."""
    from cards import Deck
    from judge.quiz.pictures import pictures_of

    try:
        return deck_of(forms, name)
    except BadInputError:
        if name or not forms or not forms[0].recipe.naming:
            raise
    print_note(Message("quiz.naming_without_pictures"))
    return pictures_of(forms, forms[0].deck, lambda missing: Deck(missing, ()))


def _gather(gradebook: Gradebook, files: Sequence[Path], form: str | None) -> tuple[list[Form], AnswerSet]:
    from judge.quiz.sheets.answers import read_answers

    forms = find_forms(gradebook, form) if form else []
    if files:
        written = read_answers(files)
        return forms or gradebook.forms_named_in(written), written
    if not forms:
        raise BadInputError(Message("quiz.error_no_answers"))
    return forms, gradebook.answers(forms)


def _list_problems(marking: Marking, printer: Printer) -> None:
    bad_rows = marking.bad_rows
    for each in bad_rows[:_BAD_ROWS_SHOWN]:
        text = printer.text("bad_row", row=each.answer.row, problem=each.problem)
        print_note(f"{each.answer.file}: {text}" if each.answer.file else text)
    if len(bad_rows) > _BAD_ROWS_SHOWN:
        printer.note("more_bad_rows", count=len(bad_rows) - _BAD_ROWS_SHOWN)
    for note in marking.notes:
        print_note(note)


def _sum_up(report: Report, out: Path, printer: Printer) -> None:
    from judge.quiz.reports.exports import PAGE, UNSURE
    from judge.quiz.wording import day, number

    rows: list[list[Any]] = []
    for pupil in report["pupils"]:
        change = pupil["change"]["measures"]["valid"] if pupil["change"] else None
        counts = [pupil["measures"][name] for name in ("valid", "unsure", "answers")]
        grade = pupil["grade"]
        graded = [
            number(grade["points"], printer.language, digits=2, trim=True),
            number(grade["percent"], printer.language, trim=True),
            grade["grade"],
        ]
        rows.append(
            [
                pupil["name"],
                *counts,
                number(change, printer.language, signed=True),
                *(graded if grade["grade"] else ()),
            ]
        )
    printer.table("graded_header" if report["class"]["grades"] else "summary_header", rows)
    printer.say("marked", pupils=len(rows), answers=sum(r[3] for r in rows), valid=sum(r[1] for r in rows))
    if report["marked_before"]:
        printer.note("marked_before", date=day(report["quiz"]["date"], printer.language))
    if report["unsure"]:
        printer.say("still_unsure", count=len(report["unsure"]), file=out / UNSURE)
    printer.say("report_at", file=out / PAGE)

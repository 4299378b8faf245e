"""`wordjudge mark`."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cli.options import Model, UiLang
from cli.output import print_note, progress
from cli.teaching.common import (
    ClassName,
    FormDeck,
    Voice,
    at_a_terminal,
    deck_of,
    find_forms,
    make_folder,
    open_gradebook,
    write_file,
)
from judge.errors import BadInputError, NotFoundError
from judge.protocol import Judge, Strictness

if TYPE_CHECKING:
    from judge.quiz.answers import AnswerSet
    from judge.quiz.forms import Form
    from judge.quiz.gradebook import Gradebook
    from judge.quiz.marking import Marking
    from judge.quiz.placing import Marker
    from judge.quiz.report import Report

_BAD_ROWS_SHOWN = 50


def _last_word(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="The teacher's last word", **more)


def _results(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Results", **more)


def mark(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for answers.csv and the reports.")],
    answers: Annotated[
        list[Path] | None,
        typer.Argument(help="CSV or XLSX files with the columns pupil, card, letter and word."),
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
    from judge.language import get_language
    from judge.quiz import outputs
    from judge.quiz.placing import Marker
    from judge.quiz.report import Occasion, build_report
    from judge.quiz.settling import settle
    from judge.referee.local import LocalJudge
    from judge.rulings.book import StoredRulings
    from judge.store import HOUSEHOLD, class_owner

    files = list(dict.fromkeys(path.expanduser().resolve() for path in answers or ()))
    _protect(files, [out / each for each in outputs.NAMES], out / outputs.ANSWERS)
    with open_gradebook(class_name) as gradebook:
        forms, written = _gather(gradebook, files, form, ui_lang or lang)
        recipe = forms[0].recipe if forms else None
        language = get_language(lang).code if lang else recipe.language if recipe else None
        if language is None:
            raise BadInputError("Say which language the words are in, with --lang sk or --lang en.")
        if any(each.recipe.language != language for each in forms):
            raise BadInputError(f"These answers are for a form in another language than {language}.")
        voice = Voice(ui_lang or language)
        strictness = strictness or (recipe.strictness if recipe else "normal")
        exact = exact_spelling or bool(recipe and recipe.exact_spelling)
        marker = Marker(deck_of(forms, deck), language, voice.language, strictness, exact, forms)
        decided = written_decisions(marker, out / outputs.UNSURE, decisions, accept or (), reject or ())
        make_folder(out)

        owner = HOUSEHOLD if class_name is None else class_owner(class_name)
        judge = LocalJudge(model, rulings=StoredRulings(gradebook.database, owner), notify=print_note)
        judge.check()
        settle(judge, language, decided)
        marking = _marked(judge, marker, written, voice)
        _list_problems(marking, voice)
        count = len(decided)
        if at_a_terminal() and not no_ask:
            marking, asked = ask_teacher(judge, marking, lambda: _marked(judge, marker, written, voice))
            count += asked
        if count:
            voice.say("decisions_kept", count=count)

        sources = [str(path) for path in files]
        named = [*sources, *(str(out.resolve() / each) for each in outputs.WITH_NAMES)]
        occasion = Occasion(class_name, name, date.date() if date else None, named, sources)
        report = build_report(judge, marking, occasion, None if no_save else gradebook)
    for file, content in outputs.report_files(marking, report).items():
        write_file(out / file, content)
    _sum_up(report, out, voice)


def _protect(sources: Sequence[Path], targets: Sequence[Path], marked: Path) -> None:
    """The teacher's own answers.csv must never be taken for last time's output."""
    overlap = any(t.exists() and s.exists() and t.samefile(s) for s in sources for t in targets)
    try:
        with marked.open("rb") as file:
            foreign = b"verdict" not in file.read(300)
    except OSError:
        foreign = False
    if overlap or foreign:
        raise BadInputError(f"The reports would overwrite answers in {marked.parent}; choose another --out.")


def _gather(
    gradebook: Gradebook, files: Sequence[Path], form: str | None, ui_language: str | None
) -> tuple[list[Form], AnswerSet]:
    from judge.quiz.answers import read_answers
    from judge.quiz.papers import as_answers

    forms = find_forms(gradebook, form) if form else []
    if files:
        written = read_answers(files)
        return forms or gradebook.forms_named_in(written), written
    if not forms:
        raise BadInputError("Give a file of answers, or --form for a quiz that was taken at this computer.")
    papers = [paper for each in forms for paper in gradebook.papers(each)]
    if not papers:
        raise NotFoundError(Voice(ui_language or forms[0].recipe.language).text("no_papers", form=form))
    return forms, as_answers(forms, papers)


def _marked(judge: Judge, marker: Marker, written: AnswerSet, voice: Voice) -> Marking:
    from judge.quiz import marking

    with progress(voice.text("marking")) as report:
        return marking.mark(judge, marker, written, report)


def _list_problems(marking: Marking, voice: Voice) -> None:
    bad_rows = marking.bad_rows
    for each in bad_rows[:_BAD_ROWS_SHOWN]:
        text = voice.text("bad_row", row=each.answer.row, problem=each.problem)
        print_note(f"{each.answer.file}: {text}" if each.answer.file else text)
    if len(bad_rows) > _BAD_ROWS_SHOWN:
        voice.note("more_bad_rows", count=len(bad_rows) - _BAD_ROWS_SHOWN)
    for note in marking.notes:
        print_note(note)


def _sum_up(report: Report, out: Path, voice: Voice) -> None:
    from judge.quiz.outputs import PAGE, UNSURE
    from judge.quiz.wording import day, number

    rows: list[list[Any]] = []
    for pupil in report["pupils"]:
        change = pupil["change"]["measures"]["valid"] if pupil["change"] else None
        counts = [pupil["measures"][name] for name in ("valid", "unsure", "answers")]
        rows.append([pupil["name"], *counts, number(change, voice.language, signed=True)])
    voice.table("summary_header", rows)
    voice.say("marked", pupils=len(rows), answers=sum(r[3] for r in rows), valid=sum(r[1] for r in rows))
    if report["marked_before"]:
        voice.note("marked_before", date=day(report["quiz"]["date"], voice.language))
    if report["unsure"]:
        voice.say("still_unsure", count=len(report["unsure"]), file=out / UNSURE)
    voice.say("report_at", file=out / PAGE)

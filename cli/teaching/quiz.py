"""`wordjudge quiz`."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cli.options import DeckName, Model, StrictnessOption, UiLang
from cli.output import print_note, printable, progress, spoken
from cli.teaching.common import (
    ClassName,
    FormDeck,
    FormName,
    Printer,
    at_a_terminal,
    find_forms,
    make_folder,
    names_in,
    open_teacher,
    source_of,
    write_file,
)
from cli.teaching.late import late
from cli.teaching.pupils import find_pupil
from cli.teaching.shelf import list_units
from cli.teaching.units import add_unit
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message, message

if TYPE_CHECKING:
    from cards import Deck
    from judge.quiz.forms import Form

app = typer.Typer(no_args_is_help=True, help="Make a quiz for a class, then print it or take it here.")
app.command()(late)
app.command()(add_unit)

Pupils = Annotated[
    list[str] | None,
    typer.Option(metavar="A,B|FILE", help="Names for the spreadsheet, or a table with a column 'pupil'."),
]


@app.command()
def new(
    lang: Annotated[
        str | None, typer.Option(metavar="sk|en", help="The language of the words; a naming deck may say it.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The same number gives the same quiz.")] = None,
    naming: Annotated[bool, typer.Option("--naming", help="Ask for each picture's target word.")] = False,
    unit: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A naming quiz of a unit; repeat it for several. See 'quiz units'."
        ),
    ] = None,
    level: Annotated[
        Literal["choose", "name"] | None,
        typer.Option(case_sensitive=False, help="A level test: choose a word's picture, or name a picture."),
    ] = None,
    class_name: Annotated[
        str | None, typer.Option("--class", help="Suit a level test to this class's earlier results.")
    ] = None,
    hints: Annotated[bool, typer.Option("--hints", help="In a naming quiz, give first letters.")] = False,
    cards: Annotated[
        int | None, typer.Option(help="Cards on a form; 10 with letters, and in a naming quiz all, up to 40.")
    ] = None,
    words: Annotated[int | None, typer.Option(help="The most words for one card; 4 by default.")] = None,
    difficulty: Annotated[
        Literal["easy", "normal", "hard"],
        typer.Option(case_sensitive=False, help="Whom a letter quiz or a level test is made for."),
    ] = "normal",
    forms: Annotated[int, typer.Option(help="Parallel forms, such as 2 for before and after.")] = 1,
    time_limit: Annotated[
        int | None, typer.Option(metavar="SECONDS", help="Time for the whole form; none by default.")
    ] = None,
    letters: Annotated[
        list[str] | None, typer.Option(metavar="K,M,P", help="Use only these letters, not the game's bag.")
    ] = None,
    exact_spelling: Annotated[bool, typer.Option("--exact-spelling", help="Demand diacritics.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also print it into this folder.")] = None,
    pupils: Pupils = None,
    deck: DeckName = "default",
    strictness: StrictnessOption = "normal",
    ui_lang: UiLang = None,
    model: Model = None,
) -> None:
    """Make a quiz. It is stored, and stays the same from then on."""
    from judge.quiz.teacher import Order, kind_ordered

    order = Order(
        kind=kind_ordered(level, naming=naming or unit is not None),
        language=lang,
        deck=None if deck == "default" else source_of(deck),
        unit=unit,
        seed=seed,
        cards=cards,
        words=words,
        time_limit=time_limit,
        forms=forms,
        letters=re.findall(r"[^,;\s]+", " ".join(letters or ())),
        strictness=strictness,
        exact_spelling=exact_spelling,
        hints=hints,
        difficulty=difficulty,
    )
    names = _names(pupils)
    if names and out is None:
        raise BadInputError(Message("quiz.error_pupils_need_out"))
    if class_name and not level:
        raise BadInputError(Message("level.error_class_needs_level"))
    with open_teacher(model) as teacher:
        with progress(Printer(ui_lang or lang or spoken()).text("composing")) as advance:
            made, notes = teacher.compose(order, advance, teacher.gradebook(class_name))
        pictures = teacher.pictures(made, order.deck)
    printer = Printer(ui_lang or made[0].recipe.language)
    print(*made[0].kind.summary(made, printer.language), sep="\n")
    for note in notes:
        print_note(note)
    printer.say("seed", seed=made[0].recipe.seed)
    if out:
        _print(made, pictures, out, names, printer)
    else:
        printer.say("next_steps", family=made[0].family, form=made[0].code)


@app.command("print")
def print_quiz(
    form: FormName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")],
    pupils: Pupils = None,
    deck: FormDeck = None,
    ui_lang: UiLang = None,
) -> None:
    """Write the PDF sheet, a spreadsheet for the answers, and a file of the form for other computers."""
    with open_teacher() as teacher:
        forms = find_forms(teacher.gradebook(), form)
        pictures = teacher.pictures(forms, source_of(deck))
    _print(forms, pictures, out, _names(pupils), Printer(ui_lang or forms[0].recipe.language))


@app.command()
def take(
    form: FormName,
    pupil: Annotated[
        str | None, typer.Option(metavar="NAME", help="Or their code. Asked for if left out.")
    ] = None,
    class_name: ClassName = None,
    again: Annotated[bool, typer.Option("--again", help="Start afresh, on a blank paper.")] = False,
    plain: Annotated[
        bool, typer.Option("--plain", help="Line by line, for pipes and screen readers.")
    ] = False,
    deck: FormDeck = None,
    ui_lang: UiLang = None,
) -> None:
    """Take a quiz in the terminal. Each word is saved at once; mark them with 'mark --form'."""
    from cli.teaching.desk import Desk
    from cli.teaching.taking import take_quiz
    from judge.quiz.pupil import Seat

    with open_teacher() as teacher:
        gradebook = teacher.gradebook(class_name)
        chosen, *others = find_forms(gradebook, form)
        if others:
            raise BadInputError(
                Message("quiz.error_which_form", forms=", ".join(f.code for f in (chosen, *others)))
            )
        printer = Printer(ui_lang or chosen.recipe.language)
        source = source_of(deck)
        pictures = teacher.pictures([chosen], source)
        if pupil is None and not at_a_terminal():
            raise BadInputError(Message("quiz.error_which_pupil"))
        while not (pupil := pupil or input(printer.text("ask_name")).strip()):
            pass
        desk = Desk(Seat(gradebook, chosen, source or chosen.deck, pupil, again=again), pictures, printer)
        take_quiz(desk, plain=plain)


@app.command()
def answers(form: FormName, class_name: ClassName = None) -> None:
    """Print, as CSV, the class's latest papers on a form, to mark them at another computer."""
    from cards.exports import write_csv
    from judge.quiz.papers import as_answers
    from judge.quiz.reports.exports import typed_rows

    with open_teacher() as teacher:
        gradebook = teacher.gradebook(class_name)
        forms = find_forms(gradebook, form)
        taken = teacher.taken_on(gradebook, forms)
    if any(paper.tasks for each in taken for paper in each.papers):
        raise BadInputError(Message("level.error_own_words", form=forms[0].family))
    codes = {each.code for each in forms}
    written = as_answers(forms, [paper for each in taken for paper in each.papers if paper.form in codes])
    sys.stdout.buffer.write(write_csv(typed_rows(written.answers)))
    for note in written.notes:
        print_note(note)


@app.command()
def repeat(
    form: FormName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")],
    class_name: ClassName = None,
    deck: FormDeck = None,
    ui_lang: UiLang = None,
    model: Model = None,
) -> None:
    """Print parallel forms, and say which one each pupil of the class has not had."""
    with open_teacher(model) as teacher:
        gradebook = teacher.gradebook(class_name)
        taken = find_forms(gradebook, form)
        pictures = teacher.pictures(taken, source_of(deck))
        shared = teacher.repeat(gradebook, taken, pictures)
        pictures = teacher.pictures([each for each, _ in shared], source_of(deck))
    printer = Printer(ui_lang or taken[0].recipe.language)
    has_pupils = any(names for _, names in shared)
    for each, names in shared:
        if names:
            printer.say("form_for", form=each.code, pupils=", ".join(names))
        if names or not has_pupils:
            _print([each], pictures, out, names, printer)


@app.command()
def practise(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")],
    class_name: ClassName = None,
    pupil: Annotated[str | None, typer.Option(metavar="NAME", help="Only this pupil's words.")] = None,
    ui_lang: UiLang = None,
) -> None:
    """Print a quiz of the words that the class missed or misspelt when they were last asked."""
    with open_teacher() as teacher:
        gradebook = teacher.gradebook(class_name)
        school_class = gradebook.school_class()
        pupils = [find_pupil(teacher, pupil, class_name or "")[1]] if pupil else school_class.pupils
        names = [each.name for each in pupils]
        results = [result for each in pupils for result in gradebook.results(pupil=each.id)]
        if not results:
            raise NotFoundError(Message("quiz.error_no_results"))
        made = teacher.practise(gradebook, results)
        pictures = teacher.pictures([made])
    _print([made], pictures, out, names, Printer(ui_lang or made.recipe.language))


@app.command("next")
def next_words(
    class_name: ClassName = None,
    pupil: Annotated[str | None, typer.Option(metavar="NAME", help="Only this pupil's words.")] = None,
    ui_lang: UiLang = None,
) -> None:
    """Make a unit of the words to learn next, by the latest level test."""
    from judge.quiz.next_unit import make_next_unit

    with open_teacher() as teacher:
        if pupil:
            school_class, found = find_pupil(teacher, pupil, class_name)
            gradebook = teacher.register.gradebook(school_class.name)
            unit, language = make_next_unit(teacher.units, gradebook, pupil=found.id)
        else:
            unit, language = make_next_unit(teacher.units, teacher.gradebook(class_name))
    reader = Printer(ui_lang or language).language
    words = ", ".join(word.targets[language][0] for word in unit.written().words if language in word.targets)
    print(message(reader, "level.next_words", words=printable(words)))
    print(message(reader, "level.unit_made", language=language, unit=unit.id))


app.command("units")(list_units)


@app.command("list")
def list_forms(ui_lang: UiLang = None) -> None:
    """Show the stored forms."""
    printer = Printer(ui_lang or spoken())
    with open_teacher() as teacher:
        forms = teacher.gradebook().forms()
    rows = []
    for form in forms:
        recipe = form.recipe
        time = f"{recipe.seconds} s" if recipe.seconds else "-"
        rows.append(
            (form.code, recipe.language, recipe.tasks, recipe.words, time, recipe.seed, form.ease, form.deck)
        )
    if rows:
        printer.table("list_header", rows)
    else:
        printer.note("no_forms")


def _names(lists: list[str] | None) -> list[str]:
    return list(dict.fromkeys(name for each in lists or () for name in names_in(each)))


def _print(forms: list[Form], deck: Deck, folder: Path, pupils: list[str], printer: Printer) -> None:
    from judge import documents
    from judge.quiz.sheets.answer_sheet import answer_sheet
    from judge.quiz.sheets.printing import quiz_pdf

    make_folder(folder)
    for form in forms:
        for ending, content in (
            ("pdf", quiz_pdf(form, deck, printer.language)),
            ("xlsx", answer_sheet(form, printer.language, pupils)),
            ("json", json.dumps(documents.write(form), ensure_ascii=False, indent=1).encode()),
        ):
            path = folder / f"{form.code}.{ending}"
            if ending == "xlsx" and path.exists():
                printer.say("kept", file=path)
            else:
                write_file(path, content)
                printer.say("wrote", file=path)
    printer.say("next_mark", file=folder / f"{forms[0].code}.xlsx")

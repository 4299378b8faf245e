"""`wordjudge quiz`."""

from __future__ import annotations

import json
import os
import re
import secrets
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import DeckName, Lang, Model, StrictnessOption, UiLang, open_deck, open_judge
from cli.output import print_note, progress
from cli.teaching.common import (
    ClassName,
    FormDeck,
    FormName,
    Printer,
    at_a_terminal,
    deck_of,
    find_forms,
    make_folder,
    open_gradebook,
    write_file,
)
from judge.errors import BadInputError
from judge.messages import Message

if TYPE_CHECKING:
    from cards import Deck
    from judge.quiz.forms import Form

app = typer.Typer(no_args_is_help=True, help="Make a quiz for a class, then print it or take it here.")

Pupils = Annotated[
    str,
    typer.Option(metavar="A,B|FILE", help="Names for the spreadsheet, or a table with a column 'pupil'."),
]
_WIDE_GAP = 0.05


@app.command()
def new(
    lang: Lang,
    seed: Annotated[int | None, typer.Option(help="The same number gives the same quiz.")] = None,
    cards: Annotated[int, typer.Option(help="Cards on a form, each with its letter.")] = 10,
    words: Annotated[int, typer.Option(help="The most words for one card.")] = 4,
    forms: Annotated[int, typer.Option(help="Parallel forms, such as 2 for before and after.")] = 1,
    time_limit: Annotated[
        int | None, typer.Option(metavar="SECONDS", help="Time for the whole form; none by default.")
    ] = None,
    letters: Annotated[str, typer.Option(metavar="K,M,P", help="Use only these letters.")] = "",
    exact_spelling: Annotated[bool, typer.Option("--exact-spelling", help="Demand diacritics.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also print it into this folder.")] = None,
    pupils: Pupils = "",
    deck: DeckName = "default",
    strictness: StrictnessOption = "normal",
    ui_lang: UiLang = None,
    model: Model = None,
) -> None:
    """Make a quiz. It is stored, and stays the same from then on."""
    from judge.decks import deck_source
    from judge.quiz.composing import compose
    from judge.quiz.forms import Recipe, ease_gap
    from judge.quiz.wording import number

    seed = secrets.randbelow(1_000_000) if seed is None else seed
    tiles = tuple(re.findall(r"[^,;\s]+", letters))
    recipe = Recipe(lang, seed, cards, words, time_limit, forms, tiles, strictness, exact_spelling)
    printer, names = Printer(ui_lang or lang), _names(pupils)
    if names and out is None:
        raise BadInputError(Message("quiz.error_pupils_need_out"))
    pictures = open_deck(deck)
    source = deck_source(deck)
    with open_gradebook() as gradebook:
        if made := gradebook.made_before(recipe, pictures):
            printer.say("made_before")
        else:
            judge = open_judge(None, model, rulings=False)
            with progress(printer.text("composing")) as report:
                made = compose(judge, pictures, recipe, deck_source=source, progress=report)
            gradebook.keep_forms(made, pictures)
    for form in made:
        printer.say(
            "made", form=form.code, tasks=cards, words=words, ease=number(form.ease, printer.language)
        )
    if len(made) > 1:
        printer.say("matched", gap=number(100 * ease_gap(made), printer.language))
    if ease_gap(made) > _WIDE_GAP:
        printer.note("badly_matched")
    printer.say("seed", seed=seed)
    if out:
        _print(made, pictures, out, names, printer)
    else:
        printer.say("next_steps", family=made[0].family, form=made[0].code)


@app.command("print")
def print_quiz(
    form: FormName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")],
    pupils: Pupils = "",
    deck: FormDeck = None,
    ui_lang: UiLang = None,
) -> None:
    """Write the PDF sheet, a spreadsheet for the answers, and a file of the form for other computers."""
    with open_gradebook() as gradebook:
        forms = find_forms(gradebook, form)
    _print(forms, deck_of(forms, deck), out, _names(pupils), Printer(ui_lang or forms[0].recipe.language))


@app.command()
def take(
    form: FormName,
    pupil: Annotated[str | None, typer.Option(metavar="NAME", help="Asked for if left out.")] = None,
    class_name: ClassName = None,
    again: Annotated[bool, typer.Option("--again", help="Replace this pupil's earlier answers.")] = False,
    plain: Annotated[
        bool, typer.Option("--plain", help="Line by line, for pipes and screen readers.")
    ] = False,
    deck: FormDeck = None,
    ui_lang: UiLang = None,
) -> None:
    """Take a quiz in the terminal. Each word is saved at once; mark them with 'mark --form'."""
    from cli.teaching.desk import Desk

    with open_gradebook(class_name) as gradebook:
        chosen, *others = find_forms(gradebook, form)
        if others:
            raise BadInputError(
                Message("quiz.error_which_form", forms=", ".join(f.code for f in (chosen, *others)))
            )
        printer, pictures = Printer(ui_lang or chosen.recipe.language), deck_of([chosen], deck)
        if pupil is None and not at_a_terminal():
            raise BadInputError(Message("quiz.error_which_pupil"))
        while not (pupil := pupil or input(printer.text("ask_name")).strip()):
            pass
        desk = Desk(gradebook, chosen, pictures, pupil, printer, again=again)
        try:
            if at_a_terminal() and not plain and os.environ.get("TERM") != "dumb":
                from cli.teaching.screen import run_screen

                run_screen(desk)
            else:
                from cli.teaching.lines import run_lines

                run_lines(desk)
        finally:
            desk.take_leave()


@app.command()
def answers(form: FormName, class_name: ClassName = None) -> None:
    """Print, as CSV, what pupils wrote at this computer, to mark it at another."""
    from cards.exports import write_csv
    from judge.quiz.exports import typed_rows

    with open_gradebook(class_name) as gradebook:
        written = gradebook.answers(find_forms(gradebook, form))
    sys.stdout.buffer.write(write_csv(typed_rows(written.answers)))


@app.command("list")
def list_forms(ui_lang: UiLang = None) -> None:
    """Show the stored forms."""
    printer = Printer(ui_lang or "en")
    with open_gradebook() as gradebook:
        forms = gradebook.forms()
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


def _names(pupils: str) -> list[str]:
    from judge.quiz.class_list import names_given

    found = names_given(pupils)
    for note in found.notes:
        print_note(note)
    return found.names


def _print(forms: list[Form], deck: Deck, folder: Path, pupils: list[str], printer: Printer) -> None:
    from judge import documents
    from judge.quiz.answer_sheet import answer_sheet
    from judge.quiz.sheet import quiz_pdf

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

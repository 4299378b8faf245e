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

from cli.options import DeckName, Lang, Model, StrictnessOption, UiLang, open_deck
from cli.output import print_note, progress, spoken
from cli.teaching.common import (
    ClassName,
    FormDeck,
    FormName,
    Printer,
    at_a_terminal,
    deck_of,
    find_forms,
    local_judge,
    make_folder,
    open_gradebook,
    write_file,
)
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message

if TYPE_CHECKING:
    from cards import Deck
    from judge.quiz.forms import Form, Recipe
    from judge.quiz.gradebook import Gradebook

app = typer.Typer(no_args_is_help=True, help="Make a quiz for a class, then print it or take it here.")

Pupils = Annotated[
    str,
    typer.Option(metavar="A,B|FILE", help="Names for the spreadsheet, or a table with a column 'pupil'."),
]
_WIDE_GAP = 0.05


@app.command()
def new(
    lang: Annotated[
        str | None, typer.Option(metavar="sk|en", help="The language of the words; a naming deck may say it.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The same number gives the same quiz.")] = None,
    naming: Annotated[bool, typer.Option("--naming", help="Ask for each picture's target word.")] = False,
    unit: Annotated[
        str | None, typer.Option(metavar="NAME", help="A naming quiz of a unit; see 'quiz units'.")
    ] = None,
    hints: Annotated[bool, typer.Option("--hints", help="In a naming quiz, give first letters.")] = False,
    cards: Annotated[int | None, typer.Option(help="Cards on a form: 10, or in a naming quiz all.")] = None,
    words: Annotated[int | None, typer.Option(help="The most words for one card; 4 by default.")] = None,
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
    from judge.quiz.forms import MAX_TASKS, Recipe

    naming = naming or unit is not None
    if (naming and (words or letters)) or (hints and not naming) or (unit and deck != "default"):
        raise BadInputError(Message("quiz.error_naming_options"))
    names = _names(pupils)
    if names and out is None:
        raise BadInputError(Message("quiz.error_pupils_need_out"))
    pictures = open_deck(deck)
    recipe = Recipe(
        language=lang or _language_of(pictures, naming=naming),
        seed=secrets.randbelow(1_000_000) if seed is None else seed,
        tasks=(MAX_TASKS if naming else Recipe.tasks) if cards is None else cards,
        words=Recipe.words if words is None else words,
        seconds=time_limit,
        variants=forms,
        letters=tuple(re.findall(r"[^,;\s]+", letters)),
        strictness=strictness,
        exact_spelling=exact_spelling,
        naming=naming,
        hints=hints,
    )
    printer = Printer(ui_lang or recipe.language)
    with open_gradebook() as gradebook:
        if naming:
            made = _naming_forms(gradebook, recipe, pictures, deck_source(deck), unit, printer)
        else:
            made = _letter_forms(gradebook, recipe, pictures, deck_source(deck), model, printer)
    printer.say("seed", seed=recipe.seed)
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
    from judge.quiz.reports.exports import typed_rows

    with open_gradebook(class_name) as gradebook:
        written = gradebook.answers(find_forms(gradebook, form))
    sys.stdout.buffer.write(write_csv(typed_rows(written.answers)))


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
    from judge.quiz.follow_up import forms_had, forms_to_repeat, next_form

    with open_gradebook(class_name) as gradebook:
        taken = find_forms(gradebook, form)
        pictures = deck_of(taken, deck)
        fresh = forms_to_repeat(local_judge(model), gradebook, taken, pictures)
        gradebook.keep_forms(fresh)
        given: dict[str, str] = {}
        for name, had in forms_had(gradebook).items():
            given[name] = next_form(fresh, had, given.values()).code
    printer = Printer(ui_lang or taken[0].recipe.language)
    for each in fresh:
        names = [name for name, code in given.items() if code == each.code]
        if names:
            printer.say("form_for", form=each.code, pupils=", ".join(names))
        if names or not given:
            _print([each], pictures, out, names, printer)


@app.command()
def practise(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")],
    class_name: ClassName = None,
    pupil: Annotated[str | None, typer.Option(metavar="NAME", help="Only this pupil's words.")] = None,
    ui_lang: UiLang = None,
) -> None:
    """Print a quiz of the words that the class missed or misspelt when they were last asked."""
    from judge.quiz.follow_up import practice_form
    from judge.quiz.pupil_names import pupil_key
    from judge.quiz.reports.progress import attempts

    with open_gradebook(class_name) as gradebook:
        names = [pupil] if pupil else [each.name for each in gradebook.school_class().pupils]
        histories = [gradebook.results(pupil=pupil_key(name)) for name in names]
        if not any(histories):
            raise NotFoundError(Message("quiz.error_no_results"))
        rulings = gradebook.rulings()
        made = practice_form([each for history in histories for each in attempts(history, rulings)])
        pictures = deck_of([made], None)
        gradebook.keep_forms([made])
    _print([made], pictures, out, names, Printer(ui_lang or made.recipe.language))


@app.command("units")
def list_units(lang: Lang, ui_lang: UiLang = None) -> None:
    """Show the ready units, and those made in the browser, for 'quiz new --unit'."""
    from judge.language import get_language
    from judge.quiz.units import Units

    printer, language = Printer(ui_lang or lang), get_language(lang).code
    with open_gradebook() as gradebook:
        units = Units(gradebook.database, gradebook.owner).all()
    rows = [
        (
            unit.title[printer.language],
            ", ".join(w.targets[language][0] for w in unit.words if language in w.targets),
        )
        for unit in units
    ]
    printer.table("units_header", [row for row in rows if row[1]])


@app.command("list")
def list_forms(ui_lang: UiLang = None) -> None:
    """Show the stored forms."""
    printer = Printer(ui_lang or spoken())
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


def _language_of(deck: Deck, *, naming: bool) -> str:
    """A deck whose targets are all in one language needs no --lang."""
    languages = {language for card in deck.cards for language in card.targets} if naming else set()
    if len(languages) != 1:
        raise BadInputError(Message("quiz.error_which_language"))
    return languages.pop()


def _naming_forms(
    gradebook: Gradebook, recipe: Recipe, deck: Deck, source: str, unit: str | None, printer: Printer
) -> list[Form]:
    from judge.quiz.kinds.dealing import compose_naming, naming_tasks
    from judge.quiz.units import Units

    if unit is None:
        tasks = naming_tasks(deck, recipe.language)
        if bare := [card.id for card in deck.cards if not card.targets.get(recipe.language)]:
            printer.note("no_target", count=len(bare), cards=", ".join(bare[:10]) + "…" * (len(bare) > 10))
    else:
        tasks = Units(gradebook.database, gradebook.owner).find(unit).tasks(recipe.language, open_deck)
    made = compose_naming(tasks, recipe, source)
    gradebook.keep_forms(made)
    for form in made:
        printer.say("made_naming", form=form.code, tasks=len(form.tasks), total=len(tasks))
    return made


def _letter_forms(
    gradebook: Gradebook, recipe: Recipe, deck: Deck, source: str, model: str | None, printer: Printer
) -> list[Form]:
    from judge.quiz.forms import ease_gap
    from judge.quiz.kinds.dealing import compose
    from judge.quiz.wording import number

    if made := gradebook.made_before(recipe, deck):
        printer.say("made_before")
    else:
        judge = local_judge(model)
        with progress(printer.text("composing")) as report:
            made = compose(judge, deck, recipe, deck_source=source, progress=report)
        gradebook.keep_forms(made, deck)
    for form in made:
        ease = number(form.ease, printer.language)
        printer.say("made", form=form.code, tasks=recipe.tasks, words=recipe.words, ease=ease)
    if len(made) > 1:
        printer.say("matched", gap=number(100 * ease_gap(made), printer.language))
    if ease_gap(made) > _WIDE_GAP:
        printer.note("badly_matched")
    return made


def _names(pupils: str) -> list[str]:
    from judge.quiz.sheets.class_list import names_given

    found = names_given(pupils)
    for note in found.notes:
        print_note(note)
    return found.names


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

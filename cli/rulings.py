"""`wordjudge rulings`: what people decided, which the judge then follows."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cli.options import DeckName, Lang, UiLang
from cli.output import print_note, print_table, printable, worded
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message
from judge.rulings.book import StoredRulings, ruling_on
from judge.store import HOUSEHOLD, class_owner

app = typer.Typer(no_args_is_help=True, help="List, change and share the verdicts that people overruled.")

Class = Annotated[
    str | None, typer.Option("--class", metavar="NAME", help="Use a class's rulings, not the household's.")
]
_CARD_HELP = "A card's id, or a picture file."


@app.command("list")
def list_rulings(
    class_name: Class = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one ruling a line, as JSON.")] = False,
    ui_lang: UiLang = None,
) -> None:
    """Show every ruling."""
    rulings = _book(class_name).all()
    if as_json:
        for ruling in rulings:
            print(json.dumps(asdict(ruling)))
    elif rulings:
        decisions = {True: _said("listed_accept"), False: _said("listed_reject")}
        rows = [(r.deck or "-", r.card, r.language, r.lemma, decisions[r.accept]) for r in rulings]
        print_table([_said("columns").split("|"), *rows])
    else:
        print_note(Message("rulings.none_yet"))


@app.command()
def add(
    card: Annotated[str, typer.Argument(help=_CARD_HELP)],
    word: str,
    lang: Lang,
    accept: Annotated[bool, typer.Option("--accept/--reject", help="Whether the word counts.")] = True,
    deck: DeckName = "default",
    class_name: Class = None,
    ui_lang: UiLang = None,
) -> None:
    """Rule that a word counts for a card, or that it does not."""
    from judge.decks import find_card, load_deck, load_picture

    file = Path(card)
    found = load_picture(file) if file.suffix and file.is_file() else find_card(load_deck(deck), card)
    ruling = ruling_on(found, word, lang, accept=accept)
    _book(class_name).rule(found, ruling)
    _say("will_accept" if accept else "will_reject", word=ruling.lemma, card=ruling.card)


@app.command()
def remove(
    card: Annotated[str | None, typer.Argument(help="The card, as listed.")] = None,
    word: Annotated[str | None, typer.Argument(help="The word; without it, all of the card's.")] = None,
    lang: Annotated[str | None, typer.Option(metavar="sk|en", help="Only in this language.")] = None,
    deck: Annotated[str | None, typer.Option(help="Only in this deck.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Remove every ruling.")] = False,
    class_name: Class = None,
    ui_lang: UiLang = None,
) -> None:
    """Forget rulings, so that the judge decides again."""
    from judge.rulings.search import select_rulings

    if everything == (card is not None):
        raise BadInputError(Message("rulings.card_or_all"))
    book = _book(class_name)
    chosen = select_rulings(book.all(), card=card, word=word, language=lang, deck=deck)
    if card is not None and not chosen:
        raise NotFoundError(Message("rulings.none_such"))
    if card is not None and len(decks := sorted({ruling.deck for ruling in chosen})) > 1:
        raise BadInputError(Message("rulings.several_decks", card=card, decks=", ".join(map(repr, decks))))
    book.remove_all(chosen)
    _say("removed", count=len(chosen))


@app.command()
def export(
    file: Annotated[
        Path | None, typer.Argument(help="A .json or .csv file; without it, JSON is printed.")
    ] = None,
    class_name: Class = None,
    ui_lang: UiLang = None,
) -> None:
    """Save the rulings, to keep them or pass them on."""
    from judge.rulings.files import as_csv, as_json

    if file and file.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise BadInputError(Message("rulings.export_ending", stem=file.stem))
    rulings = _book(class_name).all()
    content = (as_csv if file and file.suffix.lower() == ".csv" else as_json)(rulings)
    if file is None:
        sys.stdout.buffer.write(content)
        return
    try:
        file.write_bytes(content)
    except OSError as error:
        raise BadInputError(Message("rulings.unwritten", file=str(file), cause=error.strerror)) from error
    _say("saved", count=len(rulings), file=file)


@app.command("import")
def import_rulings(
    file: Annotated[Path, typer.Argument(help="An export, or a spreadsheet of card, word, ruling.")],
    lang: Annotated[str | None, typer.Option(metavar="sk|en", help="For rows with no language.")] = None,
    deck: DeckName = "default",
    class_name: Class = None,
    ui_lang: UiLang = None,
) -> None:
    """Add rulings from a file. A bad row is reported, and the rest are added."""
    from judge.rulings.files import read_rulings

    book = _book(class_name)
    found = read_rulings(file, deck=deck, language=lang)
    book.save(found.rulings)
    for note in [*found.notes, *found.problems]:
        print_note(note)
    _say("imported", count=len(found.rulings))
    if found.problems:
        raise typer.Exit(2)


def _book(class_name: str | None) -> StoredRulings:
    return StoredRulings(None, HOUSEHOLD if class_name is None else class_owner(class_name))


def _said(key: str, **values: object) -> str:
    return worded(Message(f"rulings.{key}", **values))


def _say(key: str, **values: object) -> None:
    print(printable(_said(key, **values)))

"""`wordjudge picture`: listing, turning, merging and erasing the household's pictures."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import UiLang, open_deck
from cli.output import agrees, print_note, print_table, printable, spoken, worded
from judge.errors import BadInputError, NotFoundError
from judge.messages import Message

if TYPE_CHECKING:
    from judge.decks.library import Library, Picture, Use

app = typer.Typer(no_args_is_help=True, help="List, turn, merge and erase your pictures.")

Named = Annotated[str, typer.Argument(help="A picture's id or name, as listed; with --deck, a card's.")]
InDeck = Annotated[str | None, typer.Option(help="The deck whose card it is, by number or id.")]
_SHORT_ID = 8


@app.command("list")
def list_pictures(ui_lang: UiLang = None) -> None:
    """Show every picture of the library, and what uses it."""
    library = _library()
    library.free_unused()
    pictures = library.all()
    if not pictures:
        print_note(Message("library.none"))
        return
    uses = library.uses(pictures)
    rows = [
        (each.id[:_SHORT_ID], each.stored.name, _listed(uses[each.id]) or _why_kept(each))
        for each in pictures
    ]
    print_table([_said("columns").split("|"), *rows])


@app.command()
def turn(
    picture: Named,
    deck: InDeck = None,
    times: Annotated[int, typer.Option(min=1, max=3, help="Quarter turns clockwise.")] = 1,
    ui_lang: UiLang = None,
) -> None:
    """Turn a picture wherever it is used. Its rulings stay, and a folder's file is left alone."""
    library = _library()
    found = _find(library, picture, deck, adopt=True)
    library.turn(found.id, found.stored.turns + times)
    _say("turned", name=picture)


@app.command()
def merge(
    picture: Named,
    into: Annotated[str, typer.Argument(help="The picture that stays.")],
    deck: InDeck = None,
    ui_lang: UiLang = None,
) -> None:
    """Say that two pictures are one. The second gets the first one's words, rulings and uses."""
    library = _library()
    old = _find(library, picture, deck, adopt=True)
    kept = _find(library, into, deck, adopt=True)
    library.merge(old.id, kept.id)
    _say("merged", name=picture, into=into)


@app.command()
def erase(
    picture: Named,
    deck: InDeck = None,
    yes: Annotated[bool, typer.Option("--yes", help="Erase it without asking, whatever uses it.")] = False,
    ui_lang: UiLang = None,
) -> None:
    """Leave no copy of a picture in wordjudge's data or caches. Your own folders are never touched."""
    library = _library()
    found = _find(library, picture, deck, adopt=False)
    uses = library.uses([found])[found.id]
    if uses:
        _say("used_by", name=picture, uses=_listed(uses))
    if not yes and sys.stdin.isatty():
        if not agrees(_said("erase_question"), spoken()):
            raise typer.Exit(1)
    elif uses and not yes:
        raise BadInputError(Message("library.erase_needs_yes"))
    library.erase([found.id])
    _say("erased", name=picture)


def _library() -> Library:
    from judge.decks import household_library

    return household_library()


def _find(library: Library, text: str, deck: str | None, *, adopt: bool) -> Picture:
    """With `adopt`, a folder's card is first copied to the library."""
    from cards.deck import id_key
    from judge.decks import find_card

    if deck:
        card = find_card(open_deck(deck), text)
        if adopt or card.things:  # Which refuses a built-in card.
            return library.adopt(card)
        if not library.find([card.fingerprint]):
            raise NotFoundError(Message("library.only_in_folder", name=card.id), code="unknown_picture")
        return library.picture(card.fingerprint)
    key = id_key(text).removeprefix("photo-")
    found = [
        each
        for each in library.all()
        if id_key(text) == id_key(each.stored.name) != ""
        or (len(key) >= _SHORT_ID and any(name.startswith(key) for name in each.fingerprints))
    ]
    if not found:
        raise NotFoundError(Message("library.no_such", name=text[:80]), code="unknown_picture")
    if len(found) > 1:
        ids = ", ".join(each.id[:_SHORT_ID] for each in found)
        raise BadInputError(Message("library.several", name=text[:80], ids=ids))
    return found[0]


def _listed(uses: list[Use]) -> str:
    return ", ".join(worded(use.message) for use in uses)


def _why_kept(picture: Picture) -> str:
    from judge.decks.library import UNTIL_ERASED

    if picture.stored.on_table:
        return _said("photographed")
    return _said("kept" if picture.stored.kept_until == UNTIL_ERASED else "unused")


def _said(key: str, **values: object) -> str:
    return worded(Message(f"library.{key}", **values))


def _say(key: str, **values: object) -> None:
    typer.echo(printable(_said(key, **values)))

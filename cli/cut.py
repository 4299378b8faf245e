"""`wordjudge deck cut`: a deck from photographs of cards on a table."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Lang, UiLang, open_deck
from cli.output import print_note, printable, worded
from judge.errors import BadInputError
from judge.messages import Message

if TYPE_CHECKING:
    from cards import Card


def cut(
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO...", help="Photographs of cards that lie face up.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The deck's folder. Cards already in it stay.")],
    deck: Annotated[
        str, typer.Option(help="The deck that these cards were printed from, if it is one of yours.")
    ] = "default",
    lang: Lang = "en",
    ui_lang: UiLang = None,
) -> None:
    """Make a deck from photographs of cards on a table: one picture for each card."""
    from judge.decks import household_library
    from judge.decks.photographs import CutFolder, open_photo
    from judge.referee.local import LocalJudge
    from judge.store.location import has_database

    out = out.expanduser()
    printed = _known(deck)
    stand = LocalJudge(notify=print_note).turns_to_stand
    missed = False
    try:
        folder = CutFolder(out, printed, print_note)
        for path in photos:
            try:
                if path.resolve().parent == out.resolve():
                    raise BadInputError(Message("referee.photo_in_deck", name=path.name))
                filed, sheet = folder.add(open_photo(path.expanduser(), path.name), path.stem, stand)
                if not filed:
                    raise BadInputError(Message("referee.nothing_found", name=path.name))
            except BadInputError as error:
                print_note(error)
                missed = True
                continue
            if has_database():
                household_library().keep_for_folder(card.fingerprint for card in folder.files)
            new = sum(each.is_new for each in filed)
            _say("cut", name=path.name, count=len(filed), new=new, sheet=sheet)
            for each in filed:
                if each.printed:
                    _say("cut_printed", file=each.file.name, number=each.printed.number, card=each.printed.id)
    except OSError as error:
        raise BadInputError(Message("referee.cannot_write", path=out, cause=error.strerror)) from None
    if folder.files:
        _say("cut_done", path=out, count=len(folder.files))
    if missed:
        raise typer.Exit(2)


def _known(deck: str) -> "list[Card]":
    """That deck's cards, and those which the household has refereed with or uploaded."""
    from judge.decks import household_library
    from judge.play.real_cards import RealDeck
    from judge.store.location import has_database

    opened = open_deck(deck)
    return RealDeck.of(opened, household_library()).known() if has_database() else list(opened.cards)


def _say(key: str, **values: object) -> None:
    typer.echo(printable(worded(Message(f"referee.{key}", **values))))

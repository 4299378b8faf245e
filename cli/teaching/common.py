"""What the teacher's commands share: options, forms, files and messages."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import open_deck
from cli.output import print_note, print_table, printable, speak
from judge.errors import BadInputError, NotFoundError, StoreError, own_errors
from judge.messages import Message, message

if TYPE_CHECKING:
    from cards import Deck
    from judge.quiz.forms import Form
    from judge.quiz.gradebook import Gradebook
    from judge.quiz.teacher import Teacher
    from judge.referee.local import LocalJudge

ClassName = Annotated[
    str | None,
    typer.Option(
        "--class", metavar="NAME", help="The class, such as 4.B. Each has its own results and rulings."
    ),
]
FormName = Annotated[str, typer.Argument(metavar="FORM", help="A form's code, or its .json file.")]
FormDeck = Annotated[
    str | None, typer.Option("--deck", help="A deck's folder or short name; by default the form's own.")
]
_MAX_FORM_BYTES = 100_000


class Printer:
    """Prints messages of the `quiz` catalogue, in one language."""

    def __init__(self, language: str) -> None:
        from judge.language import get_language

        self.language = get_language(language).code
        speak(self.language)

    def text(self, key: str, **values: object) -> str:
        return message(self.language, f"quiz.{key}", **values)

    def say(self, key: str, **values: object) -> None:
        for line in self.text(key, **values).split("\n"):
            print(printable(line), flush=True)

    def note(self, key: str, **values: object) -> None:
        print_note(self.text(key, **values))

    def table(self, header: str, rows: Sequence[Sequence[object]]) -> None:
        print_table([self.text(header).split("|"), *([str(cell) for cell in row] for row in rows)])


def at_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


@contextmanager
def open_teacher(model: str | None = None, url: str | None = None) -> Iterator[Teacher]:
    """The household's. Pupils' words are always judged on this computer."""
    from judge.decks import ALL_PICTURES
    from judge.decks.library import Library
    from judge.decks.lists import AllPictures, OwnDecks
    from judge.decks.names import folder_named
    from judge.quiz.teacher import Teacher
    from judge.referee.local import LocalJudge
    from judge.store import HOUSEHOLD, open_database

    @cache
    def judge() -> LocalJudge:
        local = LocalJudge(model, notify=print_note)
        local.check()
        return local

    @cache
    def find_deck(owner: str, source: str) -> Deck:
        own = OwnDecks(Library(database, owner))
        if deck := AllPictures.of(own) if source == ALL_PICTURES else own.find(source):
            return deck
        if source != "default" and not Path(source).is_dir() and not folder_named(source):
            raise NotFoundError(Message("quiz.error_pictures_moved", folder=source), code="unknown_deck")
        return open_deck(source)

    with closing(open_database(url)) as database:
        yield Teacher(database, HOUSEHOLD, find_deck, judge, limited=False)


def source_of(deck: str | None) -> str | None:
    """A deck that was named on the command line, as it can be found later and from any folder."""
    from judge.decks import deck_source

    return None if deck is None else deck_source(deck)


def find_forms(gradebook: Gradebook, name: str) -> list[Form]:
    """By code, or from a file, which is then kept so that its code works on this computer too."""
    from cards.files import read_limited
    from judge import documents
    from judge.quiz.forms import Form

    if not name.lower().endswith(".json"):
        return gradebook.find_forms(name)
    with own_errors("bad_quiz"):
        content = read_limited(Path(name).expanduser(), name, _MAX_FORM_BYTES)
    try:
        form = documents.read(json.loads(content), Form)
    except (ValueError, RecursionError):
        raise BadInputError(Message("quiz.error_damaged_form"), code="bad_quiz") from None
    with suppress(StoreError):  # A file serves as well without being kept.
        gradebook.keep_forms([form])
    return [form]


def names_in(pupils: str) -> list[str]:
    from judge.quiz.sheets.class_list import names_given

    found = names_given(pupils)
    for note in found.notes:
        print_note(note)
    return found.names


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(Message("quiz.error_folder", folder=folder, cause=error.strerror)) from error


def write_file(path: Path, content: bytes) -> None:
    """Whole or not at all."""
    from cards.files import write_whole

    try:
        write_whole(path, content)
    except OSError as error:
        raise BadInputError(Message("quiz.error_file", file=path, cause=error.strerror)) from error

"""The files that a deck's maker gets: a table to fill in, a model's descriptions, and the game on paper."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from cards import Card, Deck
from cards.deck import digest
from cards.described import Description, Descriptions
from cards.files import write_whole
from cards.folder import WORD_FILES, descriptions_in, file_names, word_file
from cards.numbers import keep_numbers
from cards.wordlist import blank_table
from game.settings import DEFAULT_LENGTH, DEFAULT_TABLE_SIZE
from judge.errors import BadInputError, RefusedError, own_errors
from judge.language import Language
from judge.messages import Message, message
from judge.paths import cache_dir

_DIE = (2, 3, 5, 4, None, None)


def offer_table(deck: Deck, folder: Path, language: str, ui: str) -> tuple[Path, bool]:
    """The folder's table of words, and whether it is new. Raises OSError if none can be written."""
    with own_errors():
        if kept := word_file(folder):
            return kept, False
        content = blank_table(file_names(deck, folder), language, ui)
    path = folder / WORD_FILES[0]
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except OSError:
        path.unlink()  # An empty table would stop the deck from opening.
        raise
    return path, True


@contextmanager
def describing_alone(folder: Path) -> Iterator[None]:
    """A second run would send every picture again."""
    lock = FileLock(cache_dir() / f"describing-{digest(bytes(folder.resolve()))}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise RefusedError(Message("deck.describing_already")) from None
    except OSError as error:
        raise BadInputError(
            Message("deck.names_unsaved", file=lock.lock_file, cause=error.strerror)
        ) from None
    try:
        _descriptions(folder)
        yield
    finally:
        lock.release()


def keep_description(folder: Path, card: Card, description: Description, ui: str) -> None:
    """The file is read anew, as somebody may be correcting it meanwhile."""
    descriptions = _descriptions(folder)
    file = folder / descriptions.name
    try:
        write_whole(file, descriptions.with_card(card, description, ui))
    except OSError as error:
        raise BadInputError(Message("deck.described_unsaved", file=file, cause=error.strerror)) from None


def _descriptions(folder: Path) -> Descriptions:
    with own_errors("bad_deck"):
        descriptions = descriptions_in(folder)
        descriptions.check_rewritable()
    return descriptions


def printed_game(
    deck: Deck,
    folder: Path | None,
    *,
    language: Language,
    ui: str,
    paper: str,
    options: str,
    progress: Callable[[int, int], None],
) -> bytes:
    """The PDF, whose numbers the folder keeps from now on. `options` are for `wordjudge judge`."""
    from cards.kit import Kit, kit_pdf

    values = {
        "deck": message(ui, "deck.built_in") if deck.cards[0].things else deck.name,
        "count": len(deck.cards),
        "table": min(DEFAULT_TABLE_SIZE, len(deck.cards)),
        "number": deck.cards[0].number,
        "options": options,
        "spelling": message(ui, f"kit.spelling_{language.code}"),
    }
    kit = Kit(
        say=lambda key: message(ui, f"kit.{key}", **values),
        language=ui,
        paper=paper,
        tiles=[tile for tile in language.alphabet if tile not in language.default_out],
        spare_tiles=[tile for tile in language.alphabet if tile in language.default_out],
        die=_DIE,
        length=DEFAULT_LENGTH,
    )
    with own_errors():
        pdf = kit_pdf(deck, kit, progress)
        if folder:
            keep_numbers(deck, folder)
    return pdf

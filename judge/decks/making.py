"""The files that a deck's maker gets: a table to fill in, and the game on paper."""

from collections.abc import Callable
from pathlib import Path

from cards import Deck
from cards.folder import WORD_FILES, file_names, word_file
from cards.numbers import keep_numbers
from cards.wordlist import blank_table
from game.settings import DEFAULT_LENGTH, DEFAULT_TABLE_SIZE
from judge.errors import own_errors
from judge.language import Language
from judge.messages import message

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
        "deck": deck.name if folder else message(ui, "deck.built_in"),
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

"""A folder of pictures as a deck, and a lone picture as a card."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cards.deck import Card, Deck, Note, digest, id_key
from cards.errors import CardsError, TooSlowError
from cards.files import MEGABYTE, read_limited

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_CARDS = 5000
MAX_SLOW_PICTURES = 2
MAX_PICTURE_BYTES = 50 * MEGABYTE
PICTURE_ENDINGS = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".svg"}
)
WORD_FILES = ("cards.csv", "cards.xlsx")
CREDIT_FILE = "credit.txt"
WHY_SKIPPED = {
    "hidden": "it is hidden",
    "folder": "folders inside a deck are not read",
    "stray": "it is not a JPEG, PNG, WebP, GIF, BMP, TIFF, HEIC or SVG picture",
    "unreadable": "it is not a readable file",
}
# File managers and Excel leave these behind, and their owners cannot see them.
LITTER = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__MACOSX|~\$.*|\.~lock\..*", re.IGNORECASE)


def picture_card(source: Path | bytes, name: str | None = None) -> Card:
    """A card of one picture. `name` is its id; a file's default is its name without the ending."""
    from cards.pictures import check_picture

    is_file = isinstance(source, Path)
    shown = source.name if isinstance(source, Path) else name or "picture"
    content = read_limited(source, shown, MAX_PICTURE_BYTES)
    check_picture(content, shown)
    fingerprint = digest(content)
    # A file is read again for each drawing, unless it is a pipe, which can be read only once.
    kept = source.absolute() if isinstance(source, Path) and source.is_file() else content
    card_id = _readable(name or (Path(shown).stem if is_file else shown))
    read = partial(_read_unchanged, kept, shown, fingerprint)
    return Card(card_id, "", fingerprint, partial(_draw, read, shown), _read=read)


def folder_deck(path: Path | str, name: str | None = None) -> Deck:
    """The pictures directly in a folder. Whatever cannot be a card is left out, with a note."""
    from cards.numbers import NUMBERS_FILE, number_cards

    folder = Path(path)
    entries = _entries(folder)
    name = name or _readable(folder.resolve().name)
    word_files = [entry for entry in entries if entry.name.lower() in WORD_FILES]
    credit_files = [entry for entry in entries if entry.name.lower() == CREDIT_FILE]
    number_files = [entry for entry in entries if entry.name.lower() == NUMBERS_FILE]
    own_files = word_files + credit_files + number_files
    reasons = {entry: _why_skipped(entry) for entry in entries if entry not in own_files}
    pictures = [entry for entry, reason in reasons.items() if not reason]
    if len(pictures) > MAX_CARDS:
        raise CardsError(f"{str(folder)!r} has over {MAX_CARDS:,} pictures; split it into smaller decks.")
    if len(word_files) > 1:
        raise CardsError(f"{str(folder)!r} has both {word_files[0].name} and {word_files[1].name}; keep one.")

    cards, notes = _read_cards(pictures, name)
    notes += [
        Note.of(reason, entry.name, f"Skipped {entry.name!r}: {WHY_SKIPPED[reason]}.")
        for entry, reason in reasons.items()
        if reason
    ]
    if not cards:
        raise CardsError(
            f"{str(folder)!r} has no usable pictures; put JPEG, PNG, WebP, HEIC or SVG files directly in it."
            + (f" {notes[0]}" if notes else "")
        )
    if word_files:
        from cards.wordlist import add_words

        cards, word_notes = add_words(cards, word_files[0])
        notes += word_notes
    deck = Deck(name, tuple(cards), _credit(credit_files[0]) if credit_files else "", tuple(notes))
    return number_cards(deck, number_files[0] if number_files else None)


def word_file(folder: Path) -> Path | None:
    return next((entry for entry in _entries(folder) if entry.name.lower() in WORD_FILES), None)


def file_names(deck: Deck, folder: Path) -> list[str]:
    """The name of each card's file, in the deck's order."""
    endings = {_readable(entry.stem): entry.suffix for entry in _entries(folder) if not _why_skipped(entry)}
    return [card.id + endings.get(card.id, "") for card in deck.cards]


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted((entry for entry in folder.iterdir() if not LITTER.fullmatch(entry.name)), key=_order)
    except NotADirectoryError:
        raise CardsError(f"{str(folder)!r} is a file; a deck is a folder of pictures.") from None
    except (FileNotFoundError, ValueError):
        raise CardsError(f"There is no folder {str(folder)!r}; check its name.") from None
    except OSError as error:
        raise CardsError(
            f"{str(folder)!r} cannot be read ({error.strerror}); check its permissions."
        ) from None


def _order(entry: Path) -> tuple[str, str]:
    """2 before 10, and the same on every system, because seeded games depend on it."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), id_key(entry.stem)), entry.name


def _why_skipped(entry: Path) -> str | None:
    if entry.name.startswith("."):
        return "hidden"
    # Unlike Path's methods, these answer False where permission is lacking.
    if os.path.isdir(entry):  # noqa: PTH112
        return "folder"
    if entry.suffix.lower() not in PICTURE_ENDINGS:
        return "stray"
    if not os.path.isfile(entry):  # noqa: PTH113
        return "unreadable"
    return None


def _read_cards(pictures: list[Path], deck: str) -> tuple[list[Card], list[str]]:
    cards: list[Card] = []
    notes: list[str] = []
    slow = 0
    owners: dict[str, Path] = {}
    for picture in pictures:
        try:
            card = picture_card(picture)
        except CardsError as error:
            slow += isinstance(error, TooSlowError)
            if slow > MAX_SLOW_PICTURES:
                raise CardsError(f"Several drawings in {deck!r} are too slow to use. {error}") from None
            notes.append(Note.of("broken", picture.name, f"Skipped: {error}"))
            continue
        owner = owners.setdefault(id_key(card.id), picture)
        if owner != picture:
            raise CardsError(
                f"{owner.name!r} and {picture.name!r} would both be the card {card.id!r}; rename one of them."
            )
        cards.append(replace(card, deck=deck))
    return cards, notes


def _readable(name: str) -> str:
    """NFC, as macOS stores names decomposed; without control codes or bytes that are no text."""
    text = "".join("_" if unicodedata.category(char) in ("Cc", "Cs") else char for char in name)
    return unicodedata.normalize("NFC", text).strip() or "_"


def _credit(file: Path) -> str:
    from cards.spreadsheet import decode_text

    if not file.is_file() or not file.stat().st_size:
        return ""
    text = " ".join(decode_text(read_limited(file, file.name, MEGABYTE), file.name).split())
    return text and _readable(text)


def _draw(read: Callable[[], bytes], name: str, side: int) -> Image:
    from cards.pictures import read_picture

    return read_picture(read(), name, side)


def _read_unchanged(source: Path | bytes, name: str, fingerprint: str) -> bytes:
    content = read_limited(source, name, MAX_PICTURE_BYTES)
    # Vectors and rulings are stored by fingerprint, so another picture must never pass for this one.
    if digest(content) != fingerprint:
        raise CardsError(f"{name!r} has changed since it was opened; open it again.")
    return content

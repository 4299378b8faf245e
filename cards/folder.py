"""A folder of pictures as a deck, and a lone picture as a card."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cards.deck import Card, Deck, digest, id_key
from cards.described import DESCRIBED_FILE, Descriptions
from cards.errors import CardsError
from cards.files import MEGABYTE, decode_text, read_limited
from cards.numbers import NUMBERS_FILE, number_cards
from cards.spreadsheet import named, read_table
from cards.wordlist import COLUMNS, WORD_COLUMNS, add_words

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_CARDS = 5000
MAX_SLOW_PICTURES = 2
MAX_PICTURE_BYTES = 50 * MEGABYTE
# Phones and cameras save these, and put a JPEG of the same photograph beside them.
TWIN_ENDINGS = frozenset({".heic", ".heif", ".hif", ".avif"})
_CAMERA_ENDINGS = frozenset({".jpg", ".jpeg", ".jfif", ".tif", ".tiff"})
PICTURE_ENDINGS = TWIN_ENDINGS | _CAMERA_ENDINGS | {".png", ".webp", ".gif", ".bmp", ".svg"}
# Whoever works in one of these and saves a CSV or XLSX beside it means that copy.
_DRAFT_WORD_FILES = ("cards.ods", "cards.xls")
WORD_FILES = ("cards.csv", "cards.xlsx", *_DRAFT_WORD_FILES)
CREDIT_FILE = "credit.txt"
# Where `deck cut` puts its contact sheets.
CHECK_FOLDER = "check"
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
    card_id = readable(name or (Path(shown).stem if is_file else shown))
    read = partial(_read_unchanged, kept, shown, fingerprint)
    return Card(card_id, "", fingerprint, partial(_draw, read, shown), _read=read)


def folder_deck(path: Path | str, name: str | None = None) -> Deck:
    """The pictures directly in a folder. Whatever cannot be a card is left out, with a note."""
    folder = Path(path)
    entries = _entries(folder)
    name = name or readable(folder.resolve().name)
    word_files = [entry for entry in entries if entry.name.lower() in WORD_FILES]
    credit_files = [entry for entry in entries if entry.name.lower() == CREDIT_FILE]
    number_files = [entry for entry in entries if entry.name.lower() == NUMBERS_FILE]
    sheets = [entry for entry in entries if entry.name == CHECK_FOLDER]
    described = [entry for entry in entries if entry.name.lower() == DESCRIBED_FILE]
    own_files = word_files + credit_files + number_files + sheets + described
    reasons = {entry: _why_skipped(entry) for entry in entries if entry not in own_files}
    pictures = [entry for entry, reason in reasons.items() if not reason]
    if len(pictures) > MAX_CARDS:
        raise CardsError("too_many_pictures", folder=str(folder), most=MAX_CARDS)

    cards, notes = _read_cards(pictures, name)
    notes += _notes_on_skipped(reasons)
    if not cards:
        raise CardsError("no_pictures", folder=str(folder), why=notes[0] if notes else "")
    cards = _with_words(cards, _filled_in(word_files), notes)
    try:
        credit = _credit(credit_files[0]) if credit_files else ""
    except CardsError as error:
        credit = ""
        notes.append(CardsError("skipped_broken", why=error))
    deck = Deck(name, tuple(cards), credit, tuple(notes))
    try:
        deck = descriptions_in(folder).added_to(deck)
    except CardsError as error:
        deck = replace(deck, notes=(*deck.notes, CardsError("skipped_broken", why=error)))
    return number_cards(deck, number_files[0] if number_files else None)


def word_file(folder: Path) -> Path | None:
    """The table that the deck's words are read from."""
    files = _filled_in([entry for entry in _entries(folder) if entry.name.lower() in WORD_FILES])
    return min(files, key=lambda file: WORD_FILES.index(file.name.lower()), default=None)


def descriptions_in(folder: Path) -> Descriptions:
    return Descriptions(
        next((entry for entry in _entries(folder) if entry.name.lower() == DESCRIBED_FILE), None)
    )


def file_names(deck: Deck, folder: Path) -> list[str]:
    """The name of each card's file, in the deck's order."""
    pictures = [entry for entry in _entries(folder) if not _why_skipped(entry)]
    endings = {readable(entry.stem): entry.suffix for entry in reversed(pictures)}  # Of twins, the first.
    return [card.id + endings.get(card.id, "") for card in deck.cards]


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted((entry for entry in folder.iterdir() if not LITTER.fullmatch(entry.name)), key=_order)
    except NotADirectoryError:
        raise CardsError("folder_is_file", folder=str(folder)) from None
    except (FileNotFoundError, ValueError):
        raise CardsError("no_folder", folder=str(folder)) from None
    except OSError as error:
        raise CardsError("file_unreadable", name=str(folder), cause=error.strerror) from None


def _order(entry: Path) -> tuple[str, bool, str]:
    return natural_order(entry.stem), entry.suffix.lower() in TWIN_ENDINGS, entry.name


def natural_order(card_id: str) -> str:
    """2 before 10, and the same on every system, because seeded games depend on it."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), id_key(card_id))


def without_ending(file_name: str) -> str:
    stem, dot, ending = file_name.rpartition(".")
    return stem if stem and (dot + ending).lower() in PICTURE_ENDINGS else file_name


def _why_skipped(entry: Path) -> str | None:
    if entry.name.startswith("."):
        return "skipped_hidden"
    # Unlike Path's methods, these answer False where permission is lacking.
    if os.path.isdir(entry):  # noqa: PTH112
        return "skipped_folder"
    if entry.suffix.lower() not in PICTURE_ENDINGS:
        return "skipped_stray"
    if not os.path.isfile(entry):  # noqa: PTH113
        return "skipped_unreadable"
    return None


def _notes_on_skipped(reasons: Mapping[Path, str | None]) -> list[CardsError]:
    """A phone's folder has a film or a record of edits beside each photograph, so those share one note."""
    notes = [CardsError(reason, name=entry.name) for entry, reason in reasons.items() if reason]
    strays = [entry.name for entry, reason in reasons.items() if reason == "skipped_stray"]
    if len(strays) < 2:
        return notes
    others = (note for note in notes if note.code != "skipped_stray")
    return [*others, CardsError("skipped_strays", count=len(strays), names=named(strays))]


def _read_cards(pictures: list[Path], deck: str) -> tuple[list[Card], list[CardsError]]:
    cards: list[Card] = []
    notes: list[CardsError] = []
    slow = 0
    owners: dict[str, Path] = {}
    for picture in pictures:
        twin = owners.get(id_key(readable(picture.stem)))
        if twin and picture.suffix.lower() in TWIN_ENDINGS:
            notes.append(CardsError("twins", skipped=picture.name, kept=twin.name))
            continue
        try:
            card = picture_card(picture)
        except CardsError as error:
            slow += error.code == "too_slow"
            if slow > MAX_SLOW_PICTURES:
                raise CardsError("slow_deck", deck=deck, why=error) from None
            notes.append(CardsError("skipped_broken", why=error))
            continue
        owner = owners.setdefault(id_key(card.id), picture)
        if owner != picture:
            raise CardsError("same_id", first=owner.name, second=picture.name, card=card.id)
        cards.append(replace(card, deck=deck))
    return cards, notes


def _filled_in(files: list[Path]) -> list[Path]:
    """People fill in the blank `cards.csv` and save it as a workbook, which leaves the blank one behind."""
    if len(files) < 2:
        return files
    return [file for file in files if not _is_blank(file)] or files[:1]


def _is_blank(file: Path) -> bool:
    worded = ("title", *WORD_COLUMNS)
    try:
        table = read_table(file, COLUMNS, optional=("version", *worded), lists=WORD_COLUMNS)
    except CardsError:
        return False
    return not table.notes and not any(row[column] for row in table.rows for column in worded)


def _with_words(cards: list[Card], files: list[Path], notes: list[CardsError]) -> list[Card]:
    copies = [file for file in files if file.name.lower() not in _DRAFT_WORD_FILES]
    chosen = copies or files
    if not chosen:
        return cards
    if len(chosen) > 1:
        first, second, *_ = chosen
        raise CardsError("two_tables", folder=str(first.parent), first=first.name, second=second.name)
    notes += [CardsError("skipped_table", name=file.name) for file in files if file not in chosen]
    try:
        cards, word_notes = add_words(cards, chosen[0])
    except CardsError as error:
        # Earlier releases passed over a draft, so a deck with any other table under that name still opens.
        if copies:
            raise
        word_notes = [CardsError("skipped_broken", why=error)]
    notes += word_notes
    return cards


def readable(name: str) -> str:
    """NFC, as macOS stores names decomposed; without control codes or bytes that are no text."""
    text = "".join("_" if unicodedata.category(char) in ("Cc", "Cs") else char for char in name)
    return unicodedata.normalize("NFC", text).strip() or "_"


def _credit(file: Path) -> str:
    if not file.is_file() or not file.stat().st_size:
        return ""
    text = " ".join(decode_text(read_limited(file, file.name, MEGABYTE), file.name).split())
    return text and readable(text)


def _draw(read: Callable[[], bytes], name: str, side: int) -> Image:
    from cards.pictures import read_picture

    return read_picture(read(), name, side)


def _read_unchanged(source: Path | bytes, name: str, fingerprint: str) -> bytes:
    content = read_limited(source, name, MAX_PICTURE_BYTES)
    # Vectors and rulings are stored by fingerprint, so another picture must never pass for this one.
    if digest(content) != fingerprint:
        raise CardsError("picture_replaced", name=name)
    return content

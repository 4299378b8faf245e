"""Photographs of real cards: which known card each one is, and a folder of the new ones.

This loads OpenCV, so import it only when there is a photograph.
"""

import io
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from cachetools import LRUCache, cached
from PIL.Image import Image

from cards import Card, CardsError, builtin_deck, picture_card
from cards.deck import WORD_KINDS, digest, number_in
from cards.files import read_limited, write_whole
from cards.folder import CHECK_FOLDER, MAX_PICTURE_BYTES, PICTURE_ENDINGS
from cards.photo.cutting import CARD_SIDE, Corners, Photo, contact_sheet, jpeg
from cards.photo.geometry import Array
from cards.photo.recognising import SIDE, KnownCards, deck_thumbnails, thumbnail
from cards.pictures import JPEG_START, format_of
from cards.svg import looks_like_svg
from judge.decks import PHOTOGRAPHED, traces
from judge.errors import BadInputError, own_errors
from judge.paths import cache_dir

# Gives the quarter turns clockwise that stand pictures upright.
Stand = Callable[[Sequence[Image]], list[int]]


@dataclass(frozen=True)
class Cut:
    """One card in a photograph. Its corners begin at the top left of its upright `picture`."""

    corners: Corners
    picture: Image
    known: Card | None


def open_photo(source: Path | bytes, name: str) -> Photo:
    with own_errors():
        return Photo(read_limited(source, name, MAX_PICTURE_BYTES), name)


def cut_cards(
    photo: Photo, known: Iterable[Card], stand: Stand | None, places: Sequence[Corners] | None = None
) -> list[Cut]:
    """The cards at these places, or else all that can be found. Only `stand` turns the new ones."""
    places = photo.find() if places is None else places
    if not places:
        return []
    pictures = photo.cut(places)
    cards = {card.fingerprint: card for card in known}
    own = [card for card in cards.values() if not card.things]
    others = _known_cards(own)
    worded = _known_cards(card for card in own if any(getattr(card, kind) for kind in WORD_KINDS))
    cuts = []
    has_built_in = builtin_deck().cards[0].fingerprint in cards
    matches = (_built_in_cards() + others if has_built_in else others).recognise(pictures)
    new = [picture for picture, match in zip(pictures, matches, strict=True) if not match]
    new_turns = iter(stand(new) if stand else [0] * len(new))
    for corners, picture, match in zip(places, pictures, matches, strict=True):
        # A card that was kept at a table has no words, so it gives way to its copy in the deck that has.
        is_kept = match and cards[match.key].deck == PHOTOGRAPHED
        best = (worded.recognise([picture])[0] if is_kept else None) or match
        turns = best.turns if best else next(new_turns)
        standing = picture.rotate(-90 * turns, expand=True)
        cuts.append(Cut(_turned(corners, turns), standing, cards[best.key] if best else None))
    return cuts


def _known_cards(cards: Iterable[Card]) -> KnownCards:
    known = KnownCards()
    for card in cards:
        with suppress(CardsError):  # One that is damaged, or was just erased, must not stop every photograph.
            for small in _thumbnails(card):
                known.add(card.fingerprint, small)
    return known


def _turned(corners: Corners, turns: int) -> Corners:
    """The corners of the same card, once its picture is given quarter turns clockwise."""
    first = -turns % 4
    return (*corners[first:], *corners[:first])


@cached(LRUCache(5000), key=lambda card: card.look, lock=threading.Lock())
def _thumbnails(card: Card) -> list[Array]:
    return deck_thumbnails(card.image(SIDE * 3))


traces.memories.append(_thumbnails.cache_clear)


@cache
def _built_in_cards() -> KnownCards:
    """Drawing them all takes seconds, so their thumbnails are kept in the cache folder."""
    cards = builtin_deck().cards
    name = digest("".join(card.fingerprint for card in cards).encode())
    path = cache_dir() / "thumbnails" / f"{SIDE}-{name}.npy"
    try:
        thumbnails = np.load(path).reshape(len(cards), SIDE, SIDE, 3)
    except (OSError, ValueError, EOFError):
        thumbnails = np.array([thumbnail(card.image(SIDE * 2)) for card in cards])
        file = io.BytesIO()
        np.save(file, thumbnails)
        with suppress(OSError):  # They are drawn again next time.
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, file.getvalue())
    known = KnownCards()
    for card, small in zip(cards, thumbnails, strict=True):
        known.add(card.fingerprint, small)
    return known


@dataclass(frozen=True)
class Filed:
    """What became of a card in a photograph: its `file`, and the other deck's card that it is, if any."""

    file: Path
    is_new: bool
    printed: Card | None = None


class CutFolder:
    """A deck that grows by photographs. No card in it is ever replaced. Any call may raise OSError."""

    def __init__(self, folder: Path, printed: Sequence[Card], note: Callable[[BadInputError], None]) -> None:
        """`printed` are the cards that a photograph may show, from another deck or the library."""
        self._folder = folder
        self._printed = printed
        self.files: dict[Card, Path] = {}
        for file in sorted(folder.iterdir()) if folder.exists() else []:
            if file.suffix.lower() in PICTURE_ENDINGS and not file.name.startswith("."):
                try:
                    with own_errors():
                        self.files[picture_card(file)] = file
                except BadInputError as error:
                    note(error)

    def add(self, photo: Photo, name: str, stand: Stand) -> tuple[list[Filed], Path | None]:
        """File the photograph's new cards, and draw its contact sheet if it has any cards."""
        cuts = cut_cards(photo, [*builtin_deck().cards, *self._printed, *self.files], stand)
        if not cuts:
            return [], None
        filed = [self._file(cut) for cut in cuts]
        labelled = [(each.file.stem, cut.picture) for each, cut in zip(filed, cuts, strict=True)]
        return filed, write_sheet(self._folder / CHECK_FOLDER / f"{name}.jpg", labelled)

    def _file(self, cut: Cut) -> Filed:
        if cut.known in self.files:
            return Filed(self.files[cut.known], is_new=False)
        content = _file_of(cut)
        names = {digest(content), *((cut.known.fingerprint, *cut.known.aliases) if cut.known else ())}
        same = (file for card, file in self.files.items() if card.fingerprint in names)
        if file := next(same, None):
            return Filed(file, is_new=False)
        taken = {number_in(entry.stem) or 0 for entry in self._folder.glob("*")}
        printed = cut.known if cut.known and cut.known.number else None
        number = printed.number if printed and printed.number not in taken else max(taken | {0}) + 1
        file = _write(self._folder / f"{number}.{_ending(content)}", content)
        self.files[picture_card(file)] = file
        return Filed(file, is_new=True, printed=printed)


def _file_of(cut: Cut) -> bytes:
    """A known card's file goes into the folder as it is, and so stays that picture."""
    if cut.known is None:
        return jpeg(cut.picture)
    with own_errors():
        return cut.known.png(CARD_SIDE) if cut.known.things else cut.known.file_content()


def _ending(content: bytes) -> str:
    if content.startswith(JPEG_START):
        return "jpg"
    return "svg" if looks_like_svg(content) else format_of(content).lower()


def write_sheet(path: Path, cards: Sequence[tuple[str, Image]]) -> Path:
    """A contact sheet of labelled cards. Raises OSError."""
    return _write(path, jpeg(contact_sheet(cards)))


def _write(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
    return path

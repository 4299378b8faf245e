"""Turning files that a caller sent into a deck, in a private folder."""

import hashlib
import os
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from cards import CardsError, Deck, folder_deck
from judge.errors import BadInputError

_NAME_BYTES = 200


class DeckFiles:
    """The folder lasts until `remove`, or until this object is dropped."""

    def __init__(self, name: str, files: Iterable[tuple[str, bytes]]) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="wordjudge-", ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name) / name
        self._folder.mkdir()
        self._hashes: dict[str, bytes] = {}
        self.size = 0
        try:
            for file_name, content in files:
                self._add(_plain_name(file_name), content)
            self.deck = self._read(name)
        except BaseException:
            self.remove()
            raise
        self.digest = hashlib.sha256(ascii(sorted(self._hashes.items())).encode()).hexdigest()

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        return ((name, (self._folder / name).read_bytes()) for name in self._hashes)

    def remove(self) -> None:
        self._temporary.cleanup()

    def _add(self, name: str, content: bytes) -> None:
        try:
            with (self._folder / name).open("xb") as file:
                file.write(content)
        except FileExistsError:
            raise BadInputError(f"Two files are called {name!r}; rename one.", code="bad_deck") from None
        self._hashes[name] = hashlib.sha256(content).digest()
        self.size += len(content)

    def _read(self, name: str) -> Deck:
        try:
            deck = folder_deck(self._folder, name)
        except CardsError as error:
            raise BadInputError(self._without_folder(str(error)), code="bad_deck") from error
        return replace(deck, notes=tuple(map(self._without_folder, deck.notes)))

    def _without_folder(self, text: str) -> str:
        parent = self._folder.parent
        return text.replace(f"{parent.resolve()}{os.sep}", "").replace(f"{parent}{os.sep}", "")


def _plain_name(sent: str) -> str:
    """Browsers send a chosen folder's files with their paths; only the last part is used."""
    name = unicodedata.normalize("NFC", sent.replace("\\", "/").rpartition("/")[2])
    unusable = any(unicodedata.category(c) in ("Cc", "Cs") for c in name) or not name.strip(". ")
    special_on_windows = os.name == "nt" and (":" in name or PureWindowsPath(name).is_reserved())
    if unusable or special_on_windows or len(name.encode()) > _NAME_BYTES:
        raise BadInputError(
            f"{sent[:80]!r} cannot be a file's name; use one such as cat.jpg.", code="bad_deck"
        )
    return name

"""Turning files that a caller sent into a deck, in a private folder."""

import hashlib
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from cards import CardsError, Deck, folder_deck
from cards.described import Descriptions
from cards.folder import descriptions_in
from judge.errors import BadInputError, note_message, own_errors
from judge.messages import Message

_NAME_BYTES = 200
# What `ntpath.isreserved` refuses, which Python 3.11 lacks: devices, wildcards, streams, a last dot or space.
_SPECIAL_ON_WINDOWS = re.compile(
    r'^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)|[*?"<>|:]|[. ]$', re.IGNORECASE
)


# The new content of each file that changes; None removes it.
Changes = Mapping[str, bytes | None]


class DeckFiles:
    """The folder lasts until `remove`, or until this object is dropped."""

    def __init__(self, name: str, files: Iterable[tuple[str, bytes]]) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="wordjudge-", ignore_cleanup_errors=True)
        self._folder = Path(self._temporary.name) / name
        self._folder.mkdir()
        self._hashes: dict[str, bytes] = {}
        try:
            for file_name, content in files:
                self._add(plain_name(file_name), content)
            self.deck = self._read(name)
        except BaseException:
            self.remove()
            raise

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        return ((name, (self._folder / name).read_bytes()) for name in self._hashes)

    @property
    def names(self) -> list[str]:
        return list(self._hashes)

    @property
    def size(self) -> int:
        return sum((self._folder / name).stat().st_size for name in self._hashes)

    @property
    def digest(self) -> str:
        return hashlib.sha256(ascii(sorted(self._hashes.items())).encode()).hexdigest()

    def descriptions(self) -> Descriptions:
        with own_errors("bad_deck"):
            return descriptions_in(self._folder)

    def change(self, changes: Changes) -> None:
        """In place, so that the other cards stay readable meanwhile. After an error, `remove` the folder."""
        for name in changes.keys() & self._hashes.keys():
            (self._folder / name).unlink()
            del self._hashes[name]
        for name, content in changes.items():
            if content is not None:
                self._add(name, content)
        self.deck = self._read(self.deck.name)

    def remove(self) -> None:
        self._temporary.cleanup()

    def _add(self, name: str, content: bytes) -> None:
        try:
            with (self._folder / name).open("xb") as file:
                file.write(content)
        except FileExistsError:
            raise BadInputError(Message("deck.same_file_name", name=name), code="bad_deck") from None
        self._hashes[name] = hashlib.sha256(content).digest()

    def _read(self, name: str) -> Deck:
        try:
            return folder_deck(self._folder, name)
        except CardsError as error:
            # The private folder is nothing to the caller, who knows the deck by its name.
            note = CardsError(error.code, **error.values | {"folder": name})
            raise BadInputError(note_message(note), code="bad_deck") from error


def plain_name(sent: str) -> str:
    """Browsers send a chosen folder's files with their paths; only the last part is used."""
    name = unicodedata.normalize("NFC", sent.replace("\\", "/").rpartition("/")[2])
    unusable = any(unicodedata.category(c) in ("Cc", "Cs") for c in name) or not name.strip(". ")
    special_on_windows = os.name == "nt" and _SPECIAL_ON_WINDOWS.search(name)
    if unusable or special_on_windows or len(name.encode()) > _NAME_BYTES:
        raise BadInputError(Message("deck.bad_file_name", name=sent[:80]), code="bad_deck")
    return name

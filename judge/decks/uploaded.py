"""Reading the files that a caller sent as a deck's folder."""

import os
import re
import shutil
import tempfile
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cards import CardsError, Deck, folder_deck
from judge.errors import BadInputError, note_message
from judge.messages import Message

_PREFIX = "wordjudge-upload-"
_ABANDONED_SECONDS = 6 * 60 * 60
_NAME_BYTES = 200
# What `ntpath.isreserved` refuses, which Python 3.11 lacks: devices, wildcards, streams, a last dot or space.
_SPECIAL_ON_WINDOWS = re.compile(
    r'^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)|[*?"<>|:]|[. ]$', re.IGNORECASE
)


@contextmanager
def unpacked(name: str, files: Iterable[tuple[str, bytes]]) -> Iterator[Deck]:
    """The deck, whose pictures are in a private folder until the block ends."""
    with tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as folder:
        for sent, content in files:
            file_name = plain_name(sent)
            try:
                with (Path(folder) / file_name).open("xb") as file:
                    file.write(content)
            except FileExistsError:
                raise BadInputError(Message("deck.same_file_name", name=file_name), code="bad_deck") from None
        try:
            deck = folder_deck(folder, name)
        except CardsError as error:
            # The private folder is nothing to the caller, who knows the deck by its name.
            note = CardsError(error.code, **error.values | {"folder": name})
            raise BadInputError(note_message(note), code="bad_deck") from error
        yield deck


def remove_abandoned() -> None:
    """The folders of a process that was killed during an upload."""
    with suppress(OSError):
        for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
            if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def plain_name(sent: str) -> str:
    """Browsers send a chosen folder's files with their paths; only the last part is used."""
    name = unicodedata.normalize("NFC", sent.replace("\\", "/").rpartition("/")[2])
    unusable = any(unicodedata.category(c) in ("Cc", "Cs") for c in name) or not name.strip(". ")
    special_on_windows = os.name == "nt" and _SPECIAL_ON_WINDOWS.search(name)
    if unusable or special_on_windows or len(name.encode()) > _NAME_BYTES:
        raise BadInputError(Message("deck.bad_file_name", name=sent[:80]), code="bad_deck")
    return name

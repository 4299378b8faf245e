"""Reading a user's file within a size limit, and writing one safely."""

import os
from pathlib import Path

from cards.errors import CardsError

MEGABYTE = 1024 * 1024


def read_limited(source: Path | bytes, name: str, max_bytes: int) -> bytes:
    content = source if isinstance(source, bytes) else _read(source, name, max_bytes + 1)
    if len(content) > max_bytes:
        raise CardsError(f"{name!r} is over the limit of {max_bytes // MEGABYTE} MB; save a smaller copy.")
    if not content:
        raise CardsError(f"{name!r} is empty; save or copy it again.")
    return content


def _read(path: Path, name: str, size: int) -> bytes:
    try:
        if path.is_dir():
            raise CardsError(f"{name!r} is a folder; name a file in it.")
        with path.open("rb") as file:
            return file.read(size)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise CardsError(f"There is no file {str(path)!r}; check its name and folder.") from None
    except OSError as error:
        raise CardsError(
            f"{name!r} cannot be read ({error.strerror}); check its permissions and close it elsewhere."
        ) from None


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a crash leaves the old one. Raises OSError."""
    draft = path.with_name(f"~${os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)

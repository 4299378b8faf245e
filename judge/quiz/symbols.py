"""The Mulberry symbols: pictures of things, actions and positions, which a user installs once.

Quizzes depend on them, so they lie with the data and not in the cache.
"""

from __future__ import annotations

import csv
import hashlib
import io
import re
import threading
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from cards import Card
from cards.deck import digest
from cards.files import MEGABYTE, read_limited, write_whole
from judge.errors import BadInputError, DownloadError, NotFoundError, RefusedError, own_errors
from judge.messages import Message
from judge.paths import data_dir

if TYPE_CHECKING:
    from PIL.Image import Image

PREFIX = "mulberry-"
CREDIT = "Mulberry Symbols (mulberrysymbols.org), copyright 2018–2026 Steve Lee, licence CC BY-SA 4.0."
COMMIT = "9cbab9f400c5de44e2bc58839cca07294aadb086"
ADDRESS = f"https://github.com/mulberrysymbols/mulberry-symbols/archive/{COMMIT}.zip"
# GitHub does not promise an archive's bytes, so this is the `checksum` of the files that are used.
CHECKSUM = "be96cd3a830238999cb5af0ac3ebf108a3b2f607dc255a589f0fceee5f73e663"
MAX_ARCHIVE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 60 * MEGABYTE
MAX_FILES = 5000
_PATIENCE_SECONDS = 30
_LICENCE = "LICENSE.txt"
_TABLE = "scripts/data/symbol-info.csv"
_USED = re.compile(rf"(?:[^/]+/)?(EN/[^/]+\.svg|{re.escape(_LICENCE)}|{re.escape(_TABLE)})")
# As much as OpenMoji's pictures have, as a share of the side.
_MARGIN = 0.07
# What `zipfile` raises for a file that is cut off, garbled or locked by a password.
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)

_installing = threading.Lock()


def installed() -> bool:
    return bool(codes())


def codes() -> frozenset[str]:
    """The art codes of the installed symbols, such as `mulberry-fridge`. A damaged file has none."""
    path = _path()
    try:
        return _codes_in(path, path.stat().st_mtime_ns)
    except (OSError, *_DAMAGED):
        return frozenset()


def named(word: str) -> list[str]:
    """The installed symbols that Mulberry calls by this English word or phrase, in any of its senses."""
    name = re.compile(rf"{PREFIX}(to_)?{re.escape(word.replace(' ', '_'))}(_\d\w?)?", re.IGNORECASE)
    return sorted(filter(name.fullmatch, codes()))


def card(code: str) -> Card:
    if code not in codes():
        raise _missing(code)
    return Card(code, "art", fingerprint(code), partial(_draw, code))


def fingerprint(code: str) -> str:
    """The checksum fixes each symbol's drawing, so this is known without it."""
    return digest(f"{COMMIT} {code}".encode())


def download() -> int:
    """Fetch and install the symbols, unless they are here and whole, and count them."""
    with _one_at_a_time():
        if not _is_whole():
            _install(_fetch(), ADDRESS)
    return len(codes())


def install(archive: Path | bytes, name: str) -> int:
    """Install the symbols from their archive, and count them. `name` is for messages."""
    with _one_at_a_time():
        _install(archive, name)
    return len(codes())


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if not _installing.acquire(blocking=False):
        raise RefusedError(Message("bank.symbols_under_way"), code="symbols_under_way")
    try:
        yield
    finally:
        _installing.release()


def _is_whole() -> bool:
    try:
        with zipfile.ZipFile(_path()) as archive:
            return archive.testzip() is None
    except (OSError, *_DAMAGED):
        return False


def _fetch() -> bytes:
    """It stops just past the limit of size, which installing then refuses."""
    import httpx

    content = bytearray()
    try:
        with httpx.stream("GET", ADDRESS, follow_redirects=True, timeout=_PATIENCE_SECONDS) as response:
            response.raise_for_status()
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_ARCHIVE_BYTES:
                    break
    except httpx.HTTPError as error:
        raise DownloadError(Message("bank.symbols_unreachable", address=ADDRESS)) from error
    return bytes(content)


def _install(archive: Path | bytes, name: str) -> None:
    """Symbols that are rated for adults are left out."""
    with own_errors("bad_symbols"):
        content = read_limited(archive, name, MAX_ARCHIVE_BYTES)
    files = used_files(content)
    if checksum(files) != CHECKSUM:
        raise _not_the_symbols()
    table = csv.DictReader(io.StringIO(files[_TABLE].decode("utf-8-sig")))
    allowed = {row["symbol-en"] for row in table if row["rated"] == "0"}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as kept:
        kept.writestr(_LICENCE, files[_LICENCE])
        for symbol in sorted(allowed):
            if drawing := files.get(f"EN/{symbol}.svg"):
                kept.writestr(f"{_code_of(symbol)}.svg", drawing)
    try:
        _path().parent.mkdir(parents=True, exist_ok=True)
        write_whole(_path(), packed.getvalue())
    except OSError as error:
        problem = Message("bank.symbols_unsaved", folder=str(_path().parent), cause=error.strerror)
        raise DownloadError(problem) from error


def used_files(content: bytes) -> dict[str, bytes]:
    """The drawings, their table and the licence, by their paths below the archive's top folder."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            used = {
                found[1]: each for each in archive.infolist() if (found := _USED.fullmatch(each.filename))
            }
            if len(used) > MAX_FILES or sum(each.file_size for each in used.values()) > MAX_UNPACKED_BYTES:
                raise _not_the_symbols()
            return {path: _unpacked(archive, each) for path, each in used.items()}
    except _DAMAGED:
        raise _not_the_symbols() from None


def checksum(files: Mapping[str, bytes]) -> str:
    """Git may change line endings, so they do not count."""
    listing = [(path, digest(files[path].replace(b"\r\n", b"\n"))) for path in sorted(files)]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than the size that the archive states, which only these two methods can keep to."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(member) as file:
        return file.read(member.file_size)


def _code_of(symbol: str) -> str:
    """Fit for an address.

    >>> _code_of("swim_,_to")
    'mulberry-to_swim'
    """
    name = re.sub("(.*)_,_to$", r"to_\1", symbol)
    return PREFIX + re.sub("_[,-]_|[^A-Za-z0-9_-]", "_", name)


def _path() -> Path:
    return data_dir() / "mulberry-symbols.zip"


@lru_cache(maxsize=1)
def _codes_in(path: Path, _changed: int) -> frozenset[str]:
    with zipfile.ZipFile(path) as archive:
        return frozenset(name.removesuffix(".svg") for name in archive.namelist() if name != _LICENCE)


def _draw(code: str, side: int) -> Image:
    from PIL import Image

    from cards.svg import draw_svg

    try:
        with zipfile.ZipFile(_path()) as archive:
            content = archive.read(f"{code}.svg")
    except (OSError, KeyError, *_DAMAGED):
        raise _missing(code) from None
    drawing = draw_svg(content, code, side - 2 * round(side * _MARGIN))
    picture = Image.new("RGB", (side, side), "white")
    picture.paste(drawing, ((side - drawing.width) // 2, (side - drawing.height) // 2), drawing)
    return picture


def _missing(code: str) -> NotFoundError:
    return NotFoundError(Message("bank.symbol_missing", symbol=code[:60]), code="unknown_card")


def _not_the_symbols() -> BadInputError:
    return BadInputError(Message("bank.not_the_symbols", address=ADDRESS), code="bad_symbols")

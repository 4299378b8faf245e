"""Reading a user's file within a size limit, turning it into text, and writing one safely."""

import os
import re
from pathlib import Path

from cards.errors import CardsError

MEGABYTE = 1024 * 1024
# What spreadsheets write on a Slovak Windows. With more to choose from, a short list is guessed wrongly.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250")
_STRAY = re.compile(
    r"""(?i: [^\0-\x7fáäčďéěíĺľňóôöőŕřšťúůüűýžëçßłśćęż´„“”‘’–—…€°§•\xa0] )  # foreign to us: ®iak
    | [^\W\d] [„“”‘€°§•] \w | § [^\W\d]                                    # a sign in a word: J„n, §aba
    | [^\W\d] \xa0 [klmnprt] \b | ç (?![aeiouü]) | [a-z] [ŁŽ]              # DOS's á, š and ú, a Mac's é
    | \b [B-HJL-NPRTW] [\xa0—Ł] [a-z] | (ov|sk) \xa0 (?!\w)                # JŁlia, R—bert, Polákov
    | \b [ćěëůę] | \b á [aeiouv] | [a-z] [ËŘÔĽ]                            # ćimon, áimon, SoËa
    | [aeiou] [äĺŕě] | [klrs] ě | [aiu] ç (?!ade) | \w \xa0? § (?!\s*\d)   # Duäan, Soĺa, Saça, Bal §
    """,
    re.VERBOSE,
)
# A file's name, or the code of what to call one that has none.
FileName = str | CardsError


def read_limited(source: Path | bytes, name: FileName, max_bytes: int) -> bytes:
    content = source if isinstance(source, bytes) else _read(source, name, max_bytes + 1)
    if len(content) > max_bytes:
        raise CardsError("file_too_big", name=name, most=max_bytes // MEGABYTE)
    if not content:
        raise CardsError("file_empty", name=name)
    return content


def _read(path: Path, name: FileName, size: int) -> bytes:
    try:
        if path.is_dir():
            raise CardsError("file_is_folder", name=name)
        with path.open("rb") as file:
            return file.read(size)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise CardsError("no_file", path=str(path)) from None
    except OSError as error:
        raise CardsError("file_unreadable", name=name, cause=error.strerror) from None


def decode_text(content: bytes, name: FileName) -> str:
    import chardet

    # It names no encoding for a file with many control codes.
    found = chardet.detect(
        content, include_encodings=ENCODINGS, no_match_encoding="utf-8", max_bytes=len(content)
    )
    encoding = found["encoding"] or "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        raise CardsError("garbled_file" if found["encoding"] else "not_text", name=name) from None
    if "\0" in text:
        raise CardsError("not_text", name=name)
    if not encoding.lower().startswith("utf") and (stray := _STRAY.search(text)):
        raise CardsError(
            "garbled_word", name=name, word=text[max(stray.start() - 10, 0) : stray.end() + 10].strip()
        )
    # DOS programs end a file with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a")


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

"""Indexes that answer for one word quickly: shipped for common forms, and compiled for the others.

An index is one line of JSON, `{"version", "keys", "ends"}`, and then zlib blocks. `keys` holds each block's
first key and `ends` where the block ends. A block is sorted lines of `key<TAB>field<TAB>field...`.

In the shipped index a field is a form: `text,100*zipf,lemma,lemma...`, with `=` for a text equal to the key
and for a lemma equal to the text, and `^` before the number if the form is only a name.
"""

import json
import os
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from judge.errors import JudgeUnavailableError
from judge.messages import Message
from judge.paths import compiled_dir

INDEX_NAME = "forms.idx"
_VERSION = 1
_KEYS_IN_A_BLOCK = 192


class Index:
    """The fields of each key. `path` names the content in errors."""

    def __init__(self, content: bytes, path: Path) -> None:
        self._path = path
        self._block = lru_cache(maxsize=128)(self._unpacked)
        head, _, self._blocks = content.partition(b"\n")
        try:
            header = json.loads(head)
        except ValueError as error:
            raise _damaged(path) from error
        self._first_keys: list[str] = header["keys"]
        self._ends: list[int] = [0, *header["ends"]]
        if header["version"] != _VERSION or self._ends[-1] != len(self._blocks):
            raise _damaged(path)

    def get(self, key: str) -> list[str] | None:
        number = bisect_right(self._first_keys, key) - 1
        if number < 0:
            return None
        _, found, rest = self._block(number).partition(f"\n{key}\t")
        return [field for field in rest.partition("\n")[0].split("\t") if field] if found else None

    def __iter__(self) -> Iterator[str]:
        for number in range(len(self._first_keys)):
            yield from (line.partition("\t")[0] for line in self._block(number).split("\n")[1:])

    def _unpacked(self, number: int) -> str:
        try:
            return zlib.decompress(self._blocks[self._ends[number] : self._ends[number + 1]]).decode()
        except zlib.error as error:
            raise _damaged(self._path) from error


def compiled(name: str, sources: Sequence[Path], entries: Callable[[], Iterable[tuple[str, str]]]) -> Index:
    """An index of the (key, field) pairs that `entries` reads from `sources`, made once for their content."""
    checksum = 0
    for source in sources:
        checksum = zlib.crc32(source.read_bytes(), checksum)
    path = compiled_dir() / f"{name}-{checksum:08x}.idx"
    with suppress(OSError, JudgeUnavailableError):  # Missing or cut short: it is made again.
        return Index(path.read_bytes(), path)
    fields = defaultdict(list)
    for key, field in entries():
        fields[key].append(field)
    content = _pack(fields, level=1)
    with suppress(OSError):  # On a full or read-only disk, each process makes its own.
        _write(path, content)
    return Index(content, path)


class Form(NamedTuple):
    """One spelling. It has no lemmas if people write it but it is no word of the language."""

    text: str
    zipf: float
    lemmas: tuple[str, ...]
    only_a_name: bool = False


class FormIndex:
    """The shipped index of common forms, which answers without a dictionary."""

    def __init__(self, path: Path) -> None:
        try:
            self._index = Index(path.read_bytes(), path)
        except OSError as error:
            raise _damaged(path) from error

    def get(self, key: str) -> tuple[Form, ...] | None:
        """Every spelling of an unaccented key, or None if the key is not a common one."""
        fields = self._index.get(key)
        return None if fields is None else tuple(_decode(key, field) for field in fields)

    def __iter__(self) -> Iterator[str]:
        return iter(self._index)


def write_index(path: Path, entries: Mapping[str, tuple[Form, ...]]) -> None:
    _write(path, _pack({key: [_encode(key, form) for form in entries[key]] for key in entries}, level=9))


def _pack(fields: Mapping[str, list[str]], level: int) -> bytes:
    keys = sorted(fields)
    groups = [keys[start : start + _KEYS_IN_A_BLOCK] for start in range(0, len(keys), _KEYS_IN_A_BLOCK)]
    texts = ("".join(f"\n{key}\t" + "\t".join(fields[key]) for key in group) for group in groups)
    blocks = [zlib.compress(text.encode(), level) for text in texts]
    header = {
        "version": _VERSION,
        "keys": [group[0] for group in groups],
        "ends": list(accumulate(map(len, blocks))),
    }
    return json.dumps(header, separators=(",", ":")).encode() + b"\n" + b"".join(blocks)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    draft.write_bytes(content)
    draft.replace(path)


def _damaged(path: Path) -> JudgeUnavailableError:
    return JudgeUnavailableError(Message("errors.damaged_word_list", path=path))


def _encode(key: str, form: Form) -> str:
    lemmas = ("=" if lemma == form.text else lemma for lemma in form.lemmas)
    number = "^" * form.only_a_name + str(round(form.zipf * 100))
    return ",".join(["=" if form.text == key else form.text, number, *lemmas])


def _decode(key: str, field: str) -> Form:
    text, number, *written = field.split(",")
    text = key if text == "=" else text
    lemmas = tuple(text if lemma == "=" else lemma for lemma in written)
    return Form(text, int(number.lstrip("^")) / 100, lemmas, number.startswith("^"))

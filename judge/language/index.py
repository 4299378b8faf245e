"""The shipped index of common forms, which answers without loading a dictionary.

The file is one line of JSON, `{"version", "keys", "ends"}`, and then zlib blocks. `keys` holds each block's
first key and `ends` where the block ends. A block is sorted lines of `key<TAB>form<TAB>form...`; a form is
`text,100*zipf,lemma,lemma...`, with `=` for a text equal to the key and for a lemma equal to the text.
"""

import json
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from judge.errors import JudgeUnavailableError
from judge.messages import Message

INDEX_NAME = "forms.idx"
_VERSION = 1
_KEYS_IN_A_BLOCK = 192


class Form(NamedTuple):
    """One spelling. It has no lemmas if people write it but it is no word of the language."""

    text: str
    zipf: float
    lemmas: tuple[str, ...]


class FormIndex:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            head, _, self._blocks = path.read_bytes().partition(b"\n")
            header = json.loads(head)
        except (OSError, ValueError) as error:
            raise self._damaged() from error
        if header["version"] != _VERSION:
            raise self._damaged()
        self._first_keys: list[str] = header["keys"]
        self._ends: list[int] = [0, *header["ends"]]

    def get(self, key: str) -> tuple[Form, ...] | None:
        """Every spelling of an unaccented key, or None if the key is not a common one."""
        number = bisect_right(self._first_keys, key) - 1
        if number < 0:
            return None
        _, found, rest = self._block(number).partition(f"\n{key}\t")
        if not found:
            return None
        return tuple(_decode(key, field) for field in rest.partition("\n")[0].split("\t") if field)

    def __iter__(self) -> Iterator[str]:
        for number in range(len(self._first_keys)):
            yield from (line.partition("\t")[0] for line in self._block(number).split("\n")[1:])

    def _block(self, number: int) -> str:
        try:
            return zlib.decompress(self._blocks[self._ends[number] : self._ends[number + 1]]).decode()
        except zlib.error as error:
            raise self._damaged() from error

    def _damaged(self) -> JudgeUnavailableError:
        return JudgeUnavailableError(Message("errors.damaged_word_list", path=self._path))


def write_index(path: Path, entries: Mapping[str, tuple[Form, ...]]) -> None:
    keys = sorted(entries)
    groups = [keys[start : start + _KEYS_IN_A_BLOCK] for start in range(0, len(keys), _KEYS_IN_A_BLOCK)]
    blocks = [zlib.compress("".join(_line(key, entries[key]) for key in g).encode(), 9) for g in groups]
    header = {
        "version": _VERSION,
        "keys": [group[0] for group in groups],
        "ends": list(accumulate(map(len, blocks))),
    }
    draft = path.with_suffix(".tmp")
    draft.write_bytes(json.dumps(header, separators=(",", ":")).encode() + b"\n" + b"".join(blocks))
    draft.replace(path)


def _line(key: str, forms: tuple[Form, ...]) -> str:
    return f"\n{key}\t" + "\t".join(_encode(key, form) for form in forms)


def _encode(key: str, form: Form) -> str:
    lemmas = ("=" if lemma == form.text else lemma for lemma in form.lemmas)
    return ",".join(["=" if form.text == key else form.text, str(round(form.zipf * 100)), *lemmas])


def _decode(key: str, field: str) -> Form:
    text, zipf, *lemmas = field.split(",")
    text = key if text == "=" else text
    return Form(text, int(zipf) / 100, tuple(text if lemma == "=" else lemma for lemma in lemmas))

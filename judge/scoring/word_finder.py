"""Finding words in a long text: by scanning at first, by an index once that has paid for itself."""

import re
import threading
from array import array
from collections.abc import Iterator

_PIECE = re.compile(r"[\w'-]+")
# The index takes a fifth of a second to build, which a single question should not wait for.
_SCANS_BEFORE_INDEX = 100


class WordFinder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._scans = 0
        self._index: dict[str, array[int]] | None = None
        self._building = threading.Lock()

    def places(self, word: str) -> Iterator[int]:
        """Every place where a word or phrase stands, and perhaps some where it is part of another."""
        self._scans += 1
        if first := _PIECE.match(word):
            many = self._scans > _SCANS_BEFORE_INDEX
            found = self._indexed().get(first[0], ()) if many else self._scan(word)
            yield from (place for place in found if self._text.startswith(word, place))

    def _scan(self, word: str) -> Iterator[int]:
        place = -1
        while (place := self._text.find(word, place + 1)) >= 0:
            yield place

    def _indexed(self) -> dict[str, "array[int]"]:
        with self._building:
            if self._index is None:
                index: dict[str, array[int]] = {}
                for piece in _PIECE.finditer(self._text):
                    index.setdefault(piece[0], array("I")).append(piece.start())
                self._index = index
            return self._index

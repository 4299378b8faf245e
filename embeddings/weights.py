"""Reading a safetensors file a piece at a time, so that only what is used takes memory."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from embeddings.encoder import Vectors

_LONGEST_HEADER = 2**24


class Weights:
    """The tensors of one file; `[]` and `rows` read float32 ones. Raises `ValueError` unless it is whole."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            header = file.read(min(header_size, _LONGEST_HEADER))
        self._start = 8 + header_size
        try:
            self._tensors = json.loads(header)
            end = max(entry["data_offsets"][1] for entry in self._tensors.values() if "data_offsets" in entry)
        except (AttributeError, TypeError) as error:
            raise ValueError(f"{path.name} has no header") from error
        if path.stat().st_size != self._start + end:
            raise ValueError(f"{path.name} is not as long as its header says")

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def __getitem__(self, name: str) -> Vectors:
        """The tensor, mapped from the file: it holds memory only while it is referred to."""
        shape = tuple(self._tensors[name]["shape"])
        return np.asarray(np.memmap(self._path, np.float32, "r", self._offset(name), shape))

    def rows(self, name: str, numbers: Iterable[int]) -> Vectors:
        """Some rows of a table. They are read, because mapping them would take in their neighbours too."""
        numbers = list(numbers)
        width = self._tensors[name]["shape"][1]
        found = {}
        with self._path.open("rb", buffering=0) as file:
            for number in set(numbers):
                file.seek(self._offset(name) + 4 * width * number)
                found[number] = np.frombuffer(file.read(4 * width), np.float32)
        return np.stack([found[number] for number in numbers])

    def _offset(self, name: str) -> int:
        return self._start + int(self._tensors[name]["data_offsets"][0])


def is_whole(path: Path) -> bool:
    """Whether a model's file is there and, as far as its format tells, not cut off."""
    if path.suffix == ".safetensors" and path.is_file():
        try:
            Weights(path)
        except ValueError:
            return False
    return path.is_file()

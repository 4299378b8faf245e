"""Vectors that come with the package, so that a common word on a built-in card needs no model."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from embeddings.encoder import Vectors, unit

FOLDER = Path(__file__).parent / "shipped"
_FORMAT = 1


class ShippedTable:
    """One byte for each number: its distance from its column's centre. The rows stay on disk until read."""

    def __init__(self, name: str) -> None:
        index = json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
        if index["format"] != _FORMAT:
            raise ValueError(f"{name}.json is not in format {_FORMAT}; run `make vectors`.")
        self.model: str = index["model"]
        self.rows: dict[str, int] = {key: row for row, key in enumerate(index["keys"])}
        self._centre = np.array(index["centre"], np.float32)
        self._step = np.array(index["step"], np.float32)
        self._bytes = np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r"))

    def vectors(self, keys: Sequence[str]) -> Vectors:
        return unit(self._bytes[[self.rows[key] for key in keys]] * self._step + self._centre)


@cache
def shipped(name: str) -> ShippedTable:
    return ShippedTable(name)


def save_table(name: str, model: str, keys: Sequence[str], vectors: Vectors) -> None:
    flat = vectors.reshape(-1, vectors.shape[-1]).astype(np.float64)
    centre = ((flat.max(axis=0) + flat.min(axis=0)) / 2).round(6)
    step = (np.abs(flat - centre).max(axis=0) / 127).round(8) + 1e-8
    index = {"format": _FORMAT, "model": model, "centre": centre.tolist(), "step": step.round(8).tolist()}
    _write(name, index | {"keys": list(keys)}, np.round((vectors - centre) / step))


def update_table(name: str, keys: Sequence[str], encode: Callable[[list[str]], Vectors]) -> None:
    """Make a table hold just these keys. Those that it has keep their bytes; only the others are encoded."""
    index = json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
    rows = dict(zip(index["keys"], np.load(FOLDER / f"{name}.npy"), strict=True))
    if missing := [key for key in keys if key not in rows]:
        steps = np.round((encode(missing) - index["centre"]) / index["step"])
        rows.update(zip(missing, steps.clip(-127, 127), strict=True))
    _write(name, index | {"keys": list(keys)}, np.stack([rows[key] for key in keys]))


def _write(name: str, index: dict[str, object], steps: Vectors) -> None:
    np.save(FOLDER / f"{name}.npy", steps.astype(np.int8))
    text = json.dumps(index, ensure_ascii=False, separators=(",", ":"))
    (FOLDER / f"{name}.json").write_text(text + "\n", "utf-8")

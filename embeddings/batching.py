"""Joining the texts of many threads into one run of a model."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future

import numpy as np

from embeddings.encoder import Vectors

_BATCH_SIZE = 32


class TextBatcher:
    """Whoever holds the model encodes for everybody who is waiting, oldest first. There is no timer."""

    def __init__(self, encode: Callable[[Sequence[str]], Vectors]) -> None:
        self._encode = encode
        self._waiting: dict[str, Future[Vectors]] = {}
        self._changed = threading.Condition()
        self._busy = False

    def encode(self, texts: Sequence[str]) -> Vectors:
        rows: list[Vectors] = []
        # A long list queues a piece at a time, so that it cannot starve a single word.
        for start in range(0, len(texts), _BATCH_SIZE):
            with self._changed:
                futures = [self._waiting.setdefault(t, Future()) for t in texts[start : start + _BATCH_SIZE]]
            while batch := self._take_turn(futures):
                self._run(batch)
            rows += [future.result() for future in futures]
        return np.stack(rows)

    def _take_turn(self, futures: list[Future[Vectors]]) -> list[str]:
        """The next batch to run, or nothing once `futures` are done."""
        with self._changed:
            while not all(future.done() for future in futures):
                if not self._busy:
                    self._busy = True
                    return list(self._waiting)[:_BATCH_SIZE]
                self._changed.wait()
        return []

    def _run(self, batch: list[str]) -> None:
        try:
            rows = self._encode(batch)
            with self._changed:
                for text, row in zip(batch, rows, strict=True):
                    self._waiting.pop(text).set_result(row)
        except Exception as error:
            with self._changed:
                for text in batch:
                    self._waiting.pop(text).set_exception(error)
        finally:
            with self._changed:
                self._busy = False
                self._changed.notify_all()

"""A deck that the service has open, and the judge's first look at its cards."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from cards import Card, Deck
from judge.service.http.problems import Problem, as_problem

Prepare = Callable[[Sequence[Card]], object]
_STEP = 16


class Indexing:
    """The judge looks at a deck in the background, a few cards at a time, so that no word waits for it."""

    def __init__(self, cards: Sequence[Card], prepare: Prepare, turn: threading.Semaphore) -> None:
        self.state: Literal["indexing", "ready", "failed"] = "indexing"
        self.done = 0
        self.error: Problem | None = None
        self._stopped = False
        threading.Thread(target=self._run, args=(cards, prepare, turn), daemon=True).start()

    def stop(self) -> None:
        self._stopped = True

    def _run(self, cards: Sequence[Card], prepare: Prepare, turn: threading.Semaphore) -> None:
        try:
            for start in range(0, len(cards), _STEP):
                step = cards[start : start + _STEP]
                with turn:
                    if self._stopped:
                        return
                    prepare(step)
                self.done += len(step)
            self.state = "ready"
        except Exception as error:
            if not self._stopped:
                self.error = as_problem(error)
                self.state = "failed"


@dataclass(frozen=True)
class OpenDeck:
    """`digest` changes with a folder's files. An `uploaded` deck is in the library."""

    deck: Deck
    indexing: Indexing
    digest: str = ""
    uploaded: bool = False

    def close(self) -> None:
        self.indexing.stop()

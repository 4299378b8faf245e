"""Looking at a deck's pictures in the background, so that the first word does not wait for it."""

import threading
from collections.abc import Callable, Sequence
from typing import Literal

from cards import Card
from judge.service.http.problems import as_problem

Prepare = Callable[[Sequence[Card]], object]
_STEP = 16


class Indexing:
    """One deck's progress. It goes a few cards at a time, and can be stopped between them."""

    def __init__(self, cards: Sequence[Card]) -> None:
        self.state: Literal["indexing", "ready", "failed"] = "indexing"
        self.done = 0
        self.total = len(cards)
        self.error: str | None = None
        self._cards = cards
        self._stopped = False

    def start(self, prepare: Prepare, turn: threading.Semaphore) -> None:
        threading.Thread(target=self._run, args=(prepare, turn), daemon=True).start()

    def stop(self) -> None:
        self._stopped = True

    def _run(self, prepare: Prepare, turn: threading.Semaphore) -> None:
        try:
            while self.done < self.total:
                step = self._cards[self.done : self.done + _STEP]
                with turn:
                    if self._stopped:
                        return
                    prepare(step)
                self.done += len(step)
            self.state = "ready"
        except Exception as error:
            if not self._stopped:
                self.error, self.state = as_problem(error).detail, "failed"

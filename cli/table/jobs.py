"""Slow calls on a session, made where they cannot freeze the screen or delay leaving it."""

import queue
import threading
import time
from collections.abc import Callable


class Jobs:
    def __init__(self) -> None:
        self._started: dict[threading.Thread, float] = {}
        self._errors: queue.SimpleQueue[Exception] = queue.SimpleQueue()

    def start(self, job: Callable[[], None], name: str = "job") -> None:
        thread = threading.Thread(target=self._run, args=(job,), name=name, daemon=True)
        thread.start()
        self._started = {**self._alive(), thread: time.monotonic()}

    def _run(self, job: Callable[[], None]) -> None:
        try:
            job()
        except Exception as error:
            self._errors.put(error)

    def _alive(self) -> dict[threading.Thread, float]:
        return {thread: since for thread, since in self._started.items() if thread.is_alive()}

    @property
    def busy(self) -> bool:
        return bool(self._alive())

    def running(self, name: str) -> bool:
        return any(thread.name == name for thread in self._alive())

    def longest_wait(self) -> float:
        return max((time.monotonic() - since for since in self._alive().values()), default=0.0)

    def failure(self) -> Exception | None:
        return None if self._errors.empty() else self._errors.get()

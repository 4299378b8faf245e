"""Threads for work that may block, behind a queue that refuses when it is full."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from judge.service.http.problems import Problem

P = ParamSpec("P")
T = TypeVar("T")


class Workers:
    """By default each admitted call has a thread, so a quick one never waits behind a slow one."""

    def __init__(self, capacity: int, threads: int | None = None) -> None:
        self.busy = 0
        self._capacity = capacity
        self._lock = threading.Lock()
        self._pool = ThreadPoolExecutor(threads or capacity, thread_name_prefix="wordjudge")

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._lock:
            if self.busy >= self._capacity:
                raise Problem(503, "busy", retry_after=1)
            self.busy += 1
        future = self._pool.submit(work, *args, **kwargs)
        # The place is free when the work ends, even if its caller left earlier.
        future.add_done_callback(self._release)
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _release(self, _future: object) -> None:
        with self._lock:
            self.busy -= 1

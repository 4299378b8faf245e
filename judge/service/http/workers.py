"""Threads and turns for slow work, behind queues that refuse when they are full."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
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


class Turns:
    """For slow waits on another server: one at a time, behind a queue that refuses when it is full."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._lock = asyncio.Lock()
        self._deadlines: set[asyncio.Timeout] = set()

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        if len(self._deadlines) >= self._capacity:
            raise Problem(503, "busy", retry_after=1)
        deadline = asyncio.timeout(None)
        self._deadlines.add(deadline)
        try:
            async with deadline, self._lock:
                yield
        except TimeoutError:
            raise Problem(503, "busy", retry_after=1) from None
        finally:
            self._deadlines.discard(deadline)

    def close(self) -> None:
        """Tell everybody to ask again, so that a service that stops need not wait for them."""
        for deadline in self._deadlines:
            deadline.reschedule(0)

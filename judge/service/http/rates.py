"""A token bucket for each caller."""

import math
import time
from collections.abc import Callable, Hashable

from cachetools import LRUCache

_MAX_CALLERS = 50_000


class RateLimiter:
    """A whole minute's allowance may be spent at once. For the event loop only: it takes no lock."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._buckets: LRUCache[Hashable, tuple[float, float]] = LRUCache(_MAX_CALLERS)

    def seconds_to_wait(self, caller: Hashable, a_minute: int) -> int:
        """Counts one request and returns 0, or refuses it."""
        now = self._clock()
        tokens, then = self._buckets.get(caller, (a_minute, now))
        tokens = min(a_minute, tokens + (now - then) * a_minute / 60)
        allowed = tokens >= 1
        self._buckets[caller] = (tokens - allowed, now)
        return 0 if allowed else math.ceil((1 - tokens) * 60 / a_minute)

"""Telling open event streams that their game has changed, on this replica or on another."""

import asyncio
import logging
import threading
import time
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress

from judge.errors import WordJudgeError
from judge.service.http import limits
from judge.service.http.problems import Problem
from judge.store.games import GameStore

_POLL_SECONDS = 0.2
# The quick poll sees only recent changes. The full one also finds deleted games, and changes dated by a
# replica whose clock is behind.
_RECENT_SECONDS = 3.0
_FULL_POLL_SECONDS = 5.0
log = logging.getLogger("wordjudge")


class Follower:
    """One open stream. `version` is the last that it sent."""

    def __init__(self) -> None:
        self.version = -1
        self._loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()

    def wake(self) -> None:
        """From any thread."""
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self._woken.set)

    async def woken(self) -> None:
        await self._woken.wait()
        self._woken.clear()


class Streams:
    """One thread polls the database for all streams together, and sleeps while there are none."""

    def __init__(self) -> None:
        self.closed = False
        self._lock = threading.Lock()
        self._followers: dict[str, set[Follower]] = {}
        self._open: Counter[Hashable] = Counter()
        self._needed = threading.Event()

    def __len__(self) -> int:
        return self._open["all"]

    def start_polling(self, store: GameStore) -> None:
        threading.Thread(target=self._poll, args=(store,), name="wordjudge-streams", daemon=True).start()

    def close(self) -> None:
        """End every stream; its client connects again, to whichever replica is alive."""
        self.closed = True
        self._needed.set()
        for game_id in list(self._followers):
            self.wake(game_id)

    def wake(self, game_id: str, unless_at: int | None = None) -> None:
        with self._lock:
            followers = list(self._followers.get(game_id, ()))
        for follower in followers:
            if unless_at is None or follower.version < unless_at:
                follower.wake()

    @contextmanager
    def following(self, game_id: str, owner: str, token: str) -> Iterator[Follower]:
        # By token too, so that onlookers with the join link cannot crowd the players out.
        shares: dict[Hashable, int] = {
            "all": limits.STREAMS,
            ("owner", owner): limits.STREAMS_PER_OWNER,
            ("token", game_id, token): limits.STREAMS_PER_TOKEN,
        }
        follower = Follower()
        with self._lock:
            if any(self._open[share] >= limit for share, limit in shares.items()):
                raise Problem(429, "too_many_streams", retry_after=10)
            self._open.update(shares.keys())
            self._followers.setdefault(game_id, set()).add(follower)
            self._needed.set()
        try:
            yield follower
        finally:
            with self._lock:
                for share in shares:
                    self._open[share] -= 1
                    if not self._open[share]:
                        del self._open[share]
                self._followers[game_id].remove(follower)
                if not self._followers[game_id]:
                    del self._followers[game_id]
                if not self._followers and not self.closed:
                    self._needed.clear()

    def _poll(self, store: GameStore) -> None:
        next_full_poll = 0.0
        while self._needed.wait() and not self.closed:
            try:
                if time.monotonic() >= next_full_poll:
                    next_full_poll = time.monotonic() + _FULL_POLL_SECONDS
                    followed = list(self._followers)
                    versions = dict.fromkeys(followed) | store.versions(followed)
                else:
                    versions = dict(store.versions_changed_since(time.time() - _RECENT_SECONDS))
            except WordJudgeError as error:
                log.error("%s", error)
                time.sleep(_FULL_POLL_SECONDS)
                continue
            for game_id, version in versions.items():
                self.wake(game_id, unless_at=version)
            time.sleep(_POLL_SECONDS)

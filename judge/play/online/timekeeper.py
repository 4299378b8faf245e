"""The moves that nobody asks for: the computer's, time-outs, and verdicts that a dead replica owed.

Each game's row says when it is next due, so a game that waits for people costs nothing.
"""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from judge.errors import NotFoundError, RefusedError, WordJudgeError
from judge.play.online.loaded import LoadedGame
from judge.play.online.moves import check_size
from judge.play.online.repository import ORPHAN_SECONDS, Repository

# A replica that takes a due game puts it off by this much. If it dies or fails, any other then takes it.
LEASE_SECONDS = 10.0
UNPLAYABLE_SECONDS = 120.0
# How soon a replica learns of what another one scheduled.
_LOOK_SECONDS = 1.0
_THREADS = 16
log = logging.getLogger("wordjudge")


class Timekeeper:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._changed = threading.Event()
        self._closed = False
        self._busy: set[str] = set()
        self._thread = threading.Thread(target=self._run, name="wordjudge-time", daemon=True)

    def start(self) -> None:
        self._repository.expect_beats()
        self._thread.start()

    def wake(self) -> None:
        self._changed.set()

    def close(self) -> None:
        self._closed = True
        self.wake()

    def attend(self, game_id: str) -> None:
        """Do what is due in one game, unless another replica has taken it."""
        repository = self._repository
        stored, now = repository.store.find(game_id), repository.clock()
        if stored is None or stored.due is None or stored.due > now:
            return
        leased = replace(stored, due=now + LEASE_SECONDS)
        if not repository.store.reschedule(stored, leased.due):
            return

        def step(loaded: LoadedGame) -> None:
            if loaded.room.in_terminal:  # A terminal has just taken it, and keeps its time.
                return
            check_size(loaded)
            session = repository.session(loaded)
            state = session.game.state
            quiet = repository.clock() - state.at >= ORPHAN_SECONDS
            for claim in state.before_judge:
                # A computer's claim is left over when somebody moved while it was being judged.
                if quiet or state.settings.pawns[claim.pawn].computer:
                    session.judge_claim(claim.id)
            session.tick()
            if loaded.stored.version == stored.version:
                repository.store.reschedule(leased, repository.due(session))

        try:
            repository.attempt(game_id, step)
        except RefusedError:  # It is too long, or its deck is gone; players are told when they ask.
            repository.store.reschedule(leased, now + UNPLAYABLE_SECONDS)

    def _run(self) -> None:
        pool = ThreadPoolExecutor(_THREADS, thread_name_prefix="wordjudge-time")
        while not self._closed:
            self._changed.clear()
            try:
                wait = self._hand_out(pool)
            except WordJudgeError as error:
                log.error("%s", error)
                wait = LEASE_SECONDS
            self._changed.wait(wait)
        pool.shutdown(wait=False, cancel_futures=True)

    def _hand_out(self, pool: ThreadPoolExecutor) -> float:
        """Returns the seconds until it should look again."""
        coming = self._repository.store.next_due(_THREADS + 1)
        if coming:
            self._repository.beat()
        else:
            self._repository.rest()
        for game_id, due in coming:
            if (wait := due - self._repository.clock()) > 0:
                return min(wait, _LOOK_SECONDS)
            if game_id not in self._busy and len(self._busy) < _THREADS:
                self._busy.add(game_id)
                pool.submit(self._attend_logged, game_id)
        return _LOOK_SECONDS

    def _attend_logged(self, game_id: str) -> None:
        try:
            with suppress(NotFoundError):  # Deleted meanwhile.
                self.attend(game_id)
        except WordJudgeError as error:
            log.error("%s", error)
            return
        except Exception:
            log.exception("A game could not go on")
            return
        finally:
            self._busy.discard(game_id)
        self.wake()  # Not after a failure: the game may still be due, and looking at once would spin.

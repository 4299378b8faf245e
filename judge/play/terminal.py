"""A room that is played in a terminal. It runs in memory, so a slow or failing disk never stops play."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from judge.errors import StoreError, TakenOverError
from judge.messages import Message, message
from judge.play.log import Entry, Log
from judge.play.session import Session
from judge.store import HOUSEHOLD, open_database
from judge.store.location import database_url, glance

if TYPE_CHECKING:
    from judge.play.online.loaded import LoadedGame
    from judge.play.online.room import Room
    from judge.store.games import GameStore

# Loading the database's libraries any sooner would hold up the first screen.
FIRST_SAVE_SECONDS = 1.0


class TerminalGame:
    """Stores each move of `session` before it takes effect.

    If the disk fails, the session gets a note, and each later move tries again. Once the game has gone on
    elsewhere, every move raises `TakenOverError`.
    """

    def __init__(self, game_id: str, room: Room, session: Session, loaded: LoadedGame | None = None) -> None:
        """`loaded` is what a resumed game was read as."""
        self.room = room
        self.session = session
        self.loaded = loaded
        self.failure: StoreError | TakenOverError | None = None
        self._id = game_id
        self._store: GameStore | None = None
        self._log = session.log
        self._lock = threading.RLock()
        self._timer = threading.Timer(FIRST_SAVE_SECONDS, self._catch_up)
        self._timer.daemon = True
        session.absent = room.absent_pawns
        session.on_entries = self._save

    def save_soon(self) -> None:
        """Save the deal in the background, unless a move does so first."""
        self._timer.start()

    def close(self) -> None:
        """A last try. Afterwards `failure` is None if every move is stored."""
        self._timer.cancel()
        self._catch_up()
        if self._store:
            self._store.database.close()

    def _catch_up(self) -> None:
        with self._lock, suppress(TakenOverError):
            if self.failure or self._store is None:
                self._save(self._log)

    def _save(self, log: Log, _new: Sequence[Entry] = ()) -> None:
        from judge.play.online.loaded import LoadedGame
        from judge.store.games import GameStore, OvertakenError

        session = self.session
        with self._lock:
            self.loaded = self.loaded or LoadedGame.new(self._id, HOUSEHOLD, self.room, session.clock())
            try:
                self._store = self._store or GameStore(open_database())
                self.loaded.save(self._store, self.room, log, session.clock())
            except OvertakenError:
                self.failure = TakenOverError(Message("solo.taken_over"))
                raise self.failure from None
            except StoreError as error:
                if self.failure is None:
                    session.notes.append(message(session.ui_language, "solo.not_saving", cause=error.message))
                self.failure = error
            else:
                if self.failure:
                    session.notes.append(message(session.ui_language, "solo.saving_again"))
                self.failure = None
            self._log = log


def cards_seen() -> dict[str, float]:
    """When the household last saw each card. Nothing, if the database cannot say."""
    if not database_url():
        return dict(glance("SELECT card, seen FROM seen_cards WHERE owner = ?", HOUSEHOLD))
    from judge.store.games import GameStore

    with suppress(StoreError):
        return GameStore(open_database()).cards_seen(HOUSEHOLD)
    return {}

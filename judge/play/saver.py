"""Writing down each move of a session before it takes effect."""

from __future__ import annotations

import json
import threading
from collections.abc import Sequence
from contextlib import suppress

from game.events import Closed
from judge import documents
from judge.errors import StoreError, TakenOverError, WordJudgeError
from judge.messages import message
from judge.play.daily import Challenge
from judge.play.log import Entry, Log, write_entries
from judge.play.saved import Agreed, Archive, Heading, SavedGame, daily_name
from judge.play.session import Session
from judge.play.summary import summarise

# Loading the database's libraries any sooner would hold up the first screen.
FIRST_SAVE_SECONDS = 1.0


class Saver:
    """If the disk fails, play goes on: the session gets a note, and each later move tries again."""

    def __init__(
        self,
        archive: Archive,
        session: Session,
        *,
        saved: SavedGame | None = None,
        model: str | None = None,
        judge_url: str | None = None,
    ) -> None:
        """`saved` is what a resumed session was made from."""
        self.session = session
        self.number = saved.number if saved else None
        self.failure: WordJudgeError | None = None
        self._archive = archive
        self._heading = Heading(
            Agreed(session.game.settings),
            daily=isinstance(session.game, Challenge),
            ui_language=session.ui_language,
            model=model,
            # An address with a password in it is not written down.
            judge_url=None if "@" in (judge_url or "") else judge_url,
        )
        self._stored = session.log.size if saved else 0
        self._unsaved: list[Entry] = [] if saved else [*session.game.events]
        self._summary = summarise(session.game, session.hints)
        self._lock = threading.Lock()
        self._timer = threading.Timer(FIRST_SAVE_SECONDS, self._catch_up)
        self._timer.daemon = True
        session.on_entries = self._on_entries

    def save_soon(self) -> None:
        """Save the deal in the background, unless a move does so first."""
        self._timer.start()

    def close(self) -> None:
        """A last try. Afterwards `failure` is None if every move is stored."""
        self._timer.cancel()
        self._catch_up()

    def _catch_up(self) -> None:
        with suppress(TakenOverError):
            self._save([])

    def _on_entries(self, log: Log, new: Sequence[Entry]) -> None:
        closes = any(isinstance(entry, Closed) for entry in new)
        self._save(new, log if closes else None)

    def _save(self, moves: Sequence[Entry], summed_up: Log | None = None) -> None:
        with self._lock:
            if isinstance(self.failure, TakenOverError):
                raise TakenOverError(str(self.failure))
            self._unsaved += moves
            if summed_up:
                self._summary = summarise(summed_up.game, summed_up.hints)
            try:
                if self._unsaved and not self._write():
                    self.failure = TakenOverError(self._say("taken_over"))
                    raise self.failure
            except StoreError as error:
                if self.failure is None:
                    self.session.notes.append(self._say("not_saving", cause=error.message))
                self.failure = error
                return
            if self.failure:
                self.session.notes.append(self._say("saving_again"))
            self._stored += len(self._unsaved)
            self._unsaved = []
            self.failure = None

    def _write(self) -> bool:
        store = self._archive.store
        game = self.session.game
        log = write_entries(self._unsaved)
        summary = json.dumps(documents.write(self._summary))
        if self.number is not None:
            return store.extend(self.number, self._stored, log, summary)
        name = daily_name(game.day, game.settings.language) if isinstance(game, Challenge) else None
        self.number = store.add(name, json.dumps(documents.write(self._heading)), log, summary)
        return self.number is not None

    def _say(self, key: str, **values: object) -> str:
        return message(self.session.ui_language, f"solo.{key}", **values)

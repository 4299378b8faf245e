"""Reading a game from the database, and storing its next step."""

import math
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cards import Deck
from game.events import Passed, Withdrawn
from judge.decks.library import Library
from judge.errors import NotFoundError, RefusedError, StoreError
from judge.play.log import Entry, Log, Notice, NoticeKind, read_entries
from judge.play.online.loaded import LoadedGame, status_of
from judge.play.online.room import Room, read_room, write_room
from judge.play.online.source import GameSource
from judge.play.real_cards import RealDeck, game_deck
from judge.play.referee import GameJudge
from judge.play.refusals import refused, unknown_game
from judge.play.session import Session
from judge.store.games import GameStore, Outage, OvertakenError, Receipt, Step

# A claim with no verdict after this much quiet may have lost its replica, so any other judges it too.
ORPHAN_SECONDS = 5.0
HOST_AWAY_SECONDS = 45.0
BEAT_SECONDS = 0.9
OUTAGE_SECONDS = 3.0
# After an outage, pages need this long to find the service again and send what they hold.
RETURN_SECONDS = 5.0
_HOST_NOTED_SECONDS = 1.0
# In place of the time at which the host was last heard from.
_HOST_GONE = -1.0
_GAME_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")


class Repository(GameSource):
    """Any method may block. `on_change(game_id)` hears of what this process stores.

    `find_deck` takes an owner, and a deck's name or the folder that a terminal named.
    """

    def __init__(
        self,
        store: GameStore,
        find_deck: Callable[[str, str | Path], Deck],
        judge_for: Callable[[str], GameJudge],
        clock: Callable[[], float] = time.time,
        on_change: Callable[[str], None] = lambda game_id: None,
    ) -> None:
        super().__init__(clock)
        self.store = store
        self.find_deck, self._judge_for = find_deck, judge_for
        self.on_change = on_change
        self._started = clock()
        self._beaten: float | None = None
        self._rested = 0.0
        self._outage = Outage()

    def find(self, game_id: str) -> LoadedGame:
        stored = self.store.find(game_id) if _GAME_ID.fullmatch(game_id) else None
        if stored is None:
            raise unknown_game()
        return LoadedGame(stored, read_room(stored.room))

    def deck(self, loaded: LoadedGame) -> Deck:
        room = loaded.room
        owner = loaded.stored.owner
        try:
            named = self.find_deck(owner, Path(room.folder) if room.folder else room.options.deck)
        except NotFoundError:
            named = None
        return game_deck(room, named, Library(self.store.database, owner))

    def session(self, loaded: LoadedGame, receipt: Receipt | None = None) -> Session:
        """A session whose moves are stored. `receipt` is kept with the move that the caller makes in it."""
        if loaded.room.settings is None:
            raise refused("not_started")
        try:
            deck = self.deck(loaded)
        except RefusedError:
            if loaded.stored.due is not None:  # Nothing is due, and no clock runs, until the deck is back.
                self.store.reschedule(loaded.stored, None)
            raise
        just_read = loaded.log is None
        loaded.log = loaded.log or self._read_log(loaded)
        if isinstance(deck, RealDeck) and not deck.has(loaded.log.game.state.table):
            raise refused("deck_changed")
        session = self._session(loaded, loaded.room, loaded.log, deck)

        def store(log: Log, new: Sequence[Entry]) -> None:
            self._save(loaded, loaded.room, log, deck, None if all(map(_is_unasked, new)) else receipt)

        session.on_entries = lambda log, new: self._save(loaded, loaded.room, log, deck)
        if just_read and not loaded.room.in_terminal:
            self._excuse_lost_time(loaded, session)
        session.on_entries = store
        return session

    def change_room(self, loaded: LoadedGame, room: Room, receipt: Receipt | None = None) -> None:
        """In the lobby, or to go back to it."""
        loaded.save(self.store, room, None, self.clock(), receipt=receipt)
        self.on_change(loaded.stored.id)

    def change_people(
        self, loaded: LoadedGame, room: Room, kind: NoticeKind, name: str, receipt: Receipt | None = None
    ) -> None:
        """At any time. During a match, its log tells of it."""
        if loaded.room.settings is None:
            self.change_room(loaded, room, receipt)
            return
        session = self.session(loaded)
        notice = Notice(len(session.game.events), kind, name)
        self._save(loaded, room, session.log.after([notice]), session.deck, receipt)

    def deal(self, loaded: LoadedGame, receipt: Receipt | None = None) -> None:
        """Begin the first match, or the next."""
        waiting = replace(loaded, room=loaded.room.between_matches())
        if not waiting.room.seats:
            raise refused("no_players")
        deck = self.deck(waiting)
        seen = self.store.cards_seen(loaded.stored.owner)
        room, log = waiting.room.dealt(deck, loaded.stored.version, self.clock(), seen)
        self._save(loaded, room, log, deck, receipt)

    def add(self, game_id: str, owner: str, room: Room, *, start: bool) -> None:
        """Raises `OvertakenError` if the id is taken."""
        loaded = LoadedGame.new(game_id, owner, room, self.clock())
        if start:
            self.deal(loaded)
        else:
            self.change_room(loaded, room)

    def change_holders(self, loaded: LoadedGame, room: Room) -> None:
        """Change which token or terminal has the game. Its version and its clocks stay as they are."""
        if room != loaded.room:
            stored = replace(loaded.stored, room=write_room(room))
            self.store.change(loaded.stored, stored, Step(room.match))
            loaded.stored = stored
            loaded.room = room
            self.on_change(stored.id)

    def note_host(self, loaded: LoadedGame) -> None:
        """The host has just been heard from."""
        now = self.clock()
        matters = loaded.room.has_guests or loaded.stored.status == "lobby"
        if matters and now - (loaded.stored.host_seen or 0) >= _HOST_NOTED_SECONDS:
            was_away = self.host_away_in(loaded) == 0
            with suppress(StoreError):  # A full disk must not keep the host from reading.
                self.store.note_host(loaded.stored.id, now)
            loaded.stored = replace(loaded.stored, host_seen=now)
            if was_away:
                self.on_change(loaded.stored.id)

    def note_host_gone(self, loaded: LoadedGame) -> None:
        """A guest stands in for the host, who now stays away until they are back, outage or not."""
        if loaded.stored.host_seen != _HOST_GONE:
            self.store.note_host(loaded.stored.id, _HOST_GONE)

    def host_away_in(self, loaded: LoadedGame) -> float:
        """Seconds until the host counts as away. Nobody could be heard from before this process started."""
        if loaded.room.in_terminal:
            return HOST_AWAY_SECONDS
        if loaded.stored.host_seen == _HOST_GONE:
            return 0.0
        heard = max(loaded.stored.host_seen or 0, self._started, self._outage.end)
        return max(0.0, heard + HOST_AWAY_SECONDS - self.clock())

    def expect_beats(self) -> None:
        """From now on, a running game that is read without a recent beat makes one first."""
        self._beaten = -math.inf

    def rest(self) -> None:
        """Call it in place of `beat` while no game is due, so that the quiet is not taken for an outage."""
        self._rested = self.clock()

    def beat(self) -> None:
        """Call it every `BEAT_SECONDS` while any game is due: a longer silence is taken for an outage."""
        now = self.clock()
        if self._beaten is None or now - self._beaten >= BEAT_SECONDS:
            self._outage = self.store.beat(now, OUTAGE_SECONDS, self._rested)
            self._beaten = now

    def _excuse_lost_time(self, loaded: LoadedGame, session: Session) -> None:
        """Stop the clocks for an outage, and for the time in which the deck was missing."""
        due = self.due(session)
        if due is None:
            return
        since = session.game.state.at
        if loaded.stored.due is None:
            lost = Outage(since, self.clock())
        else:
            # The first request after an outage may come before the first beat.
            if self._beaten is not None and self.clock() - self._beaten > OUTAGE_SECONDS:
                self.beat()
            lost = self._outage
        if lost.end - max(lost.start, since) > OUTAGE_SECONDS:
            session.excuse(lost.start, lost.end + RETURN_SECONDS)
        if loaded.stored.due is None:
            self.store.reschedule(loaded.stored, due)

    def due(self, session: Session) -> float | None:
        """When the game next needs the timekeeper."""
        wait, state = session.due_in(), session.game.state
        moments = [] if wait is None else [self.clock() + wait]
        if state.before_judge:
            moments.append(state.at + ORPHAN_SECONDS)
        return min(moments, default=None)

    def _save(
        self, loaded: LoadedGame, room: Room, log: Log, deck: Deck, receipt: Receipt | None = None
    ) -> None:
        due = self.due(self._session(loaded, room, log, deck))
        loaded.save(self.store, room, log, self.clock(), due, receipt)
        self.on_change(loaded.stored.id)

    def _session(self, loaded: LoadedGame, room: Room, log: Log, deck: Deck) -> Session:
        judge = self._judge_for(loaded.stored.owner)
        session = Session(log.game, deck, judge, ui_language=room.ui_language, clock=self.clock)
        session.log = log
        session.absent = room.absent_pawns
        return session

    def _read_log(self, loaded: LoadedGame) -> Log:
        replay, base = self._replay(loaded), loaded.room.base
        with replay.lock:
            log = replay.log or loaded.room.empty_log()
            if base + log.size < loaded.stored.version:
                new = self.store.events(loaded.stored, base + log.size)
                replay.log = log = log.after(read_entries(new))
        # Another request may have read further than this one's row, whose room may then be out of date.
        if any(isinstance(entry, Notice) for entry in log.entries(after=loaded.stored.version - base)):
            raise OvertakenError
        loaded.stored = replace(loaded.stored, version=base + log.size, status=status_of(log))
        return log


def _is_unasked(entry: Entry) -> bool:
    """A session stores what is overdue before it makes a move."""
    return isinstance(entry, Withdrawn) or (
        isinstance(entry, Passed) and entry.cause not in ("choice", "skipped")
    )

"""Reading a game from the database, and storing its next step."""

from __future__ import annotations

import json
import math
import random
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from game import Game, Settings
from game.events import Passed, Withdrawn
from judge import documents
from judge.errors import JudgeUnavailableError, NotFoundError, RefusedError, StoreError
from judge.messages import Message
from judge.play.daily import Challenge
from judge.play.log import Entry, Log, Notice, NoticeKind, read_entries, write_entries
from judge.play.online.replay import Replay, Told
from judge.play.online.room import Room, read_room, write_room
from judge.play.real_cards import PhotographedCards, RealDeck
from judge.play.refusals import refused, unknown_game
from judge.play.session import Session
from judge.play.summary import summarise
from judge.store.games import GameStatus, GameStore, Outage, OvertakenError, Receipt, StoredGame
from judge.store.results import Result

if TYPE_CHECKING:
    from cards import Deck
    from judge.play.referee import GameJudge

T = TypeVar("T")

# A claim with no verdict after this much quiet may have lost its replica, so any other judges it too.
ORPHAN_SECONDS = 5.0
HOST_AWAY_SECONDS = 45.0
BEAT_SECONDS = 0.9
OUTAGE_SECONDS = 3.0
# After an outage, pages need this long to find the service again and send what they hold.
RETURN_SECONDS = 5.0
_HOST_NOTED_SECONDS = 1.0
_REPLAYS_IN_MEMORY = 1024
_ATTEMPTS = 100
_GAME_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")


@dataclass
class LoadedGame:
    """One request's copy of a game. It follows that request's own changes, and nobody else's."""

    stored: StoredGame
    room: Room
    log: Log | None = None


class Repository:
    """Any method may block. `on_change(game_id)` hears of what this process stores."""

    def __init__(
        self,
        store: GameStore,
        find_deck: Callable[[str, str], Deck],
        judge_for: Callable[[str], GameJudge],
        clock: Callable[[], float] = time.time,
        on_change: Callable[[str], None] = lambda game_id: None,
    ) -> None:
        self.store, self.clock = store, clock
        self.find_deck, self._judge_for = find_deck, judge_for
        self.on_change = on_change
        self._replay = lru_cache(_REPLAYS_IN_MEMORY)(lambda game_id, match: Replay())
        self._started = clock()
        self._beaten: float | None = None
        self._outage = Outage()

    def find(self, game_id: str) -> LoadedGame:
        """Without its events: enough to check a token."""
        stored = self.store.find(game_id) if _GAME_ID.fullmatch(game_id) else None
        if stored is None:
            raise unknown_game()
        return LoadedGame(stored, read_room(stored.room))

    def attempt(self, game_id: str, work: Callable[[LoadedGame], T]) -> T:
        """Run `work` on the latest game, and again whenever somebody else changed that first."""
        for attempt in range(_ATTEMPTS):
            try:
                return work(self.find(game_id))
            except OvertakenError:
                time.sleep(random.uniform(0, attempt / 500))
        raise JudgeUnavailableError(Message("play.error_busy"), code="busy")

    def deck(self, loaded: LoadedGame) -> Deck:
        try:
            deck = self.find_deck(loaded.stored.owner, loaded.room.options.deck)
        except NotFoundError:
            raise refused("deck_changed") from None
        dealt = loaded.room.settings
        if dealt and not {card.id for card in deck.cards}.issuperset(dealt.cards):
            raise refused("deck_changed")
        if loaded.room.options.referee:
            return RealDeck.of(deck, PhotographedCards(self.store.database, loaded.stored.owner))
        return deck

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
        loaded.log = loaded.log or self._read_log(loaded, loaded.room.settings)
        if isinstance(deck, RealDeck) and not deck.has(loaded.log.game.state.table):
            raise refused("deck_changed")
        session = self._session(loaded, loaded.room, loaded.log, deck)

        def store(log: Log, new: Sequence[Entry]) -> None:
            self._store(loaded, loaded.room, log, new, deck, None if all(map(_is_unasked, new)) else receipt)

        session.on_entries = lambda log, new: self._store(loaded, loaded.room, log, new, deck, None)
        if just_read:
            self._excuse_lost_time(loaded, session)
        session.on_entries = store
        return session

    def lines(self, loaded: LoadedGame, language: str) -> list[Told]:
        """The latest narration of a game that has a session."""
        assert loaded.log
        return self._replay(loaded.stored.id, loaded.room.match).lines(loaded.log, language)

    def change_room(self, loaded: LoadedGame, room: Room, receipt: Receipt | None = None) -> None:
        """In the lobby, or to go back to it."""
        after = replace(
            loaded.stored,
            version=loaded.stored.version + 1,
            status="lobby",
            room=write_room(room),
            updated=self.clock(),
        )
        self.store.change(loaded.stored, after, [], receipt)
        loaded.stored, loaded.room, loaded.log = after, room, None
        self.on_change(after.id)

    def change_people(
        self, loaded: LoadedGame, room: Room, kind: NoticeKind, name: str, receipt: Receipt | None = None
    ) -> None:
        """At any time. During a match, its log tells of it."""
        if loaded.room.settings is None:
            self.change_room(loaded, room, receipt)
            return
        session = self.session(loaded)
        notice = Notice(len(session.game.events), kind, name)
        self._store(loaded, room, session.log.after([notice]), [notice], session.deck, receipt)

    def deal(self, loaded: LoadedGame, receipt: Receipt | None = None) -> None:
        """Begin the first match, or the next."""
        waiting = replace(loaded, room=loaded.room.between_matches())
        if not waiting.room.seats:
            raise refused("no_players")
        deck = self.deck(waiting)
        room, log = self._next_match(waiting, deck)
        self._store(loaded, room, log, log.game.events, deck, receipt)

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

    def host_away_in(self, loaded: LoadedGame) -> float:
        """Seconds until the host counts as away. Nobody could be heard from before this process started."""
        heard = max(loaded.stored.host_seen or 0, self._started, self._outage.end)
        return max(0.0, heard + HOST_AWAY_SECONDS - self.clock())

    def expect_beats(self) -> None:
        """From now on, a running game that is read without a recent beat makes one first."""
        self._beaten = -math.inf

    def beat(self) -> None:
        """Call it every `BEAT_SECONDS` while any game is due: a longer silence is taken for an outage."""
        now = self.clock()
        if self._beaten is None or now - self._beaten >= BEAT_SECONDS:
            self._outage = self.store.beat(now, OUTAGE_SECONDS)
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

    def add(self, loaded: LoadedGame, deck: Deck, *, start: bool, limit: int) -> None:
        stored, first = loaded.stored, []
        if start:
            room, log = self._next_match(loaded, deck)
            stored, first = self._stored(loaded, room, log, deck), write_entries(log.game.events)
        if not self.store.add(stored, first, limit=limit):
            raise refused("too_many_games")
        self.on_change(stored.id)

    def due(self, session: Session) -> float | None:
        """When the game next needs the timekeeper."""
        wait, state = session.due_in(), session.game.state
        moments = [] if wait is None else [self.clock() + wait]
        if any(claim.status == "judging" for claim in state.open_claims):
            moments.append(state.at + ORPHAN_SECONDS)
        return min(moments, default=None)

    def _next_match(self, loaded: LoadedGame, deck: Deck) -> tuple[Room, Log]:
        room = loaded.room
        if room.day:
            game = Challenge.of(room.day, room.options.language, room.seats[0].name, deck, self.clock())
        else:
            game = Game.start(room.next_settings(deck), self.clock())
        return replace(room, match=room.match + 1, base=loaded.stored.version, settings=game.settings), Log(
            game
        )

    def _store(
        self,
        loaded: LoadedGame,
        room: Room,
        log: Log,
        new: Sequence[Entry],
        deck: Deck,
        receipt: Receipt | None,
    ) -> None:
        after = self._stored(loaded, room, log, deck)
        result = None
        if after.status == "over" and loaded.stored.status != "over":
            summary = json.dumps(documents.write(summarise(log.game, log.hints)))
            result = Result(after.owner, after.id, room.match, after.updated, summary)
        self.store.change(loaded.stored, after, write_entries(new), receipt, result)
        loaded.stored, loaded.room, loaded.log = after, room, log
        self.on_change(after.id)

    def _stored(self, loaded: LoadedGame, room: Room, log: Log, deck: Deck) -> StoredGame:
        return replace(
            loaded.stored,
            version=room.base + log.size,
            status=_status(log),
            room=loaded.stored.room if room is loaded.room else write_room(room),
            updated=self.clock(),
            due=self.due(self._session(loaded, room, log, deck)),
        )

    def _session(self, loaded: LoadedGame, room: Room, log: Log, deck: Deck) -> Session:
        judge = self._judge_for(loaded.stored.owner)
        session = Session(log.game, deck, judge, ui_language=room.ui_language, clock=self.clock)
        session.log = log
        session.absent = room.absent_pawns
        return session

    def _read_log(self, loaded: LoadedGame, settings: Settings) -> Log:
        replay, base = self._replay(loaded.stored.id, loaded.room.match), loaded.room.base
        with replay.lock:
            log = replay.log or Log((Challenge if loaded.room.day else Game).replay(settings))
            if base + log.size < loaded.stored.version:
                new = self.store.events(loaded.stored, base + log.size)
                replay.log = log = log.after(read_entries(new))
        # Another request may have read further than this one's row, whose room may then be out of date.
        ahead = (aside for number, aside in log.numbered_asides() if base + number > loaded.stored.version)
        if any(isinstance(aside, Notice) for aside in ahead):
            raise OvertakenError
        loaded.stored = replace(loaded.stored, version=base + log.size, status=_status(log))
        return log


def _status(log: Log) -> GameStatus:
    return "over" if log.game.state.winners else "playing"


def _is_unasked(entry: Entry) -> bool:
    """A session stores what is overdue before it makes a move."""
    return isinstance(entry, Withdrawn) or (
        isinstance(entry, Passed) and entry.cause not in ("choice", "skipped")
    )

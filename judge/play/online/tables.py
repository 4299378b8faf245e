"""Reading a game from the database, and storing its next step."""

from __future__ import annotations

import random
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from game import Game, storage
from game.events import Event, Passed, Withdrawn
from judge.errors import JudgeUnavailableError, NotFoundError
from judge.play.advice import Hint
from judge.play.narration import Line
from judge.play.online.refusals import RefusedError, unknown_game
from judge.play.online.replay import Match, Replay, from_document, to_document
from judge.play.online.room import Room
from judge.play.session import Session
from judge.store.games import Document, GameStatus, GameStore, OvertakenError, Receipt, StoredGame

if TYPE_CHECKING:
    from cards import Deck
    from judge.protocol import Judge

T = TypeVar("T")

# A claim with no verdict after this much quiet may have lost its replica, so any other judges it too.
ORPHAN_SECONDS = 5.0
_REPLAYS_IN_MEMORY = 1024
_ATTEMPTS = 100
_GAME_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")


@dataclass
class Table:
    """One request's copy of a game. It follows that request's own changes, and nobody else's."""

    stored: StoredGame
    room: Room
    match: Match | None = None


class Tables:
    """Any method may block. `on_change(game_id)` hears of what this process stores."""

    def __init__(
        self,
        store: GameStore,
        find_deck: Callable[[str, str], Deck],
        judge_for: Callable[[str], Judge],
        clock: Callable[[], float] = time.time,
        on_change: Callable[[str], None] = lambda game_id: None,
    ) -> None:
        self.store, self.clock = store, clock
        self.find_deck, self._judge_for = find_deck, judge_for
        self.on_change = on_change
        self._replay = lru_cache(_REPLAYS_IN_MEMORY)(lambda game_id, match: Replay())

    def find(self, game_id: str) -> Table:
        """Without its events: enough to check a token."""
        stored = self.store.find(game_id) if _GAME_ID.fullmatch(game_id) else None
        if stored is None:
            raise unknown_game()
        return Table(stored, Room.from_json(stored.room))

    def attempt(self, game_id: str, work: Callable[[Table], T]) -> T:
        """Run `work` on the latest game, and again whenever somebody else changed that first."""
        for attempt in range(_ATTEMPTS):
            try:
                return work(self.find(game_id))
            except OvertakenError:
                time.sleep(random.uniform(0, attempt / 500))
        raise JudgeUnavailableError("The game is changing too fast; try again shortly.", code="busy")

    def deck(self, table: Table) -> Deck:
        try:
            deck = self.find_deck(table.stored.owner, table.room.options.deck or "default")
        except NotFoundError:
            raise RefusedError("deck_changed") from None
        dealt = table.room.settings
        if dealt and not {card.id for card in deck.cards}.issuperset(dealt["cards"]):
            raise RefusedError("deck_changed")
        return deck

    def session(self, table: Table, receipt: Receipt | None = None) -> Session:
        """A session whose moves are stored. `receipt` is kept with the move that the caller makes in it."""
        if table.room.settings is None:
            raise RefusedError("not_started")
        deck = self.deck(table)
        table.match = table.match or self._read_match(table, table.room.settings)
        session = self._session(table, table.match, deck)

        def store(new: Sequence[Event | Hint]) -> None:
            match = Match(session.game, session.hints).after(new)
            self._store(table, table.room, match, new, deck, None if all(map(_is_unasked, new)) else receipt)

        session.on_events = lambda _index, events: store(events)
        session.on_hint = lambda hint: store([hint])
        return session

    def lines(self, table: Table, language: str) -> list[tuple[int, Line]]:
        """The latest narration of a table that has a session, each line with the version that it brought."""
        assert table.match
        told = self._replay(table.stored.id, table.room.match).lines(table.match, language)
        return [(table.room.base + change, line) for change, line in told]

    def change_room(self, table: Table, room: Room, receipt: Receipt | None = None) -> None:
        after = replace(
            table.stored, version=table.stored.version + 1, room=room.to_json(), updated=self.clock()
        )
        self.store.change(table.stored, after, [], receipt)
        table.stored, table.room = after, room
        self.on_change(after.id)

    def deal(self, table: Table, receipt: Receipt | None = None) -> None:
        """Begin the first match, or the next."""
        deck = self.deck(replace(table, room=replace(table.room, settings=None)))
        room, match = self._next_match(table, deck)
        self._store(table, room, match, match.game.events, deck, receipt)

    def add(self, table: Table, deck: Deck, *, start: bool, limit: int) -> None:
        stored, first = table.stored, []
        if start:
            room, match = self._next_match(table, deck)
            stored, first = self._stored(table, room, match, deck), [*map(to_document, match.game.events)]
        if not self.store.add(stored, first, limit=limit):
            raise RefusedError("too_many_games")
        self.on_change(stored.id)

    def due(self, session: Session) -> float | None:
        """When the game next needs the timekeeper."""
        wait, state = session.due_in(), session.game.state
        moments = [] if wait is None else [self.clock() + wait]
        if any(claim.status == "judging" for claim in state.open_claims):
            moments.append(state.at + ORPHAN_SECONDS)
        return min(moments, default=None)

    def _next_match(self, table: Table, deck: Deck) -> tuple[Room, Match]:
        room, settings = table.room, table.room.next_settings(deck)
        dealt = storage.settings_to_dict(settings)
        room = replace(room, match=room.match + 1, base=table.stored.version, settings=dealt)
        return room, Match(Game.start(settings, self.clock()))

    def _store(
        self,
        table: Table,
        room: Room,
        match: Match,
        new: Sequence[Event | Hint],
        deck: Deck,
        receipt: Receipt | None,
    ) -> None:
        after = self._stored(table, room, match, deck)
        self.store.change(table.stored, after, [*map(to_document, new)], receipt)
        table.stored, table.room, table.match = after, room, match
        self.on_change(after.id)

    def _stored(self, table: Table, room: Room, match: Match, deck: Deck) -> StoredGame:
        return replace(
            table.stored,
            version=room.base + match.changes,
            status=_status(match),
            room=table.stored.room if room is table.room else room.to_json(),
            updated=self.clock(),
            due=self.due(self._session(table, match, deck)),
        )

    def _session(self, table: Table, match: Match, deck: Deck) -> Session:
        judge, language = self._judge_for(table.stored.owner), table.room.ui_language
        return Session(match.game, deck, judge, ui_language=language, clock=self.clock, hints=match.hints)

    def _read_match(self, table: Table, settings: Document) -> Match:
        replay, base = self._replay(table.stored.id, table.room.match), table.room.base
        with replay.lock:
            match = replay.match or Match.undealt(settings)
            if base + match.changes < table.stored.version:
                new = self.store.events(table.stored, base + match.changes)
                replay.match = match = match.after([*map(from_document, new)])
        # Another request may have read further than this one's row.
        table.stored = replace(table.stored, version=base + match.changes, status=_status(match))
        return match


def _status(match: Match) -> GameStatus:
    return "over" if match.game.state.winners else "playing"


def _is_unasked(change: Event | Hint) -> bool:
    """A session stores what is overdue before it makes a move."""
    return isinstance(change, Withdrawn) or (isinstance(change, Passed) and change.cause != "choice")

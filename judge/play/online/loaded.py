"""A stored game in memory, and storing its next step. The terminal and the service both do it here."""

from __future__ import annotations

from dataclasses import dataclass, replace

from game.events import Closed, Rolled, Started
from judge.play.log import Log, write_entries
from judge.play.online.room import Room, write_room
from judge.play.refusals import refused
from judge.play.summary import summarise
from judge.store.games import GameStatus, GameStore, Receipt, Step, StoredGame

GAMES_PER_OWNER = 500


@dataclass
class LoadedGame:
    """One holder's copy of a game. It follows that holder's own changes, and nobody else's."""

    stored: StoredGame
    room: Room
    log: Log | None = None

    @classmethod
    def new(cls, game_id: str, owner: str, room: Room, now: float) -> LoadedGame:
        """It gets its number when it is first saved."""
        return cls(StoredGame(game_id, owner, 0, "lobby", write_room(room), now, now, None, now), room)

    def save(
        self,
        store: GameStore,
        room: Room,
        log: Log | None,
        now: float,
        due: float | None = None,
        receipt: Receipt | None = None,
    ) -> None:
        """Store the room, and the entries of `log` that are new. With no log, the game is in its lobby.

        Raises `OvertakenError` if somebody else changed the game first.
        """
        before = self.stored
        kept = before.kept or room.in_terminal
        if room.in_terminal and status_of(log) == "over":  # A page that still has it may offer a rematch.
            room = replace(room, in_terminal=False)
        after = replace(
            before,
            status=status_of(log),
            room=before.room if room is self.room else write_room(room),
            updated=now,
            due=due,
            kept=kept,
        )
        step = Step(room.match, receipt=receipt)
        if log:
            new = log.entries(after=before.version - room.base)
            after = replace(after, version=room.base + log.size)
            step = replace(step, entries=write_entries(new))
            if any(isinstance(entry, Started | Closed) for entry in new):
                after = replace(after, summary=summarise(log.game, log.hints).to_json())
            if any(isinstance(entry, Rolled) for entry in new):
                step = replace(step, seen=[card for card in log.game.state.table if card])
        elif before.number:
            after = replace(after, version=before.version + 1)
        if before.number:
            self.stored = store.change(before, after, step)
        elif added := store.add(after, step, limit=GAMES_PER_OWNER):
            self.stored = added
        else:
            raise refused("too_many_games")
        self.room = room
        self.log = log


def status_of(log: Log | None) -> GameStatus:
    if log is None:
        return "lobby"
    return "over" if log.game.state.winners else "playing"

"""All the games of one owner, wherever they were played: listing, reading and erasing them."""

import json
import time
from contextlib import suppress
from dataclasses import replace

from game import IllegalMoveError
from judge import documents
from judge.decks.library import Library
from judge.errors import BadInputError, NotFoundError, StoreError, own_errors
from judge.messages import Message
from judge.play.log import Log, read_entries
from judge.play.online.loaded import LoadedGame
from judge.play.online.room import Room, read_room, write_room
from judge.play.summary import UNREADABLE, Listed, Summary, summarise
from judge.store import results
from judge.store.database import Database
from judge.store.games import GameStore, OvertakenError, Step, StoredGame


class Archive:
    """Any method may block, and may raise `StoreError`."""

    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self.library = Library(database, owner)
        self._owner = owner
        self._store = GameStore(database)

    def matches(self) -> list[Listed]:
        """Every match that was dealt, the one played last first. A result outlives its game's moves."""
        games = {stored.id: stored for stored in self._store.owned_by(self._owner)}
        listed = []
        for result in results.results_of(self._database, self._owner):
            has_moves = result.game in games and games[result.game].status == "over"
            if has_moves:  # They are those of its latest match.
                del games[result.game]
            listed.append(Listed(result.game, result.number, result.played, _read(result.summary), has_moves))
        dealt = [stored for stored in games.values() if stored.status != "lobby"]
        listed += [Listed(each.id, each.number, each.updated, self._summary(each)) for each in dealt]
        return sorted(listed, key=lambda match: (match.played, match.number), reverse=True)

    def load(self, match: Listed) -> tuple[LoadedGame, Log]:
        """Raises `BadInputError` if the game is gone, damaged or from a newer release."""
        stored = self._store.find(match.id)
        if stored is None or not match.has_moves:
            raise NotFoundError(Message("solo.only_result", number=match.number))
        try:
            with own_errors():
                room, log = self._replay(stored)
        except (BadInputError, StoreError) as error:
            explained = Message("solo.unreadable", number=match.number, cause=error.message)
            raise BadInputError(explained, code="bad_save") from None
        return LoadedGame(stored, room, log), log

    def erase_game(self, game_id: str) -> None:
        """Its moves and its results."""
        if game_id not in (match.id for match in self.matches()):
            raise NotFoundError(Message("play.error_unknown_game"), code="unknown_game")
        self._store.erase(self._owner, [game_id], [game_id])
        self._database.scrub()

    def erase_player(self, player: str) -> None:
        """Their games' moves go. A result or a lobby that they share with others stays, without them."""
        kept = [(each, _read(each.summary)) for each in results.results_of(self._database, self._owner)]
        theirs = {result.game for result, summary in kept if summary.scores_of(player)}
        naming = [stored for stored in self._store.owned_by(self._owner) if _names(stored, player)]
        if not theirs and not naming:
            raise NotFoundError(Message("solo.no_games_of", player=player), code="unknown_player")
        games = [stored.id for stored in naming if not self._take_out(stored.id, player)]
        left = [(result, summary.without(player)) for result, summary in kept if result.game in theirs]
        shared = [replace(result, summary=summary.to_json()) for result, summary in left if summary.people]
        self._store.erase(self._owner, games, theirs, shared)
        self._database.scrub()

    def _take_out(self, game_id: str, player: str) -> bool:
        """Leave the game to the others, without the player's name. False if it has to go with them."""
        while stored := self._store.find(game_id):
            room = read_room(stored.room)
            rest = room.without_name(player)
            is_lobby = stored.status == "lobby"
            has_others = bool(rest.seats) or room.has_guests
            if rest.seats != room.seats and not (is_lobby and has_others):
                return False
            changed = replace(stored, room=write_room(rest))
            if is_lobby:  # One that was opened again still has the summary of its last match.
                changed = replace(changed, version=stored.version + 1, updated=time.time(), summary=None)
            with suppress(OvertakenError):
                self._store.change(stored, changed, Step(room.match))
                break
        return True

    def _summary(self, stored: StoredGame) -> Summary:
        """An earlier release stored none for some games."""
        if stored.summary:
            return _read(stored.summary)
        with suppress(BadInputError, StoreError), own_errors():
            _room, log = self._replay(stored)
            return summarise(log.game, log.hints)
        return UNREADABLE

    def _replay(self, stored: StoredGame) -> tuple[Room, Log]:
        room = read_room(stored.room)
        try:
            return room, room.empty_log().after(read_entries(self._store.events(stored, room.base)))
        except (IllegalMoveError, OvertakenError, ValueError):
            raise BadInputError(Message("play.saved_damaged"), code="bad_save") from None


def _read(text: str) -> Summary:
    try:
        return documents.read(json.loads(text), Summary)
    except (BadInputError, ValueError):
        return UNREADABLE


def _names(stored: StoredGame, player: str) -> bool:
    with suppress(StoreError):
        room = read_room(stored.room)
        return room.without_name(player) != room
    return False

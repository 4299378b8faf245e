"""The daily challenge as an online game: one attempt for each player, day and language."""

from dataclasses import dataclass, replace
from datetime import date

from judge.errors import BadInputError, NotFoundError
from judge.language import get_language
from judge.messages import Message
from judge.play.daily import SQUARES, result_title
from judge.play.online.games import GAMES_PER_OWNER, OnlineGames
from judge.play.online.repository import LoadedGame
from judge.play.online.results import games_of
from judge.play.online.room import Caller, Room, checked_name, write_room
from judge.play.online.view import DailyState, NewGame
from judge.play.online.viewer import Viewer, join_url
from judge.play.options import GameOptions
from judge.play.refusals import refused
from judge.play.stats import Stats, gather, name_key
from judge.store import tokens
from judge.store.database import Database
from judge.store.games import OvertakenError, StoredGame


@dataclass(frozen=True)
class Attempt:
    owner: str
    day: date
    language: str
    player: str

    @property
    def game_id(self) -> str:
        """The same on every replica, so that two requests at once cannot begin two games."""
        return tokens.hashed(ascii((self.owner, str(self.day), self.language, name_key(self.player))))[:20]


class Challenges:
    """Any method may block."""

    def __init__(self, games: OnlineGames, database: Database) -> None:
        self._games = games
        self._repository = games.repository
        self._database = database

    def today(self) -> date:
        return date.fromtimestamp(self._repository.clock())

    def attempt(self, owner: str, day: date | None, language: str, player: str) -> Attempt:
        """By default today's."""
        if day and day > self.today():
            raise BadInputError(Message("solo.future_day", day=day), code="future_day")
        return Attempt(owner, day or self.today(), get_language(language).code, checked_name(player))

    def state(self, attempt: Attempt, ui_language: str | None = None) -> DailyState:
        ui_language = get_language(ui_language or attempt.language).code
        games = games_of(self._database, attempt.owner)
        counted = gather(games, attempt.player).get(attempt.language, Stats())
        stored = self._repository.store.find(attempt.game_id)
        state = DailyState(
            day=attempt.day.isoformat(),
            language=attempt.language,
            player=attempt.player,
            status="playing" if stored else "open",
            game=stored.id if stored else None,
            length=SQUARES,
            squares=None,
            result=None,
            streak=counted.streak(self.today()),
        )
        wanted = (state.day, state.language, name_key(state.player))
        for summary in (game.summary for game in games if game.summary and game.summary.finished):
            score = summary.seats[0]
            if (summary.day, summary.language, name_key(score.people[0])) == wanted:
                aids = {"hints": summary.hints, "overrules": summary.overrules}
                title = result_title(attempt.day, attempt.language, score.square, aids, ui_language)
                result = "\n".join([title, *summary.rows])
                return replace(state, status="finished", squares=score.square, result=result)
        return state

    def begin(self, attempt: Attempt, request_id: str | None, viewer: Viewer) -> NewGame:
        """Deal it, or go on with it under a new token. The same `request_id` gives the same token."""
        if self.state(attempt).status == "finished":
            raise refused("daily_done")
        game_id = attempt.game_id
        token = tokens.seat_token(game_id, request_id)
        try:
            self._repository.attempt(game_id, lambda loaded: self._hand_over(loaded, token))
        except NotFoundError:
            try:
                self._deal(attempt, token, get_language(viewer.language or attempt.language).code)
            except OvertakenError:
                self._repository.attempt(game_id, lambda loaded: self._hand_over(loaded, token))
        invitation = tokens.join_token(token)
        state = self._games.read(game_id, Caller(token), viewer)
        return NewGame(game_id, token, invitation, join_url(viewer.site, game_id, invitation), state)

    def _deal(self, attempt: Attempt, token: str, ui_language: str) -> None:
        options = GameOptions(
            language=attempt.language,
            ui_language=ui_language,
            solo=True,
            length=SQUARES,
            use_rulings=False,
        )
        room = _held_by(Room(options, "", "", day=attempt.day), attempt.player, token)
        now = self._repository.clock()
        stored = StoredGame(attempt.game_id, attempt.owner, 0, "lobby", write_room(room), now, now, None)
        deck = self._repository.find_deck(attempt.owner, options.deck)
        self._repository.add(LoadedGame(stored, room), deck, start=True, limit=GAMES_PER_OWNER)

    def _hand_over(self, loaded: LoadedGame, token: str) -> None:
        if loaded.stored.status == "over":
            raise refused("daily_done")
        room = _held_by(loaded.room, loaded.room.seats[0].name, token)
        if room != loaded.room:
            self._repository.store.change(
                loaded.stored, replace(loaded.stored, room=write_room(room)), [], None
            )


def _held_by(room: Room, player: str, token: str) -> Room:
    invited = tokens.hashed(tokens.join_token(token))
    return replace(room, host=tokens.hashed(token), invited=invited, seats=()).with_players([player], token)

"""Two replicas in one process, with a fake judge and a clock that the test moves."""

from functools import cache

import pytest

from cards import builtin_deck
from judge.errors import WordJudgeError
from judge.play.online.games import OnlineGames
from judge.play.online.moves import Move
from judge.play.online.repository import Repository
from judge.play.online.room import Caller
from judge.play.online.timekeeper import Timekeeper
from judge.play.online.viewer import Viewer
from judge.play.options import GameOptions
from judge.store.games import GameStore
from tests.judge.play import fakes


@cache
def seed_for(roll, players="AB"):
    """With it, the first pawn begins and rolls `roll`."""
    return fakes.start(roll, players).game.settings.seed


def refusal(action, *arguments, **options):
    with pytest.raises(WordJudgeError) as caught:
        action(*arguments, **options)
    return caught.value.code


class Replicas:
    def __init__(self, database):
        self.database, self.store = database, GameStore(database)
        self.judge, self.clock, self.deck = fakes.FakeJudge(), fakes.Clock(), builtin_deck()
        self.one, self.other = self.fresh(), self.fresh()
        self.beating = False

    def fresh(self):
        return OnlineGames(Repository(self.store, lambda *_: self.deck, lambda _: self.judge, self.clock))

    def create(self, owner="home", lobby=False, **options):
        new = self.one.create(owner, GameOptions(**options), Viewer(), lobby=lobby)
        host = Screenful(self, new.id, new.token)
        host.invited = Screenful(self, new.id, new.join_token)
        return host

    def phones(self, roll=2, **options):
        """A, who hosts, and B on another replica. A has just rolled `roll`."""
        a = self.create(lobby=True, players=["A"], seed=seed_for(roll), **options)
        b = a.invited.join("B")
        b.games = self.other
        a.move("start")
        return a, b

    def wait(self, seconds):
        """The other replica attends to what is then due."""
        for _ in range(int(seconds) if self.beating else 0):
            self.clock.now += 1
            seconds -= 1
            self.other.repository.beat()
        self.clock.now += seconds
        for game_id, _due in self.store.next_due(100):
            Timekeeper(self.other.repository).attend(game_id)

    def restart(self, seconds, *holders):
        """Every replica dies, and after that long new ones start, to which the holders turn."""
        self.other.repository.beat()
        self.clock.now += seconds
        self.one, self.other = self.fresh(), self.fresh()
        self.beating = True
        for games in (self.one, self.other):
            games.repository.expect_beats()
        for holder in holders:
            holder.games = self.one


class Screenful:
    """Whoever holds one token."""

    def __init__(self, replicas, game_id, token):
        self.replicas, self.games, self.id, self.caller = replicas, replicas.one, game_id, Caller(token)

    def state(self, **viewer):
        return self.games.read(self.id, self.caller, Viewer(**viewer))

    def move(self, kind, language=None, **fields):
        return self.games.move(self.id, self.caller, Move(kind, **fields), Viewer(language))

    def claim(self, card, word, **fields):
        return self.move("claim", card=card, word=word, **fields)

    def join(self, *names, id=None):
        seat = self.games.join(self.id, self.caller, names, id, Viewer())
        return Screenful(self.replicas, self.id, seat.token)

    def statuses(self):
        return [claim.status for claim in self.state().table.claims]

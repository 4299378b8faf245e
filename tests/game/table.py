"""A game whose letters, rolls and verdicts a test sets itself."""

from game import Game, Player, Settings, events

CARDS = tuple(f"card{number}" for number in range(1, 41))


def settings(names="ABC", **changes):
    values = {"cards": CARDS, "tiles": tuple("DEF"), "language": "en", "seed": 1}
    return Settings(**{"players": tuple(Player(name) for name in names), **values, **changes})


class Table:
    """The first pawn begins, and cards lie in the deck's order. Cards are given by number."""

    def __init__(self, roll=2, names="ABC", **changes):
        agreed = settings(names, **changes)
        self.now = 0
        self.game = Game.replay(agreed, events.Started(agreed.cards, (), 0))
        self.roll(roll)

    @property
    def state(self):
        return self.game.state

    @property
    def statuses(self):
        return [self.state.round.tally.status(claim) for claim in self.state.round.claims]

    def push(self, kind, *values):
        self.game = self.game.after(kind(*values, at=self.now))

    def roll(self, roll):
        self.push(events.Rolled, self.state.letter or self.state.bag[0], roll)

    def claim(self, pawn, number):
        self.push(events.Claimed, pawn, self.state.table[number - 1], "typed")
        return self.state.claims

    def judge(self, claim, outcome="accept", lemma=None, probability=0.6, code=""):
        lemma = lemma or f"word{claim}"
        self.push(events.Judged, claim, events.Verdict(outcome, lemma, lemma, probability, code))
        return claim

    def say(self, pawn, number, *verdict, **details):
        return self.judge(self.claim(pawn, number), *verdict, **details)

    def name(self, pawn, *numbers):
        return [self.say(pawn, number) for number in numbers]

    def overrule(self, claim, accept):
        self.push(events.Overruled, claim, accept)

    def give_up(self, *pawns):
        for pawn in pawns:
            self.push(events.Passed, pawn)

    def close(self, then=2):
        """Everybody who may still move passes, the round closes, and the next begins."""
        while self.state.to_move:
            self.give_up(self.state.to_move[0])
        self.push(events.Closed)
        if not self.state.winners:
            self.roll(then)

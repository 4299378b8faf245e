"""A judge that goes by the word alone, for logic that does not depend on pictures."""

from dataclasses import replace

from cards import builtin_deck
from game import Game
from judge.errors import JudgeUnavailableError
from judge.play.narration import Narrator
from judge.play.options import GameOptions
from judge.play.session import Session
from judge.play.setup import make_settings
from judge.protocol import Suggestion, Verdict

ANSWERS = {
    "bad": ("reject", 0.1, "unrelated"),
    "maybe": ("unsure", 0.6, "borderline"),
    "grey": ("unsure", 0.6, "borderline"),
    "hardly": ("unsure", 0.4, "borderline"),
    "speck": ("reject", 0.1, "unrelated"),
    "typo": ("reject", 0.0, "unknown_word"),
    "braed": ("reject", 0.0, "unknown_word"),
    "elsewhere": ("reject", 0.0, "wrong_letter"),
}
# Whatever is pointed at here, in the middle of square C4, is seen.
SPOT = (0.3125, 0.4375)
STOCK = ("blue", "green", "grey", "speck")


class FakeJudge:
    """Accepts all but `ANSWERS`, and a suggested word only on its own card. `meanwhile` runs as it thinks."""

    def __init__(self):
        self.questions, self.rulings = [], []
        self.down = False
        self.meanwhile = lambda: None

    def judge(self, question):
        self._check()
        self.questions.append(question)
        self.meanwhile()
        word = question.word
        misplaced = " for " in word and not word.endswith(f" for {question.card.id}")
        outcome, probability, code = ANSWERS.get("bad" if misplaced else word, ("accept", 0.9, "related"))
        if question.point == SPOT:
            outcome, probability, code = "accept", 0.95, "related"
        where = (question.card.id, question.language)
        lemma = word.replace(" for ", "_")  # Or all suggestions would share a word, and be repeats.
        said = Verdict(
            word, word, lemma, *where, outcome, probability, code, "Why.", "model", "normal", "fake"
        )
        if word in STOCK and outcome != "reject":
            spent = replace(said, verdict="reject", code="stock_spent", source="rule")
            return replace(said if question.stock_words else spent, stock=True)
        return replace(said, likely_word="bread") if word == "braed" else said

    def suggest(self, card, language, *, letter=None, limit=10, strictness="normal"):
        self._check()
        return [
            Suggestion(f"rare for {card.id}", 0.9, 2.0, ""),
            Suggestion(f"common for {card.id}", 0.8, 5.0, ""),
        ]

    def remember(self, card, word, language, *, accept):
        self._check()
        self.rulings.append((card.id, word, accept))

    def forget(self, card, word, language):
        self._check()
        self.rulings.append((card.id, word, None))

    def _check(self):
        if self.down:
            raise JudgeUnavailableError("The judge cannot be reached.")


class Clock:
    def __init__(self):
        self.now = 1000.0

    def __call__(self):
        return self.now


def deal(options, deck, judge):
    clock = Clock()
    game = Game.start(make_settings(options, deck), clock())
    return Session(game, deck, judge, ui_language=options.ui_language, clock=clock)


def start(roll=2, players="AB", judge=None, deck=None, **options):
    """A session in which the first pawn has just rolled `roll`."""
    deck, judge = deck or builtin_deck(), judge or FakeJudge()
    for seed in range(1000):
        session = deal(GameOptions(players=players, seed=seed, **options), deck, judge)
        if (session.game.state.active, session.game.state.round.roll) == (0, roll):
            return session
    raise AssertionError("No seed gives that roll.")


def statuses(session):
    return [claim.status for claim in session.view().claims]


def narrated(session, language=None):
    return Narrator(session.log, language or session.ui_language).news(session.log)


def told(session):
    return " ".join(line.text for line in narrated(session))

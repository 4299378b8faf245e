"""A computer player. Its moves follow from the game alone, so any process makes the same ones."""

from dataclasses import dataclass

from game import State
from game.chance import fraction, pick, shuffled
from game.round import Round
from judge.play.advice import Suggest, free_cards, unspent

# Just long enough to follow its moves, for when nobody is racing it.
UNCONTESTED_SECONDS = 1.2


@dataclass(frozen=True)
class Level:
    """It knows words of `min_zipf` and up, spots a card's words with the chance `attention`, puts a word
    on the wrong card with the chance `mistakes`, and needs about `seconds` for a word in a race."""

    min_zipf: float
    attention: float
    mistakes: float
    seconds: float


LEVELS = {
    "easy": Level(min_zipf=4.0, attention=0.25, mistakes=0.2, seconds=28),
    "medium": Level(min_zipf=3.0, attention=0.45, mistakes=0.1, seconds=16),
    "hard": Level(min_zipf=0.0, attention=0.85, mistakes=0.03, seconds=9),
}


class Computer:
    """One computer pawn, about to move in an open round. With a `level`, it stands in for a person."""

    def __init__(self, state: State, round_: Round, pawn: int, level: Level | None = None) -> None:
        self.pawn = pawn
        self._state, self._round = state, round_
        self._level = level or LEVELS[state.settings.pawns[pawn].computer or ""]
        self._chance = (state.settings.seed, "computer", state.rounds, pawn)
        self._attempt = sum(claim.pawn == pawn and not claim.withdrawn for claim in round_.claims)

    @property
    def pace(self) -> float:
        """The seconds that its next move takes when it does not hurry."""
        return self._level.seconds * (0.6 + 0.8 * fraction(*self._chance, "pace", self._attempt))

    def seconds_until_move(self, now: float) -> float:
        tally = self._round.tally
        racing = self._round.shared and any(p != self.pawn and not tally.done(p) for p in self._round.order)
        return max(0.0, (self.pace if racing else UNCONTESTED_SECONDS) - self._state.idle(self.pawn, now))

    def choose(self, suggest: Suggest) -> tuple[str, str] | None:
        """A card and a word, or None to pass. `suggest` gives a card's words for the round's letter."""
        free = free_cards(self._round)
        for card in shuffled(free, *self._chance, "looks"):
            if fraction(*self._chance, "spots", card) >= self._level.attention:
                continue
            fresh = unspent(self._round, suggest(card))
            if words := [found.word for found in fresh if found.zipf >= self._level.min_zipf]:
                return self._point_at(card, free), pick(words[:3], *self._chance, "word", card)
        return None

    def _point_at(self, card: str, free: list[str]) -> str:
        others = [other for other in free if other != card]
        if others and fraction(*self._chance, "errs", self._attempt) < self._level.mistakes:
            return pick(others, *self._chance, "wrong card", self._attempt)
        return card

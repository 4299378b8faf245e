"""The daily challenge: five tasks, dealt from the date alone."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from cards import Deck
from game import Game, Player, Settings, State
from game.chance import fraction
from game.events import Closed, Event, Roll, Rolled, Started
from game.settings import DEFAULT_TABLE_SIZE
from judge.play.advice import Hint

# Saved challenges are replayed by these, so they must never change.
ROLLS: tuple[Roll, ...] = (2, 3, 3, 4, 5)
SQUARES = 17
# Letters that nearly every table has words for (docs/computer.md); the longest tasks get the richest.
_RICH = {"en": "BCFPST", "sk": "KPSV"}
_FAIR = {"en": "ADGHLMRW", "sk": "BDHLMORTZ"}
_RICH_TASKS = 2


class Challenge(Game):
    """A solo game in which each task has its own cards, so that no answer changes what comes next.

    Its settings list the cards and the letters in the order of play, and its seed spells the date.
    """

    @classmethod
    def of(cls, day: date, language: str, player: str, deck: Deck, at: float = 0.0) -> Game:
        seed = day.year * 10_000 + day.month * 100 + day.day

        def drawn(items: Sequence[str], count: int) -> list[str]:
            # Each is ranked by itself, so a deck that gains a card deals nearly the same.
            return sorted(items, key=lambda item: fraction(seed, "daily", language, item))[:count]

        settings = Settings(
            players=(Player(player),),
            cards=tuple(drawn([card.id for card in deck.cards], len(ROLLS) * DEFAULT_TABLE_SIZE)),
            tiles=(*drawn(_FAIR[language], len(ROLLS) - _RICH_TASKS), *drawn(_RICH[language], _RICH_TASKS)),
            language=language,
            seed=seed,
            length=SQUARES,
            deck_version=deck.version,
            use_rulings=False,
        )
        return cls.replay(settings, Started(settings.cards, (), 0, at=at))._rolled(at)

    @property
    def day(self) -> date:
        seed = self.settings.seed
        return date(seed // 10_000, seed // 100 % 100, seed % 100)

    def _rolled(self, at: float) -> Game:
        task = self.state.rounds
        return self.after(Rolled(self.settings.tiles[task], ROLLS[task], at=at))

    def _apply(self, state: State, event: Event) -> State:
        state = super()._apply(state, event)
        if not isinstance(event, Closed):
            return state
        if state.rounds == len(ROLLS):
            return replace(state, winners=(0,), turn=state.rounds)
        size = state.settings.table_size
        coming = state.settings.cards[state.rounds * size :]
        return replace(state, table=coming[:size], pile=coming[size:])


def result_rows(challenge: Challenge, hints: Sequence[Hint]) -> list[str]:
    """A row for each task: green if it was met, yellow for the cards of one that was not."""
    rows = []
    for number, round_ in enumerate(challenge.closed_rounds, 1):
        named, goal = round_.tally.named[0], round_.goal(0)
        helped = any(hint.round == number for hint in hints)
        rows.append(("🟩" if named == goal else "🟨") * named + "⬜" * (goal - named) + " 💡" * helped)
    return rows

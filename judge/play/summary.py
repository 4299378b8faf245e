"""What lists and statistics need to know of a game, so that they need not replay it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from game import Game, Settings
from game.settings import DEFAULT_TABLE_SIZE
from judge.documents import Format
from judge.language import get_language
from judge.play.advice import Hint
from judge.play.daily import Challenge, result_rows
from judge.play.log import closed_rounds


@dataclass(frozen=True)
class Score:
    """How one pawn did. `words` are the lemmas that counted for it, in closed rounds."""

    people: Sequence[str]
    computer: str | None
    square: int
    won: bool
    words: Sequence[str]


@dataclass(frozen=True)
class Summary:
    """`day` is a daily challenge's date, and `rows` are its `result_rows`.
    A `standard` game has the built-in deck and the default rules.

    Summaries are stored, so give new fields a default and never rename one.
    """

    FORMAT: ClassVar = Format()

    language: str
    day: str | None
    length: int
    standard: bool
    turns: int
    finished: bool
    hints: int
    overrules: int
    seats: Sequence[Score]
    deck: str = ""
    rows: Sequence[str] = ()

    @property
    def unaided(self) -> bool:
        return not self.hints and not self.overrules


def summarise(game: Game, hints: Sequence[Hint]) -> Summary:
    state, settings = game.state, game.settings
    taken = [claim for round_ in closed_rounds(game) for claim in round_.tally.taken.values()]
    return Summary(
        language=settings.language,
        day=game.day.isoformat() if isinstance(game, Challenge) else None,
        length=settings.length,
        standard=_is_standard(settings),
        turns=state.turn,
        finished=bool(state.winners),
        hints=len(hints),
        overrules=state.overrules,
        deck=settings.deck,
        rows=result_rows(game, hints) if isinstance(game, Challenge) else (),
        seats=[
            Score(
                pawn.people,
                pawn.computer,
                state.squares[index],
                index in state.winners,
                [claim.lemma for claim in taken if claim.pawn == index],
            )
            for index, pawn in enumerate(settings.pawns)
        ],
    )


def _is_standard(settings: Settings) -> bool:
    """A time limit or exact spelling only makes a game harder, so neither matters."""
    language = get_language(settings.language)
    return (
        (settings.deck, settings.table_size, settings.narrow_r16) == ("default", DEFAULT_TABLE_SIZE, False)
        and settings.strictness != "lenient"
        and not settings.referee
        and not any(pawn.handicaps for pawn in settings.pawns)
        and set(settings.tiles) >= set(language.alphabet) - language.default_out
    )

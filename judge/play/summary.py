"""What lists and statistics need to know of a game, so that they need not replay it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from game import Game, Settings
from game.settings import DEFAULT_TABLE_SIZE
from judge import documents
from judge.language import get_language
from judge.language.text import fold, tidy
from judge.messages import message
from judge.play.advice import Hint
from judge.play.daily import Challenge, result_rows


@dataclass(frozen=True)
class Score:
    """How one pawn did. `words` are the lemmas that counted for it, in closed rounds.

    Somebody who has been erased is an empty name among its `people`.
    """

    people: Sequence[str]
    computer: str | None
    square: int
    won: bool
    words: Sequence[str]

    @property
    def name(self) -> str:
        return " & ".join(person or "?" for person in self.people)

    def without(self, player: str) -> Score:
        """A pair's words stay with the partner."""
        if self.computer:
            return self
        people = ["" if name_key(person) == name_key(player) else person for person in self.people]
        return replace(self, people=people, words=self.words if any(people) else ())


@dataclass(frozen=True)
class Summary:
    """`day` is a daily challenge's date, and `rows` are its `result_rows`.
    A `standard` game has the built-in deck and the default rules.

    Summaries are stored, so give new fields a default and never rename one.
    """

    FORMAT: ClassVar = documents.Format()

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

    @property
    def people(self) -> list[str]:
        return [name for seat in self.seats if not seat.computer for name in seat.people if name]

    @property
    def rival(self) -> str | None:
        """The computer's level, if it played."""
        return next((seat.computer for seat in self.seats if seat.computer), None)

    @property
    def is_lone_game(self) -> bool:
        """One person's, alone or against the computer, and no challenge."""
        return not self.day and sum(len(seat.people) for seat in self.seats if not seat.computer) == 1

    def scores_of(self, player: str | None) -> list[Score]:
        """Those of one player, or of all the people."""
        scores = [seat for seat in self.seats if not seat.computer]
        return [seat for seat in scores if player is None or name_key(player) in map(name_key, seat.people)]

    def without(self, player: str) -> Summary:
        return replace(self, seats=[seat.without(player) for seat in self.seats])

    def result_to_paste(self, language: str) -> str:
        """A challenge's result. It gives away no card, letter or word."""
        score = {"squares": self.seats[0].square, "length": self.length}
        title = message(language, "play.daily_paste", day=self.day, words=self.language.upper(), **score)
        aids = {"hints": self.hints, "overrules": self.overrules}
        notes = [message(language, f"play.daily_{aid}", count=count) for aid, count in aids.items() if count]
        return "\n".join([", ".join([title, *notes]), *self.rows])

    def to_json(self) -> str:
        return json.dumps(documents.write(self))


# Stands for one that is damaged, or from a newer release. Nobody played in it, so it counts nowhere.
UNREADABLE = Summary("", None, 0, standard=False, turns=0, finished=False, hints=0, overrules=0, seats=())


@dataclass(frozen=True)
class Listed:
    """A match of the game with that `id` and `number`. `played` is the time of its latest move."""

    id: str
    number: int
    played: float
    summary: Summary
    has_moves: bool = True


def name_key(name: str) -> str:
    """What the spellings of one player's name share."""
    return fold(tidy(name)) or name.strip()  # A name may be all emoji.


def summarise(game: Game, hints: Sequence[Hint]) -> Summary:
    state, settings = game.state, game.settings
    taken = [claim for round_ in game.closed_rounds for claim in round_.tally.taken.values()]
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
        and not (settings.referee or settings.stock_words or settings.show_titles)
        and not any(pawn.handicaps for pawn in settings.pawns)
        and set(settings.tiles) >= set(language.alphabet) - language.default_out
    )

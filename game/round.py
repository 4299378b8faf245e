"""One roll of the die and all that follows: a task with its answers, or a shared round.

A round keeps only its moves, in order of arrival. Who holds what is counted afresh from them after every
change. That one mechanism gives D14 (change a verdict, and each later move stands if it is still legal) and
D18 (a verdict that comes late still counts in its claim's place).
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from game.claims import Claim, Pass, Status
from game.errors import IllegalMoveError, Obstacle
from game.events import Roll

MAX_REFUSALS = 3
SHARED_GOAL = 3

Stage = Literal["task", "answers", "shared", "review"]


@dataclass(frozen=True)
class Round:
    """`order` lists the pawns clockwise from the one who rolled.

    `earlier` holds the claims accepted in this turn before this roll, under the narrow reading of R16.
    A task that is `eased` asks for one card fewer, and is still worth the whole roll (D20).
    With `stock_words`, a pawn may score any number of them (D19).
    """

    letter: str
    roll: Roll
    order: tuple[int, ...]
    cards: frozenset[str]
    earlier: tuple[Claim, ...] = ()
    moves: tuple[Claim | Pass, ...] = ()
    eased: bool = False
    stock_words: bool = False

    @property
    def shared(self) -> bool:
        return self.roll == "special"

    @cached_property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(move for move in self.moves if isinstance(move, Claim))

    @cached_property
    def tally(self) -> Tally:
        return Tally(self)

    def goal(self, pawn: int) -> int:
        """How many cards the pawn is after: R14, R6 or R12."""
        if self.roll == "special":
            return SHARED_GOAL
        return self.roll - self.eased if pawn == self.order[0] else 1

    def tries(self, pawn: int) -> int:
        """D10: the refusal that puts the pawn out."""
        return MAX_REFUSALS if self.shared or pawn == self.order[0] else 1

    def claim(self, claim_id: int) -> Claim:
        for claim in self.claims:
            if claim.id == claim_id:
                return claim
        raise IllegalMoveError("no_such_claim")

    def with_move(self, move: Claim | Pass) -> Round:
        obstacle = self.tally.obstacle(move)
        if obstacle:
            raise IllegalMoveError(obstacle)
        return replace(self, moves=(*self.moves, move))

    def with_changed(self, claim: Claim) -> Round:
        old = self.claim(claim.id)
        return replace(self, moves=tuple(claim if move is old else move for move in self.moves))


class Tally:
    """Where a round stands after its moves. Read it; never change it."""

    def __init__(self, round_: Round) -> None:
        # Without its moves, so that a round and its cached tally make no reference cycle.
        self._round = replace(round_, moves=())
        self.taken: dict[str, Claim] = {}
        self.held: dict[str, Claim] = {}
        self.void: dict[int, Obstacle] = {}
        self.named: Counter[int] = Counter()
        self.refusals: Counter[int] = Counter()
        self.passed: set[int] = set()
        # The claim on which each pawn has spent its one stock word.
        self.stock: dict[int, Claim] = {}
        # An open appeal holds up new moves only, so it is noted after those already made are counted.
        self.appeal: Claim | None = None
        for move in round_.moves:
            self._count(move)
        self.standing = tuple(claim for claim in round_.claims if claim.id not in self.void)
        self.appeal = next((claim for claim in self.standing if claim.under_appeal), None)

    def _count(self, move: Claim | Pass) -> None:
        obstacle = self.obstacle(move)
        if isinstance(move, Pass):
            if not obstacle:
                self.passed.add(move.pawn)
        elif obstacle:
            self.void[move.id] = obstacle
        elif move.status == "accepted":
            self.taken[move.card] = move
            self.named[move.pawn] += 1
            if move.stock and not self._round.stock_words:
                self.stock.setdefault(move.pawn, move)
        elif move.status == "refused":
            self.refusals[move.pawn] += 1
        elif move.status != "slip":
            self.held[move.card] = move

    def obstacle(self, move: Claim | Pass) -> Obstacle | None:
        """Why the move would not be legal next."""
        if isinstance(move, Claim) and move.withdrawn:
            return "withdrawn"
        if move.pawn not in self._round.order:
            return "no_such_pawn"
        if self._awaits_appeal(move.pawn):
            return "appeal_open"
        playing = self.playing
        if not playing:
            return "round_over"
        if move.pawn not in playing:
            return "out_of_round" if self._round.shared else "not_your_turn"
        if self._awaits_verdict(move.pawn):
            return "claim_open"
        return self._claim_obstacle(move) if isinstance(move, Claim) else None

    def _claim_obstacle(self, claim: Claim) -> Obstacle | None:
        if claim.card not in self._round.cards:
            return "no_such_card"
        if claim.card in self.taken:
            return "card_taken"
        if claim.card in self.held or (self.appeal and self.appeal.card == claim.card):
            return "card_held"
        if claim.answers_to("repeated") and any(claim.repeat_keys & used.repeat_keys for used in self.used):
            return "repeated"
        if claim.answers_to("stock_spent") and claim.stock and claim.pawn in self.stock:
            return "stock_spent"
        return None

    def _awaits_verdict(self, pawn: int) -> bool:
        return any(claim.pawn == pawn for claim in self.held.values())

    def _awaits_appeal(self, pawn: int) -> bool:
        """Everybody waits for an appeal, except that in a shared round the others race on."""
        return self.appeal is not None and (pawn == self.appeal.pawn or not self._round.shared)

    @property
    def playing(self) -> tuple[int, ...]:
        """The pawns whose turn it is, even while they wait for a verdict."""
        round_ = self._round
        if len(self.taken) == len(round_.cards):
            return ()
        left = tuple(pawn for pawn in round_.order if not self.done(pawn))
        if not round_.shared:
            return left[:1]
        return () if SHARED_GOAL in self.named.values() else left

    def done(self, pawn: int) -> bool:
        return pawn in self.passed or self.out(pawn) or self.named[pawn] == self._round.goal(pawn)

    def out(self, pawn: int) -> bool:
        return self.refusals[pawn] >= self._round.tries(pawn)

    @property
    def used(self) -> tuple[Claim, ...]:
        """D8: the turn's accepted claims, whoever made them."""
        return (*self._round.earlier, *self.taken.values())

    @property
    def to_move(self) -> tuple[int, ...]:
        """The pawns that may claim or pass now."""
        free = (pawn for pawn in self.playing if not self._awaits_verdict(pawn))
        return tuple(pawn for pawn in free if not self._awaits_appeal(pawn))

    @property
    def stage(self) -> Stage:
        playing = self.playing
        if not playing and not self.held:
            return "review"
        if self._round.shared:
            return "shared"
        return "task" if playing == self._round.order[:1] else "answers"

    def is_stock_word(self, claim: Claim) -> bool:
        """Whether the claim is the one stock word that its pawn may score (D19)."""
        return self.stock.get(claim.pawn) == claim

    def status(self, claim: Claim) -> Status:
        return "void" if claim.id in self.void else claim.status

    def squares(self, pawn: int) -> int:
        """R10, R12, R15: how far the pawn moves if the round closes as it stands."""
        round_ = self._round
        if round_.roll == "special":
            return self.named[pawn] if self.stage == "review" else 0
        if self.named[pawn] < round_.goal(pawn):
            return 0
        return round_.roll if pawn == round_.order[0] else 1

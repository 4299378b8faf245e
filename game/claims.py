"""A claim, and what its verdict and people have made of it."""

from dataclasses import dataclass
from typing import Literal

from game.errors import Obstacle
from game.events import Point, Verdict

Status = Literal["judging", "unsure", "accepted", "refused", "slip", "void"]
AppealStatus = Literal["pointing", "judging", "won", "lost"]


@dataclass(frozen=True)
class Appeal:
    """A close look at one spot of a card (D21). It is open until it has a `verdict`."""

    point: Point | None = None
    verdict: Verdict | None = None

    @property
    def status(self) -> AppealStatus:
        if self.verdict is None:
            return "pointing" if self.point is None else "judging"
        # A slip here is a second stock word: the judge saw it, so the refusal goes.
        return "won" if self.verdict.outcome in ("accept", "slip") else "lost"


@dataclass(frozen=True)
class Claim:
    """`id` counts through the game and `number` through the round. `decision` settles an unsure verdict.

    A won `appeal` replaces the `verdict`.
    """

    id: int
    number: int
    pawn: int
    card: str
    typed: str
    verdict: Verdict | None = None
    decision: bool | None = None
    overruled: bool = False
    withdrawn: bool = False
    appeal: Appeal | None = None

    @property
    def word(self) -> str:
        return self.verdict.word if self.verdict else self.typed

    @property
    def lemma(self) -> str:
        """A word that the dictionary lacks stands for itself."""
        return ((self.verdict and self.verdict.lemma) or self.word).casefold()

    @property
    def repeat_keys(self) -> set[str]:
        """What R8 compares (D8)."""
        if self.verdict is None:
            return set()
        return set(self.verdict.repeat_keys or [self.verdict.repeat_key or self.lemma])

    @property
    def status(self) -> Status:
        """What the claim is worth if it is legal; only its round knows whether it is."""
        if self.verdict is None:
            return "judging"
        outcome = self.verdict.outcome
        if outcome == "unsure" and self.decision is None:
            return "unsure"
        if (outcome == "accept" or bool(self.decision)) != self.overruled:
            return "accepted"
        return "slip" if outcome == "slip" else "refused"

    @property
    def appeal_status(self) -> AppealStatus | None:
        return self.appeal.status if self.appeal else None

    @property
    def under_appeal(self) -> bool:
        return self.appeal_status in ("pointing", "judging")

    @property
    def awaits_judge(self) -> bool:
        """For its verdict, or for that on its appeal."""
        return (self.verdict is None and not self.withdrawn) or self.appeal_status == "judging"

    @property
    def stock(self) -> bool:
        return self.verdict is not None and self.verdict.stock

    def answers_to(self, rule: Obstacle) -> bool:
        """Whether the round must hold the word to the rule against repeats, or against a second stock word.

        Not if the judge has already done so: then the word is a slip, or people have allowed it.
        """
        return self.verdict is not None and self.status != "slip" and self.verdict.code != rule


@dataclass(frozen=True)
class Pass:
    pawn: int

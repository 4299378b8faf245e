"""The whole table at one moment."""

from dataclasses import dataclass, replace
from typing import Literal

from game.claims import Claim
from game.errors import Obstacle
from game.round import Round, Stage
from game.settings import Settings

Phase = Stage | Literal["setup", "over"]


@dataclass(frozen=True)
class State:
    """An open round changes nothing but `round`; cards and pawns move for good when it closes.

    A card keeps its place in `table`, so that its number stays the same; an empty place is None.
    `task_seconds`, `idle_seconds` and `pointing_seconds` are as of `at`, the time of the latest event.
    """

    settings: Settings
    table: tuple[str | None, ...] = ()
    pile: tuple[str, ...] = ()
    bag: tuple[str, ...] = ()
    set_aside: tuple[str, ...] = ()
    letter: str | None = None
    squares: tuple[int, ...] = ()
    active: int = 0
    turn: int = 0
    rounds: int = 0
    claims: int = 0
    round: Round | None = None
    carried: tuple[Claim, ...] = ()
    winners: tuple[int, ...] = ()
    overrules: int = 0
    paused: bool = False
    at: float = 0.0
    task_seconds: float = 0.0
    idle_seconds: tuple[float, ...] = ()
    pointing_seconds: float = 0.0

    @property
    def phase(self) -> Phase:
        if self.round:
            return self.round.tally.stage
        return "over" if self.winners else "setup"

    @property
    def to_move(self) -> tuple[int, ...]:
        return self.round.tally.to_move if self.round else ()

    @property
    def positions(self) -> tuple[int, ...]:
        """Each pawn's square, counting the open round. START is 0, and nobody goes past the finish."""
        return tuple(
            min(self.settings.length, square + (self.round.tally.squares(pawn) if self.round else 0))
            for pawn, square in enumerate(self.squares)
        )

    @property
    def open_claims(self) -> tuple[Claim, ...]:
        """Claims that wait for the judge or for people, oldest first."""
        return tuple(self.round.tally.held.values()) if self.round else ()

    @property
    def before_judge(self) -> tuple[Claim, ...]:
        """The claims whose verdict, or that on their appeal, the round is waiting for."""
        standing = self.round.tally.standing if self.round else ()
        return tuple(claim for claim in standing if claim.awaits_judge)

    @property
    def appeal(self) -> Claim | None:
        """The claim whose appeal is open. There is one at a time."""
        return self.round.tally.appeal if self.round else None

    def appeal_obstacle(self, claim: Claim) -> Obstacle | None:
        """Why no appeal can begin for this claim of the open round (D21)."""
        assert self.round
        tally = self.round.tally
        if tally.appeal:
            return "appeal_open"
        if claim.verdict is None or tally.status(claim) not in ("unsure", "refused"):
            return "not_appealable"
        # A closer look changes nothing that a rule or a person has settled.
        if claim.verdict.source in ("rule", "human") or claim.overruled or self.decided_by_people(claim):
            return "not_appealable"
        if any(each.pawn == claim.pawn and each.appeal_status == "lost" for each in tally.standing):
            return "appeal_lost"
        return "not_appealable" if self.settings.pawns[claim.pawn].computer else None

    @property
    def played_out(self) -> bool:
        """Whether the round is over, and no appeal could let anybody name another card in it."""
        if self.round is None or self.phase != "review" or self.appeal:
            return False
        for claim in self.round.claims:
            if claim.verdict and self.appeal_obstacle(claim) is None:
                won = replace(claim, verdict=replace(claim.verdict, outcome="accept"), decision=None)
                if self.round.with_changed(won).tally.playing:
                    return False
        return True

    def decided_by_people(self, claim: Claim) -> bool:
        return claim.decision is not None and not self.settings.judge_decides(claim.pawn)

    @property
    def thinking(self) -> tuple[int, ...]:
        """D15: the pawns whose time is running."""
        in_doubt = any(claim.status == "unsure" for claim in self.open_claims)
        return () if self.paused or in_doubt or self.appeal else self.to_move

    def idle(self, pawn: int, now: float) -> float:
        """How long the pawn has been free to move without doing so."""
        return self.idle_seconds[pawn] + (max(0.0, now - self.at) if pawn in self.thinking else 0.0)

    def task_time(self, now: float) -> float:
        running = self.phase == "task" and self.thinking
        return self.task_seconds + (max(0.0, now - self.at) if running else 0.0)

    def pointing_time(self, now: float) -> float:
        """D21: how long the open appeal has waited for its spot, outside pauses."""
        if self.appeal is None or self.appeal.appeal_status != "pointing":
            return 0.0
        return self.pointing_seconds + (0.0 if self.paused else max(0.0, now - self.at))

    def time_left(self, now: float) -> float | None:
        """R21: seconds left for the task; None without a limit or outside a task."""
        if self.settings.time_limit is None or self.phase != "task":
            return None
        return max(0.0, self.settings.time_limit - self.task_time(now))

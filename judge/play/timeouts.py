"""What happens by itself when time runs out."""

from collections.abc import Collection

from game import State
from game.events import Event, Passed, Withdrawn

# Online, a claim with no verdict after this much quiet has lost its judge, as when a replica dies.
ABANDONED_CLAIM_SECONDS = 120.0
# Online, everybody's clock stands while a pawn chooses the spot for its appeal, but for no longer than this.
POINTING_SECONDS = 45.0


def next_timeout(state: State, now: float, absent: Collection[int] = ()) -> tuple[float, Event] | None:
    """The seconds until the next time-out, and the event that it will bring."""
    coming: list[tuple[float, Event]] = [
        (0.0, Passed(pawn, "absent", at=now)) for pawn in state.thinking if pawn in absent
    ]
    left = state.time_left(now)
    # A computer is slow only while the judge looks for its words, and D15 does not count that time.
    if left is not None and state.thinking and not state.settings.pawns[state.active].computer:
        coming.append((left, Passed(state.active, "time", at=now)))  # R21
    silence = state.settings.silence_limit
    if silence is not None:  # D17
        people = [pawn for pawn in state.thinking if not state.settings.pawns[pawn].computer]
        # A timed task has its own limit.
        if left is None:
            coming += [(silence - state.idle(pawn, now), Passed(pawn, "silence", at=now)) for pawn in people]
        patience = state.at + ABANDONED_CLAIM_SECONDS - now
        coming += [(patience, Withdrawn(c.id, at=now)) for c in state.before_judge]
    if (claim := state.appeal) and claim.appeal_status == "pointing":  # D21
        if claim.pawn in absent:
            coming.append((0.0, Withdrawn(claim.id, at=now)))
        elif silence is not None and not state.paused:
            coming.append((POINTING_SECONDS - state.pointing_time(now), Withdrawn(claim.id, at=now)))
    return min(coming, key=lambda timeout: timeout[0], default=None)

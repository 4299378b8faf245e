"""What is always in view: the letter, the die, whose turn it is, the clock and the track."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from cli.output import printable
from cli.table import art
from cli.table.colours import BAD, GOLD, PAWN_COLOURS, QUIET, TEXT, chip
from cli.table.wording import Wording
from judge.play.view import PawnView, TableView

TALL = 5
HURRY_SECONDS = 10


def header_height(pawns: int, width: int, height: int) -> int:
    """A roomy screen gets the large tile and die, and a line between them and the cards."""
    return TALL + 1 if height >= 32 and width >= 90 else 1 + min(pawns, 2)


def header(
    view: TableView, squares: Sequence[int], played: float, say: Wording, width: int, height: int
) -> Text:
    """`squares` are where the pawns are drawn, which lags while they walk."""
    pieces: list[Text] = []
    if height > TALL and view.letter and view.roll:
        pairs = zip(art.tile(view.letter), art.die(view.roll), strict=True)
        pieces = [Text.assemble(tile, "  ", die, "   ") for tile, die in pairs]
        width -= pieces[0].cell_len
    across = 1 if len(view.pawns) < height else 2
    lanes = [_lane(pawn, squares[pawn.index], view, (width + 2) // across - 2) for pawn in view.pawns]
    lines = [_status(view, played, say, width)]
    if height > TALL and len(lanes) < 4:
        lines.append(Text())
    lines += [Text("  ").join(lanes[first : first + across]) for first in range(0, len(lanes), across)]
    text = Text("\n").join(Text.assemble(*pair) for pair in zip_longest(pieces, lines, fillvalue=""))
    text.no_wrap, text.overflow = True, "crop"
    return text


def _status(view: TableView, played: float, say: Wording, width: int) -> Text:
    left = Text()
    if view.letter:
        roll = "★" if view.roll == "special" else view.roll
        left.append(f"{say('letter')} ", QUIET).append(f" {view.letter} ", chip(GOLD))
        left.append(f"  {say('die')} ", QUIET).append(f" {roll} ", chip(TEXT)).append("  ")
        left.append_text(_whose_turn(view, say))
    right = Text.assemble((f" {say('turn', turn=view.turn)}  ", QUIET), _clock(view, played, say))
    left.truncate(max(1, width - right.cell_len), overflow="ellipsis", pad=True)
    return left + right


def _whose_turn(view: TableView, say: Wording) -> Text:
    if view.phase == "shared":
        return Text(say("shared_round"), f"bold {GOLD}")
    if view.phase == "review":
        return Text(say("round_over"), "bold")
    pawn = view.pawns[view.on_turn or 0]
    return Text(say.about(pawn, view.phase), f"bold {PAWN_COLOURS[pawn.index]}")


def _clock(view: TableView, played: float, say: Wording) -> Text:
    if view.paused:
        seconds = "" if view.time_left is None else f" {_minutes(math.ceil(view.time_left))}"
        return Text(f" {say('paused')}{seconds} ", chip(GOLD))
    if view.time_left is None:
        return Text(_minutes(int(played)), QUIET)
    colour = BAD if view.time_left <= HURRY_SECONDS else TEXT
    left = say("time_left", time=_minutes(math.ceil(view.time_left)))
    return Text(f" {left} ", chip(colour if view.clock_running else QUIET))


def _minutes(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def _lane(pawn: PawnView, square: int, view: TableView, width: int) -> Text:
    colour = PAWN_COLOURS[pawn.index]
    name = Text(printable(pawn.name), f"bold {colour}")
    longest = max(cell_len(other.name) for other in view.pawns)
    name.truncate(max(1, min(longest, width // 4)), overflow="ellipsis", pad=True)
    score = Text(f" {square:>{len(str(view.length))}}/{view.length} ", QUIET)
    progress = _progress(pawn, view)
    room = max(2, width - name.cell_len - score.cell_len - progress.cell_len - 4)
    step = min(4, room // view.length)
    span = step * view.length or room
    place = square * span // view.length
    ahead = "".join("·" if not step or x % step == 0 else " " for x in range(place + 1, span))
    lane = Text.assemble(
        ("▸ " if pawn.may_move else "  ", colour),
        name,
        (" " + "━" * place, colour),
        ("●", f"bold {colour}"),
        (ahead, QUIET),
        ("▚" if place < span else "", TEXT),
        score,
        progress,
    )
    lane.truncate(max(1, width), pad=True)
    return lane


def _progress(pawn: PawnView, view: TableView) -> Text:
    """Cards named of those needed, and a cross for each refusal."""
    refusals = sum(claim.pawn == pawn.index and claim.status == "refused" for claim in view.claims)
    text = Text()
    if view.phase == "shared" or pawn.index == view.active or pawn.named or refusals or pawn.may_move:
        text.append("■" * pawn.named, PAWN_COLOURS[pawn.index]).append("□" * (pawn.goal - pawn.named), QUIET)
        text.append("✗" * refusals, BAD)
    text.truncate(7, pad=True)
    return text

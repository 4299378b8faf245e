"""How a teacher's decisions come in: by flag, by file, or asked one by one."""

import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from cards import Card
from cli.output import print_note, printable
from cli.teaching.common import Printer
from judge.errors import BadInputError
from judge.messages import Message
from judge.quiz.findings import Ruled
from judge.quiz.marking import Marking
from judge.quiz.pictures import StandIn
from judge.quiz.placing import Marker
from judge.quiz.settling import (
    Case,
    Decision,
    decision_on,
    open_cases,
    read_decisions,
    ruled_in,
)

_MOST_PICTURE_ROWS = 22


def written_decisions(
    marker: Marker, last_unsure: Path, file: Path | None, flags: Mapping[Ruled | None, Sequence[str]]
) -> list[Decision]:
    """Later ones win: last time's unsure.csv, then the file, then the flags."""
    printer, decisions = Printer(marker.ui_language), []
    for source in dict.fromkeys(
        path.resolve() for path in (last_unsure.exists() and last_unsure, file) if path
    ):
        found, problems = read_decisions(source, marker)
        decisions += found
        for row, problem in problems:
            print_note(f"{source.name}: {printer.text('bad_row', row=row, problem=problem)}")
        if problems and source == last_unsure.resolve():
            raise BadInputError(printer.text("mend_decisions", file=last_unsure))
    for accepted, pairs in flags.items():
        for pair in pairs:
            card, _, word = pair.rpartition(":")
            if not card:
                raise BadInputError(Message("quiz.error_decision_flag", text=pair[:60]))
            decisions.append(decision_on(marker, card.strip(), word, accept=accepted))
    return decisions


def ask_teacher(
    marking: Marking, settle: Callable[[Sequence[Decision]], None], mark_again: Callable[[], Marking]
) -> tuple[Marking, int]:
    """The new marks, and the number of decisions. Each is kept at once, so Ctrl-C loses none."""
    printer = Printer(marking.marker.ui_language)
    asked: set[tuple[str, str]] = set()
    decided, stopped = 0, False
    # Refusing one reading of a word may bring up another.
    while not stopped and (
        cases := [c for c in open_cases(marking) if (c.card.id, c.verdict.lemma) not in asked]
    ):
        printer.say("settle_intro", count=len(cases))
        for number, case in enumerate(cases, 1):
            asked.add((case.card.id, case.verdict.lemma))
            if not isinstance(case.card, StandIn) and (number == 1 or cases[number - 2].card != case.card):
                _draw(case.card)
            try:
                accept = _ask(case, number, len(cases), marking.marker.language, printer)
            except (EOFError, KeyboardInterrupt):
                print()
                stopped = True
                break
            if accept is not None:
                settle([Decision(case.card, case.verdict.word, accept)])
                decided += 1
        if decided:
            marking = mark_again()
    return marking, decided


def _ask(case: Case, number: int, total: int, language: str, printer: Printer) -> Ruled | None:
    title = case.card.title.get(printer.language, case.card.id)
    print()
    printer.say(
        "settle_case", number=number, total=total, word=case.verdict.word, title=title, count=case.pupils
    )
    print(printable(case.verdict.explained(language, printer.language)))
    while reply := input(printer.text("settle_ask")).strip():
        if reply.lower() in ("q", "quit", "koniec"):
            raise EOFError
        if (accept := ruled_in(reply)) is not None:
            return accept
    return None


def _draw(card: Card) -> None:
    from PIL import ImageOps
    from rich.console import Console
    from rich.segment import Segment, Segments

    from cli.table.blocks import block_rows
    from cli.table.colours import FELT

    size, console = shutil.get_terminal_size(), Console()
    rows = min(_MOST_PICTURE_ROWS, size.lines - 7, size.columns // 2)
    if rows < 4 or console.no_color or os.environ.get("TERM") == "dumb":
        return
    print()
    for row in block_rows(ImageOps.pad(card.image(), (448, 448), color=FELT), rows * 2, rows):
        console.print(Segments([*row, Segment.line()]), end="")

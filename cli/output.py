"""Writing to a terminal without letting anybody's text control it."""

import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import typer


def printable(text: str) -> str:
    """One line of text, with control characters (escape codes, direction overrides) made visible."""
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in text)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """In aligned columns; one that is empty throughout is left out."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width)
        print(printable("  ".join(cells).rstrip()))


def print_note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_error(text: str) -> None:
    print_note(f"wordjudge: {text}")


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on the terminal, fed with (done, total). It appears only if the work takes a while."""
    started = time.monotonic()
    with ExitStack() as stack:
        bar = None

        def report(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and done < total and time.monotonic() - started > 1:
                bar = stack.enter_context(
                    typer.progressbar(length=total, label=label, file=sys.stderr, show_pos=True)
                )
            if bar is not None:
                bar.update(done - bar.pos)

        yield report

"""Writing to a terminal without letting anybody's text control it."""

import sys
import time
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import typer

from judge.errors import WordJudgeError
from judge.language.text import fold
from judge.messages import DEFAULT_LANGUAGE, Message, message

_readers_language = DEFAULT_LANGUAGE


def speak(language: str) -> None:
    """Word notes and errors in this language from now on."""
    global _readers_language
    _readers_language = language


def spoken() -> str:
    """The language of whoever runs the command."""
    return _readers_language


def worded(said: str | Message | WordJudgeError) -> str:
    """In the language of whoever runs the command."""
    return said if isinstance(said, str) else said.text(_readers_language)


def printable(text: str) -> str:
    """One line of text, with control characters (escape codes, direction overrides) made visible."""
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in text)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """In aligned columns; one that is empty throughout is left out."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width)
        print(printable("  ".join(cells).rstrip()))


def print_note(note: str | Message | WordJudgeError) -> None:
    print(printable(worded(note)), file=sys.stderr, flush=True)


def print_error(error: str | Message | WordJudgeError) -> None:
    print_note(f"wordjudge: {worded(error)}")


def agrees(question: str, language: str) -> bool:
    """Ask, and take only a yes for one, in that language or in English."""
    answer: str = typer.prompt(question, default="", show_default=False, prompt_suffix=" ")
    yes = fold(message(language, "play.plain_command_yes")).split()
    return fold(answer.strip().lower()) in ("y", "yes", *yes)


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

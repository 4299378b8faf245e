"""What the terminal can draw, and keeping other output off it.

textual-image's own detection runs on import and can eat a key, so the questions are asked here.
"""

from __future__ import annotations

import os
import re
import select
import struct
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from judge.errors import BadInputError
from judge.messages import Message

OVERRIDE = "WORDJUDGE_IMAGES"
METHODS = ("auto", "sixel", "kitty", "blocks")
PATIENCE_SECONDS = 0.25
# The exit status after Ctrl+C.
INTERRUPTED = 130

_IDENTIFY = "\x1b[c"
_IDENTITY = re.compile(r"\x1b\[\?([\d;]*)c")
_ASK_SIXEL_LIMITS = "\x1b[16t\x1b[?1;1;0S\x1b[?2;1;0S"
_ESCAPE_SEQUENCE = re.compile(r"\x1b(\[[\d;?]*|O)?.?")


@dataclass(frozen=True)
class Graphics:
    """`cell` is a character's width and height in pixels; `colours` and `max_side` limit a sixel image."""

    method: str = "blocks"
    cell: tuple[int, int] = (10, 20)
    colours: int = 256
    max_side: int = 1000

    def cell_now(self) -> tuple[int, int]:
        """People zoom their font during a game."""
        return (self.method != "blocks" and _reported_cell()) or self.cell


def detect_graphics() -> tuple[Graphics, str]:
    """The best way to draw, and whatever people typed while the terminal was being asked."""
    method = os.environ.get(OVERRIDE, "").strip().lower() or "auto"
    if method not in METHODS:
        raise BadInputError(
            Message("table.bad_images", name=OVERRIDE, value=method, values=", ".join(METHODS))
        )
    term = os.environ.get("TERM", "")
    if method == "auto":
        # tmux claims sixel even when the terminal around it has none.
        if term.startswith(("tmux", "screen")) or "TMUX" in os.environ or sys.platform == "win32":
            method = "blocks"
        elif term in ("xterm-kitty", "xterm-ghostty"):
            method = "kitty"
    if method in ("blocks", "kitty"):
        return Graphics(method), ""
    return _ask_about_sixel(forced=method == "sixel")


def tune_textual() -> None:
    """Textual reads these when it is imported."""
    # Plain characters carry dead keys and diacritics in any terminal, and no key here needs kitty's codes.
    # On Windows Textual asks for the codes regardless, and would then take Ctrl-C and Esc for text.
    if sys.platform != "win32":
        os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    # These names promise 16 colours, but have long had 256.
    if os.environ.get("TERM") in ("xterm", "screen", "tmux") and "COLORTERM" not in os.environ:
        os.environ.setdefault("TEXTUAL_COLOR_SYSTEM", "256")


def _ask_about_sixel(*, forced: bool) -> tuple[Graphics, str]:
    heard = _ask("")
    identity = _IDENTITY.search(heard)
    graphics = Graphics()
    if forced or (identity and "4" in identity[1].split(";")[1:]):
        heard += _ask(_ASK_SIXEL_LIMITS)
        size = re.search(r"\x1b\[6;([1-9]\d*);([1-9]\d*)t", heard)
        colours = re.search(r"\x1b\[\?1;0;([1-9]\d*)S", heard)
        limit = re.search(r"\x1b\[\?2;0;([1-9]\d*);([1-9]\d*)S", heard)
        graphics = Graphics(
            "sixel",
            cell=(int(size[2]), int(size[1])) if size else graphics.cell,
            colours=min(int(colours[1]), graphics.colours) if colours else graphics.colours,
            max_side=min(int(limit[1]), int(limit[2])) if limit else graphics.max_side,
        )
    return graphics, "".join(filter(str.isprintable, _ESCAPE_SEQUENCE.sub("", heard)))


def _ask(questions: str) -> str:
    """Nearly every terminal identifies itself, so that answer marks the end of the others."""
    if sys.platform == "win32" or not (os.isatty(0) and os.isatty(1)):
        return ""
    import termios
    import tty

    heard = b""
    before = termios.tcgetattr(0)
    try:
        tty.setcbreak(0, termios.TCSANOW)
        os.write(1, (questions + _IDENTIFY).encode())
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _IDENTITY.search(heard.decode(errors="ignore")):
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([0], [], [], left)[0]:
                break
            heard += os.read(0, 1024)
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)
    return heard.decode(errors="ignore")


def _reported_cell() -> tuple[int, int] | None:
    if sys.platform != "win32":
        import fcntl
        import termios

        with suppress(OSError):
            rows, columns, width, height = struct.unpack("4H", fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8)))
            if 0 < columns <= width and 0 < rows <= height:
                return width // columns, height // rows
    return None


@contextmanager
def exclusive_terminal(log: Path) -> Iterator[None]:
    """Send all output to `log`, even that of native code and child processes.

    Textual draws on `sys.__stderr__` and measures `sys.__stdout__`, so those get a private line.
    """
    with ExitStack() as undo:
        terminal = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
        undo.callback(_quietly, terminal.close)
        sink = undo.enter_context(_open_log(log))
        for number, stream, name in ((1, sys.stdout, "__stdout__"), (2, sys.stderr, "__stderr__")):
            stream.flush()
            original = os.dup(number)
            undo.callback(os.close, original)
            undo.callback(os.dup2, original, number)
            undo.callback(stream.flush)
            undo.callback(setattr, sys, name, getattr(sys, name))
            os.dup2(sink.fileno(), number)
            setattr(sys, name, terminal)
        yield


def _quietly(close: Callable[[], None]) -> None:
    with suppress(OSError):  # The terminal may be gone.
        close()


def _open_log(log: Path) -> BinaryIO:
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        return log.open("wb")
    except OSError:
        return Path(os.devnull).open("wb")

"""Showing a page in the user's browser."""

import os
import subprocess
import sys
import threading
from pathlib import Path

_ELSEWHERE = ("SSH_CONNECTION", "SSH_TTY", "CI")
_CONTAINER_MARKS = ("/.dockerenv", "/run/.containerenv")


def is_attended() -> bool:
    """Whether a person started this in a terminal on their own computer."""
    return (
        os.isatty(0)
        and os.isatty(2)
        and not any(os.environ.get(name) for name in _ELSEWHERE)
        and not any(Path(mark).exists() for mark in _CONTAINER_MARKS)
    )


def show_page(url: str) -> None:
    """Does nothing without a desktop. The browser gets no terminal to take over, and outlives Ctrl-C."""
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    if not named and sys.platform not in ("darwin", "win32"):
        return
    opener = subprocess.Popen(
        # The address is no argument, as on macOS and Windows it need never be on a command line.
        [sys.executable, "-I", "-c", "import webbrowser; webbrowser.open(input())"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Without TERM, `webbrowser` does not fall back on a text browser.
        env={name: value for name, value in os.environ.items() if name != "TERM"},
        start_new_session=True,
    )
    threading.Thread(target=opener.communicate, args=(url.encode(),), daemon=True).start()

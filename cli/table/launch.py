"""Taking over the terminal for a game, and handing it back clean."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from collections.abc import Callable

from cli.output import printable
from cli.table.terminal import INTERRUPTED, detect_graphics, exclusive_terminal, tune_textual
from judge.errors import WordJudgeError
from judge.messages import message
from judge.paths import cache_dir
from judge.play.session import Session


def run_table(
    session: Session, rematch: Callable[[], Session] | None = None, show_pictures: Callable[[], str] = str
) -> None:
    """Play until people leave. Raises `KeyboardInterrupt` if they leave a game unfinished by Ctrl-C.

    `rematch` makes the next game; without it, none is offered. `show_pictures` opens the table in a
    browser, and says where.
    """
    graphics, typed_ahead = detect_graphics()
    tune_textual()
    log = cache_dir() / "table.log"
    with exclusive_terminal(log):
        gc.disable()  # Importing Textual makes many objects and no garbage.
        try:
            from cli.table.app import TableApp
        finally:
            gc.freeze()
            gc.enable()
        app = TableApp(session, graphics, rematch, typed_ahead, show_pictures)
        app.run()
    if app.controls.jobs.busy:
        atexit.register(_leave_at_once, app.return_code or 0)
    if app.return_code == INTERRUPTED:
        raise KeyboardInterrupt
    if app.return_code:
        raise WordJudgeError(message(session.ui_language, "table.crashed", log=log))
    view = app.controls.session.view()
    if view.phase == "over" and sys.stdout.isatty():
        print(printable(view.prompt))


def _leave_at_once(status: int) -> None:
    """Python aborts noisily if it shuts down under a thread that is inside the model's native code."""
    sys.stdout.flush()
    os._exit(status)

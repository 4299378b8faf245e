"""Taking a quiz at a terminal: on the full screen, or line by line for pipes and screen readers."""

import os
from contextlib import suppress

from cli.output import printable
from cli.plain.keyboard import Keyboard
from cli.table.terminal import detect_graphics, exclusive_terminal
from cli.teaching.common import at_a_terminal
from cli.teaching.desk import Desk
from judge.errors import WordJudgeError
from judge.messages import Message
from judge.paths import cache_dir


def take_quiz(desk: Desk, *, plain: bool) -> None:
    try:
        if at_a_terminal() and not plain and os.environ.get("TERM") != "dumb":
            _run_screen(desk)
        else:
            _run_lines(desk)
    finally:
        desk.take_leave()


def _run_screen(desk: Desk) -> None:
    graphics, _ = detect_graphics()
    log = cache_dir() / "table.log"
    with exclusive_terminal(log):
        from cli.teaching.quiz_app import QuizApp

        app = QuizApp(desk, graphics)
        app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        raise WordJudgeError(Message("table.crashed", log=log))


def _run_lines(desk: Desk) -> None:
    keyboard = Keyboard()
    _show(*desk.welcome, desk.printer.text("how_plain"))
    with suppress(EOFError):
        if keyboard.interactive:
            desk.printer.say("press_enter")
            keyboard.read(None)
        desk.begin()
        _announce(desk)
        while desk.is_open:
            if (line := keyboard.read(desk.seconds_left)) is not None:
                _obey(desk, line.strip())


def _obey(desk: Desk, line: str) -> None:
    match line.lower():
        case "":
            desk.go_on()
        case ":back":
            desk.turn(-1)
        case ":undo":
            desk.take_back()
        case ":browser":
            return _show(desk.show_in_browser())
        case _:
            return _show(desk.write(line))
    return _announce(desk) if desk.is_open else None


def _announce(desk: Desk) -> None:
    if desk.at_end:
        desk.printer.say("confirm_plain")
        return
    _show(f"{desk.description} {desk.clock_face}".strip(), ", ".join(desk.words))


def _show(*lines: str) -> None:
    for line in filter(None, lines):
        print(printable(line), flush=True)

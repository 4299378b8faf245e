"""A quiz line by line, for pipes and screen readers."""

from contextlib import suppress

from cli.output import printable
from cli.plain.keyboard import Keyboard
from cli.teaching.desk import Desk


def run_lines(desk: Desk) -> None:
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

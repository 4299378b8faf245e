"""Bare `wordjudge`: the three ways to begin, for somebody who knows no command yet."""

import shutil
import sys

from cli.output import print_table, speak, spoken, worded
from judge.language import LANGUAGES
from judge.messages import Message, message

# Each message's key, and the command that it stands for.
_WAYS = {"here": ["play"], "browser": ["serve"], "teach": ["serve", "--teach"]}


def welcome() -> list[str]:
    """The arguments of the command that the person chooses. With nobody to ask, it lists them and exits."""
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    system_language = spoken()
    while True:
        commands = _commands(system_language)
        other_languages = [code for code in LANGUAGES if at_terminal and code != spoken()]
        _show(commands, other_languages, numbered=at_terminal)
        if not at_terminal:
            raise SystemExit
        choice = _ask([*commands, *other_languages])
        if choice in commands:
            return commands[choice]
        speak(choice)
        print()


def _commands(system_language: str) -> dict[str, list[str]]:
    """A game is in the language of the menu. The pages have a switch of their own."""
    if spoken() == system_language:
        return _WAYS
    return _WAYS | {"here": [*_WAYS["here"], "--lang", spoken()]}


def _show(commands: dict[str, list[str]], languages: list[str], *, numbered: bool) -> None:
    rows = [
        (worded(Message(f"welcome.{way}")), " ".join(["wordjudge", *arguments]))
        for way, arguments in commands.items()
    ]
    rows += [(message(code, "welcome.language"), "") for code in languages]
    print(worded(Message("welcome.about")), end="\n\n")
    table = [[f"  {number if numbered else '-'}", *row] for number, row in enumerate(rows, 1)]
    width = len("  ".join(max(column, key=len) for column in zip(*table, strict=True)))
    # A narrow window would break the lines in the middle of words, and a number is enough to choose by.
    is_cramped = numbered and width > shutil.get_terminal_size().columns
    print_table([row[:-1] for row in table] if is_cramped else table)
    print(f"\n{worded(Message('welcome.more'))}")


def _ask(choices: list[str]) -> str:
    by_number = {str(number): choice for number, choice in enumerate(choices, 1)}
    while True:
        try:
            typed = input(f"{worded(Message('welcome.which', last=len(choices)))} ")
        except (EOFError, KeyboardInterrupt):
            print()
            raise SystemExit from None
        typed = typed.strip(" .").lower() or "1"
        if typed in by_number:
            return by_number[typed]
        if typed in worded(Message("welcome.leaving")).split():
            raise SystemExit

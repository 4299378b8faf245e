"""The `wordjudge` command: its list of subcommands, and how it ends on an error."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from cli.output import print_error, speak
from cli.system_language import readers_language
from cli.welcome import welcome
from judge.errors import BadInputError, WordJudgeError

# Each is a function or a group of commands in this package, under its heading in the help.
COMMANDS = {
    "Playing": {
        "play": "play:play",
        "referee": "play:referee",
        "daily": "play:daily",
        "games": "replay:games",
        "replay": "replay:replay",
        "stats": "stats:stats",
    },
    "Teaching": {
        "quiz": "teaching.quiz:app",
        "mark": "teaching.mark:mark",
        "pupils": "teaching.pupils:app",
        "deck": "deck:app",
        "symbols": "teaching.symbols:add_symbols",
        "picture": "pictures:app",
    },
    "The judge": {
        "judge": "judging:judge",
        "rulings": "rulings:app",
        "serve": "serve:serve",
        "link": "serve:link",
        "eval": "measuring:evaluate",
        "calibrate": "measuring:calibrate",
    },
}


def build_app(wanted: str) -> typer.Typer:
    """Only the wanted command is imported, so that it starts quickly; for any other word, all are."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_program)
    listed = [(name, place, heading) for heading, group in COMMANDS.items() for name, place in group.items()]
    for name, place, heading in [each for each in listed if each[0] == wanted] or listed:
        module, attribute = place.split(":")
        command = getattr(import_module(f"cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=heading)
        else:
            app.command(name, rich_help_panel=heading)(command)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"wordjudge {version('wordjudge')}")
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")]


def _program(version: Version = False) -> None:
    """An impartial referee for a picture-and-word board game, in Slovak and English."""


def main() -> None:
    # The judge's matrices are tiny: more threads only spin, and take the cores from the model.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage.
    gc.set_threshold(20_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # JSON is UTF-8 wherever it goes; Windows would give a redirected stream its code page.
        sys.stdout.reconfigure(encoding="utf-8" if "--json" in sys.argv else None, errors="replace")
    speak(readers_language(sys.argv[1:]))
    if not sys.argv[1:]:
        sys.argv += welcome()
    try:
        build_app(sys.argv[1])()
    except WordJudgeError as error:
        print_error(error)
        raise SystemExit(2 if isinstance(error, BadInputError) else 1) from None

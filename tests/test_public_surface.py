"""What a release made public keeps working. Lines are added to public_surface.txt, and never removed."""

import inspect
from pathlib import Path

import typer.main

import judge
from cli.app import build_app
from judge.service import client
from judge.service.app import ROUTERS
from judge.service.client.games import RemoteGame
from judge.service.client.quizzes import RemotePaper, RemoteQuiz

RELEASED = set(Path(__file__).with_name("public_surface.txt").read_text("utf-8").splitlines())


def python_names():
    yield from (f"judge.{name}" for name in judge.__all__ if hasattr(judge, name))
    yield from (f"judge.service.client.{name}" for name in client.__all__ if hasattr(client, name))
    for kind in (client.Client, RemoteGame, RemoteQuiz, RemotePaper):
        methods = inspect.getmembers(kind, inspect.isfunction)
        yield from (f"{kind.__name__}.{name}()" for name, _ in methods if not name.startswith("_"))


def commands_and_flags(command, path):
    yield path
    for parameter in command.params:
        flags = (*parameter.opts, *parameter.secondary_opts)
        yield from (f"{path} {flag}" for flag in flags if flag.startswith("-"))
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from commands_and_flags(subcommand, f"{path} {name}")


def routes():
    for route in (route for router in ROUTERS for route in router.routes if route.include_in_schema):
        yield from (f"{method} {route.path}" for method in route.methods)


def surface():
    program = typer.main.get_command(build_app(""))
    return {*python_names(), *commands_and_flags(program, "wordjudge"), *routes()}


def test_nothing_released_is_gone():
    assert sorted(RELEASED - surface()) == []


def test_whatever_is_new_is_listed():
    assert sorted(surface() - RELEASED) == [], "Add these to public_surface.txt; they are then kept for ever."

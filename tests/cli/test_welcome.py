"""Bare `wordjudge`."""

import sys

import pytest
import typer

from cli.app import build_app, main
from cli.welcome import welcome
from tests.cli.test_app import run


@pytest.fixture
def typing(monkeypatch, capsys):
    """Somebody at a terminal types these lines, or presses the keys that raise these errors."""

    def type_lines(*lines):
        left = iter(lines)

        def read(_prompt):
            line = next(left)
            if not isinstance(line, str):
                raise line
            return line

        monkeypatch.setattr("builtins.input", read)
        monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)

    return type_lines


@pytest.mark.parametrize(
    "lines, expected",
    [
        ([""], ["play"]),
        ([" 2. "], ["serve"]),
        (["0", "five", "5", "3"], ["serve", "--teach"]),
        (["4", "1"], ["play", "--lang", "sk"]),
        (["4", "4", "1"], ["play"]),
    ],
)
def test_a_choice_is_a_command_that_exists(typing, lines, expected):
    typing(*lines)
    assert welcome() == expected
    command = typer.main.get_command(build_app(expected[0])).commands[expected[0]]
    command.make_context(expected[0], expected[1:])


@pytest.mark.parametrize("line", ["Q", EOFError, KeyboardInterrupt])
def test_leaving_is_no_error(typing, line):
    typing(line)
    with pytest.raises(SystemExit) as ended:
        welcome()
    assert not ended.value.code


@pytest.mark.parametrize("columns, has_commands", [(80, True), (50, False)])
def test_the_choices_fit_the_window(typing, monkeypatch, capsys, columns, has_commands):
    monkeypatch.setenv("COLUMNS", str(columns))
    typing("4", "1")
    welcome()
    choices = [line for line in capsys.readouterr().out.splitlines() if line.startswith("  ")]
    assert max(map(len, choices)) <= columns
    assert ("wordjudge play" in choices[0]) == has_commands


def test_the_chosen_command_runs(typing, monkeypatch):
    def serve(teach: bool = False):
        served.append(teach)

    served = []
    typing("3")
    monkeypatch.setattr("cli.serve.serve", serve)
    monkeypatch.setattr(sys, "argv", ["wordjudge"])
    monkeypatch.setattr("gc.set_threshold", lambda _objects: None)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    with pytest.raises(SystemExit):
        main()
    assert served == [True]


@pytest.mark.parametrize(
    "system, expected", [("C", "against the computer"), ("sk_SK.UTF-8", "proti počítaču")]
)
def test_with_no_terminal_it_lists_the_commands(system, expected):
    done = run(LC_ALL=system, PYTHONUTF8="1")
    assert done.returncode == 0
    assert expected in done.stdout.decode()
    assert "wordjudge serve" in done.stdout.decode()

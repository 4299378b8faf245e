"""What holds for every command."""

import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest


def run(*arguments, **environment):
    command = [sys.executable, "-m", "cli", *arguments]
    return subprocess.run(
        command, env=os.environ | {"LC_ALL": "C"} | environment, capture_output=True, timeout=300
    )


def test_the_version():
    assert run("--version").stdout.decode().split() == ["wordjudge", version("wordjudge")]


@pytest.mark.parametrize(
    "options, system, expected",
    [
        (["--lang", "sk"], "C", "nie je písmeno"),
        (["--lang=en", "--ui-lang=SK"], "C", "nie je písmeno"),
        (["--ui-lang", "en", "--lang", "sk"], "sk_SK.UTF-8", "is not a letter"),
        ([], "sk_SK.UTF-8", "nie je písmeno"),
        ([], "de_DE.UTF-8", "is not a letter"),
    ],
)
def test_an_error_is_in_its_readers_language(options, system, expected):
    done = run("play", "--plain", "--letters-out", "7", *options, LC_ALL=system, PYTHONUTF8="1")
    assert done.returncode == 2
    assert expected in done.stderr.decode()


def test_json_is_utf_8_whatever_the_code_page(real_judge):
    real_judge.check()
    done = run("judge", "farmyard", "mačka", "--lang", "sk", "--json", PYTHONIOENCODING="cp1252")
    assert json.loads(done.stdout.decode("utf-8"))["word"] == "mačka"

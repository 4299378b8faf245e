"""Textual's Windows driver always turns on kitty's key codes, so its parser must be left to read them."""

import subprocess
import sys

PARSING = r"""
import os, sys
from unittest import mock
from cli.table.terminal import tune_textual

os.environ.pop("TEXTUAL_DISABLE_KITTY_KEY", None)
with mock.patch.object(sys, "platform", "win32"):
    tune_textual()
from textual._xterm_parser import XTermParser

print(*(event.key for event in XTermParser().feed("\x1b[99;5u\x1b[27už")))
"""


def test_ctrl_c_and_escape_stay_keys_on_windows():
    result = subprocess.run(
        [sys.executable, "-c", PARSING], capture_output=True, encoding="utf-8", timeout=120
    )
    assert result.stdout.split() == ["ctrl+c", "escape", "ž"], result.stderr

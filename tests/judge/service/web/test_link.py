"""The link that `wordjudge serve` prints."""

import os
import subprocess
import sys

import pexpect
import pytest

COMMAND = [sys.executable, "-m", "cli", "serve", "--port", "0"]


@pytest.mark.slow
def test_a_terminal_gets_the_key_in_the_link():
    environment = os.environ | {"WORDJUDGE_API_KEY": "open+sesame"}
    with pexpect.spawn(COMMAND[0], COMMAND[1:], env=environment, encoding="utf-8", timeout=300) as service:
        service.expect(r"Play in a browser: http://127\.0\.0\.1:\d+/(\S*)\r")
        assert service.match[1] == "#key=open%2Bsesame"


@pytest.mark.slow
def test_a_log_does_not():
    environment = os.environ | {"WORDJUDGE_API_KEY": "open+sesame"}
    with subprocess.Popen(COMMAND, env=environment, stderr=subprocess.PIPE, text=True) as service:
        line = next((line for line in service.stderr if line.startswith("Play in a browser")), "")
        service.kill()
    assert line.endswith("/\n")

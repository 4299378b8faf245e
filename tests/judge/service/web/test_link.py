"""The link that `wordjudge serve` prints."""

import os
import re
import subprocess
import sys

import httpx
import pexpect
import pytest

from tests.judge.service.tables import bearer

COMMAND = [sys.executable, "-m", "cli", "serve", "--port", "0"]


@pytest.mark.slow
def test_a_terminal_gets_the_key_in_the_link():
    environment = os.environ | {"WORDJUDGE_API_KEY": "open+sesame"}
    with pexpect.spawn(COMMAND[0], COMMAND[1:], env=environment, encoding="utf-8", timeout=300) as service:
        service.expect(r"Play in a browser: http://127\.0\.0\.1:\d+/(\S*)\r")
        assert service.match[1] == "#key=open%2Bsesame"


@pytest.mark.slow
def test_loopback_gets_a_key_too_and_a_new_link_after_locking(tmp_path):
    environment = os.environ | {"WORDJUDGE_HOME": str(tmp_path)}
    with pexpect.spawn(COMMAND[0], COMMAND[1:], env=environment, encoding="utf-8", timeout=300) as service:
        service.expect(r"Play in a browser: (\S+)/#key=(\w+)\r")
        site, key = service.match.groups()
        with httpx.Client(base_url=site, trust_env=False, timeout=300) as http:
            assert http.get("/v1/pupils").status_code == 401
            assert http.delete("/v1/key", headers=bearer(key)).status_code == 204
            service.expect(r"The new one: \S+/#key=(\w+)\r")
            assert http.get("/v1/pupils", headers=bearer(service.match[1])).status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize("key", ["open+sesame", ""])
def test_a_log_does_not(key, tmp_path):
    environment = os.environ | {"WORDJUDGE_API_KEY": key, "WORDJUDGE_HOME": str(tmp_path)}
    log = ""
    with subprocess.Popen(COMMAND, env=environment, stderr=subprocess.PIPE, text=True) as service:
        for line in service.stderr:
            log += line
            if line.startswith("Play in a browser"):
                break
        service.kill()
    assert re.search(r"Play in a browser: \S+/\n", log)
    assert (key or (tmp_path / "data" / "api-key").read_text().strip()) not in log

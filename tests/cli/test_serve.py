import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from cli.serve import _keys
from judge.errors import BadInputError
from judge.service.http.keys import key_file
from judge.store import HOUSEHOLD

SERVE = [sys.executable, "-m", "cli", "serve"]


@pytest.fixture(autouse=True)
def fresh_home(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_HOME", str(tmp_path))
    for name in ("WORDJUDGE_API_KEY", "WORDJUDGE_API_KEYS"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.slow
def test_it_serves_on_loopback_and_stops_cleanly():
    with subprocess.Popen([*SERVE, "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://\S+", line)))
            assert url.startswith("http://127.0.0.1:")
            question = {"card": "farmyard", "word": "krava", "language": "sk"}
            answer = httpx.post(f"{url}/v1/judge", json=question, timeout=120, trust_env=False)
            assert answer.json()["verdict"] == "accept"
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=120)[1]
        finally:
            process.kill()


def test_a_taken_port_is_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = subprocess.run([*SERVE, "--port", str(port)], capture_output=True, text=True, timeout=120)
    assert run.returncode == 2
    assert run.stderr == f"wordjudge: Port {port} is already in use; choose another with --port.\n"


def test_any_other_address_gets_a_key_that_is_kept(capsys):
    assert _keys("127.0.0.1", describes=False) == _keys("::1", describes=False) == ({}, "")
    keys, shown = _keys("0.0.0.0", describes=False)
    [(key, owner)] = keys.items()
    assert (owner, shown) == (HOUSEHOLD, key)
    assert key in capsys.readouterr().err
    assert key_file().stat().st_mode & 0o777 == 0o600
    assert _keys("::", describes=False) == ({key: owner}, "")


def test_a_service_that_describes_needs_a_key_on_loopback_too():
    keys, _ = _keys("127.0.0.1", describes=True)
    assert list(keys.values()) == [HOUSEHOLD]


def test_each_key_is_its_own_owner_unless_they_share_a_name(monkeypatch):
    monkeypatch.setenv("WORDJUDGE_API_KEYS", "one, two,school:old,school:new, household:mine,")
    monkeypatch.setenv("WORDJUDGE_API_KEY", "three")
    keys, _ = _keys("127.0.0.1", describes=False)
    assert len({keys[key] for key in ("one", "two", "three", "old", "mine")}) == 5
    assert keys["old"] == keys["new"]
    assert keys["mine"] == HOUSEHOLD


@pytest.mark.parametrize("keys", ["school:", "two words", "kľúč", "ann:same,bob:same"])
def test_unusable_keys_are_refused(keys, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_API_KEYS", keys)
    with pytest.raises(BadInputError):
        _keys("127.0.0.1", describes=False)

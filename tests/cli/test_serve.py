import json
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest
from typer.testing import CliRunner

from cli.app import build_app
from judge.errors import BadInputError
from judge.service.http.keys import Keyring, configured_keys, kept_key, key_file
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


def test_a_taken_port_is_one_line_that_allows_for_a_second_start():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = subprocess.run([*SERVE, "--port", str(port)], capture_output=True, text=True, timeout=120)
    assert run.returncode == 2
    assert run.stderr == (
        f"wordjudge: Port {port} is already in use. If wordjudge is running in another window, open the link "
        "that it shows there. Otherwise choose another port, as in 'wordjudge serve --port 8001'.\n"
    )


def test_the_households_keys_last_and_are_its_own_to_read():
    key = Keyring({}).link_key
    key_file().chmod(0o644)
    restarted = Keyring({})
    assert restarted.owner_of(key) == restarted.owner_of(kept_key()) == HOUSEHOLD
    assert key_file().stat().st_mode & 0o777 == 0o600
    key_file().unlink()
    assert Keyring({}).owner_of(key) is None
    assert key_file().stat().st_mode & 0o777 == 0o600


def test_a_folder_that_cannot_keep_the_key_gets_one_for_this_run(tmp_path):
    (tmp_path / "data").touch()
    keyring = Keyring({})
    assert "cannot be kept" in str(keyring.not_kept)
    ended = keyring.link_key
    keyring.end_link()
    assert (keyring.owner_of(ended), keyring.owner_of(keyring.link_key)) == (None, HOUSEHOLD)


def test_ended_links_are_stored_with_a_version_and_stay_ended_if_that_is_damaged():
    keyring = Keyring({})
    ended = keyring.link_key
    keyring.end_link()
    file = key_file().with_name("ended-links.json")
    assert json.loads(file.read_text()) == {"format": "wordjudge-ended-links", "version": 1, "count": 1}
    file.write_bytes(b"\xff")
    assert Keyring({}).owner_of(ended) is None
    assert Keyring({}).link_key == Keyring({}).link_key


def test_link_prints_the_present_link(monkeypatch):
    def printed(*options):
        return CliRunner().invoke(build_app("link"), ["link", *options], catch_exceptions=False).stdout

    keyring = Keyring({})
    keyring.end_link()
    assert printed() == f"http://127.0.0.1:8000/#key={keyring.link_key}\n"
    monkeypatch.setattr("judge.service.http.site.network_address", lambda: "192.168.1.20")
    *code, address = printed("--phone", "--port", "81").splitlines()
    assert "█" in "".join(code)
    assert address == f"http://192.168.1.20:81/#key={keyring.link_key}"
    monkeypatch.setattr("judge.service.http.site.network_address", lambda: None)
    with pytest.raises(BadInputError, match="on no network"):
        printed("--phone")
    monkeypatch.setenv("WORDJUDGE_API_KEYS", "one,two")
    with pytest.raises(BadInputError, match="Several keys"):
        printed()


def test_each_key_is_its_own_owner_unless_they_share_a_name(monkeypatch):
    monkeypatch.setenv("WORDJUDGE_API_KEYS", "one, two,school:old,school:new, household:mine,")
    monkeypatch.setenv("WORDJUDGE_API_KEY", "three")
    keys = configured_keys()
    assert len({keys[key] for key in ("one", "two", "three", "old", "mine")}) == 5
    assert keys["old"] == keys["new"]
    assert keys["mine"] == HOUSEHOLD


@pytest.mark.parametrize("keys", ["school:", "two words", "kľúč", "ann:same,bob:same"])
def test_unusable_keys_are_refused(keys, monkeypatch):
    monkeypatch.setenv("WORDJUDGE_API_KEYS", keys)
    with pytest.raises(BadInputError):
        configured_keys()

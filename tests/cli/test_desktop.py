"""When a browser is opened, and with what."""

import json
import os
import re
import sys

import pytest

from cli import desktop, serve
from judge.service.http.keys import Keyring
from tests.judge.service.conftest import wait_until

BROWSER = """import json, os, sys
seen = [sys.argv[1], os.getsid(0), any(map(os.isatty, range(3))), "TERM" in os.environ]
json.dump(seen, open(sys.argv[0] + ".new", "w"))
os.rename(sys.argv[0] + ".new", sys.argv[0] + ".json")
"""


@pytest.fixture
def at_a_desk(monkeypatch):
    monkeypatch.setattr("os.isatty", lambda _file: True)
    monkeypatch.setattr(desktop, "_CONTAINER_MARKS", ())
    for name in ("SSH_CONNECTION", "SSH_TTY", "CI", "DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    assert desktop.is_attended()


@pytest.mark.parametrize("name", ["SSH_CONNECTION", "SSH_TTY", "CI"])
def test_nobody_sits_at_a_remote_computer(at_a_desk, monkeypatch, name):
    monkeypatch.setenv(name, "1")
    assert not desktop.is_attended()


def test_nor_in_a_container(at_a_desk, monkeypatch):
    monkeypatch.setattr(desktop, "_CONTAINER_MARKS", (__file__,))
    assert not desktop.is_attended()


@pytest.mark.parametrize("redirected", [0, 2])
def test_nor_before_a_script_or_a_log(at_a_desk, monkeypatch, redirected):
    monkeypatch.setattr("os.isatty", lambda file: file != redirected)
    assert not desktop.is_attended()


@pytest.mark.skipif(sys.platform != "linux", reason="others always have a desktop")
def test_without_a_desktop_nothing_starts(at_a_desk, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", lambda *_, **__: pytest.fail("A browser was started."))
    desktop.show_page("http://127.0.0.1:8000/")


def test_the_browser_gets_the_address_and_no_terminal(tmp_path, monkeypatch):
    program = tmp_path / "browser"
    program.write_text(f"#!{sys.executable}\n{BROWSER}")
    program.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(program))
    monkeypatch.setenv("TERM", "xterm")
    desktop.show_page("http://127.0.0.1:8000/#ticket=a&teach=")
    wait_until(program.with_suffix(".json").exists)
    address, session, *terminal = json.loads(program.with_suffix(".json").read_text())
    assert (address, terminal) == ("http://127.0.0.1:8000/#ticket=a&teach=", [False, False])
    assert session != os.getsid(0)


def test_serve_opens_a_ticket_and_never_a_key(monkeypatch):
    opened = []
    monkeypatch.setattr(serve, "show_page", opened.append)
    keyring = Keyring({"secret": "ann"})
    serve._open_browser(keyring, "http://0.0.0.0:8000", "teach=")
    serve._open_browser(keyring, "https://games.example", "")
    serve._open_browser(Keyring({"one": "ann", "two": "bob"}), "http://127.0.0.1:8000", "")
    ticket = re.fullmatch(r"http://127\.0\.0\.1:8000/#ticket=(\S+)&teach=", opened[0])[1]
    assert keyring.redeem(ticket) == "secret"
    assert opened[1:] == ["https://games.example/", "http://127.0.0.1:8000/"]

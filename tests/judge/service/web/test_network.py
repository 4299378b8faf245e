"""A phone joins from another computer: two network namespaces, with nothing but a cable between them."""

import os
import re
import secrets
import subprocess
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.judge.service.conftest import wait_until
from tests.judge.service.web.conftest import ARGUMENTS, CHROMIUM_NAMES, give_up, program
from tests.judge.service.web.visitor import PHONE, Visitor

COMPUTER = "192.168.77.1"


def ip(command):
    return subprocess.check_output([program("ip"), *command.split()], text=True, timeout=60)


@pytest.fixture
def network():
    """For the computer and for the phone, the start of a command that runs there."""
    computer, phone = names = [f"wordjudge-{secrets.token_hex(4)}" for _ in range(2)]
    with ExitStack() as undo:
        for name in names:
            try:
                ip(f"netns add {name}")
            except subprocess.CalledProcessError:
                give_up("Making a network namespace needs root on Linux.")
            undo.callback(ip, f"netns delete {name}")
        ip(f"-n {computer} link add wifi type veth peer name wifi netns {phone}")
        for name, address in ((computer, COMPUTER), (phone, "192.168.77.2")):
            ip(f"-n {name} address add {address}/24 dev wifi")
            # An IPv6 address would arrive seconds later, and Chromium drops its requests at such a change.
            ip(f"-n {name} link set wifi addrgenmode none")
            ip(f"-n {name} link set wifi up")
            ip(f"-n {name} link set lo up")
        wait_until(lambda: all("state UP" in ip(f"-n {name} link show wifi") for name in names))
        yield [[program("ip"), "netns", "exec", name] for name in names]


@pytest.fixture
def start(network, real_judge, tmp_path):
    """Starts `wordjudge serve` on the computer, killing the last one. `real_judge` fetches the model."""
    log = tmp_path / "serve.log"
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("WORDJUDGE_API_KEY")
    }
    environment["WORDJUDGE_HOME"] = str(tmp_path)
    with ExitStack() as stack:

        def start(*options):
            """Gives the household's key."""
            stack.close()
            command = [*network[0], sys.executable, "-m", "cli", "serve", *options]
            output = stack.enter_context(log.open("w"))
            service = stack.enter_context(subprocess.Popen(command, stderr=output, env=environment))
            stack.callback(service.kill)
            wait_until(lambda: "Play in a browser" in log.read_text() or service.poll() is not None)
            assert service.poll() is None, log.read_text()
            return (tmp_path / "data" / "api-key").read_text().strip()

        yield start


@pytest.fixture
def browser_on(chromium, tmp_path):
    with ExitStack() as stack:

        def launch(device):
            launcher = tmp_path / device[-1]
            launcher.write_text(f'#!/bin/sh\nexec {" ".join(device)} {program(*CHROMIUM_NAMES)} "$@"\n')
            launcher.chmod(0o755)
            return stack.enter_context(chromium.browser_type.launch(executable_path=launcher, args=ARGUMENTS))

        yield launch


def ask(device, path, *headers, method="GET", address=COMPUTER):
    """The answer's status, or 0 if nothing listens."""
    curl = [program("curl"), "--noproxy", "*", "-o", os.devnull, "-w", "%{http_code}", "-X", method]
    request = [f"http://{address}:8000{path}", *(f"-H{header}" for header in headers)]
    return int(subprocess.run([*device, *curl, *request], capture_output=True, timeout=300).stdout)


def check_that_a_key_is_needed(phone, key):
    claims = ["Host: localhost:8000", "X-Forwarded-For: 127.0.0.1", "Origin: http://localhost:8000"]
    for headers in ([], claims[:1], claims):
        assert ask(phone, "/v1/decks", *headers) == 401
        assert ask(phone, "/v1/decks", f"X-API-Key: {key}", *headers) == 200
        assert ask(phone, "/v1/network", f"X-API-Key: {key}", *headers, method="DELETE") == 403


def test_a_service_that_listens_everywhere_from_the_start(network, start):
    computer, phone = network
    key = start("--host", "0.0.0.0")
    check_that_a_key_is_needed(phone, key)
    assert ask(computer, "/v1/decks", address="localhost") == 200
    assert ask(computer, "/v1/network", f"X-API-Key: {key}", method="DELETE", address="localhost") == 409


def test_a_phone_is_let_in_shut_out_and_let_in_after_a_restart(network, start, browser_on):
    computer, phone = network
    key = start()
    assert ask(phone, "/health") == 0
    anna = Visitor(browser_on(computer), "http://127.0.0.1:8000/#new=phones", key=key)
    anna.field("Your name").fill("Anna")
    anna.button("Invite players").click()
    anna.button("Let phones in").click()
    expect(anna(".invitation input")).to_have_value(re.compile(f"^http://{COMPUTER}:8000/#join="))
    check_that_a_key_is_needed(phone, key)

    ben = Visitor(browser_on(phone), anna(".invitation input").input_value(), device=PHONE)
    ben.field("Your name").fill("Ben")
    ben.button("Join the game").click()
    expect(ben(".seats strong")).to_have_count(2)

    anna.button("Shut phones out").click()
    anna.button("Shut them out").click()
    expect(ben("#connection")).to_contain_text("must let phones in again")
    assert ask(phone, "/health") == 0
    anna.button("Let phones in").click()
    expect(anna(".qr")).to_be_visible()
    anna.button("Start the game").click()
    ben(".card img").first.evaluate("image => image.decode()")

    start()
    expect(anna(".phones-notice")).to_contain_text("Phones are cut off")
    expect(ben("#connection")).to_contain_text("must let phones in again")
    assert ask(phone, "/health") == 0
    anna.button("Let phones in").click()
    expect(anna(".phones-notice")).to_be_hidden()
    expect(ben("#connection")).to_be_empty()
    assert anna.faults + ben.faults == []

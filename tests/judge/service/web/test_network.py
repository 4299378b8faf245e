"""A phone joins from another computer: two network namespaces, with nothing but a cable between them."""

import json
import os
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
def host(network, real_judge, tmp_path):
    """Sends the host's requests to `wordjudge serve --host 0.0.0.0`. `real_judge` fetches the model."""
    log = tmp_path / "serve.log"
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("WORDJUDGE_API_KEY")
    }
    command = [*network[0], sys.executable, "-m", "cli", "serve", "--host", "0.0.0.0"]
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, stderr=output, env=environment | {"WORDJUDGE_HOME": str(tmp_path)}
        ) as service,
    ):

        def post(path, body, token=None):
            token = token or (tmp_path / "data" / "api-key").read_text().strip()
            curl = [program("curl"), "--noproxy", "*", "--fail", "--retry", "30", "--retry-connrefused"]
            request = [
                f"http://localhost:8000/v1/games{path}",
                "--oauth2-bearer",
                token,
                "--json",
                json.dumps(body),
            ]
            return json.loads(
                subprocess.run(
                    [*network[0], *curl, *request], check=True, capture_output=True, timeout=300
                ).stdout
            )

        try:
            wait_until(lambda: "Play in a browser" in log.read_text() or service.poll() is not None)
            assert service.poll() is None, log.read_text()
            yield post
        finally:
            service.kill()


def test_a_phone_joins_by_the_link_of_a_service_that_listens_everywhere(chromium, network, host, tmp_path):
    game = host("", {"players": ["Anna"], "lobby": True})
    assert game["join_url"].startswith(f"http://{COMPUTER}:8000/#join=")

    launcher = tmp_path / "chromium"
    launcher.write_text(f'#!/bin/sh\nexec {" ".join(network[1])} {program(*CHROMIUM_NAMES)} "$@"\n')
    launcher.chmod(0o755)
    with chromium.browser_type.launch(executable_path=launcher, args=ARGUMENTS) as browser:
        ben = Visitor(browser, game["join_url"], device=PHONE)
        ben.field("Your name").fill("Ben")
        ben.button("Join the game").click()
        expect(ben(".seats strong")).to_have_count(2)
        table = host(f"/{game['id']}/moves", {"type": "start"}, game["token"])["table"]
        if 0 in table["to_move"]:
            host(f"/{game['id']}/moves", {"type": "pass"}, game["token"])
        ben.button("Pass").click()
        expect(ben("#announcer")).to_contain_text("Ben passes.")
        ben(".card img").first.evaluate("image => image.decode()")
        assert ben.page.evaluate("fetch('v1/decks').then(answer => answer.status)") == 401
        assert ben.faults == []

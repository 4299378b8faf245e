"""Starting, timing and weighing whole processes, each with an empty cache."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pexpect

WORDJUDGE = [str(Path(sys.executable).with_name("wordjudge"))]
BASELINE = [sys.executable, "-m", "bench.baseline"]
CALLERS = 32


@contextmanager
def empty_home() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        yield os.environ | {"WORDJUDGE_HOME": home, "TERM": "xterm-256color"}


def seconds_until(text: str, command: Sequence[str]) -> float:
    """In a terminal that answers the first query, as real ones do."""
    with empty_home() as environment:
        started = time.perf_counter()
        child = pexpect.spawn(
            command[0], list(command[1:]), env=environment, dimensions=(40, 120), timeout=300
        )
        child.delaybeforesend = None
        while child.expect_exact([text, "\x1b[c"]):
            child.send("\x1b[?62;22c")
        seconds = time.perf_counter() - started
        # `close` alone gives a process a tenth of a second to end, and one that holds a model needs longer.
        child.kill(signal.SIGKILL)
        child.wait()
        child.close()
    return seconds


def megabytes(pid: int, measure: str = "VmRSS") -> float:
    """Linux only. `VmHWM` is the peak."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(measure)) / 1024


def peak_megabytes(command: Sequence[str], typed: str = "") -> float:
    # A child's peak starts from its parent's size, so a small go-between starts it.
    between = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    with empty_home() as environment:
        options: dict[str, Any] = {"env": environment, "capture_output": True, "text": True, "check": True}
        return (
            int(subprocess.run([sys.executable, "-c", between, *command], input=typed, **options).stdout)
            / 1024
        )


@dataclass(frozen=True)
class Load:
    per_second: float
    p99_seconds: float


@dataclass(frozen=True)
class Server:
    pid: int
    port: int
    home: Path

    @property
    def key(self) -> str:
        """What a teacher's requests need."""
        return (self.home / "data" / "api-key").read_text().strip()

    def post_all(self, path: str, bodies: Sequence[Any], callers: int = CALLERS) -> Load:
        waiting = iter(bodies)

        def call(_: int) -> list[float]:
            connection, waits = http.client.HTTPConnection("127.0.0.1", self.port, timeout=600), []
            for body in waiting:
                sent = time.perf_counter()
                connection.request(
                    "POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"}
                )
                response = connection.getresponse()
                content = response.read()
                if response.status >= 300:
                    raise RuntimeError(f"{path} answered {response.status}: {content[:200]!r}")
                waits.append(time.perf_counter() - sent)
            connection.close()
            return waits

        started = time.perf_counter()
        with ThreadPoolExecutor(callers) as pool:
            waits = sorted(wait for waits in pool.map(call, range(callers)) for wait in waits)
        return Load(len(waits) / (time.perf_counter() - started), waits[int(len(waits) * 0.99)])


@contextmanager
def serving(command: Sequence[str]) -> Iterator[Server]:
    """Runs `command` with a free loopback port as its last argument."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with empty_home() as environment, tempfile.TemporaryFile() as log:
        process = subprocess.Popen([*command, str(port)], env=environment, stdout=log, stderr=log)
        try:
            while not _is_healthy(port):
                if process.poll() is not None:
                    log.seek(0)
                    raise RuntimeError(
                        f"{command[0]} did not start: {log.read()[-600:].decode(errors='replace')}"
                    )
                time.sleep(0.2)
            yield Server(process.pid, port, Path(environment["WORDJUDGE_HOME"]))
        finally:
            process.kill()
            process.wait()


def _is_healthy(port: int) -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()

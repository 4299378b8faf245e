"""Reading a stranger's file in a process of its own, which ends if it takes too long or too much memory.

No check beforehand can foresee every such file, and the libraries that read them cannot be interrupted.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from cards.errors import CardsError
from cards.files import MEGABYTE

Result = TypeVar("Result")

MAX_SECONDS = 10.0
MAX_MEMORY = 2048 * MEGABYTE

# Starting a process costs more than most calls do, so each is used again.
_idle: deque[subprocess.Popen[bytes]] = deque()


def call(function: Callable[..., Result], *arguments: object) -> Result:
    """What a module's function returns, or its `CardsError`. Else `TimeoutError` or `ChildProcessError`."""
    process = _take()
    assert process.stdin and process.stdout
    started = time.monotonic()
    try:
        pickle.dump((function, arguments, MAX_SECONDS), process.stdin)
        process.stdin.flush()
        answer: Result | CardsError = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        _stop(process)
        raise (TimeoutError if time.monotonic() - started >= MAX_SECONDS else ChildProcessError) from None
    except BaseException:
        _stop(process)
        raise
    _idle.append(process)
    if isinstance(answer, CardsError):
        raise answer
    return answer


def _take() -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _stop(process)
        return process
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _stop(_idle.pop())


def _serve() -> None:
    """Answer each call with its result or its error, until the parent closes the pipe."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, arguments, seconds = pickle.load(sys.stdin.buffer)
        # This watchdog needs no interpreter lock, and works even if the parent has been killed.
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            answer = function(*arguments)
        except CardsError as error:
            answer = error
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()

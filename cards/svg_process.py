"""Drawing strangers' SVGs in a process of their own, which ends when one takes too long or too much memory.

No count of shapes can foresee every slow drawing, and the renderer cannot be interrupted.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import time
from collections import deque
from contextlib import suppress

from cards.errors import CardsError, TooSlowError
from cards.files import MEGABYTE

MAX_SECONDS = 10.0
MAX_MEMORY = 2048 * MEGABYTE

# Starting a process costs more than most drawings do, so each is used again.
_idle: deque[subprocess.Popen[bytes]] = deque()


def svg_as_png(content: bytes, name: str, side: int) -> bytes:
    process = _take()
    assert process.stdin and process.stdout
    started = time.monotonic()
    try:
        pickle.dump((content, name, side, MAX_SECONDS), process.stdin)
        process.stdin.flush()
        answer: bytes | str = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        _stop(process)
        if time.monotonic() - started >= MAX_SECONDS:
            raise TooSlowError(
                f"{name!r} takes over {MAX_SECONDS:g} seconds to draw; save it as PNG."
            ) from None
        raise CardsError(f"{name!r} is an SVG that cannot be drawn; save it as PNG.") from None
    except BaseException:
        _stop(process)
        raise
    _idle.append(process)
    if isinstance(answer, str):
        raise CardsError(answer)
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
    """Answer each drawing with its PNG or an error's text, until the parent closes the pipe."""
    from cards.svg import render

    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        content, name, side, seconds = pickle.load(sys.stdin.buffer)
        # This watchdog needs no interpreter lock, and works even if the parent has been killed.
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            answer: bytes | str = render(content, name, side)
        except CardsError as error:
            answer = str(error)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()

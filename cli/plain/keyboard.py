"""Lines from standard input, with a time-out so that clocks run while nobody types."""

import contextlib
import io
import queue
import sys
import threading

MAX_LINE_BYTES = 4096


class Keyboard:
    def __init__(self) -> None:
        self.interactive = sys.stdin is not None and sys.stdin.isatty()
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=1)
        threading.Thread(target=self._listen, daemon=True).start()

    def read(self, timeout: float | None) -> str | None:
        """The next line, or None if none came in time. Raises `EOFError`."""
        try:
            line = self._lines.get(timeout=timeout)
        except queue.Empty:
            return None
        if not line:
            raise EOFError
        try:
            return line.decode("utf-8-sig")
        except UnicodeDecodeError:  # Slovak Windows saves a script of moves like this.
            return line.decode("cp1250", errors="replace")

    def _listen(self) -> None:
        # Not sys.stdin.buffer: Python aborts at exit if a daemon thread holds that buffer's lock.
        with contextlib.suppress(OSError, ValueError, AttributeError):
            stream: io.RawIOBase = sys.stdin.buffer.raw  # type: ignore[union-attr]
            while line := stream.readline(MAX_LINE_BYTES):
                rest = line
                while len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
                    rest = stream.readline(MAX_LINE_BYTES)
                self._lines.put(line)
        self._lines.put(b"")

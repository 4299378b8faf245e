"""A small stand-in for the Mulberry archive, and a local server that offers it."""

import io
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from judge.quiz import symbols

NAMES = {"fridge": 0, "cooker": 0, "swim_,_to": 0, "close_to": 0, "close_,_to": 0, "for_adults": 1}
DRAWING = '<svg viewBox="0 0 9 9">\n<circle cx="4.5" cy="4.5" r="4" fill="red"/></svg>'
FILES = {
    "LICENSE.txt": "CC BY-SA 4.0",
    "scripts/data/symbol-info.csv": "rated,symbol-en\n" + "".join(f'{r},"{n}"\n' for n, r in NAMES.items()),
    **{f"EN/{name}.svg": DRAWING for name in NAMES},
}


def archive(files=FILES, top="mulberry-symbols-0123/", method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as packed:
        for path, text in files.items():
            packed.writestr(top + path, text)
    return content.getvalue()


@contextmanager
def offered(monkeypatch, folder):
    """Make the stand-in the real thing, to be installed in `folder`. Gives the server, to set its answer."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_moved = self.path == "/archive.zip"
            server.asked += is_moved
            self.send_response(302 if is_moved else server.status)
            self.send_header("Location", "/elsewhere")
            self.send_header("Content-Length", "0" if is_moved else str(server.length or len(server.content)))
            self.end_headers()
            self.wfile.write(b"" if is_moved else server.content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.status, server.length, server.asked = archive(), 200, 0, 0
        monkeypatch.setattr(symbols, "ADDRESS", f"http://127.0.0.1:{server.server_port}/archive.zip")
        monkeypatch.setattr(symbols, "CHECKSUM", symbols.checksum(symbols.used_files(archive())))
        monkeypatch.setattr(symbols, "data_dir", lambda: folder)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

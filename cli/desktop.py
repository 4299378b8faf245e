"""Showing a page in the user's browser."""

import os
import sys
import threading
import webbrowser


def show_page(url: str) -> None:
    """Does nothing without a desktop, where `webbrowser` would start a text browser on top of the game."""
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    if named or sys.platform in ("darwin", "win32"):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

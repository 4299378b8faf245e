"""Where data and cache live. `WORDJUDGE_HOME` moves both."""

import os
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    """What cannot be made again: games, rulings, results, decks. It may not exist yet."""
    home = os.environ.get("WORDJUDGE_HOME")
    return Path(home).expanduser() / "data" if home else platformdirs.user_data_path("wordjudge")


def cache_dir() -> Path:
    """What is safe to delete. It may not exist yet."""
    home = os.environ.get("WORDJUDGE_HOME")
    return Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("wordjudge")


def compiled_dir() -> Path:
    """What is made once from the installed dictionaries. Like a model, it serves every `WORDJUDGE_HOME`."""
    return platformdirs.user_cache_path("wordjudge") / "dictionaries"

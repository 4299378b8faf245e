"""What this computer's caches hold of pictures, and clearing it when they are erased."""

from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from cards.deck import digest
from judge.paths import cache_dir

# What the terminal draws for people to open: contact sheets, close-ups and a quiz's page.
_DRAWN = ("*.jpg", "*.png", "*.html")

# Each empties one of this process's caches of things that were made from pictures.
memories: list[Callable[[], object]] = []


def wipe(fingerprints: Collection[str]) -> None:
    from embeddings.cache import forget_pictures

    forget_pictures(cache_dir(), fingerprints)
    for pattern in _DRAWN:
        for file in cache_dir().glob(pattern):
            with suppress(OSError):  # On Windows, somebody has it open.
                file.unlink()
    for forget in list(memories):
        forget()


def wiped_until(database: str) -> float:
    """The time up to which that database's erased pictures have been wiped from this cache."""
    try:
        return float(_mark(database).read_text())
    except (OSError, ValueError):
        return 0.0


def note_wiped(database: str, moment: float) -> None:
    with suppress(OSError):  # They are then wiped again.
        cache_dir().mkdir(parents=True, exist_ok=True)
        _mark(database).write_text(repr(moment))


def _mark(database: str) -> Path:
    return cache_dir() / f"wiped-{digest(database.encode())[:12]}.txt"

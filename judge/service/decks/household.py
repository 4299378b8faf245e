"""The folders that `wordjudge deck new` named. They are private photographs, so no other owner has any."""

import logging
import os
import threading
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from pathlib import Path

from cachetools import TTLCache, cached

from cards import Deck, folder_deck
from cards.deck import digest
from judge.decks.names import named_folders
from judge.errors import BadInputError, own_errors
from judge.service.decks.indexing import OpenDeck
from judge.store import HOUSEHOLD

_FOLDER_TRUSTED_SECONDS = 1
log = logging.getLogger("wordjudge")


class HouseholdDecks:
    def __init__(self, index: Callable[[Deck], OpenDeck]) -> None:
        self._index = index
        self._opened: dict[tuple[Path, str], OpenDeck] = {}
        self._lock = threading.Lock()

    def has(self, owner: str, name: str) -> bool:
        return name in self._folders(owner)

    def open(self, owner: str, name: str) -> OpenDeck | None:
        """As its folder is now."""
        folder = self._folders(owner).get(name)
        return self.open_folder(folder, name) if folder else None

    def open_folder(self, folder: Path, name: str) -> OpenDeck | None:
        state = _state_of(folder)
        if state is None:
            return None
        key = (folder, name)
        if (opened := self._opened.get(key)) and opened.digest == state:
            return opened
        with self._lock:
            previous = self._opened.get(key)
            if previous is None or previous.digest != state:
                with own_errors("bad_deck"):
                    self._opened[key] = replace(self._index(folder_deck(folder, name)), digest=state)
                if previous:
                    previous.close()
            return self._opened[key]

    def all(self, owner: str, but: Collection[str]) -> Iterator[OpenDeck]:
        """One that does not open is left out, and the log says why."""
        for name in self._folders(owner):
            try:
                if name not in but and (opened := self.open(owner, name)):
                    yield opened
            except BadInputError as error:
                log.warning("The deck %s is not served: %s", name, error)

    def of_games(self, owner: str) -> list[OpenDeck]:
        """Every folder that has been opened, also those with no name that a terminal's game gave."""
        return list(self._opened.values()) if owner == HOUSEHOLD else []

    def close(self) -> None:
        for opened in self._opened.values():
            opened.close()

    def _folders(self, owner: str) -> dict[str, Path]:
        try:
            return named_folders() if owner == HOUSEHOLD else {}
        except BadInputError as error:
            log.warning("%s", error)
            return {}


@cached(TTLCache(256, _FOLDER_TRUSTED_SECONDS), lock=threading.Lock())
def _state_of(folder: Path) -> str | None:
    """A hash that changes when a file does; None if the folder is gone."""
    try:
        with os.scandir(folder) as entries:
            files = [
                (each.name, each.stat().st_size, each.stat().st_mtime_ns)
                for each in entries
                if each.is_file()
            ]
    except OSError:
        return None
    return digest(ascii((folder, sorted(files))).encode())

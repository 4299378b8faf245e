"""Pictures that callers upload, and those that the service draws for them."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from cachetools import LRUCache, cached

from cards import Card
from judge.decks import load_picture
from judge.errors import NotFoundError
from judge.messages import Message
from judge.service.http import limits
from judge.store import pictures as stored
from judge.store.database import Database

# What an entry of a cache takes beside its file, so that tiny files cannot add up without limit.
_ENTRY_BYTES = 2048


def drawing_cache() -> Callable[[Card, int], bytes]:
    """`Card.png`, remembered."""
    drawn: LRUCache[object, bytes] = LRUCache(32 * limits.MEGABYTE, lambda png: len(png) + _ENTRY_BYTES)
    # With a condition, a class that asks for one card at once has it drawn once.
    once = cached(drawn, lambda card, side: (card.fingerprint, side), condition=threading.Condition())
    return once(Card.png)


class Pictures:
    """The judge's caches keep a card long after its request, so no card made here holds its file."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, owner: str, content: bytes) -> str:
        """Store a picture for a day, and give its fingerprint."""
        fingerprint = load_picture(content).fingerprint
        expires = time.time() + limits.PICTURE_SECONDS
        room = limits.PICTURES_BYTES_PER_OWNER
        stored.save_picture(self._database, owner, fingerprint, content, expires=expires, room=room)
        return fingerprint

    def card(self, owner: str, fingerprint: str) -> Card:
        """A picture that was kept."""
        if not stored.has_picture(self._database, owner, fingerprint):
            raise _unknown_picture()
        return _card(fingerprint, partial(stored.read_picture_file, self._database, owner, fingerprint))

    @contextmanager
    def lent(self, content: bytes) -> Iterator[Card]:
        """A card that can be drawn until the block ends."""
        fingerprint = load_picture(content).fingerprint
        loan = {fingerprint: content}
        try:
            yield _card(fingerprint, partial(loan.get, fingerprint))
        finally:
            loan.clear()


def _card(fingerprint: str, find_file: Callable[[], bytes | None]) -> Card:
    def loaded() -> Card:
        content = find_file()
        if content is None:
            raise _unknown_picture()
        return load_picture(content)

    return Card("picture", "", fingerprint, lambda side: loaded().image(side))


def _unknown_picture() -> NotFoundError:
    return NotFoundError(Message("service.unknown_picture"), code="unknown_picture")

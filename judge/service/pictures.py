"""Pictures that callers upload, and those that the service draws for them."""

import threading
import time
from typing import NamedTuple

from cachetools import LRUCache, TLRUCache, cached

from cards import Card
from judge.decks import load_picture
from judge.errors import NotFoundError
from judge.messages import Message
from judge.service.http import limits
from judge.store.database import Database
from judge.store.pictures import find_picture, save_picture

# What an entry of a cache takes beside its file, so that tiny files cannot add up without limit.
_ENTRY_BYTES = 2048


class _Upload(NamedTuple):
    card: Card
    expires: float
    size: int


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._uploads: TLRUCache[tuple[str, str], _Upload] = TLRUCache(
            128 * limits.MEGABYTE,
            ttu=lambda _key, upload, _now: upload.expires,
            timer=time.time,
            getsizeof=lambda upload: upload.size + _ENTRY_BYTES,
        )
        drawn: LRUCache[object, bytes] = LRUCache(32 * limits.MEGABYTE, lambda png: len(png) + _ENTRY_BYTES)
        # With a condition, a class that asks for one card at once has it drawn once.
        once = cached(drawn, lambda card, side: (card.fingerprint, side), condition=threading.Condition())
        self.png = once(Card.png)

    def keep(self, owner: str, content: bytes) -> Card:
        card = load_picture(content)
        expires = time.time() + limits.PICTURE_SECONDS
        room = limits.PICTURES_BYTES_PER_OWNER
        save_picture(self._database, owner, card.fingerprint, content, expires=expires, room=room)
        with self._lock:
            self._uploads[owner, card.fingerprint] = _Upload(card, expires, len(content))
        return card

    def card(self, owner: str, fingerprint: str) -> Card:
        with self._lock:
            if known := self._uploads.get((owner, fingerprint)):
                return known.card
        stored = find_picture(self._database, owner, fingerprint)
        if stored is None:
            raise NotFoundError(Message("service.unknown_picture"), code="unknown_picture")
        content, expires = stored
        card = load_picture(content)
        with self._lock:
            self._uploads[owner, fingerprint] = _Upload(card, expires, len(content))
        return card

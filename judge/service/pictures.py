"""Pictures that callers upload, and those that the service draws for them."""

import time

from cards import Card
from judge.decks import load_picture
from judge.errors import NotFoundError
from judge.service.http import limits
from judge.service.memory import RecentlyUsed
from judge.store.database import Database
from judge.store.pictures import find_picture, save_picture


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._uploaded: RecentlyUsed[tuple[Card, float]] = RecentlyUsed(128 * limits.MEGABYTE)
        self._drawn: RecentlyUsed[bytes] = RecentlyUsed(32 * limits.MEGABYTE)

    def keep(self, owner: str, content: bytes) -> Card:
        card = load_picture(content)
        expires = time.time() + limits.PICTURE_SECONDS
        room = limits.PICTURES_BYTES_PER_OWNER
        save_picture(self._database, owner, card.fingerprint, content, expires=expires, room=room)
        self._uploaded.put((owner, card.fingerprint), (card, expires), len(content))
        return card

    def card(self, owner: str, fingerprint: str) -> Card:
        known = self._uploaded.get((owner, fingerprint))
        if known and known[1] > time.time():
            return known[0]
        stored = find_picture(self._database, owner, fingerprint)
        if stored is None:
            raise NotFoundError(
                "That picture is not here, or no longer; send it to POST /v1/pictures.",
                code="unknown_picture",
            )
        content, expires = stored
        card = load_picture(content)
        self._uploaded.put((owner, fingerprint), (card, expires), len(content))
        return card

    def png(self, card: Card, side: int) -> bytes:
        png = self._drawn.get((card.fingerprint, side))
        if png is None:
            png = card.png(side)
            self._drawn.put((card.fingerprint, side), png, len(png))
        return png

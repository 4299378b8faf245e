"""Pictures that the service draws for callers, and those that it is only lent."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cachetools import LRUCache, cached

from cards import Card
from judge.decks import load_picture
from judge.decks.library import unknown_picture
from judge.service.http import limits

# What an entry of a cache takes beside its file, so that tiny files cannot add up without limit.
_ENTRY_BYTES = 2048


def drawing_cache() -> tuple[Callable[[Card, int], bytes], Callable[[], None]]:
    """`Card.png`, remembered; and what makes it forget."""
    drawn: LRUCache[object, bytes] = LRUCache(32 * limits.MEGABYTE, lambda png: len(png) + _ENTRY_BYTES)
    # With a condition, a class that asks for one card at once has it drawn once.
    png = cached(drawn, lambda card, side: (card.look, side), condition=threading.Condition())(Card.png)
    return png, png.cache_clear


@contextmanager
def lent(content: bytes) -> Iterator[Card]:
    """A card that can be drawn until the block ends. The judge's caches then keep it without its file."""
    loan = [load_picture(content)]

    def card() -> Card:
        if not loan:
            raise unknown_picture()
        return loan[0]

    try:
        yield Card("picture", "", card().fingerprint, lambda side: card().image(side))
    finally:
        loan.clear()

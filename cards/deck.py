"""Cards and decks, wherever their pictures come from."""

from __future__ import annotations

import difflib
import hashlib
import io
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cards.errors import CardsError, UnknownCardError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_SIDE = 4096
MAX_NUMBER = 99_999

# The kinds of word that say what a card shows, and how many of them it may have in one language.
SHOWN = ("labels", "details", "themes")
MAX_SHOWN = 60
# Every kind of word that can change a verdict.
WORD_KINDS = (*SHOWN, "accept", "refuse")

WordsByLanguage = Mapping[str, tuple[str, ...]]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def id_key(card_id: str) -> str:
    """What two spellings of one id share: people type ids, and file systems differ about case."""
    return unicodedata.normalize("NFC", card_id).strip().casefold()


def number_in(text: str) -> int | None:
    """The card number that a text spells, if it does."""
    text = text.strip()
    return int(text) if text.isdecimal() and len(text) < 20 and 1 <= int(text) <= MAX_NUMBER else None


@dataclass(frozen=True)
class Card:
    """One picture. It is drawn on demand and never kept, so a big deck costs little memory."""

    id: str
    deck: str
    fingerprint: str
    _draw: Callable[[int], Image] = field(compare=False, repr=False)
    title: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    things: tuple[str, ...] = field(default=(), repr=False)
    # These are compared, so that a cache keyed by card notices edited words, but cannot be hashed.
    labels: WordsByLanguage = field(default_factory=dict, hash=False, repr=False)
    accept: WordsByLanguage = field(default_factory=dict, hash=False, repr=False)
    refuse: WordsByLanguage = field(default_factory=dict, hash=False, repr=False)
    # The right answers in a naming quiz, the main one first. No verdict depends on them.
    targets: WordsByLanguage = field(default_factory=dict, compare=False, repr=False, kw_only=True)
    # What is printed on it; 0 outside a deck.
    number: int = field(default=0, compare=False, repr=False)
    _read: Callable[[], bytes] | None = field(default=None, compare=False, repr=False)
    # Beside its labels, the smaller things that are drawn, and what the scene is about.
    details: WordsByLanguage = field(default_factory=dict, hash=False, repr=False, kw_only=True)
    themes: WordsByLanguage = field(default_factory=dict, hash=False, repr=False, kw_only=True)
    # Other fingerprints of the same picture, whose rulings are its own too.
    aliases: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    # The fingerprint of the file that it is drawn from, if that is another: cleaned, smaller or turned.
    copy: str = field(default="", repr=False, kw_only=True)
    # The quarter turns clockwise that people have given it.
    turns: int = field(default=0, compare=False, repr=False, kw_only=True)

    @property
    def look(self) -> str:
        """The key of whatever is made from its pixels. Unlike the fingerprint, it changes when they do."""
        return self.copy or self.fingerprint

    def drawn_as(self, other: Card) -> Card:
        """This card, with its words, and the other's pixels."""
        names = {other.fingerprint, *other.aliases, *self.aliases} - {self.fingerprint}
        drawing = {"_draw": other._draw, "_read": other._read}
        return replace(self, copy=other.look, turns=other.turns, aliases=tuple(sorted(names)), **drawing)  # type: ignore[arg-type]

    def with_words(self, language: str, words: Mapping[str, str | tuple[str, ...]]) -> Card:
        """A copy with a new title, or new words of these kinds, in one language."""
        changed: dict[str, Any] = {}
        for kind, new in words.items():
            by_language = {**getattr(self, kind), language: new}
            changed[kind] = {code: each for code, each in by_language.items() if each}
        return replace(self, **changed)

    def room(self, language: str) -> int:
        """How many more details or themes fit. Below zero, that many are past the limit.

        Labels take up room but are never past the limit themselves, as decks with more of them exist.
        """
        labels, details, themes = (len(getattr(self, kind).get(language, ())) for kind in SHOWN)
        return max(MAX_SHOWN - labels, 0) - details - themes

    def file_content(self) -> bytes:
        """The very bytes that the card is drawn from, whose fingerprint is its `look`."""
        if self._read is None:
            raise CardsError("no_picture_file", card=self.id)
        return self._read()

    def image(self, side: int = 448) -> Image:
        """The picture in RGB, as a person sees it, at most `side` pixels long."""
        if not 1 <= side <= MAX_SIDE:
            raise CardsError("bad_side", side=side, most=MAX_SIDE)
        return self._draw(side)

    def png(self, side: int = 448) -> bytes:
        buffer = io.BytesIO()
        self.image(side).save(buffer, "PNG", compress_level=3)
        return buffer.getvalue()


@dataclass(frozen=True)
class Deck:
    name: str
    cards: tuple[Card, ...] = field(repr=False)
    credit: str = ""
    notes: tuple[CardsError, ...] = field(default=(), compare=False)
    # The ids of printed cards whose pictures have left the folder, by number.
    gone: Mapping[int, str] = field(default_factory=dict, compare=False, repr=False)
    # The fingerprints of the pictures that a vision model has described.
    described: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    # The fingerprints of pictures that were in it twice, by the number that the second card had.
    merged: Mapping[int, str] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def version(self) -> str:
        """A hash of all that can change a verdict: ids, pictures and the deck maker's words."""
        content = [
            (card.id, card.look, card.things, sorted(words.items()))
            for card in self.cards
            # What a built-in card says beyond its things may change without a saved game minding.
            for words in ({} if card.things else card.labels, card.accept, card.refuse)
        ]
        # Listed apart, so that the built-in deck, and any deck without these, keeps its version.
        content += [
            (card.id, kind, (), sorted(words.items()))
            for card in self.cards
            for kind, words in (("details", card.details), ("themes", card.themes))
            if words and not card.things
        ]
        return digest(ascii(content).encode())[:12]

    def undescribed(self) -> list[Card]:
        """One card for each picture that no vision model has described."""
        return list(
            {card.fingerprint: card for card in self.cards if card.fingerprint not in self.described}.values()
        )

    def card(self, id: str) -> Card:
        """The card with this id, in any letter case."""
        key = id_key(id)
        if key in self._by_key:
            return self._by_key[key]
        values = {"deck": self.name, "card": id if len(id) <= 60 else id[:60] + "…"}
        if close := difflib.get_close_matches(key[:100], self._by_key, n=1):
            raise UnknownCardError("card_misspelt", **values, close=self._by_key[close[0]].id)
        examples = ", ".join(repr(card.id) for card in self.cards[:3])
        raise UnknownCardError("card_unknown", **values, examples=examples)

    def numbered(self, number: int) -> Card | None:
        """The card on which that number is printed."""
        card = next((card for card in self.cards if number and card.number == number), None)
        return card or self._by_fingerprint.get(self.merged.get(number, ""))

    def picture(self, fingerprint: str) -> Card | None:
        """A card of that picture, whatever its id, and under that fingerprint."""
        card = self._by_fingerprint.get(fingerprint)
        if card is None or card.fingerprint == fingerprint:
            return card
        aliases = tuple(each for each in (card.fingerprint, *card.aliases) if each != fingerprint)
        return replace(card, fingerprint=fingerprint, aliases=aliases, copy=card.look)

    @cached_property
    def fingerprints(self) -> Mapping[str, str]:
        """By id."""
        return {card.id: card.fingerprint for card in self.cards}

    @cached_property
    def _by_fingerprint(self) -> dict[str, Card]:
        aliases = {alias: card for card in self.cards for alias in card.aliases}
        return aliases | {card.fingerprint: card for card in reversed(self.cards)}

    @cached_property
    def _by_key(self) -> dict[str, Card]:
        return {id_key(card.id): card for card in self.cards}

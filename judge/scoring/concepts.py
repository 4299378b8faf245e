"""The knowledge table: what goes with each thing or scene that a picture may show.

Its source is the topic files in `knowledge/`, which `tools/build_knowledge.py` compiles into the file read
here. docs/knowledge.md describes the format.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

import msgspec

from judge.language import LANGUAGES
from judge.messages import message

FOLDER = Path(__file__).parent / "knowledge"
COMPILED = FOLDER / "compiled.msgpack"
# Every topic file has this language, and the built-in cards name their things in it.
PIVOT = "en"
NAMING = ("is", "name")
FACTS = (*NAMING, "kind", "part", "action", "place", "material")
# Closest first. `is` stands for the head line, the concept's own name.
RELATIONS = (*FACTS, "colour", "trait", "with", "mood", "phrase", "famous", "term")
ESSENTIAL_ENTRIES = 3
_TRANSLATIONS_FOLLOWED = 3


class Entry(msgspec.Struct, array_like=True, frozen=True):
    """Words that translate each other, by language."""

    relation: str
    words: dict[str, tuple[str, ...]]
    essential: bool = False


def packed(value: object) -> memoryview:
    """A part of the compiled table that is read without being copied, and unpacked only if it is needed."""
    return memoryview(msgspec.msgpack.encode(value))


@dataclass(frozen=True)
class Concept:
    index: int
    names: dict[str, str] = field(compare=False)
    seen: dict[str, str] = field(compare=False, repr=False)
    packed_entries: memoryview = field(compare=False, repr=False)
    label: str | None = None
    """Set if this is no concept of the table, but a deck maker's word."""

    @classmethod
    def of_label(cls, index: int, text: str) -> Concept:
        label = " ".join(text.split()) or "?"
        quoted = {code: message(code, "verdict.label", label=label) for code in LANGUAGES}
        head = Entry("is", dict.fromkeys(LANGUAGES, (label,)), essential=True)
        return cls(index, dict.fromkeys(LANGUAGES, label), quoted, packed([head]), label)

    def name(self, language: str) -> str:
        return self.names.get(language) or self.names[PIVOT]

    def as_seen(self, language: str) -> str:
        """The words that follow "I see"."""
        return self.seen.get(language) or self.seen[PIVOT]

    @cached_property
    def entries(self) -> list[Entry]:
        """Closest relation first."""
        return msgspec.msgpack.decode(self.packed_entries, type=list[Entry])

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(word for word, relation in self.words(PIVOT).items() if relation == "kind")

    def words(self, language: str) -> dict[str, str]:
        """Each word that goes with the concept, and its closest relation."""
        return self._words.get(language, {})

    def is_essential(self, word: str, language: str) -> bool:
        """Whether the word is among the first of a line that states facts, not impressions."""
        return any(
            entry.essential and entry.relation in FACTS and word in entry.words.get(language, ())
            for entry in self.entries
        )

    def translation(self, word: str, into: str, source: str = PIVOT) -> str | None:
        """The word in the sense that it has for this concept."""
        if into == source:
            return word
        for entry in self.entries:
            own = entry.words.get(source, ())
            translated = entry.words.get(into, ())
            if word in own and translated:
                return translated[own.index(word) if len(own) == len(translated) else 0]
        return None

    @cached_property
    def _words(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        for entry in self.entries:
            for language, words in entry.words.items():
                for word in words:
                    found.setdefault(language, {}).setdefault(word, entry.relation)
        return found


class Listing(msgspec.Struct, array_like=True):
    """A word's relation to each concept that lists it, and its translations by language, commonest first."""

    relations: dict[int, str] = {}
    translations: dict[str, tuple[str, ...]] = {}


class Compiled(msgspec.Struct):
    digest: str
    """A hash of the topic files."""
    concepts: list[Concept]
    listings: dict[str, memoryview]
    """For each language, a packed map from a word to its `Listing`."""


@dataclass(frozen=True)
class Mentions:
    """Where the table has one word."""

    relations: dict[int, str]
    translations: tuple[str, ...]
    """Into the pivot language, commonest first."""
    translated: dict[int, float]
    """The concepts that list a translation of it, and how usual that translation is."""


class Knowledge:
    """Unpacks a language, a word or a concept's entries when it is first asked for, to keep a start quick."""

    def __init__(self, compiled: bytes) -> None:
        table = msgspec.msgpack.decode(compiled, type=Compiled)
        self.digest = table.digest
        self.concepts = table.concepts
        self._packed_listings = table.listings
        self._listings = cache(self._unpack_listings)
        self.mentions = lru_cache(maxsize=20_000)(self._mentions)

    def named(self, word: str, language: str) -> list[Concept]:
        """The concepts that a word names: those it heads, or else those it is another name for.

        Short names come first, so that `plane` is an aeroplane before it is an airliner on a runway.
        """
        relations = self._listing(word, language).relations
        for naming in NAMING:
            if found := [self.concepts[i] for i, relation in relations.items() if relation == naming]:
                return sorted(found, key=lambda concept: concept.name(PIVOT).count(" "))
        return []

    def translations(self, word: str, language: str, into: str) -> tuple[str, ...]:
        """Commonest first."""
        return self._listing(word, language).translations.get(into, ())

    def knows(self, word: str, language: str) -> bool:
        return word in self._listings(language)

    def vocabulary(self, language: str) -> list[str]:
        """Every word that some concept lists."""
        return sorted(word for word in self._listings(language) if self._listing(word, language).relations)

    def _mentions(self, word: str, language: str) -> Mentions:
        listing = self._listing(word, language)
        translated: dict[int, float] = {}
        for code, translations in listing.translations.items():
            for rank, translation in enumerate(translations[:_TRANSLATIONS_FOLLOWED]):
                for index in self._listing(translation, code).relations:
                    translated.setdefault(index, 1 / (1 + rank))
        return Mentions(listing.relations, listing.translations.get(PIVOT, ()), translated)

    def _listing(self, word: str, language: str) -> Listing:
        packed = self._listings(language).get(word)
        return Listing() if packed is None else msgspec.msgpack.decode(packed, type=Listing)

    def _unpack_listings(self, language: str) -> dict[str, msgspec.Raw]:
        packed = self._packed_listings.get(language)
        return msgspec.msgpack.decode(packed, type=dict[str, msgspec.Raw]) if packed else {}


@cache
def knowledge() -> Knowledge:
    return Knowledge(COMPILED.read_bytes())

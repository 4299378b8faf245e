"""What goes with each thing that a picture may show. docs/judge.md describes the table's format."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate, chain
from pathlib import Path

from judge.scoring.word_finder import WordFinder

FOLDER = Path(__file__).parent / "knowledge"
# Closest first. `is` stands for the head line, the concept's own name.
RELATIONS = ("is", "name", "kind", "part", "action", "place", "material", "colour", "trait", "with")
NAMING = ("is", "name")
_IMPRESSIONS = ("colour", "trait", "with")
SIDES = {"en": 0, "sk": 1}


@dataclass(frozen=True)
class Concept:
    index: int
    block: str
    label: str | None = None
    """Set if this is no concept of the table, but a deck maker's word."""

    @classmethod
    def of_label(cls, index: int, text: str) -> Concept:
        plain = re.sub(r"[\s=/|,]+", " ", text).strip() or "?"
        return cls(index, f"{plain}={plain} | “{plain}” | „{plain}“", plain)

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(word for word, relation in self.words("en").items() if relation == "kind")

    def translation(self, word: str, into: str, source: str = "en") -> str | None:
        """The word in the sense that it has for this concept."""
        if into == source:
            return word
        for _, entry in self.entries():
            own, other = _side(entry, source), _side(entry, into)
            if word in own and other:
                return other[own.index(word) if len(own) == len(other) else 0]
        return None

    def name(self, language: str) -> str:
        return _side(self._head[0], language)[0]

    def as_seen(self, language: str) -> str:
        """The words that follow "I see"."""
        return self._head[1 + SIDES[language]]

    def words(self, language: str) -> dict[str, str]:
        """Each word that goes with the concept, and its closest relation."""
        return self._words[language]

    def is_essential(self, word: str, language: str) -> bool:
        """Whether the word is among the first of a line that states facts, not impressions."""
        lines = (line.partition(": ") for line in self.block.splitlines()[1:])
        firsts = [entries.split(", ")[:3] for relation, _, entries in lines if relation not in _IMPRESSIONS]
        return any(word in _side(entry, language) for entry in chain(self._head[:1], *firsts))

    def entries(self) -> Iterator[tuple[str, str]]:
        yield "is", self._head[0]
        for line in self.block.splitlines()[1:]:
            relation, _, entries = line.partition(": ")
            yield from ((relation, entry) for entry in entries.split(", "))

    @cached_property
    def _head(self) -> list[str]:
        return self.block.partition("\n")[0].split(" | ")

    @cached_property
    def _words(self) -> dict[str, dict[str, str]]:
        words: dict[str, dict[str, str]] = {language: {} for language in SIDES}
        for relation, entry in sorted(self.entries(), key=lambda pair: RELATIONS.index(pair[0])):
            for language in SIDES:
                for word in _side(entry, language):
                    words[language].setdefault(word, relation)
        return words


@dataclass(frozen=True)
class Mentions:
    """Where the table has one word."""

    relations: dict[int, str]
    translations: tuple[str, ...]
    """Commonest first."""


class Knowledge:
    """The table is searched as text: parsing all of it would take longer than the rest of a start."""

    def __init__(self, folder: Path) -> None:
        blocks = [
            block.strip()
            for path in sorted(folder.glob("*.txt"))
            for block in path.read_text("utf-8").partition("\n")[2].split("\n\n")
            if block.strip()
        ]
        self.concepts = [Concept(index, block) for index, block in enumerate(blocks)]
        glossary = (folder.parent / "glossary.txt").read_text("utf-8").splitlines()[1:]
        self.text = "\n".join(["", *blocks, *(f"with: {entry}" for entry in glossary), ""])
        self._finder = WordFinder(self.text)
        self._starts = [0, *accumulate(len(block) + 1 for block in blocks)]
        self.mentions = lru_cache(maxsize=20_000)(self._mentions)

    def named(self, word: str, language: str) -> list[Concept]:
        """The concepts that a word names: those it heads, or else those it is another name for."""
        relations = self.mentions(word, language).relations
        for naming in NAMING:
            if found := [self.concepts[i] for i, relation in relations.items() if relation == naming]:
                return found
        return []

    def knows(self, word: str, language: str) -> bool:
        mentions = self.mentions(word, language)
        return bool(mentions.relations or mentions.translations)

    def vocabulary(self, language: str) -> list[str]:
        return sorted({word for concept in self.concepts for word in concept.words(language)})

    def _mentions(self, word: str, language: str) -> Mentions:
        relations: dict[int, str] = {}
        translations: Counter[str] = Counter()
        other = next(code for code in SIDES if code != language)
        for place, relation, entry in self._entries_with(word):
            own = _side(entry, language)
            if word not in own:
                continue
            index = bisect_right(self._starts, place - 1) - 1
            if index < len(self.concepts):
                relations[index] = min(relation, relations.get(index, relation), key=RELATIONS.index)
            for rank, translation in enumerate(_side(entry, other)):
                # In `jump/leap=skákať/skok` the first words translate each other best.
                translations[translation] += 4 if rank == own.index(word) else 1 + (rank == 0)
        return Mentions(relations, tuple(text for text, _ in translations.most_common()))

    def _entries_with(self, word: str) -> Iterator[tuple[int, str, str]]:
        text = self.text
        for place in self._finder.places(word):
            end = place + len(word)
            if text[place - 1] in " =/\n" and text[end : end + 1] in "=/,\n ":
                start = text.rfind("\n", 0, place) + 1
                line = text[start : text.find("\n", place)]
                if " | " in line:
                    yield place, "is", line.partition(" | ")[0]
                else:
                    relation, _, entries = line.partition(": ")
                    yield place, relation, entries.split(", ")[line.count(", ", 0, place - start)]


@lru_cache(maxsize=8192)
def _side(entry: str, language: str) -> tuple[str, ...]:
    return tuple(word for word in entry.partition("=")[2 * SIDES[language]].split("/") if word)


@cache
def knowledge() -> Knowledge:
    return Knowledge(FOLDER)

"""Compile the knowledge table's topic files: `make knowledge`. docs/knowledge.md describes their format."""

import hashlib
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.msgpack import encode

from judge.scoring.concepts import (
    COMPILED,
    ESSENTIAL_ENTRIES,
    FOLDER,
    PIVOT,
    RELATIONS,
    Compiled,
    Concept,
    Entry,
    Listing,
    packed,
)

_WORD = re.compile(r"[\w'-]+( [\w'-]+)*")


class TableError(ValueError):
    """A topic file is malformed."""


@dataclass
class _Block:
    seen: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)


class _Source:
    """The blocks of all topic files by their names in the pivot language, and the entries of no block."""

    def __init__(self) -> None:
        self.blocks: dict[str, _Block] = {}
        self.glossary: list[Entry] = []
        self._languages: list[str] = []
        self._block: _Block | None = None

    def read(self, path: Path) -> None:
        self._languages = []
        self._block = None
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            try:
                self._read_line(line.strip())
            except TableError as error:
                raise TableError(f"{path.name}, line {number}: {error}") from None

    def _read_line(self, line: str) -> None:
        relation, colon, rest = line.partition(": ")
        if not line:
            self._block = None
        elif line.startswith("#"):
            return
        elif relation == "languages":
            self._languages = rest.split("=")
        elif self._languages[:1] != [PIVOT]:
            raise TableError(f"start the file with a line such as `languages: {PIVOT}=sk`")
        elif " | " in line:
            self._read_head(*line.split(" | "))
        elif self._block is None and not colon:
            self.glossary.append(self._entry("with", line))
        elif self._block is None:
            raise TableError("a relation must follow its head, with no empty line between")
        elif relation in RELATIONS[1:]:
            for place, text in enumerate(rest.split(", ")):
                self._block.entries.append(self._entry(relation, text, place < ESSENTIAL_ENTRIES))
        else:
            raise TableError(f"{relation!r} is no relation; use one of {', '.join(RELATIONS[1:])}")

    def _read_head(self, names: str, *seen: str) -> None:
        head = self._entry("is", names, essential=True)
        if not len(head.words) == len(seen) == len(self._languages):
            raise TableError('a head needs a name in each language, and what follows "I see" in each')
        name = head.words[PIVOT][0]
        self._block = self.blocks.setdefault(name, _Block())
        if self._block.seen.keys() >= set(self._languages):
            raise TableError(f"{name!r} is already a concept; add to its block")
        self._block.seen = dict(zip(self._languages, seen, strict=True)) | self._block.seen
        self._block.entries.append(head)

    def _entry(self, relation: str, text: str, essential: bool = False) -> Entry:
        sides = text.split("=")
        if len(sides) != len(self._languages):
            raise TableError(f"{text!r} is not of the form {'='.join(self._languages)}")
        columns = zip(self._languages, sides, strict=True)
        words = {code: tuple(side.split("/")) for code, side in columns if side}
        if text != text.lower() or not all(_WORD.fullmatch(word) for side in words.values() for word in side):
            raise TableError(f"{text!r} must be lower-case words, with / between alternatives")
        return Entry(relation, words, essential)


def compile_table(folder: Path) -> bytes:
    paths = sorted(folder.glob("*.txt"), key=lambda path: path.name)
    source = _Source()
    for path in paths:
        source.read(path)
    concepts = [_concept(index, block) for index, block in enumerate(source.blocks.values())]
    digest = hashlib.sha256("".join(path.read_text("utf-8") for path in paths).encode()).hexdigest()
    listings = _listings(concepts, source.glossary)
    return encode(Compiled(digest, concepts, {code: packed(words) for code, words in listings.items()}))


def _concept(index: int, block: _Block) -> Concept:
    entries = sorted(block.entries, key=lambda entry: RELATIONS.index(entry.relation))
    heads = [entry for entry in entries if entry.relation == "is"]
    names = {code: words[0] for head in heads for code, words in head.words.items()}
    return Concept(index, names, block.seen, packed(entries))


def _listings(concepts: list[Concept], glossary: list[Entry]) -> dict[str, dict[str, Listing]]:
    votes: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    listings: dict[str, dict[str, Listing]] = defaultdict(lambda: defaultdict(Listing))
    for concept in concepts:
        for code in concept.names:
            for word, relation in concept.words(code).items():
                listings[code][word].relations[concept.index] = relation
    for entry in [*(entry for concept in concepts for entry in concept.entries), *glossary]:
        pairs = [(code, into) for code in entry.words for into in entry.words if code != into]
        for code, into in pairs:
            for place, word in enumerate(entry.words[code]):
                for rank, translation in enumerate(entry.words[into]):
                    # In `jump/leap=skákať/skok` the words in the same place translate each other best.
                    votes[code, word, into][translation] += 4 if rank == place else 1 + (rank == 0)
    for (code, word, into), counts in votes.items():
        listings[code][word].translations[into] = tuple(text for text, _ in counts.most_common())
    return listings


if __name__ == "__main__":
    try:
        COMPILED.write_bytes(compile_table(FOLDER))
    except TableError as error:
        sys.exit(str(error))
    print(f"{COMPILED.name}: {COMPILED.stat().st_size / 1000:,.0f} kB")

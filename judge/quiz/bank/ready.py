"""The senses that make up each ready unit."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from judge.quiz.bank.senses import Entry, entries


@dataclass(frozen=True)
class ReadyList:
    id: str
    title: Mapping[str, str]
    entries: tuple[Entry, ...]
    level: str


@cache
def ready_lists() -> tuple[ReadyList, ...]:
    by_word: dict[str, list[Entry]] = {}
    for each in entries():
        for name in (each.id, each.id.partition("/")[0]):
            by_word.setdefault(name, []).append(each)

    def sense(word: str) -> Entry:
        if len(senses := by_word.get(word, [])) != 1:
            raise LookupError(f"In units.toml, {word!r} must name one sense, not {[s.id for s in senses]}.")
        return senses[0]

    listed = tomllib.loads(Path(__file__).with_name("units.toml").read_text("utf-8"))
    return tuple(
        ReadyList(id, unit["title"], tuple(map(sense, unit["words"])), unit["level"])
        for id, unit in listed.items()
    )

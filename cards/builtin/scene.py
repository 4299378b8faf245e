"""The scene files: what stands where on each built-in card. docs/decks.md gives their format."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
FLAGS = {"flip", "air", "peek"}


@dataclass(frozen=True)
class Thing:
    """A sprite on a card 100 units square: (x, y) is the middle of its foot, `size` its longer side."""

    names: tuple[str, ...]
    sprite: str
    x: float
    y: float
    size: float
    flags: frozenset[str]
    tilt: float = 0
    afloat: float = 0


@dataclass(frozen=True)
class Scene:
    id: str
    title: Mapping[str, str]
    backdrop: str
    things: tuple[Thing, ...]
    scenery: tuple[str, ...]
    subjects: tuple[str, ...]
    """What the scene is as a whole: a bakery, a harvest."""
    themes: tuple[str, ...]
    own_details: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(name for thing in self.things for name in thing.names), *self.scenery]))

    @property
    def details(self) -> tuple[str, ...]:
        """What else is drawn: the parts of its sprites and of its backdrop, and what only it has."""
        parts = _read("details.toml")
        found = [name for thing in self.things for name in parts["sprites"].get(thing.sprite, ())]
        found += ["bush" for thing in self.things if "peek" in thing.flags]
        found += parts["backdrops"][self.backdrop]
        found += self.own_details
        named = {*self.names, *self.subjects}
        return tuple(name for name in dict.fromkeys(found) if name not in named)


def load_scenes() -> list[Scene]:
    scenery = _read("backdrops.toml")
    return [
        Scene(
            scene_id,
            {"en": entry["en"], "sk": entry["sk"]},
            entry["backdrop"],
            tuple(_thing(line) for line in entry["things"].strip().splitlines()),
            tuple(scenery[entry["backdrop"]]),
            tuple(entry["subjects"]),
            tuple(entry["themes"]),
            tuple(entry["details"]),
        )
        for file in sorted((FOLDER / "scenes").glob("*.toml"))
        for scene_id, entry in tomllib.loads(file.read_text("utf-8")).items()
    ]


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / name).read_text("utf-8"))


def _thing(line: str) -> Thing:
    names, layout = line.split(":")
    sprite, x, y, size, *options = layout.split()
    flags = frozenset(FLAGS.intersection(options))
    pairs = (option.split("=") for option in options if option not in flags)
    numbers = {key: float(value) for key, value in pairs}
    return Thing(tuple(names.split(", ")), sprite, float(x), float(y), float(size), flags, **numbers)

"""The scene files in `scenes/`: what stands where on each built-in card.

    [pond]
    en = "At the pond"
    sk = "Pri rybníku"
    backdrop = "pond"
    subjects = ["pond"]
    themes = ["swim", "calm"]
    details = ["ripple"]
    things = '''
    swan: 🦢 30 68 38 flip afloat=12
    water lily: 🪷 70 92 26 afloat=5
    '''

A line of `things` is `names: sprite x y size options`, and later lines are drawn in front. The names are
everyday English for what the sprite shows (`sofa, lamp`). The sprite is an emoji, or the code of an OpenMoji
extra (`E344`). `Thing` gives the units. With no option, a thing stands on a shadow.

    air        no shadow: it flies, hangs, or is a portrait at an edge
    afloat=25  the lowest 25% is under water, with a ripple
    peek       looks out from behind a bush
    flip       mirrored
    tilt=15    turned clockwise by degrees

Backdrops are SVG files in `backdrops/`, which share the shapes in `parts.svg`. docs/knowledge.md says what
`backdrops.toml`, `details.toml`, `subjects`, `themes` and `details` tell the judge.

Never remove or rename a card: saved games and rulings refer to its id. Its printed number is its place among
the files in alphabetical order, so add new scenes at the end of the last file. Then rebuild the shipped data,
as docs/architecture.md says.
"""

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

"""How a spelling sounds, by the general rules in a language's naming.toml."""

import re
from functools import cache, lru_cache
from itertools import permutations
from typing import Any

from judge.language.data import naming_habits
from judge.language.text import could_mean

# What a slip costs, where a sound that is plainly another, missing or added costs 1.
_CLOSE = 0.25
_ALIKE = 0.5
_WEAK = 0.6


class Sounds:
    """`rules` are patterns and what they become, in order, so that spellings which sound alike get one key.

    Children swap the sounds in a group of `close` very often, and those in one of `alike` often. They also
    drop and add `vowels`, and the `faint` consonants.
    """

    def __init__(self, settings: dict[str, Any]) -> None:
        self._rules = [(re.compile(pattern), sound) for pattern, sound in settings["rules"]]
        self._weak = frozenset(settings["vowels"] + settings["faint"])
        self._swaps = {
            pair: cost
            for name, cost in (("alike", _ALIKE), ("close", _CLOSE))
            for group in settings[name]
            for pair in permutations(group, 2)
        }
        self.key = lru_cache(maxsize=16384)(self._key)

    def same(self, written: str, meant: str) -> bool:
        """Whether they sound the same. Diacritics may be left out.

        >>> sounds_of("en").same("nite", "knight"), sounds_of("en").same("nit", "knight")
        (True, False)
        """
        return could_mean(self.key(written), self.key(meant))

    def distance(self, written: str, meant: str) -> float:
        """The cheapest slips that turn one's sounds into the other's."""
        heard = self.key(written)
        row = [0.0]
        for sound in heard:
            row.append(row[-1] + self._gap(sound))
        for right in self.key(meant):
            above = row
            row = [above[0] + self._gap(right)]
            for place, sound in enumerate(heard):
                swap = 0.0 if sound == right else self._swaps.get((sound, right), 1.0)
                row.append(
                    min(above[place] + swap, above[place + 1] + self._gap(right), row[-1] + self._gap(sound))
                )
        return row[-1]

    def _gap(self, sound: str) -> float:
        return _WEAK if sound in self._weak else 1.0

    def _key(self, text: str) -> str:
        words = re.split("[ -]", text.replace("'", ""))
        for pattern, sound in self._rules:
            words = [pattern.sub(sound, word) for word in words]
        return "".join(words)


@cache
def sounds_of(code: str) -> Sounds:
    return Sounds(naming_habits(code)["sounds"])

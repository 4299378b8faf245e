"""The words that a misspelling may stand for, and how far each is from it."""

import re
from collections.abc import Iterator
from itertools import permutations
from string import ascii_lowercase
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from judge.language.lexicon import Lexicon
from judge.language.text import fold, letters

_SHORTEST = 3
_LONGEST = 24
_MOST_SIMILAR = 12


class Typos:
    def __init__(self, lexicon: Lexicon, settings: dict[str, Any]) -> None:
        self._lexicon = lexicon
        self._sound_alikes: list[list[str]] = settings["sound_alikes"]
        self._blurred: list[list[str]] = settings["blurred"]

    def distance(self, typed: str, meant: str) -> float:
        """About 1 for each slip of the finger, and half of that for one that sounds the same."""
        written = letters(typed)
        right = letters(meant)
        slips = OSA.distance(written, right)
        heard = OSA.distance(self._sound(written), self._sound(right))
        if sorted(written) == sorted(right):
            heard = 0  # Swapping letters is as easy as spelling by ear.
        apart = min(slips / 2, 1) if heard == 0 else (slips + min(slips, heard)) / 2
        return apart + 0.25 * (written[:1] != right[:1])

    def near(self, typed: str) -> list[str]:
        """Words with other diacritics, and common ones spelt by ear or one slip away; commonest first."""
        key = fold(typed)
        forms = self._lexicon.spellings(key)
        if _SHORTEST <= len(key) <= _LONGEST:
            keys = set(self._by_ear(key))
            keys |= {again for once in keys for again in self._by_ear(once)} | set(_slips(key))
            forms += [form for near in keys - {key} for form in self._lexicon.index.get(near) or ()]
        words = [form for form in forms if form.lemmas and form.text != typed and not form.only_a_name]
        return [form.text for form in sorted(words, key=lambda form: (-form.zipf, form.text))]

    def parted(self, typed: str) -> list[str]:
        """Pairs of common words that make the text when their space is left out."""
        cuts = range(_SHORTEST, min(len(typed), _LONGEST) - _SHORTEST + 1)
        pairs = ((typed[:cut], typed[cut:]) for cut in cuts)
        return [" ".join(pair) for pair in pairs if all(map(self._lexicon.is_common, pair))]

    def similar(self, typed: str, vocabulary: dict[str, str]) -> list[str]:
        """The nearest keys of `vocabulary`, whose values are their `letters`."""
        key = letters(typed)
        found = process.extract(
            key, vocabulary, scorer=OSA.distance, score_cutoff=1 + len(key) // 2, limit=5 * _MOST_SIMILAR
        )
        words = sorted((word for _, _, word in found), key=lambda word: self.distance(typed, word))
        return words[:_MOST_SIMILAR]

    def _sound(self, key: str) -> str:
        for written, heard in self._blurred:
            key = re.sub(written, heard, key)
        return key

    def _by_ear(self, key: str) -> Iterator[str]:
        for group in self._sound_alikes:
            for written, meant in permutations(group, 2):
                for place in re.finditer(written, key):
                    yield key[: place.start()] + meant + key[place.end() :]


def _slips(key: str) -> Iterator[str]:
    for cut in range(len(key) + 1):
        head = key[:cut]
        tail = key[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]

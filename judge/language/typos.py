"""The word that a misspelling most likely stands for."""

import re
from collections.abc import Callable, Iterator
from itertools import permutations
from string import ascii_lowercase

from judge.language.index import Form
from judge.language.lexicon import Lexicon
from judge.language.text import fold

_SHORTEST, _LONGEST = 3, 24
# A shorter word is one slip from some rare word by mere chance.
_SHORTEST_RARE = 6


def correction(
    lexicon: Lexicon, typed: str, sound_alikes: list[list[str]], allowed: Callable[[str], bool]
) -> str | None:
    """The best word with other diacritics, or else spelt by ear, or else one slip of the finger away."""
    key = fold(typed)

    def best(forms: list[Form]) -> str | None:
        words = [form for form in forms if form.lemmas and allowed(form.text)]
        return max(words, key=likelihood).text if words else None

    def common(keys: set[str]) -> list[Form]:
        return [form for near in sorted(keys) for form in lexicon.index.get(near) or ()]

    def likelihood(form: Form) -> float:
        # People double, drop and swap letters more than they hit a wrong one, and rarely the first.
        found = fold(form.text)
        same_letters = set(found) == set(key)
        accents = sum(letter in form.text for letter in typed if not letter.isascii())
        return form.zipf + 2 * same_letters + 1.5 * (found[0] == key[0]) + accents + (len(found) > len(key))

    found = best(lexicon.spellings(key))
    if found or not _SHORTEST <= len(key) <= _LONGEST:
        return found
    by_ear = set(_by_ear(key, sound_alikes))
    by_ear |= {again for once in by_ear for again in _by_ear(once, sound_alikes)}
    keys = set(_slips(key))
    found = best(common(by_ear)) or best(common(keys))
    if found or len(key) < _SHORTEST_RARE:
        return found
    dictionaries = lexicon.dictionaries()
    return best([form for near in sorted(keys) for form in dictionaries.forms(near)])


def _by_ear(key: str, sound_alikes: list[list[str]]) -> Iterator[str]:
    for group in sound_alikes:
        for written, meant in permutations(group, 2):
            for place in re.finditer(written, key):
                yield key[: place.start()] + meant + key[place.end() :]


def _slips(key: str) -> Iterator[str]:
    for cut in range(len(key) + 1):
        head, tail = key[:cut], key[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]

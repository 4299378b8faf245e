"""The word that a misspelling most likely stands for."""

from collections.abc import Callable, Iterator
from string import ascii_lowercase

from judge.language.index import Form
from judge.language.lexicon import Lexicon
from judge.language.text import fold

_SHORTEST, _LONGEST = 3, 24
# The index holds every common word, and is searched first. In a short word, one slip from a rare one is chance.
_SHORTEST_RARE = 6


def correction(lexicon: Lexicon, typed: str, allowed: Callable[[str], bool]) -> str | None:
    """The best word with other diacritics, or else one slip of the finger away."""
    key = fold(typed)

    def best(forms: list[Form]) -> str | None:
        words = [form for form in forms if form.lemmas and allowed(form.text)]
        return max(words, key=likelihood).text if words else None

    def likelihood(form: Form) -> float:
        # People double, swap and mis-accent letters more than they hit a wrong one, and rarely miss the first.
        found = fold(form.text)
        same_letters = set(found.replace("y", "i")) == set(key.replace("y", "i"))
        accents = sum(letter in form.text for letter in typed if not letter.isascii())
        return form.zipf + 2 * same_letters + 1.5 * (found[0] == key[0]) + accents + (len(found) > len(key))

    found = best(lexicon.spellings(key))
    if found or not _SHORTEST <= len(key) <= _LONGEST:
        return found
    keys = sorted(set(_slips(key)))
    found = best([form for near in keys for form in lexicon.index.get(near) or ()])
    if found or len(key) < _SHORTEST_RARE:
        return found
    dictionaries = lexicon.dictionaries()
    return best([form for near in keys for form in dictionaries.forms(near)])


def _slips(key: str) -> Iterator[str]:
    for cut in range(len(key) + 1):
        head, tail = key[:cut], key[cut:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]

"""A word as it is copied from a textbook or a dictionary, with its brackets and its pronunciation."""

import html
import re

_TAG = re.compile(r"</?[a-z]{1,6}(?: [^<>]{0,200})?/?>", re.IGNORECASE)
# A pronunciation stands between slashes that touch it, and nothing else.
_SPOKEN = re.compile(
    r"(?<!\S)/[^\s/][^/]{0,60}(?<!\s)/(?![^\s,;])|\[[^\[\]]{0,60}[ˈˌːəɪʊæʌɒɔɜθðʃʒŋ][^\[\]]{0,60}\]"
)
BRACKET = re.compile(r"([(\[{][^()\[\]{}]*[)\]}])")


def plain(text: str) -> str:
    """Without what copying from a web page or a dictionary brings along."""
    return _SPOKEN.sub(" ", _TAG.sub("", html.unescape(html.unescape(text))).replace("\xa0", " "))


def split_outside_brackets(text: str, pattern: str | re.Pattern[str]) -> list[str]:
    """The pieces that hold anything."""
    hidden = BRACKET.sub(lambda found: "_" * len(found[0]), text)
    cuts = [0, *(edge for found in re.finditer(pattern, hidden) for edge in found.span()), len(text)]
    return [
        piece for start, end in zip(cuts[::2], cuts[1::2], strict=True) if (piece := text[start:end].strip())
    ]

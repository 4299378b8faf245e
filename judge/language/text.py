"""Typed text made regular, in any language."""

import re
import unicodedata
from collections.abc import Mapping

from judge.errors import BadInputError
from judge.messages import Message

MAX_WORD_LENGTH = 80

_LOOK_ALIKES = str.maketrans(dict.fromkeys("’‘‛`´ʼ′＇", "'") | dict.fromkeys("‐‑‒–—−", "-"))
# Unicode files these blanks and selectors under letters and marks.
_INVISIBLE = re.compile("[\u034f\u115f\u1160\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0]")
_WORD = re.compile(r"[^ '-]+(?:(?:'-|['-])[^ '-]+)*")
_ACCENT = re.compile("[\u0300-\u036f]")


def clean(typed: str) -> str:
    """Tidy a player's word or phrase, and refuse one that is empty or too long."""
    # Padding does not count towards the limit, but megabytes of it are not worth reading.
    text = typed if len(typed) > 50 * MAX_WORD_LENGTH else tidy(typed)
    if len(text) > MAX_WORD_LENGTH:
        fault = Message("errors.word_too_long", limit=MAX_WORD_LENGTH, length=len(text))
        raise BadInputError(fault, code="word_too_long")
    if not text:
        raise BadInputError(Message("errors.empty_word"), code="empty_word")
    return text


def tidy(typed: str) -> str:
    """Lower-case NFC words with single spaces between. Hyphens and apostrophes stay only inside a word."""
    if typed.isascii() and typed.isalpha():
        return typed.lower()
    text = "".join(map(_kept, _INVISIBLE.sub("", typed.translate(_LOOK_ALIKES))))
    # NFKC undoes ligatures and full-width letters, and may itself leave punctuation behind.
    text = "".join(map(_kept, unicodedata.normalize("NFKC", text).lower()))
    words = _WORD.findall(unicodedata.normalize("NFC", text))
    return " ".join(word for word in words if any(map(str.isalnum, word)))


def _kept(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "LN" or category in ("Mn", "Mc") or character in "'-":
        return character
    return "" if category == "Cf" else " "


def with_carons(typed: str, carons: Mapping[str, str]) -> str:
    """`l'ad` as `ľad`: the caron of some letters looks like an apostrophe, and is typed as one."""
    if not carons or typed.isalpha():
        return typed
    text = typed.translate(_LOOK_ALIKES)
    if text.lstrip().startswith("'"):
        text = text.strip().strip("'")  # These are quotation marks.
    return re.sub(r"(\w)['ˇ]", lambda found: carons.get(found[1].lower(), found[0]), text)


def fold(text: str) -> str:
    """The text without its diacritics."""
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))


def letters(text: str) -> str:
    """The text without diacritics, spaces and hyphens."""
    return fold(text).replace(" ", "").replace("-", "")


def could_mean(typed: str, spelling: str) -> bool:
    """Whether `typed` is `spelling` with none, some or all of its diacritics left out."""
    return len(typed) == len(spelling) and all(
        ours in (theirs, fold(theirs)) for ours, theirs in zip(typed, spelling, strict=True)
    )

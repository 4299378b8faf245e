"""Pupils' names."""

import re
import unicodedata

from judge.errors import BadInputError
from judge.messages import Message

MAX_NAME = 100


def pupil_name(text: str) -> str:
    visible = "".join(char for char in text[: 50 * MAX_NAME] if unicodedata.category(char) != "Cf")
    name = " ".join(unicodedata.normalize("NFC", visible).split())
    if not name.isprintable() or not 0 < len(name) <= MAX_NAME:
        raise BadInputError(Message("quiz.error_bad_pupil", most=MAX_NAME), code="bad_pupil")
    return name


def pupil_key(name: str) -> str:
    """Letter case and spacing do not tell pupils apart; diacritics do."""
    return pupil_name(name).casefold()


def in_spoken_order(name: str) -> str:
    """School systems put the surname first, before a comma.

    >>> in_spoken_order("Malá, Ema"), in_spoken_order("Ján Novák, ml.")
    ('Ema Malá', 'Ján Novák, ml.')
    """
    bare = bare_name(name)
    return re.sub(r"^([^,()]+), ?(?! |\w+\.$)([^,()]+)$", r"\2 \1", bare) + name.removeprefix(bare)


def bare_name(name: str) -> str:
    """Without the tag in brackets that tells namesakes apart.

    >>> bare_name("Ján Novák (4.A)")
    'Ján Novák'
    """
    return re.sub(r"(?<=\S) \([^()]*\)$", "", name)


def tagged(name: str, tag: str) -> str:
    """The name with this tag in place of any other, and short enough to be a name still."""
    ending = f" ({re.sub(r'[()]', '', tag)[:30].strip()})"
    return bare_name(name)[: MAX_NAME - len(ending)].rstrip() + ending

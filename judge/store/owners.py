"""Everything stored belongs to one owner: the household, a class, or an API key."""

import hashlib
import re
import unicodedata

from judge.errors import BadInputError
from judge.messages import Message

HOUSEHOLD = "household"
MAX_CLASS_NAME = 100


def class_owner(name: str) -> str:
    """`4.B`, ` 4.b` and `4. B` are the same class."""
    cleaned = " ".join(unicodedata.normalize("NFC", name).casefold().split())
    cleaned = re.sub(r" ?\. ?", ".", cleaned)
    if not cleaned.isprintable() or not 0 < len(cleaned) <= MAX_CLASS_NAME:
        raise BadInputError(Message("quiz.error_bad_class", most=MAX_CLASS_NAME))
    return f"class:{cleaned}"


def key_owner(key: str, name: str | None = None) -> str:
    """A named key can be changed without losing its data. The key itself is never stored."""
    if name == HOUSEHOLD:
        return HOUSEHOLD
    return f"named:{name}" if name else f"key:{hashlib.sha256(key.encode()).hexdigest()[:32]}"

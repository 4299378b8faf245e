"""Pupils' names."""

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

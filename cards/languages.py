"""How people and programs name a language."""

import re

from cards.spreadsheet import fold

_CODES = {
    **dict.fromkeys(("sk", "sksk", "sj", "slovak", "slovencina", "slovensky"), "sk"),
    **dict.fromkeys(("en", "engb", "enus", "aj", "english", "anglictina", "anglicky"), "en"),
}
# As browsers and systems give one: en-AU, sk_SK.UTF-8, en-Latn-US.
_TAG = re.compile(r"([a-z]{2})([-_][a-z0-9]{1,8})+(\.[\w-]+)?")


def language_code(text: str) -> str | None:
    """The plain code of a language that is given by its code, its tag or its name.

    >>> [language_code(text) for text in ("EN", "en-AU", "sk_SK.UTF-8", "Slovenčina", "cs-SK", "sk, en")]
    ['en', 'en', 'sk', 'sk', None, None]
    """
    tag = _TAG.fullmatch(text.strip().lower())
    return _CODES.get(tag[1] if tag else fold(text))

"""The language to use when people name none."""

import locale
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, takewhile

from judge.errors import BadInputError
from judge.language import LANGUAGES, get_language


def chosen_language(*codes: str | None) -> str:
    """The first that is given; failing that, the system's if the game has it, or else English."""
    return get_language(next((code for code in codes if code), None) or _system_language()).code


def readers_language(arguments: Sequence[str]) -> str:
    """The language of a command's errors, which may come before the command has read its options."""
    words = [word for argument in takewhile("--".__ne__, arguments) for word in argument.split("=", 1)]
    after = dict(pairwise(words))
    for named in filter(None, map(after.get, ("--ui-lang", "--lang"))):
        with suppress(BadInputError):
            return get_language(named).code
    return _system_language()


def _system_language() -> str:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        names.append((locale.getlocale()[0] or "").replace("Slovak", "sk"))
    code = re.split(r"[_.@-]", next((name for name in names if name), ""))[0].lower()
    return code if code in LANGUAGES else "en"

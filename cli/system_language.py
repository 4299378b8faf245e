"""The language to use when people name none."""

import locale
import os
import re
import sys

from judge.language import LANGUAGES, get_language


def chosen_language(*codes: str | None) -> str:
    """The first that is given; failing that, the system's if the game has it, or else English."""
    return get_language(next((code for code in codes if code), None) or _system_language()).code


def _system_language() -> str:
    names = [os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG")]
    if sys.platform == "win32":
        names.append((locale.getlocale()[0] or "").replace("Slovak", "sk"))
    code = re.split(r"[_.@-]", next((name for name in names if name), ""))[0].lower()
    return code if code in LANGUAGES else "en"

"""Getting ready for rare words ahead of time, so that no player waits for the first one."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress

from judge.errors import WordJudgeError, own_errors
from judge.language import LANGUAGES, get_language
from judge.messages import Message
from judge.paths import compiled_dir
from judge.scoring.vectors import VectorSource

# The first screen is drawn in this time, and nobody has typed a word yet.
_DELAY_SECONDS = 1.5
# The shipped forms do not have it, so asking for its frequency opens the full list.
_UNCOMMON_WORD = "zyzzogeton"


class Readiness:
    def __init__(self, vectors: VectorSource, notify: Callable[[Message], None]) -> None:
        self._vectors = vectors
        self._notify = notify
        self._begun: set[str] = set()

    def set_up(self) -> None:
        """Do what is done once on a computer: download and prepare the models, compile the dictionaries."""
        self._vectors.check()
        with suppress(OSError):  # Where nothing can be kept, each is compiled when a word needs it.
            compiled_dir().mkdir(parents=True, exist_ok=True)
        if os.access(compiled_dir(), os.W_OK) and not any(compiled_dir().iterdir()):
            self._notify(Message("model.preparing_dictionaries"))
            for code in LANGUAGES:
                _open_dictionaries(code)

    def begin(self, language: str) -> None:
        if language not in self._begun:
            self._begun.add(language)
            # No daemon: Python aborts if it shuts down under a thread that is inside a model's native code.
            threading.Thread(target=self._load, args=(language,), name="readiness", daemon=False).start()

    def _load(self, language: str) -> None:
        main = threading.main_thread()
        main.join(_DELAY_SECONDS)
        # Whatever fails here fails again for the first rare word, whose player is told.
        with suppress(WordJudgeError), own_errors():
            if main.is_alive():
                _open_dictionaries(language)
            if main.is_alive():
                self._vectors.get_ready()


def _open_dictionaries(code: str) -> None:
    language = get_language(code)
    language.load_dictionaries()
    language.zipf(_UNCOMMON_WORD)

"""The forms of a language: from the index if they are common, else from the dictionaries."""

from functools import cached_property, lru_cache
from threading import Lock
from typing import TYPE_CHECKING

from judge.language.data import LanguageData
from judge.language.index import INDEX_NAME, Form, FormIndex
from judge.language.text import could_mean, fold

if TYPE_CHECKING:
    from judge.language.dictionaries import Dictionaries

# Longer than any word in the dictionaries, so junk of this length does not load them.
LONGEST_WORD = 48


class Lexicon:
    def __init__(self, data: LanguageData) -> None:
        self._data = data
        self._loading = Lock()
        self._dictionaries: Dictionaries | None = None
        self._forms = lru_cache(maxsize=16384)(self._look_up)

    def spellings(self, typed: str, *, exact: bool = False) -> list[Form]:
        """The words that `typed` can stand for, commonest first (D13)."""
        forms = self._forms(fold(typed))
        words = [form for form in forms if form.lemmas and could_mean(typed, form.text)]
        if typed in self._data.not_words:
            # Whoever types `the` or `dog` does not mean the rare `thé` or `dôg`.
            words = [form for form in words if form.zipf]
        as_typed = [form for form in words if form.text == typed]
        # Whoever spelt a word with its diacritics meant that word.
        return as_typed if exact or (as_typed and not typed.isascii()) else words

    def zipf(self, text: str) -> float:
        forms = self.index.get(fold(text))
        if forms is not None:
            return next((form.zipf for form in forms if form.text == text), 0.0)
        from judge.language.frequency import zipf

        return zipf(self._data.code, text)

    def is_common(self, text: str) -> bool:
        """Whether the text is an ordinary word of the shipped index, spelt exactly."""
        forms = self.index.get(fold(text)) or ()
        return any(form.text == text and form.lemmas and not form.only_a_name for form in forms)

    @cached_property
    def index(self) -> FormIndex:
        return FormIndex(self._data.folder / INDEX_NAME)

    def dictionaries(self) -> "Dictionaries":
        with self._loading:
            if self._dictionaries is None:
                from judge.language.dictionaries import Dictionaries

                self._dictionaries = Dictionaries(self._data)
            return self._dictionaries

    def _look_up(self, key: str) -> tuple[Form, ...]:
        if len(key) > LONGEST_WORD or not key.isascii() or any(map(str.isdigit, key)):
            return ()
        forms = self.index.get(key)
        return self.dictionaries().forms(key) if forms is None else forms

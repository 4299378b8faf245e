"""A language's folder: its settings and word lists."""

import re
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any


class LanguageData:
    """Reads each file when it is first needed. In the lists, `#` starts a comment."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.folder = Path(__file__).parent / code
        self.settings: dict[str, Any] = tomllib.loads((self.folder / "language.toml").read_text("utf-8"))

    @cached_property
    def leading(self) -> frozenset[str]:
        return self._words("leading_words")

    @cached_property
    def function_words(self) -> frozenset[str]:
        return self.leading | self._words("function_words")

    @cached_property
    def general(self) -> frozenset[str]:
        return self.function_words | self._words("general_words")

    @cached_property
    def extra_words(self) -> frozenset[str]:
        return self._words("extra_words")

    @cached_property
    def not_words(self) -> frozenset[str]:
        return self._words("not_words")

    @cached_property
    def lemmas(self) -> dict[str, tuple[str, ...]]:
        """Lines of `forms: lemmas`, which overrule the dictionaries."""
        pairs = (line.split(":") for line in self._lines("lemmas"))
        return {form: tuple(lemmas.split()) or (form,) for forms, lemmas in pairs for form in forms.split()}

    @cached_property
    def vulgar(self) -> re.Pattern[str]:
        """Matches a whole vulgar word. The list holds patterns, and exceptions that start with `!`."""
        patterns = self._words("vulgar")
        innocent = "|".join(sorted(pattern[1:] for pattern in patterns if pattern[0] == "!"))
        guilty = "|".join(sorted(pattern for pattern in patterns if pattern[0] != "!"))
        return re.compile(f"(?!(?:{innocent})$)(?:{guilty})$")

    def _words(self, name: str) -> frozenset[str]:
        return frozenset(word for line in self._lines(name) for word in line.split())

    def _lines(self, name: str) -> list[str]:
        lines = (self.folder / f"{name}.txt").read_text("utf-8").splitlines()
        return [content for line in lines if (content := line.partition("#")[0].strip())]

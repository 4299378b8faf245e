"""A language's folder: its settings and word lists."""

import re
import tomllib
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from judge.errors import JudgeUnavailableError
from judge.language.text import fold
from judge.messages import Message

# Names that are written alike in every language.
SHARED_NAMES = Path(__file__).with_name("names.txt")


def locate(name: str) -> Path:
    """The path of a dependency's file, named as `package/folder/file`, without importing the package."""
    package, _, rest = name.partition("/")
    spec = find_spec(package)
    if spec is None or not spec.submodule_search_locations:
        raise JudgeUnavailableError(Message("errors.missing_dictionary", package=package))
    return Path(spec.submodule_search_locations[0], rest)


class LanguageData:
    """Reads each file when it is first needed. In the lists, `#` starts a comment and `_` is a space."""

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
        return self._words("extra_words") | self._words("table_words")

    @cached_property
    def names(self) -> frozenset[str]:
        """Of people, characters, places and brands; and abbreviations."""
        return self._words("names") | _words_of(SHARED_NAMES)

    @cached_property
    def phrases(self) -> dict[str, str]:
        """The listed phrases, such as `star wars`, by their unaccented text."""
        return {fold(text): text for text in self.extra_words | self.names if " " in text}

    @cached_property
    def variants(self) -> dict[str, str]:
        """Each line of the list holds the spellings of one word; all lead to the first."""
        groups = (line.split() for line in self._lines("variants"))
        return {spelling: group[0] for group in groups for spelling in group}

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
        return _words_of(self.folder / f"{name}.txt")

    def _lines(self, name: str) -> list[str]:
        return _lines_of(self.folder / f"{name}.txt")


@cache
def naming_habits(code: str) -> dict[str, Any]:
    """How the answers of a naming quiz are heard. No verdict in a game depends on it."""
    return tomllib.loads((Path(__file__).parent / code / "naming.toml").read_text("utf-8"))


def _words_of(path: Path) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for line in _lines_of(path) for word in line.split())


def _lines_of(path: Path) -> list[str]:
    lines = path.read_text("utf-8").splitlines()
    return [content for line in lines if (content := line.partition("#")[0].strip())]

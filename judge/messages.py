"""Messages for people. `play.your_turn` is the key `your_turn` in `language/<code>/messages/play.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

# What programs and logs read, and whoever has named no language.
DEFAULT_LANGUAGE = "en"


class Message:
    """A sentence that is worded once its reader's language is known. A value may be a `Message` too.

    >>> Message("errors.newer_release").text("sk")
    'Toto uložila novšia verzia programu wordjudge; aktualizujte ho.'
    """

    def __init__(self, key: str, /, **values: object) -> None:
        self.key = key
        self.values = values

    def text(self, language: str) -> str:
        return message(language, self.key, **self.values)

    def __str__(self) -> str:
        return self.text(DEFAULT_LANGUAGE)

    def __repr__(self) -> str:
        return f"Message({self.key!r}, **{self.values!r})"


def message(language: str, key: str, /, **values: object) -> str:
    """Fill in a message. One that is a table of CLDR plural forms is chosen by `count`."""
    area, name = key.split(".", 1)
    template = messages_of(language, area)[name]
    if isinstance(template, dict):
        from babel import Locale

        template = template.get(Locale(language).plural_form(values["count"]), template["other"])  # type: ignore[arg-type]
    worded = {name: value.text(language) for name, value in values.items() if isinstance(value, Message)}
    return str(template).format(**values | worded)


@cache
def messages_of(language: str, area: str) -> dict[str, Any]:
    path = Path(__file__).parent / "language" / language / "messages" / f"{area}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))

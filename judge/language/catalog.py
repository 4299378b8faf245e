"""Messages for people. `play.your_turn` is the key `your_turn` in `<language>/messages/play.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


def message(language: str, key: str, /, **values: object) -> str:
    """Fill in a message. One that is a table of CLDR plural forms is chosen by `count`."""
    area, name = key.split(".", 1)
    template = messages_of(language, area)[name]
    if isinstance(template, dict):
        from babel import Locale

        template = template.get(Locale(language).plural_form(values["count"]), template["other"])  # type: ignore[arg-type]
    return str(template).format(**values)


@cache
def messages_of(language: str, area: str) -> dict[str, Any]:
    path = Path(__file__).parent / language / "messages" / f"{area}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))

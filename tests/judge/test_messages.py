from pathlib import Path
from string import Formatter

import pytest

import judge.language
from judge import messages as catalog
from judge.language import LANGUAGES
from judge.messages import message, messages_of

AREAS = sorted({path.stem for path in Path(judge.language.__file__).parent.glob("*/messages/*.toml")})
PLURAL_FORMS = {"sk": {"one", "few", "other"}, "en": {"one", "other"}}


def placeholders(entry):
    texts = entry.values() if isinstance(entry, dict) else [entry]
    names = {name for text in texts for _, name, _, _ in Formatter().parse(text) if name is not None}
    # A plural table is always given a count, though it need not print it.
    return names | {"count"} if isinstance(entry, dict) else names


@pytest.mark.parametrize("area", AREAS)
def test_languages_have_the_same_messages_and_placeholders(area):
    slovak, english = (
        {key: placeholders(entry) for key, entry in messages_of(code, area).items()} for code in ("sk", "en")
    )
    assert slovak == english


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("area", AREAS)
def test_plural_tables_are_complete(area, code):
    for key, entry in messages_of(code, area).items():
        if isinstance(entry, dict):
            assert PLURAL_FORMS[code] <= set(entry) <= PLURAL_FORMS[code] | {"many"}, key


def test_a_slovak_count_picks_its_form(monkeypatch):
    forms = {"one": "{count} karta", "few": "{count} karty", "other": "{count} kariet"}
    monkeypatch.setattr(catalog, "messages_of", lambda language, area: {"cards": forms})
    said = [message("sk", "play.cards", count=count) for count in (0, 1, 4, 5, 22)]
    assert said == ["0 kariet", "1 karta", "4 karty", "5 kariet", "22 kariet"]

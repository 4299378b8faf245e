"""Rulings as they travel between households and services: a JSON document with a version."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from judge import documents
from judge.errors import BadInputError
from judge.messages import Message
from judge.rulings.book import Ruling

FORMAT = documents.Format("rulings", damaged="bad_rulings", too_new="bad_rulings")
_LONGEST = 255


@dataclass(frozen=True)
class _Export:
    FORMAT: ClassVar = FORMAT
    # People edit these, so `checked_ruling` reads each and says what is wrong with it.
    rulings: list[Any]


def to_export(rulings: Iterable[Ruling]) -> documents.Data:
    return documents.write(_Export(list(rulings)))


def from_export(document: object) -> list[Ruling]:
    if isinstance(document, dict) and document.get("version") in ("1", "1.0", 1.0):
        document = document | {"version": 1}  # As other programs pass it on.
    rulings = []
    for number, values in enumerate(documents.read(document, _Export).rulings, 1):
        try:
            rulings.append(checked_ruling(values if isinstance(values, dict) else {}))
        except BadInputError as error:
            raise faulty("in_ruling", number=number, why=error.message) from None
    return rulings


def checked_ruling(values: Mapping[str, Any]) -> Ruling:
    """Fields that a later release added are ignored."""
    from judge.language import get_language

    texts = {}
    for name in ("fingerprint", "language", "lemma", "deck", "card"):
        text = values.get(name, "")
        if not isinstance(text, str) or len(text) > _LONGEST or re.search("[\x00\ud800-\udfff]", text):
            raise faulty("bad_text", field=name, most=_LONGEST)
        texts[name] = unicodedata.normalize("NFC", text).strip()
    fingerprint = texts["fingerprint"].lower()
    lemma = " ".join(texts["lemma"].lower().split())
    if not re.fullmatch("[0-9a-f]{8,64}", fingerprint):
        raise faulty("bad_fingerprint")
    if not lemma or not lemma.isprintable():
        raise faulty("bad_lemma")
    if not isinstance(values.get("accept"), bool):
        raise faulty("bad_accept")
    language = get_language(texts["language"]).code
    return Ruling(fingerprint, language, lemma, values["accept"], texts["deck"], texts["card"])


def faulty(key: str, **values: object) -> BadInputError:
    return BadInputError(Message(f"rulings.{key}", **values), code="bad_rulings")
